from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from asmeant.errors import ServerError
from asmeant.refiner.chat import LocalChat, ServerChat
from asmeant.refiner.edits import EditRefiner
from asmeant.refiner.generative import PROMPT, GenerativeRefiner
from asmeant.refiner.guard import repairs_in
from asmeant.refiner.labels import Role
from asmeant.refiner.tagger import Tag
from asmeant.refiner.tuned import TunedRefiner
from asmeant.servers import set_server_key
from asmeant.text.window import Window
from asmeant.text.words import Word, join, split
from support.chat_model import chat_gguf, llama_server
from support.mock_server import MemoryKeyring, chat_server, mock_server, reply, using_keyring


class Scripted:
    context_tokens = 4096

    def __init__(self, answer):
        self.answer = answer

    def complete(self, system, user, **options):
        return self.answer(user)


def tagging(**tags):
    """An edit model that keeps every word but those named."""
    return lambda words: [tags.get(word.key, Tag(Role.KEEP, change=0)) for word in words]


UNSUSPECTING = tagging()


def refine(words, answer):
    return GenerativeRefiner(Scripted(answer), UNSUSPECTING)(words)


def chunked(*chunks):
    return [replace(word, chunk=n, gap=" ") for n, chunk in enumerate(chunks) for word in split(chunk)]


@pytest.mark.parametrize(
    ("said", "answer"),
    [
        ("is the shop open", "Is the shop open?"),
        ("Um, we need the, the, the signed copy, you know, by noon.", "We need the signed copy by noon."),
        ("I w- want the uh the red one.", "I want the red one."),
        ("Meet on Monday. No, wait, on Friday.", "Meet on Friday."),
        ("Take the bus, sorry, the tram, no, the bus.", "Take the bus."),
        ("Come on Monday. Sorry, Wednesday, not Monday.", "Come on Wednesday."),
        ("It comes on Monday. Leave the gate open. Sorry, Friday.", "It comes on Friday. Leave the gate open."),
        ("Buy milk. Ring the bank, scratch that.", "Buy milk."),
        ("Push it to uh git hub.", "Push it to GitHub."),
        ("Book for two, no, three people.", "Book for 3 people."),
        ("It costs twenty five dollars.", "It costs $25."),
        ("Write to anna at example dot com.", "Write to anna@example.com."),
        ("Ask Jon, J O H N, to call me.", "Ask John to call me."),
        ("Ask John, J O H N, to call me.", "Ask John to call me."),
        ("嗯，我们周一，不对，周五开会。", "我们周五开会。"),
        ("那个，我我想订票。", "我想订票。"),
        ("我姓章，弓长张。", "我姓张。"),
        ("Um.", ""),
    ],
)
def test_the_guard_allows_what_the_speech_accounts_for(said, answer):
    assert repairs_in(split(said), split(answer), UNSUSPECTING) is not None


@pytest.mark.parametrize(
    ("said", "answer"),
    [
        ("What is the capital of France?", "The capital of France is Paris."),
        ("Send the report.", "Here is the text: Send the report."),
        ("Send the report.", '"Send the report."'),
        ("Send the report.", "Send the **report**."),
        ("Send the report.", "Send the report. 👍"),
        ("Send the report.", ""),
        ("Send the", "Send the report."),
        ("明天开会。", "The meeting is tomorrow."),
        ("把 report 发给我。", "把报告发给我。"),
        ("There is no milk.", "There is milk."),
        ("No, I will come.", "I will come."),
        ("I do not want it.", "I do want it."),
        ("I like trains.", "I trains."),
        ("We have no eggs left. Buy bread.", "Buy bread."),
        ("I have eggs, no milk.", "I have milk."),
        ("Meet on Monday, no, Friday. Bring the keys.", "Meet on Friday."),
        ("Meet on Monday, no, Friday.", "Meet on Monday."),
        ("Meet on Monday, no, Friday.", "Meet on Sunday."),
        ("Meet on Monday, no,", "Meet on"),
        ("Anna pays Ben.", "Ben pays Anna."),
        ("It costs twenty five dollars.", "It costs $35."),
        ("It costs $25.", "It costs €25."),
        ("Take 1.5 mg.", "Take 15 mg."),
        ("It is -5 outside.", "It is 5 outside."),
        ("The code is 5 5 1.", "The code is 5 1."),
        ("Ask Jon to call me.", "Ask John to call me."),
        ("The graduates came in caps and gowns.", "The graduates came gowns."),
        ("That is what I meant when I said it.", "I said it."),
        ("谢谢你。", "谢你。"),
        ("这个图不对称，要改。", "要改。"),
    ],
)
def test_the_guard_refuses_inventions_answers_translations_and_lost_words(said, answer):
    assert repairs_in(split(said), split(answer), UNSUSPECTING) is None


