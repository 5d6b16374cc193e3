"""Recorded speech, and stand-ins for the microphone and the recogniser."""

from pathlib import Path

import pytest

from asmeant.audio.files import read_audio
from asmeant.engine.parts import Parts
from asmeant.engine.transcript import Style
from asmeant.recognizer.base import Heard
from asmeant.refiner.load import load_refiner
from asmeant.settings import Settings
from asmeant.sound import RATE

DINNER = Path(__file__).parents[1] / "fixtures" / "speech" / "dinner.flac"
DINNER_SAID = ["Let's book the dinner for Thursday.", "No, sorry, Saturday.", "Ask for a quiet table."]
DINNER_MEANT = "Let's book the dinner for Saturday. Ask for a quiet table."
PUBLIC_DATA = Path(__file__).parents[3] / "shared" / "data"

needs_public_data = pytest.mark.skipif(not PUBLIC_DATA.is_dir(), reason="needs ../shared/data")


def dinner():
    return read_audio(DINNER)


def style_for(**values):
    settings = Settings(**values)
    return Style(settings, load_refiner(settings, pytest.fail))


class ScriptedRecognizer:
    """Hears the next line in each stretch of speech. A line that is an exception is raised."""

    def __init__(self, lines, language="en"):
        self.lines, self.language = list(lines), language
        self.heard = []

    def recognize(self, audio, hint):
        self.heard.append((audio, hint))
        if isinstance(line := self.lines.pop(0), Exception):
            raise line
        return Heard(line, self.language)

    def preview(self, audio, hint, abandon):
        return None


def scripted_parts(lines, language="en", **values):
    return Parts(ScriptedRecognizer(lines, language), style_for(**values))


class FakeMicrophone:
    """Pass it as `open_microphone`. It delivers a moment of silence as it opens."""

    substituted = False

    def __init__(self):
        self.is_open = self.stalled = False
        self.error = None
        self.names = []

    def __call__(self, name, on_audio):
        if self.error:
            raise self.error
        self.is_open, self.stalled, self._on_audio = True, False, on_audio
        self.names.append(name)
        on_audio(dinner()[:100])
        return self

    def hear(self, audio):
        for start in range(0, len(audio), 30 * RATE):
            self._on_audio(audio[start : start + 30 * RATE])

    def close(self):
        self.is_open = False
