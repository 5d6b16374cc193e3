"""Recording what the default speakers play, and playing on them, each time in a new process.

soundcard connects to the sound server once, as it is imported. After that server has restarted, its next call
aborts the whole process. On Windows it also sets up COM in a way that Qt does not accept.
"""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from typing import Any

import numpy as np

from asmeant.child import Child, ask, explained
from asmeant.errors import AsmeantError, CrashError, MicrophoneError
from asmeant.sound import RATE, Audio

_BLOCK = RATE // 20
_STALLED_S = 2
_OPENING_S = 10
_LOOK_FOR_NEW_SPEAKERS_S = 2


class Loopback:
    """Delivers until it is closed, and follows the default speakers, as when a headset is plugged in."""

    def __init__(self, on_audio: Callable[[Audio], None]) -> None:
        self._on_audio = on_audio
        self._deadline = time.monotonic() + _OPENING_S
        self._opened: Future[None] = Future()
        self._thread = threading.Thread(target=self._run, name="system audio", daemon=True)
        with _failing_as("The computer's sound cannot be recorded"):
            self._child = Child()
            self._thread.start()
            try:
                self._opened.result(_OPENING_S)
            except Exception:
                self.close()
                raise

    @property
    def stalled(self) -> bool:
        return time.monotonic() > self._deadline

    def close(self) -> None:
        self._child.close()
        self._thread.join()

    def _run(self) -> None:
        try:
            self._child.call(explained, _record, callbacks={"opened": self._on_opened, "heard": self._on_heard})
        except AsmeantError as error:
            self._deadline = 0
            if not self._opened.done():
                self._opened.set_exception(error)

    def _on_opened(self) -> None:
        if not self._opened.done():
            self._opened.set_result(None)

    def _on_heard(self, audio: Audio) -> None:
        self._deadline = time.monotonic() + _STALLED_S
        self._on_audio(audio)


def play(audio: Audio, stopped: Callable[[], bool]) -> None:
    """Returns when it is over or stopped."""
    with _failing_as("Sound cannot be played"), closing(Child()) as child:
        patience_s = _OPENING_S + len(audio) / RATE
        child.call(explained, _play, audio, callbacks={"stopped": stopped}, patience_s=patience_s)


@contextmanager
def _failing_as(failure: str) -> Iterator[None]:
    try:
        yield
    except (CrashError, TimeoutError) as error:
        raise MicrophoneError(f"{failure}: the sound server does not answer") from error
    except AsmeantError as error:
        raise MicrophoneError(f"{failure}: {error}") from error


# In the child.


def _default_speakers() -> tuple[Any, Any]:
    """The library, and its speakers."""
    try:
        import soundcard
    except (AssertionError, OSError) as error:
        raise MicrophoneError("no PulseAudio or PipeWire server answers") from error
    if not soundcard.all_speakers():  # or it would read a name that is not there
        raise MicrophoneError("there are no speakers")
    return soundcard, soundcard.default_speaker()


def _record() -> None:
    while True:
        soundcard, speakers = _default_speakers()
        monitor = soundcard.get_microphone(speakers.id if sys.platform == "win32" else f"{speakers.id}.monitor", True)
        # WASAPI gives noise when it is asked for one channel.
        with monitor.recorder(RATE, channels=min(2, monitor.channels), blocksize=_BLOCK) as recorder:
            ask("opened")
            while soundcard.default_speaker().id == speakers.id:
                for _ in range(_LOOK_FOR_NEW_SPEAKERS_S * RATE // _BLOCK):
                    ask("heard", recorder.record(_BLOCK).mean(axis=1, dtype=np.float32))


def _play(audio: Audio) -> None:
    """The sound stops as the parent ends this process."""
    playing = ThreadPoolExecutor(1).submit(_play_whole, audio)
    while not ask("stopped"):
        with suppress(TimeoutError):
            return playing.result(_BLOCK / RATE)


def _play_whole(audio: Audio) -> None:
    """On Windows, soundcard follows each piece with whatever else its buffer holds. macOS refuses a large block."""
    _, speakers = _default_speakers()
    speakers.play(audio, RATE, blocksize=None if sys.platform == "darwin" else 2 * _BLOCK)
