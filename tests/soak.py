"""Long use, in less time: many dictations and one long meeting, through the real engine and models.

    python tests/soak.py [--model tiny] [--dictations 500] [--minutes 120]

It exits with 1 if a word is lost, or if memory, threads or handles grow, in this process and the models' together.
A word that Whisper takes for another is counted, but is not lost. It needs Linux, and keeps its own settings and data
in a temporary folder.
"""

# ruff: noqa: E402  (the cores are shared out before numpy loads)

import argparse
import gc
import math
import os
import sys
import tempfile
from collections import Counter
from contextlib import closing

from asmeant.cli import share_cores

share_cores()

import numpy as np
from rapidfuzz.distance import Levenshtein

from asmeant.engine.dictation import Dictation
from asmeant.engine.events import Dictated, Notice
from asmeant.engine.meetings.notebook import Notebook
from asmeant.engine.parts import load_parts
from asmeant.recognizer.models import fetch
from asmeant.settings import Settings
from asmeant.sound import RATE, silence
from asmeant.store import recovery
from asmeant.text.words import keys
from support import processes
from support.fake_desktop import FakeDesktop
from support.meetings import SPEAKERS, fake_devices, until
from support.speech import DINNER_MEANT, DINNER_SAID, FakeMicrophone, dinner

PATIENCE_S = 300
ALLOWED_GROWTH = {"memory in MB": 30, "threads": 0, "handles": 0}


class Tally:
    """What one kind of use has lost, and what it has held after each round."""

    def __init__(self, name):
        self.name, self.faults, self.samples, self.words = name, [], [], Counter()

    def on_event(self, event):
        if isinstance(event, Notice):
            self.faults.append(f"notice: {event.message}")

    def compare(self, where, expected, found):
        edits = Counter(edit.tag for edit in Levenshtein.editops(keys(expected), keys(found)))
        self.words.update(edits, said=len(keys(expected)))
        if edits["delete"]:
            self.faults.append(f"{where} lost {edits['delete']} words: {found!r}")

    def sample(self):
        gc.collect()
        memory_mb = processes.resident_mb(pids := processes.family(os.getpid()))
        self.samples.append([memory_mb, *(processes.count(pids, kind) for kind in ("task", "fd"))])
        if len(self.samples) % 25 == 0:
            print(f"{self.name}: round {len(self.samples)}, {memory_mb:.0f} MB", file=sys.stderr)

    def report(self):
        """Returns whether all is well. The first quarter warms the caches, so the second is set against the last.

        Their lowest values count, since a round may end while a file is open for a moment.
        """
        words, quarter = self.words, max(1, len(self.samples) // 4)
        print(f"{self.name}: {words['said']} words, {words['delete']} lost, {words['replace']} misheard, ", end="")
        print(f"{words['insert']} extra")
        for (name, allowed), values in zip(ALLOWED_GROWTH.items(), zip(*self.samples, strict=True), strict=False):
            early, late = min(values[quarter : 2 * quarter] or values), min(values[-quarter:])
            print(f"  {name}: {early:.0f} to {late:.0f}")
            if late > early + allowed:
                self.faults.append(f"{name} grew")
        for fault in self.faults:
            print(f"  FAILED: {fault}")
        return not self.faults


def dictate(parts, count):
    tally, desktop, microphone, speech, ended = Tally("Dictation"), FakeDesktop(), FakeMicrophone(), dinner(), []

    def on_event(event):
        tally.on_event(event)
        if isinstance(event, Dictated):
            ended.append(event)

    with closing(Dictation(parts.style.settings, desktop, on_event, lambda *_: parts, microphone)) as engine:
        until(lambda: engine.state == "idle", PATIENCE_S)
        for number in range(1, count + 1):
            desktop.user_focuses(str(number))
            engine.start().result(PATIENCE_S)
            microphone.hear(speech)
            engine.stop().result(PATIENCE_S)
            until(lambda: engine.state == "idle", PATIENCE_S)
            tally.compare(f"dictation {number}", DINNER_MEANT, desktop.text)
            if [event.text.strip() for event in ended] != [desktop.text.strip()]:
                tally.faults.append(f"dictation {number} typed {desktop.text!r} for {ended}")
            for kept in (ended, desktop.keys, desktop.fields):
                kept.clear()
            tally.sample()
    if recovery.undelivered():
        tally.faults.append("the sound of a dictation is still on disk")
    return tally


def meet(parts, minutes):
    """In each round I say the recording, and then the others do."""
    tally, devices = Tally("Meeting"), fake_devices()
    turn = np.concatenate([dinner(), silence(1)])
    mine, theirs = np.concatenate([turn, 0 * turn]), np.concatenate([0 * turn, turn])
    round_s = len(mine) / RATE
    rounds = math.ceil(60 * minutes / round_s)
    with closing(Notebook(lambda: parts, lambda: parts.style.settings, tally.on_event, devices)) as notebook:
        store, meeting = notebook.store, notebook.record("Soak", SPEAKERS)
        for start in range(0, rounds * len(mine), len(mine)):
            devices.microphone.hear(mine)
            devices.system_audio.hear(theirs)
            until(lambda start=start: store.transcribed_samples(meeting, "others") > start, PATIENCE_S)
            tally.sample()
        notebook.stop()
        until(lambda: not store.unfinished(), PATIENCE_S)
        lines = store.contents(meeting).lines
    for track, offset_s in (("me", 0), ("others", round_s / 2)):
        turns = [[] for _ in range(rounds)]
        for line in lines:
            if line.track == track and not line.echo:
                index = (line.start_s - offset_s + round_s / 4) // round_s
                turns[min(max(0, int(index)), rounds - 1)].append(line.raw)
        for number, heard in enumerate(turns, start=1):
            tally.compare(f"turn {number} of {track}", " ".join(DINNER_SAID), " ".join(heard))
    return tally


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", default="tiny", help="a Whisper model's name or folder")
    parser.add_argument("--dictations", type=int, default=500)
    parser.add_argument("--minutes", type=float, default=120, help="the length of the meeting")
    options = parser.parse_args()
    settings = Settings(model=str(fetch(options.model, lambda *_: None).resolve()))
    with tempfile.TemporaryDirectory() as os.environ["ASMEANT_HOME"]:
        parts = load_parts(settings, lambda *_: None, sys.exit)
        well = [dictate(parts, options.dictations).report(), meet(parts, options.minutes).report()]
    return 0 if all(well) else 1


if __name__ == "__main__":
    sys.exit(main())
