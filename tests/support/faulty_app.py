"""Dictation and meetings in a process that a test can freeze, with real sound devices and a clock that can jump.

The desktop is fake, and the sentences are the tones of `support.meetings`.
"""

import json
import mmap
import os
import signal
import struct
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path

from asmeant.audio import microphone
from asmeant.engine import control, pipeline
from asmeant.engine.dictation import Dictation
from asmeant.engine.meetings import recorder
from asmeant.engine.meetings.notebook import Notebook
from asmeant.errors import AsmeantError
from asmeant.settings import Settings
from asmeant.sound import RATE
from support.fake_desktop import FakeDesktop
from support.meetings import SPEAKERS, LoudnessVad, notices, spoken, tone_parts, until, write_wav
from support.x11 import running

_JUMPS = struct.Struct("dd")
"""Seconds added to the wall clock and to the monotonic one."""


class App:
    """In the app's process."""

    def __init__(self):
        self.desktop, self.events, self.parts = FakeDesktop(), [], tone_parts()
        self.dictation = Dictation(Settings(), self.desktop, self.events.append, lambda *_: self.parts)
        until(lambda: self.dictation.state == "idle")

    @cached_property
    def notebook(self):
        return Notebook(lambda: self.parts, Settings, self.events.append)

    def do(self, action, *arguments):
        getattr(self.dictation, action)(*arguments).result()

    def press_hotkey(self):
        self.desktop.user_presses("dictate")
        self.desktop.user_releases("dictate")

    def state(self):
        return self.dictation.state

    def text(self):
        return self.desktop.text

    def new_field(self):
        self.desktop.user_focuses(str(len(self.desktop.fields) + 1))

    def hold_modifier(self, down):
        self.desktop.modifier = down

    def notices(self):
        return notices(self.events)

    def record(self):
        self.meeting = self.notebook.record("Planning", SPEAKERS)

    def notes(self, action):
        getattr(self.notebook, action)()

    def lengths_s(self):
        return [self.notebook.store.tape(self.meeting, track).length_s for track in SPEAKERS]

    def lines(self):
        return [(line.track, line.text) for line in self.notebook.store.contents(self.meeting).lines]


def main():
    with Path(sys.argv[1]).open("rb") as file:
        jumps = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    wall, monotonic = time.time, time.monotonic
    time.time, time.monotonic = lambda: wall() + _JUMPS.unpack(jumps)[0], lambda: monotonic() + _JUMPS.unpack(jumps)[1]
    pipeline.Vad, recorder._RETRY_S, microphone._FIRST_BLOCK_S = LoudnessVad, 0.2, 2
    with control.single_instance(), control.serve(str), closing((app := App()).dictation):
        for line in sys.stdin:
            name, *arguments = json.loads(line)
            try:
                answer = {"result": getattr(app, name)(*arguments)}
            except AsmeantError as error:
                answer = {"error": str(error)}
            print(json.dumps(answer), flush=True)


class User:
    """In the test's process. It also has the methods of `App`."""

    def __init__(self, process, pulse, folder):
        self.process, self.pulse, self._folder = process, pulse, folder

    def __getattr__(self, name):
        def call(*arguments):
            print(json.dumps([name, *arguments]), file=self.process.stdin, flush=True)
            answer = json.loads(self.process.stdout.readline())
            if "error" in answer:
                raise AsmeantError(answer["error"])
            return answer["result"]

        return call

    def say(self, sentence, sink="mic", pause_s=0):
        self.pulse.play(write_wav(self._folder / "said.wav", spoken(sentence, pause_s=pause_s)[RATE // 2 :]), sink)

    def dictate(self, sentence):
        """What a dictation leaves in a new field."""
        self.new_field()
        self.do("start")
        self.say(sentence)
        self.do("stop")
        self.rests()
        return self.text()

    def rests(self):
        until(lambda: self.state() == "idle")

    def is_told(self, words):
        return until(lambda: any(words in notice for notice in self.notices()))

    def hears_both_tracks(self):
        before_s = max(self.lengths_s())
        until(lambda: min(self.lengths_s()) > before_s + 0.2)

    @contextmanager
    def asleep(self, seconds, as_on_windows=False):
        """There the monotonic clock runs on too."""
        os.killpg(self.process.pid, signal.SIGSTOP)
        os.waitpid(self.process.pid, os.WUNTRACED)
        with (self._folder / "jumps").open("r+b") as file:
            wall_s, monotonic_s = _JUMPS.unpack(file.read())
            file.seek(0)
            file.write(_JUMPS.pack(wall_s + seconds, monotonic_s + seconds * as_on_windows))
        yield
        os.killpg(self.process.pid, signal.SIGCONT)


@contextmanager
def faulty_app(pulse, folder, within=()):
    """`within` is a command that runs the app's."""
    (folder / "jumps").write_bytes(_JUMPS.pack(0, 0))
    command = [*within, sys.executable, "-c", f"from {__name__} import main; main()", folder / "jumps"]
    env = pulse.env | {"PYTHONPATH": str(Path(__file__).parents[1]), "ASMEANT_HOME": os.environ["ASMEANT_HOME"]}
    with running(command, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=None, text=True) as process:
        yield User(process, pulse, folder)
