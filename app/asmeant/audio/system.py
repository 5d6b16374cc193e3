"""The computer's own sound: recording what it plays, and playing."""

import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, Protocol

import numpy as np

from asmeant.audio.microphone import Microphone, microphones
from asmeant.errors import MicrophoneError
from asmeant.sound import RATE, Audio

_BLOCK = RATE // 20
_STALLED_S = 2
_OPENING_S = 5
_LOOK_FOR_NEW_SPEAKERS_S = 2
_VIRTUAL_DEVICES = ("blackhole", "loopback", "soundflower")


class Source(Protocol):
    @property
    def stalled(self) -> bool: ...

    def close(self) -> None: ...


def open_system_audio(device: str, on_audio: Callable[[Audio], None]) -> Source:
    """What the default speakers play, or else the named input. macOS has only the latter."""
    if not device and sys.platform == "darwin":
        device = next((name for name in microphones() if name.lower().startswith(_VIRTUAL_DEVICES)), "")
        if not device:
            raise MicrophoneError("macOS lets no app record its sound: install a virtual input such as BlackHole")
    if not device:
        return Loopback(on_audio)
    if device not in microphones():  # the default microphone must not stand in: it would be recorded twice
        raise MicrophoneError(f"The input {device} is not there")
    return Microphone(device, on_audio)


def _soundcard() -> Any:
    """Never on the interface's thread: on Windows the import sets up COM in a way that Qt does not accept."""
    try:
        import soundcard
    except (AssertionError, OSError) as error:
        raise RuntimeError("no PulseAudio or PipeWire server answers") from error
    return soundcard


class Loopback:
    """Delivers until it is closed, and follows the default speakers, as when a headset is plugged in."""

    def __init__(self, on_audio: Callable[[Audio], None]) -> None:
        self._on_audio = on_audio
        self._closed = False
        self._deadline = time.monotonic() + _OPENING_S
        self._opened: Future[None] = Future()
        threading.Thread(target=self._run, name="system audio", daemon=True).start()
        try:
            self._opened.result(_OPENING_S)
        except Exception as error:  # the library has no error class of its own
            self.close()
            raise MicrophoneError(f"The computer's sound cannot be recorded: {str(error) or 'no answer'}") from error

    @property
    def stalled(self) -> bool:
        return time.monotonic() > self._deadline

    def close(self) -> None:
        self._closed = True

    def _run(self) -> None:
        try:
            while not self._closed:
                self._record(_soundcard())
        except Exception as error:
            self._deadline = 0
            if not self._opened.done():
                self._opened.set_exception(error)

    def _record(self, soundcard: Any) -> None:
        speakers = soundcard.default_speaker().id
        monitor = soundcard.get_microphone(speakers if sys.platform == "win32" else f"{speakers}.monitor", True)
        # WASAPI gives noise when it is asked for one channel.
        with monitor.recorder(RATE, channels=min(2, monitor.channels), blocksize=_BLOCK) as recorder:
            if not self._opened.done():
                self._opened.set_result(None)
            while soundcard.default_speaker().id == speakers:
                for _ in range(_LOOK_FOR_NEW_SPEAKERS_S * RATE // _BLOCK):
                    block = recorder.record(_BLOCK)
                    if self._closed:
                        return
                    self._deadline = time.monotonic() + _STALLED_S
                    self._on_audio(block.mean(axis=1, dtype=np.float32))


def play(audio: Audio, stopped: Callable[[], bool]) -> None:
    """On the default speakers. Returns when it is over or stopped."""
    try:
        with _soundcard().default_speaker().player(RATE, blocksize=2 * _BLOCK) as player:
            for start in range(0, len(audio), _BLOCK):
                if stopped():
                    return
                player.play(audio[start : start + _BLOCK])
    except (RuntimeError, IndexError) as error:
        raise MicrophoneError(f"Sound cannot be played: {error}") from error
