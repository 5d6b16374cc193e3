"""Meetings without models or devices: each sentence is a tone of its own pitch, which the recogniser knows."""

import time
import wave
from pathlib import Path

import numpy as np
import pytest

from asmeant.audio.vad import FRAME, Frame
from asmeant.engine.events import Notice
from asmeant.engine.meetings.notebook import Devices
from asmeant.engine.parts import Parts
from asmeant.engine.transcript import Style
from asmeant.errors import MicrophoneError
from asmeant.recognizer.base import Heard
from asmeant.settings import Settings
from asmeant.sound import RATE, to_pcm
from asmeant.text.words import Refined, Replacement, chain, join, rewrite

SPEAKERS = {"me": "Me", "others": "Others"}
SENTENCES = [
    "We ship on Thursday.",
    "No, Friday.",
    "Um, new line is a product.",
    "我们周五发布。",
    "Ask Shivon.",
    "Um.",
]
THURSDAY, FRIDAY, NEW_LINE, CHINESE, SHIVON, UM = SENTENCES
_PITCH_HZ = 200
_AMI = Path(__file__).parents[3] / "shared/data/audio/ami/ES2004a_948s.flac"


def hum(seconds):
    return np.full(round(seconds * RATE), 0.005, np.float32)


def spoken(*sentences, pause_s=2):
    """A second for each, and a pause after it."""
    tones = [np.sin(2 * np.pi * _PITCH_HZ * (SENTENCES.index(s) + 1) * np.arange(RATE) / RATE) / 2 for s in sentences]
    return np.concatenate([part for tone in tones for part in (tone, hum(pause_s))]).astype(np.float32)


def write_wav(path, audio, rate=RATE):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes(to_pcm(audio))
    return path


def ami(start_s, end_s):
    """Part of a real meeting."""
    from asmeant.audio.files import read_audio

    if not _AMI.exists():
        pytest.skip("needs shared/data/audio/ami beside the checkout")
    return read_audio(_AMI)[round(start_s * RATE) : round(end_s * RATE)]


class LoudnessVad:
    def __init__(self):
        self._rest = hum(0)

    def feed(self, audio):
        stream = np.concatenate([self._rest, audio])
        whole, self._rest = np.split(stream, [len(stream) // FRAME * FRAME])
        return [Frame(frame, float(frame.max() > 0.05)) for frame in whole.reshape(-1, FRAME)]

    def flush(self):
        return []


class ToneRecognizer:
    failure = None

    def recognize(self, audio, hint):
        if self.failure:
            raise self.failure
        pitch_hz = np.abs(np.fft.rfft(audio)).argmax() * RATE / len(audio)
        text = SENTENCES[round(pitch_hz / _PITCH_HZ) - 1]
        return Heard(text, "zh" if text == CHINESE else "en")

    def preview(self, audio, hint, abandon):
        return self.recognize(audio, hint)


def _take_correction(words):
    start = join(words).find(old := "Thursday. No, Friday.")
    return rewrite(words, [Replacement(start, start + len(old), "Friday.")] if start >= 0 else [])


def _drop_fillers(words):
    return Refined([word for word in words if word.key != "um"])


def tone_parts():
    return Parts(ToneRecognizer(), Style(Settings(), chain(_take_correction, _drop_fillers)))


class FakeDevice:
    """Stands for the class that opens a device, and for the open device."""

    def __init__(self):
        self.deliver, self.stalled, self.missing, self.openings = None, False, False, 0

    def __call__(self, name, on_audio):
        if self.missing:
            raise MicrophoneError("No such device")
        self.deliver, self.stalled, self.openings = on_audio, False, self.openings + 1
        return self

    def close(self):
        self.deliver = None

    def hear(self, audio):
        until(lambda: self.deliver)
        self.deliver(audio)


def fake_devices(played=None):
    return Devices(FakeDevice(), FakeDevice(), lambda audio, stopped: played.append(audio))


def notices(events):
    return [event.message for event in events if isinstance(event, Notice)]


def until(condition, timeout_s=60):
    deadline = time.monotonic() + timeout_s
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)
    return result
