"""Scores from a real Whisper model."""

import pytest

from asmeant.engine.terms import TimedText, repair_terms
from asmeant.recognizer.scoring import scoring
from asmeant.recognizer.whisper import Whisper
from asmeant.sound import RATE
from support.speech import DINNER_SAID, ScriptedRecognizer, dinner

SAID = " ".join(DINNER_SAID)


@pytest.fixture(scope="module")
def whisper(whisper_folder):
    return Whisper(whisper_folder("tiny"), "cpu", 1)


def test_a_wrong_word_is_where_the_score_drops(whisper):
    scorer = scoring(whisper)(dinner(), "en")
    wrong = SAID.replace("quiet", "purple")
    log_probs = scorer.log_probs(wrong)
    assert log_probs.sum() < scorer.log_probs(SAID).sum() - 5
    assert log_probs.argmin() in range(wrong.index("purple"), wrong.index(" table"))
    assert "quiet table" in scorer.transcript([])


@pytest.mark.parametrize("text", ["", "<|endoftext|>", "陈栩桐 😀", "word " * 600])
def test_any_text_can_be_scored(whisper, text):
    log_probs = scoring(whisper)(dinner(), "zh").log_probs(text)
    assert len(log_probs) == len(text) and (log_probs <= 0).all()


def test_scorers_share_the_whole_model_and_free_it(whisper):
    first, second = (scoring(whisper)(dinner(), "en") for _ in range(2))
    assert first._model is second._model
    del first, second
    assert whisper._whole() is None


def test_the_audio_restores_a_word(whisper):
    audio = dinner()
    line = TimedText(0, len(audio) / RATE, SAID.replace("Saturday", "Satterdy"))
    (change,) = repair_terms([line], lambda _: audio, whisper, languages=["en"], known=[])
    assert (change.old, change.new) == ("Satterdy", "Saturday")


def test_other_recognisers_give_no_scores():
    assert scoring(ScriptedRecognizer([])) is None
