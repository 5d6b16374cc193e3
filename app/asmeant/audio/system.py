"""Where a meeting's far side is recorded from."""

import sys
from collections.abc import Callable
from typing import Protocol

from asmeant.audio.microphone import Microphone, microphones
from asmeant.audio.speakers import Loopback
from asmeant.errors import MicrophoneError
from asmeant.sound import Audio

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
