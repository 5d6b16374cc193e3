"""Models to run in a child process, which some input kills. This imports little, so that a child starts quickly."""

import ctypes
import os
import time
import weakref

import numpy as np

from asmeant.child import ask
from asmeant.engine import host
from asmeant.errors import ModelError
from asmeant.recognizer.base import Heard
from asmeant.sound import RATE, silence
from asmeant.text.words import Refined

SENTENCES = ["First.", "Segfault.", "Last.", "Abort.", "Um, yes."]
FIRST, SEGFAULT, LAST, ABORT, UM_YES = SENTENCES
_cycles = weakref.WeakSet()


def spoken(*sentences):
    """Each is a second at a level of its own, and a pause."""
    levels = [np.full(RATE, (SENTENCES.index(sentence) + 1) / 10, np.float32) for sentence in sentences]
    return np.concatenate([part for level in levels for part in (level, silence(1))])


class Recognizer:
    def __init__(self, settings):
        if settings.model == "missing":
            ask("progress", "missing", 1, 2)
            raise ModelError("There is no such model")
        if os.environ.get("FRAGILE_LOAD"):
            os.abort()

    def recognize(self, audio, hint):
        if (text := SENTENCES[round(10 * audio.max()) - 1]) == SEGFAULT:
            ctypes.string_at(0)
        return Heard(text, "en")

    def preview(self, audio, hint, abandon):
        while hint.before == "slow" and not abandon():
            time.sleep(0.001)
        return None if abandon() else self.recognize(audio, hint)


class Cyclic:
    def __init__(self):
        self.itself = self
        _cycles.add(self)


def cycles_held():
    return len(_cycles)


def objects_held():
    return len(host._objects)


def load_refiner(*_):
    def refine(words):
        if any(word.key == "abort" for word in words):
            os.abort()
        return Refined([word for word in words if word.key != "um"])

    return refine
