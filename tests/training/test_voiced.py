from pathlib import Path

import numpy as np
import pytest
from huggingface_hub import hf_hub_download

from asmeant.audio.voice import Voice
from asmeant.errors import ModelError
from asmeant.sound import RATE
from asmeant.training.journal import Journal
from asmeant.training.markup import parse
from asmeant.training.voiced import carry_over, voiced

DICTATION = parse("<Um,> send <the> the team [twenty five dollars,] {no,} thirty dollars by noon.")


@pytest.mark.parametrize(
    ("heard", "roles"),
    [
        (" Um, send the the team twenty five dollars, no, thirty dollars by noon.", "FKFKKDDDEKKKK"),
        ("Send the team 25 dollars. No, 30 dollars by noon.", "KKKDDEKKKK"),
        ("Um, sent the team twenty five dollars no thirty dollars by the noon", "FKKKDDDEKKKKK"),
        ("Send the team thirty dollars by noon.", ""),
        ("Send the team twenty five dollars, thirty dollars by noon.", ""),
        ("I'm send the team twenty five dollars, no, thirty dollars by noon.", ""),
        ("Um, send the theme twenty five dollars, no, thirty dollars by noon.", ""),
        ("Thanks for watching!", ""),
        ("", ""),
    ],
)
def test_roles_are_carried_over_unless_they_are_in_doubt(heard, roles):
    carried = carry_over(DICTATION, heard)
    assert "".join(item.role.name[0] for item in (carried.spoken if carried else [])) == roles
    assert not carried or (carried.oral, carried.clean) == (heard.strip(), DICTATION.clean)


def test_a_real_voice_speaks_each_dictation_of_its_language_once(tmp_path):
    pytest.importorskip("piper")
    name = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
    try:
        path, _ = (hf_hub_download("rhasspy/piper-voices", name + ending) for ending in ("", ".json"))
    except Exception as error:
        pytest.skip(f"The voice cannot be fetched: {type(error).__name__}")
    voice, clips = Voice(Path(path)), []

    def recognise(audio):
        clips.append(audio)
        return "Go left. No, right."

    dictations = [parse("Go [left,] {no,} right."), parse("<嗯，>你好。")]
    for _ in range(2):
        (heard,) = voiced(dictations, 5, voice, recognise, Journal(tmp_path / "heard.jsonl"))
        assert heard.oral == "Go left. No, right."
    (clip,) = clips
    assert clip.dtype == np.float32 and RATE < len(clip) < 6 * RATE and clip.max() > 0.1


def test_a_missing_voice_is_named(tmp_path):
    pytest.importorskip("piper")
    with pytest.raises(ModelError, match=r"anna\.onnx is not a Piper voice"):
        Voice(tmp_path / "anna.onnx")
