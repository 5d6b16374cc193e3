import json

import pytest

from asmeant import settings
from asmeant.errors import InputError, ServerError
from support.benchmark import bench_runs
from support.mock_server import chat_server

OPTIONS = [{"text": "revised", "score": 2}, {"text": "not revised, or half", "score": 0}, {"text": "lost", "score": -1}]


def write_rubric(folder, options=OPTIONS):
    question = {"id": "q1", "category": "rephrase", "question": "Is it 30?", "evidence": "ten", "options": options}
    item = {
        "source_record_id": "en-1",
        "status": "success",
        "audio": "audio/1.wav",
        "scene": "daily_chat",
        "oral": 'It is "ten", no, thirty.',
        "clean": "It is 30.",
        "qa": [question],
    }
    unfinished = {"source_record_id": "en-2", "status": "failed"}
    (folder / "rubric.json").write_text(json.dumps({"items": [item, unfinished]}))


def judged(folder, answers, source=("--from-text",)):
    answers = iter(answers)
    with chat_server(lambda system, user: next(answers)) as server:
        settings.save(settings.Settings(chat_server=server.address, chat_model="judge"))
        [run] = bench_runs("--aasr", folder, "--refiner", "off", *source).values()
    return run["groups"]["all"], server.requests


@pytest.mark.parametrize(
    ("answers", "score"),
    [
        (["1", "3", "1"], 100),
        (["2", "1", "2"], 0),
        (["1", "3", "2"], 0),
        (["Option 1.", "I cannot say", "7", "<think>2 or 3?</think> **1**", "3"], 100),
    ],
)
def test_three_votes_decide(tmp_path, answers, score):
    write_rubric(tmp_path)
    figures, requests = judged(tmp_path, answers)
    assert (figures["cases"], figures["rephrase"], len(requests)) == (1, score, len(answers))


@pytest.mark.parametrize(
    "options",
    [
        OPTIONS,
        ["revised (2)", "not revised, or half（0）", "lost (-1)"],
        "revised（2），not revised, or half (0), lost（-1）",
    ],
)
def test_the_judge_sees_the_output_and_the_options_but_not_their_points(tmp_path, options):
    write_rubric(tmp_path, options)
    figures, requests = judged(tmp_path, "111")
    message = json.loads(requests[0].json["messages"][1]["content"])
    assert message["output"] == 'It is "ten", no, thirty.'
    assert message["options"] == {"1": "revised", "2": "not revised, or half", "3": "lost"}
    assert figures["overall"] == 100


def test_a_judge_that_never_chooses_gives_no_score(tmp_path):
    write_rubric(tmp_path)
    with pytest.raises(ServerError, match="does not answer with an option's number, on en-1"):
        judged(tmp_path, ["Hmm"] * 6)


def test_an_option_with_no_points_is_refused(tmp_path):
    write_rubric(tmp_path, ["revised"])
    with pytest.raises(InputError, match=r"rubric\.json: items\.0\.qa\.0\.options\.0"):
        judged(tmp_path, [])


def test_a_missing_recording_is_named(tmp_path, whisper_folder):
    write_rubric(tmp_path)
    with pytest.raises(InputError, match=r"Cannot read .*1\.wav"):
        judged(tmp_path, [], ("--model", whisper_folder("tiny")))
