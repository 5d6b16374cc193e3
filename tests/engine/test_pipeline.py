import numpy as np

from asmeant.engine.pipeline import Pipeline, transcribe
from asmeant.engine.transcript import raw_of, text_of
from asmeant.refiner import load
from asmeant.sound import silence
from support.speech import DINNER_MEANT, DINNER_SAID, dinner, scripted_parts


def test_passages_have_clean_text_raw_text_and_times():
    passages = transcribe(dinner(), scripted_parts(DINNER_SAID))
    assert (text_of(passages), raw_of(passages)) == (DINNER_MEANT, " ".join(DINNER_SAID))
    times = [time for passage in passages for time in (passage.start_s, passage.end_s)]
    assert times == sorted(times)
    assert times[0] < 0.5 < 6 < times[-1]


def test_speech_that_was_recognised_as_its_pause_began_is_not_recognised_again():
    parts, updates = scripted_parts(DINNER_SAID), []
    pipeline = Pipeline(parts, updates.append)
    pipeline.feed(np.concatenate([dinner(), silence(0.25)]))
    assert pipeline.anticipate()
    assert text_of(updates[-1].live) == DINNER_MEANT
    pipeline.finish()
    assert len(parts.recognizer.heard) == 3


def test_a_language_that_the_refiner_does_not_know_is_left_alone():
    said = ["Um, um café.", "No, no ten.", "Er er."]
    assert text_of(transcribe(dinner(), scripted_parts(said, "pt"))) == " ".join(said)


def test_the_script_is_the_users_own():
    said = ["這是头发,", "對嗎?", "好."]
    assert raw_of(transcribe(dinner(), scripted_parts(said, "zh"))) == "这是头发，对吗？好。"
    assert (
        raw_of(transcribe(dinner(), scripted_parts(said, "zh", chinese_script="traditional"))) == "這是頭髮，對嗎？好。"
    )


def test_if_the_refiner_fails_the_words_come_as_heard(monkeypatch):
    notices, parts = [], scripted_parts(DINNER_SAID)
    monkeypatch.setattr("asmeant.refiner.edits.EditRefiner", lambda tagger: lambda words: 1 / 0)
    style = type(parts.style)(parts.style.settings, load.load_refiner(parts.style.settings, notices.append))
    assert text_of(transcribe(dinner(), type(parts)(parts.recognizer, style))) == " ".join(DINNER_SAID)
    assert len(notices) == 1
