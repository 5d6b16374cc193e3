"""The microphone, opened at its own rate and resampled."""

import atexit
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache
from typing import Any

import numpy as np
import soxr

from asmeant.errors import MicrophoneError
from asmeant.sound import RATE, Audio

_BLOCK_S = 0.02
_STALLED_S = 2
_FIRST_BLOCK_S = 5  # a Bluetooth headset takes seconds to change profile
_MUTED_AFTER_S = 3
MUTED = "The microphone gives pure silence: it may be muted"
PORTAUDIO_LOCK = threading.RLock()
_open: set["Microphone"] = set()


@cache
def load_portaudio() -> Any:
    try:
        import sounddevice
    except OSError as error:
        raise MicrophoneError("No microphone can be opened: install PortAudio (libportaudio2)") from error
    except Exception as error:  # its own error class is out of reach when the import fails
        raise MicrophoneError(f"No microphone can be opened: {error}") from error
    atexit.register(PORTAUDIO_LOCK.acquire)  # its own handler runs next, and no thread may use it from then on
    return sounddevice


def _inputs() -> dict[str, int]:
    try:
        devices = load_portaudio().query_devices()
    except load_portaudio().PortAudioError:
        return {}
    return {device["name"]: device["index"] for device in reversed(devices) if device["max_input_channels"]}


def _look_again() -> None:
    """PortAudio lists devices only as it starts, and starting it again ends every stream."""
    if _open:
        return
    portaudio = load_portaudio()
    with suppress(portaudio.PortAudioError):  # the last start may have failed
        portaudio._terminate()
    try:
        portaudio._initialize()
    except portaudio.PortAudioError as error:
        raise MicrophoneError(f"No microphone can be opened: {error}") from error


def microphones() -> list[str]:
    with PORTAUDIO_LOCK:
        _look_again()
        return sorted(_inputs())


class MuteWatch:
    """Only silence from the very start counts: noise gates give it too, between words."""

    def __init__(self) -> None:
        self._zeros: int | None = 0

    def seems_muted(self, audio: Audio) -> bool:
        """True at most once."""
        self._zeros = None if self._zeros is None or audio.any() else self._zeros + len(audio)
        if muted := self._zeros is not None and self._zeros > _MUTED_AFTER_S * RATE:
            self._zeros = None
        return muted


class Microphone:
    """Delivers from the moment it is made until it is closed. `on_audio` must not block."""

    def __init__(self, name: str, on_audio: Callable[[Audio], None]) -> None:
        self._on_audio = on_audio
        self._deadline = time.monotonic() + _FIRST_BLOCK_S
        with PORTAUDIO_LOCK:
            if name and name not in _inputs():
                _look_again()
            self.substituted = bool(name) and name not in _inputs()
            """Whether the named device is gone, and the default stands in."""
            try:
                self._stream = self._start(name)
            except MicrophoneError:
                _look_again()
                self._stream = self._start(name)
            _open.add(self)

    @property
    def stalled(self) -> bool:
        """Whether it has stopped delivering, as when it is unplugged. Silence still counts as sound."""
        return time.monotonic() > self._deadline

    def close(self) -> None:
        with PORTAUDIO_LOCK, suppress(load_portaudio().PortAudioError):
            _open.discard(self)
            self._stream.abort()
            self._stream.close()

    def _start(self, name: str) -> Any:
        portaudio = load_portaudio()
        if not (inputs := _inputs()):
            raise MicrophoneError("No microphone was found: plug one in, or check the sound settings")
        try:
            device = portaudio.query_devices(inputs.get(name), "input")
            rate = device["default_samplerate"]
            self._resampler = soxr.ResampleStream(rate, RATE, 1, "float32", "LQ")  # the higher qualities add delay
            stream = portaudio.InputStream(
                samplerate=rate,
                blocksize=round(rate * _BLOCK_S),
                device=device["index"],
                channels=min(2, device["max_input_channels"]),  # sound servers claim 32
                dtype="float32",
                callback=self._deliver,
            )
            with ExitStack() as unless_started:  # one that stayed open would keep the device busy
                unless_started.callback(stream.close)
                stream.start()
                unless_started.pop_all()
        except (portaudio.PortAudioError, ValueError) as error:
            raise MicrophoneError(f"The microphone cannot be opened: {error}") from error
        return stream

    def _deliver(self, block: Audio, *_: object) -> None:
        self._deadline = time.monotonic() + _STALLED_S
        audio = self._resampler.resample_chunk(block.mean(axis=1, dtype=np.float32))
        if len(audio):
            self._on_audio(audio)