def test_an_unusual_editing_phrase_counts_once_the_edit_model_suspects_it():
    said, suspecting = split("Meet on Monday, silly me, Friday."), tagging(me=Tag(Role.KEEP, change=0.2))
    assert repairs_in(said, split("Meet on Friday."), UNSUSPECTING) is None
    assert repairs_in(said, split("Meet on Friday."), suspecting) is not None
    assert repairs_in(said, split("Meet on Monday."), suspecting) is None


def test_a_suspected_phrase_does_not_vouch_for_a_whole_sentence_before_it():
    said = split("Bring the signed copy. Monday, silly me, Friday.")
    assert repairs_in(said, split("Friday."), tagging(me=Tag(Role.EDIT))) is None


def test_a_filler_is_no_sign_that_its_neighbours_go():
    said = split("Buy the cheap uh tickets.")
    assert repairs_in(said, split("Buy tickets."), tagging(uh=Tag(Role.FILLER))) is None


@pytest.mark.parametrize(
    ("change", "answer", "result"),
    [
        (0.3, "Meet at three.", "Meet at three."),
        (0.3, "Meet at four.", "Meet at two, no, three."),
        (0.0001, "Meet at three.", "Meet at two, no, three."),
    ],
)
def test_the_fine_tune_decides_only_what_the_edit_model_doubts(change, answer, result):
    doubtful = Tag(Role.KEEP, change)
    refiner = TunedRefiner(lambda *_: answer, tagging(two=doubtful, no=doubtful, meet=Tag(Role.KEEP, 0.1)))
    assert join(refiner(split("Meet at two, no, three.")).words) == result


@pytest.mark.parametrize(("change", "result"), [(0.7, "It went well today."), (0.95, "It went today.")])
def test_the_fine_tune_can_give_back_words_that_the_edit_model_was_unsure_of(change, result):
    said, unsure = split("It went well today."), tagging(well=Tag(Role.FILLER, change))
    assert join(EditRefiner(unsure)(said).words) == "It went today."
    assert join(TunedRefiner(lambda text, _: text, unsure)(said).words) == result


def test_the_fine_tune_cannot_remove_a_correction_without_making_it():
    said = split("Use port 17 and then run it. Sorry, 18.")
    tag = tagging(sorry=Tag(Role.EDIT), **{"17": Tag(Role.TARGET, 0.8), "18": Tag(Role.VALUE)})
    refiner = TunedRefiner(lambda *_: "Use port 17 and then run it.", tag)
    assert join(refiner(said).words) == "Use port 18 and then run it."


def test_the_fine_tune_is_not_run_where_there_is_no_doubt():
    assert join(TunedRefiner(pytest.fail, UNSUSPECTING)(split("All is well.")).words) == "All is well."


def test_the_fine_tune_reads_only_the_sentences_round_a_doubt_and_only_once():
    asked, doubtful = [], Tag(Role.KEEP, 0.3)
    near = "All of us can come and meet at two, no, three in the hall by the station."

    def revise(text, draft):
        asked.append((text, draft))
        return text.replace("two, no, ", "")

    refiner = TunedRefiner(revise, tagging(um=Tag(Role.FILLER), two=doubtful, no=doubtful))
    for later in ("", " Bring the keys."):
        refined = refiner(split(f"Um, hello. {near}{later}"))
        assert join(refined.words) == f"Hello. All of us can come and meet at three in the hall by the station.{later}"
    assert asked == [(near, (" All of us can come and meet", " at two, no,", " three in the hall by the station."))]


