"""The one form that sound has inside the app: mono float32 at 16 kHz."""

import io
import wave

import numpy as np
from numpy.typing import NDArray

RATE = 16000

Audio = NDArray[np.float32]


def silence(seconds: float) -> Audio:
    return np.zeros(round(seconds * RATE), np.float32)


def to_pcm(audio: Audio) -> bytes:
    """16-bit little-endian samples."""
    return (np.clip(audio, -1, 1) * 32767).round().astype("<i2").tobytes()


def from_pcm(data: bytes) -> Audio:
    return np.frombuffer(data, "<i2", len(data) // 2).astype(np.float32) / np.float32(32767)


def to_wav(audio: Audio) -> bytes:
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(to_pcm(audio))
    return buffer.getvalue()
