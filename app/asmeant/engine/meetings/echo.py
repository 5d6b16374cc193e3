"""The far side, heard again by the microphone.

Where the microphone holds nothing but the far side, it is silenced before it is transcribed. Where both sides
speak at once it is left whole, and a line that only repeats the far side's is hidden afterwards.
"""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from rapidfuzz import fuzz

from asmeant.sound import RATE, Audio
from asmeant.store.meeting_records import Line
from asmeant.store.tapes import Tape
from asmeant.text.words import keys

Bands = NDArray[np.float64]
"""Power, by frame and band."""

_HOP = 256
_FRAMES_PER_S = RATE / _HOP
LOOK_AHEAD = 64 * _HOP
_LOOK_BACK = 10 * RATE
_BAND_EDGES = np.unique(np.geomspace(6, 150, 21).astype(int))  # FFT bins, from 190 Hz to 4.7 kHz
_DELAYS = range(round(-0.3 * _FRAMES_PER_S), round(0.7 * _FRAMES_PER_S))  # Bluetooth speakers are half a second late
_SILENT_POWER = 1e-4
_LEAST_LIKENESS = 0.3
_LEAST_FAR_FRAMES = 25
_ROOM_DECAY = 0.75  # of the power, each frame
_ROOM_FRAMES = 30
_ABOVE_ECHO = 8
_LEAST_OWN_BANDS = 0.2
_KEPT_ROUND_OWN_VOICE = round(0.3 * _FRAMES_PER_S)

_LEAST_REPEATED_WORDS = 3
_LEAST_TEXT_LIKENESS = 85
_LEAST_SHARED_TIME = 0.6


def read_without_echo(microphone: Tape, far_side: Tape, start: int, stop: int) -> Audio:
    first, last = max(0, start - _LOOK_BACK), min(stop + LOOK_AHEAD, microphone.samples)
    return without_echo(microphone.read(first, last), far_side.read(first, last))[start - first : stop - first]


def without_echo(near: Audio, far: Audio) -> Audio:
    if len(near) < 2 * len(_DELAYS) * _HOP or not far.any():
        return near
    heard, played = _bands(near), _bands(far)
    likeness, delay = max((_likeness(heard, _delayed(played, delay)), delay) for delay in _DELAYS)
    if likeness < _LEAST_LIKENESS:
        return near
    noise = np.quantile(heard, 0.1, axis=0) + _SILENT_POWER / 100
    echo = _expected_echo(heard, _delayed(played, delay))
    own = _averaged((heard > _ABOVE_ECHO * (echo + noise)).mean(axis=1), 5) > _LEAST_OWN_BANDS
    echoing = _averaged(echo.sum(axis=1) > noise.sum(), 9) > 0
    kept = (_averaged(own, 2 * _KEPT_ROUND_OWN_VOICE + 1) > 0) | ~echoing
    gain = np.interp(np.arange(len(near)), np.arange(len(kept)) * _HOP, kept)
    return (near * gain).astype(np.float32)


def _bands(audio: Audio) -> Bands:
    frames = sliding_window_view(np.pad(audio, _HOP), 2 * _HOP)[::_HOP]
    power = np.abs(np.fft.rfft(frames * np.hanning(2 * _HOP))) ** 2
    return np.add.reduceat(power, _BAND_EDGES, axis=1)[:, :-1]


def _delayed(bands: Bands, frames: int) -> Bands:
    return np.pad(bands, ((max(0, frames), max(0, -frames)), (0, 0)))[max(0, -frames) :][: len(bands)]


def _active(played: Bands) -> NDArray[np.bool_]:
    power = played.sum(axis=1)
    return np.asarray(power > max(_SILENT_POWER, power.max() / 1000))


def _likeness(heard: Bands, played: Bands) -> float:
    """How well the two rise together while the far side speaks. A room blurs the falls."""
    active = _active(played)[2:]
    if active.sum() < _LEAST_FAR_FRAMES:
        return 0
    levels = (np.log(bands + bands.mean(axis=0) / 100 + 1e-12) for bands in (heard, played))
    a, b = ((level[2:] - level[:-2])[active].ravel() for level in levels)
    return float(a @ b / (np.linalg.norm(a) * np.linalg.norm(b) + 1e-12))


def _expected_echo(heard: Bands, played: Bands) -> Bands:
    """The far side as a room rings with it, at the strength that each band usually comes back with."""
    rung = np.max([_delayed(played, age) * _ROOM_DECAY ** max(0, age - 1) for age in range(-1, _ROOM_FRAMES)], axis=0)
    loud = rung >= np.quantile(rung[_active(played)], 0.5, axis=0)
    return np.asarray(rung * np.nanquantile(np.where(loud, heard / (rung + 1e-12), np.nan), 0.4, axis=0))


def _averaged(values: NDArray[np.generic], frames: int) -> NDArray[np.float64]:
    return np.convolve(values.astype(np.float64), np.ones(frames) / frames, "same")


def repeats_far_side(line: Line, far_lines: Sequence[Line]) -> bool:
    """Whether the far side said the same words at the same time. To repeat them afterwards is no echo."""
    shared_s = sum(max(0, min(line.end_s, far.end_s) - max(line.start_s, far.start_s)) for far in far_lines)
    words, far_words = keys(line.raw), [word for far in far_lines for word in keys(far.raw)]
    if len(words) < _LEAST_REPEATED_WORDS or shared_s < _LEAST_SHARED_TIME * (line.end_s - line.start_s):
        return False
    # Word for word, since a single word of the user's own may be the "no" that matters.
    return all(any(fuzz.ratio(word, far) >= _LEAST_TEXT_LIKENESS for far in far_words) for word in words)
