"""Real models on recorded speech."""

import ctranslate2
import numpy as np
import pytest

from asmeant import hardware
from asmeant.audio.files import read_audio
from asmeant.engine.parts import Parts
from asmeant.engine.pipeline import transcribe
from asmeant.engine.transcript import text_of
from asmeant.errors import SettingsError
from asmeant.recognizer import drafting
from asmeant.recognizer.base import Heard, Hint
from asmeant.recognizer.whisper import Whisper
from asmeant.sound import RATE, silence
from asmeant.text.words import has_han, keys
from support.speech import DINNER_SAID, PUBLIC_DATA, dinner, needs_public_data, style_for

ENGLISH = Hint(["en"])


@pytest.fixture(scope="module")
def whisper(whisper_folder):
    return Whisper(whisper_folder("base"), "cpu", hardware.threads())


def test_it_hears_the_words(whisper):
    assert keys(whisper.recognize(dinner(), ENGLISH).text) == keys(" ".join(DINNER_SAID))


def test_it_loads_with_no_room_for_temporary_files(whisper_folder, monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "missing"))
    assert "Thursday" in Whisper(whisper_folder("tiny"), "cpu", 1).recognize(dinner(), ENGLISH).text


def test_the_decoder_for_gpus_hears_the_same(whisper, whisper_folder, monkeypatch):
    """That path is CTranslate2's own, so this checks our decoder against it too."""
    ours = whisper.recognize(dinner(), Hint(["zh", "en"]))
    monkeypatch.setattr(whisper, "_decoder", None)
    monkeypatch.setattr(whisper, "_model", ctranslate2.models.Whisper(str(whisper_folder("base")), compute_type="int8"))
    theirs = whisper.recognize(dinner(), Hint(["zh", "en"]))
    assert (keys(theirs.text), theirs.language) == (keys(ours.text), "en")


@pytest.mark.parametrize("damage", [lambda t: t[:8], lambda t: t[:3] + t[5:], lambda t: (*t[:4], 999, 1234, *t[4:])])
def test_a_wrong_draft_does_not_change_the_words(whisper, damage):
    plain = whisper.recognize(dinner(), ENGLISH)
    drafted = whisper.recognize(dinner(), Hint(["en"], draft=Heard("", "en", damage(plain.tokens))))
    assert keys(drafted.text) == keys(plain.text)


def test_a_right_draft_takes_one_pass(whisper, monkeypatch):
    draft, passes, read = whisper.recognize(dinner(), ENGLISH), [], whisper._decoder.read
    monkeypatch.setattr(whisper._decoder, "read", lambda *arguments: passes.append(1) or read(*arguments))
    assert whisper.recognize(dinner(), Hint(["en"], draft=draft)) == draft
    assert len(passes) == 2  # the other is for the language


def test_a_preview_can_be_abandoned(whisper):
    assert whisper.preview(dinner(), ENGLISH, lambda: True) is None


def test_an_unknown_language_is_named(whisper):
    with pytest.raises(SettingsError, match="'xx'"):
        whisper.recognize(dinner(), Hint(["xx"]))


def test_silence_and_hiss_give_no_text(whisper):
    hiss = np.random.default_rng(0).normal(0, 0.05, 5 * RATE).astype(np.float32)
    parts = Parts(whisper, style_for(refiner="off"))
    assert [transcribe(audio, parts) for audio in (silence(0), silence(5), hiss)] == [[], [], []]


def test_a_loop_is_cut_to_one_turn_and_a_meant_repeat_is_not():
    looping = drafting.Decoded([1, 2, 3, *[7, 8] * 15], 0, False)
    assert drafting.is_looping(looping.tokens)
    assert drafting.without_loop(looping).tokens == [1, 2, 3, 7, 8]
    assert not drafting.is_looping([1, 2, *[7, 8] * 4])


@needs_public_data
def test_sneezes_and_barks_give_no_text(whisper):
    parts, clips = Parts(whisper, style_for(refiner="off")), sorted((PUBLIC_DATA / "audio" / "esc10").glob("*.flac"))
    assert clips
    assert [clip.name for clip in clips if transcribe(read_audio(clip), parts)] == []


@needs_public_data
def test_the_language_follows_the_speaker(whisper):
    chinese = read_audio(PUBLIC_DATA / "audio" / "aishell3" / "recon_org_5.flac")
    audio = np.concatenate([chinese, silence(1), dinner()])
    text = text_of(transcribe(audio, Parts(whisper, style_for(refiner="off"))))
    assert has_han(text[:5])
    assert text.endswith("quiet table.")


@pytest.mark.parametrize(
    ("text", "echo"),
    [
        ("Bank of New York.", False),
        ("欧阳娜娜", False),
        ("是普通话。", False),
        ("Ask Osei, Nkechi, 欧阳娜娜 to come.", False),
        ("Osei, Nkechi, 欧阳娜娜.", True),
        ("好的，下面是普通话的句子。", True),
    ],
)
def test_an_echo_of_the_prompt_is_told_from_speech(whisper, text, echo):
    assert whisper.prompts.echoes(text, Hint(["en"], ["Bank of New York", "Osei", "Nkechi", "欧阳娜娜"])) == echo


@needs_public_data
def test_quoted_speech_is_not_dropped(whisper_folder):
    audio = read_audio(PUBLIC_DATA / "audio" / "librispeech_long" / "3242-8112.flac")[101 * RATE : 113 * RATE]
    heard = Whisper(whisper_folder("small"), "cpu", hardware.threads()).recognize(audio, ENGLISH)
    assert len(keys(heard.text)) > 20
    assert '"' not in heard.text
