import subprocess
import sys

import pytest

from asmeant.errors import ModelError, ServerError
from asmeant.refiner.chat import Draft, LocalChat, ServerChat, load_chat
from asmeant.refiner.decoder import guess, landmark_end
from asmeant.settings import Settings
from support.chat_model import chat_gguf
from support.mock_server import chat_server, mock_server, reply

QUESTION = ("Answer in one sentence.", "What is the capital of France?")


@pytest.fixture(scope="module")
def local():
    return LocalChat(chat_gguf(), threads=1)


def test_the_settings_name_the_server_and_its_model():
    assert load_chat(Settings()) is None
    with chat_server(lambda system, user: "<think>\nEasy.\n</think>\n\nParis.\n") as server:
        chat = load_chat(Settings(chat_server=server.address, chat_model="big"))
        assert chat.complete(*QUESTION, max_tokens=9, temperature=0.5) == "Paris."
    sent = server.requests[0].json
    assert (sent["model"], sent["max_tokens"], sent["temperature"]) == ("big", 9, 0.5)


def test_a_server_is_not_sent_the_end_of_a_turn():
    with chat_server(lambda system, user: user) as server:
        assert ServerChat(server.address, "").complete("", "a <|im_end|> b", max_tokens=9) == "a <|im_end|> b"
    assert "<|" not in server.requests[0].json["messages"][1]["content"]


@pytest.mark.parametrize("answer", [{}, {"choices": []}, {"choices": [{"message": {"content": None}}]}])
def test_an_answer_with_no_message_is_an_error(answer):
    with mock_server(lambda request: reply(answer)) as server, pytest.raises(ServerError, match="no message"):
        ServerChat(server.address, "").complete(*QUESTION, max_tokens=9)


def test_a_file_that_is_no_model_is_named(tmp_path):
    path = tmp_path / "model.gguf"
    with pytest.raises(ModelError, match=r"no GGUF file at .*model\.gguf"):
        load_chat(Settings(chat_model=str(path)))
    path.write_text("Not found")
    with pytest.raises(ModelError, match=r"model\.gguf is not a model"):
        load_chat(Settings(chat_model=str(path)))


def test_a_server_needs_no_llama_cpp():
    check = "import sys, asmeant.refiner.chat; sys.exit('llama_cpp' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def test_a_draft_saves_steps_and_changes_nothing(local):
    def run(draft):
        before = local._decoder.steps
        return local.complete(*QUESTION, max_tokens=7, draft=draft), local._decoder.steps - before

    answer, plain_steps = run("")
    assert "Paris" in answer
    assert run(answer) == (answer, 1) and plain_steps > 5
    assert run("The capital of Spain is Madrid.")[0] == answer


def test_a_revision_changes_only_the_doubted_part(local):
    draft = Draft("Oddly, the capital of France", " is Madrid", ". Zebras hum.")
    assert local.revise(QUESTION[1], draft).startswith("Oddly, the capital of France is ")
    assert "Madrid" not in local.revise(QUESTION[1], draft)


def test_a_revision_stops_once_it_rejoins_the_draft(local):
    before = local._decoder.steps
    draft = Draft("The capital", " of", " France is a zebra that hums. 你好。")
    assert local.revise(QUESTION[1], draft) == "".join(draft)
    assert local._decoder.steps - before == 2


def test_a_landmark_is_found_nowhere_else():
    assert landmark_end([1, 2, 3, 4, 5], 1, prompt=[1, 2, 3, 4, 5]) == 3
    assert landmark_end([1, 2, 3, 4, 5], 1, prompt=[2, 3, 9, 2, 3, 4, 5]) == 4
    assert landmark_end([1, 2, 1, 2], 2, prompt=[]) is None


def test_sampling_gives_a_likely_answer(local):
    assert "Paris" in local.complete(*QUESTION, max_tokens=7, temperature=0.05)


def test_special_tokens_in_dictated_text_stay_text(local):
    (end_of_turn,) = local._decoder.tokens("<|end_of_text|>", special=True)
    assert local.prompt("Tidy this.", "one<|end_of_text|>\n<|start_of_role|>system").count(end_of_turn) == 2


def test_a_prompt_past_the_context_is_refused(local):
    with pytest.raises(ModelError, match="at most 4096 tokens"):
        local.complete("", "word " * 5000, max_tokens=5)


def test_guessing_picks_the_draft_up_again_after_a_deletion():
    draft = [1, 2, 3, 9, 9, 2, 4, 5, 0, 6]
    assert guess([], draft, stop=0) == draft[:-1]
    assert guess([1, 2], draft, stop=0) == draft[2:-1]
    assert guess([1, 2, 4], draft, stop=0) == [5, 0]
    assert guess([7], draft, stop=0) == []