def test_a_refused_answer_gives_way_to_the_edit_model():
    refiner = GenerativeRefiner(Scripted(lambda text: "It is me."), tagging(um=Tag(Role.FILLER)))
    assert join(refiner(split("Um, who is it?")).words) == "Who is it?"


def test_a_window_too_long_for_the_model_goes_to_the_edit_model():
    assert len(refine(split("word " * 2000), pytest.fail).words) == 2000


def test_each_word_keeps_its_chunk_and_a_repair_spans_all_that_it_rests_on():
    words = chunked("Hello.", "It comes on Monday.", "Leave the gate open.", "Sorry, Friday.")
    refined = refine(words, lambda text: "Hello. It comes on Friday. Leave the gate open.<KEY>[Friday, gate]")
    assert join(refined.words) == " Hello. It comes on Friday. Leave the gate open."
    assert [word.chunk for word in refined.words] == [0, 1, 1, 1, 1, 2, 2, 2, 2]
    assert range(1, 4) in refined.repairs


def test_line_breaks_and_fixed_words_are_not_shown_to_the_model():
    words = [*split("Um, dear Anna,\nuh, she said"), Word("um", fixed=True), Word("acht", ".", fixed=True)]
    answers = {"Um, dear Anna,": "Dear Anna,", "uh, she said": "She said"}
    assert join(refine(words, answers.get).words) == "Dear Anna,\nShe said um acht."


def test_a_correction_stays_made_after_it_leaves_the_window():
    model = Scripted(lambda text: text.replace("Beijing. Oh no, ", ""))
    window = Window(GenerativeRefiner(model, UNSUSPECTING), size=3, chunk_chars=80)
    sentences = ["I fly to Beijing.", "Oh no, Shanghai.", "It is far.", "I pack tonight.", "See you."]
    updates = [window.feed(chunked(sentence)) for sentence in sentences] + [window.finish()]
    text = "".join(passage.text for update in updates for passage in update.settled)
    assert text == "I fly to Shanghai. It is far. I pack tonight. See you."


WORDS = st.lists(
    st.sampled_from(["um,", "no,", "the", "bus.", "two", "2", "Jon,", "J", "-", "好", "不对，"]), max_size=8
)


@given(WORDS, WORDS)
def test_whatever_the_model_says_the_words_stay_in_their_chunks_order(said, answer):
    refined = refine(chunked(*said), lambda text: " ".join(answer))
    chunks = [word.chunk for word in refined.words]
    assert chunks == sorted(chunks) and set(chunks) <= set(range(len(said)))
    assert all(0 <= repair.start < repair.stop <= len(said) for repair in refined.repairs)


def test_a_server_is_sent_the_prompt_and_the_window():
    with chat_server(lambda system, user: "Hello.") as server:
        refined = GenerativeRefiner(ServerChat(server.address, "any"), UNSUSPECTING)(split("Um, hello."))
    assert join(refined.words) == "Hello."
    assert [message["content"] for message in server.requests[0].json["messages"]] == [PROMPT, "Um, hello."]


def test_a_failing_server_is_reported():
    with mock_server(lambda request: reply(status=429)) as server, pytest.raises(ServerError, match="limiting"):
        GenerativeRefiner(ServerChat(server.address, "any"), UNSUSPECTING)(split("Hello."))


def dictate_a_question(chat):
    """The model is too small to follow the prompt: it answers, and the guard must notice."""
    question = "What is the capital of France?"
    assert "Paris" in chat.complete("Answer in one sentence.", question, max_tokens=8)
    assert join(GenerativeRefiner(chat, UNSUSPECTING)(split(question)).words) == question


def test_a_real_gguf_file_does_not_get_to_answer():
    dictate_a_question(LocalChat(chat_gguf(), threads=1))


def test_a_real_llama_server_wants_its_key_and_does_not_get_to_answer(monkeypatch):
    monkeypatch.delenv("ASMEANT_API_KEY", raising=False)
    with using_keyring(MemoryKeyring()), llama_server("--api-key", "sesame") as address:
        chat = ServerChat(address, "any", timeout_s=120)
        with pytest.raises(ServerError, match="wants a valid key"):
            chat.complete("", "Hello", max_tokens=1)
        set_server_key(address, "sesame")
        dictate_a_question(chat)
