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
_LEAST_SCORE = 6.5  # unrelated voices score 3, and seldom 5
_LEAST_FAR_FRAMES = 25
_MOST_JUMP_FRAMES = 12
_LOCAL_FRAMES = 63
_GOOD_SHARE = 0.6
_ROOM_DECAY = 0.75  # of the power, each frame
_ROOM_FRAMES = 30
_ABOVE_ECHO = 6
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
    heard = _bands(near)
    if (played := _aligned(heard, _bands(far))) is None:
        return near
    noise = np.quantile(heard, 0.1, axis=0) + _SILENT_POWER / 100
    echo = _expected_echo(heard, played)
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


def _aligned(heard: Bands, played: Bands) -> Bands | None:
    """The far side as late as the microphone hears it. None unless the two agree beyond chance at some delay."""
    active = _active(played)
    if active.sum() < _LEAST_FAR_FRAMES:
        return None
    near, far = _rises(heard), _rises(played) * active[:, None]
    agreement = {delay: (near * _delayed(far, delay)).sum(axis=1) for delay in _DELAYS}
    usual = max(_DELAYS, key=lambda delay: agreement[delay].sum())
    if agreement[usual].sum() <= _LEAST_SCORE * np.linalg.norm(far):
        return None
    # The delay jumps whenever a busy machine drops a block, so each moment takes the delays that suit it.
    local = {d: _averaged(agreement[d], _LOCAL_FRAMES) for d in _DELAYS if abs(d - usual) <= _MOST_JUMP_FRAMES}
    good = _GOOD_SHARE * np.max(list(local.values()), axis=0)
    suited = [_delayed(played, delay) * (score >= good)[:, None] for delay, score in local.items()]
    return np.asarray(np.max([_delayed(played, usual), *suited], axis=0))


def _rises(bands: Bands) -> Bands:
    """Whether each band rises or falls more than the others. Any two voices have onsets; few have the same ones."""
    level = np.log(bands + 1e-9)
    change = np.gradient(level, axis=0)
    return np.asarray(np.sign(change - np.median(change, axis=1, keepdims=True)))


def _expected_echo(heard: Bands, played: Bands) -> Bands:
    """The far side as a room rings with it, at the strength that each band usually comes back with."""
    rung = _rung(played)
    loud = rung >= np.quantile(rung[_active(played)], 0.5, axis=0)
    return np.asarray(rung * np.nanquantile(np.where(loud, _rung(heard) / (rung + 1e-12), np.nan), 0.3, axis=0))


def _rung(bands: Bands) -> Bands:
    echoes = [_delayed(bands, age) * _ROOM_DECAY ** max(0, age - 1) for age in range(-1, _ROOM_FRAMES)]
    return np.asarray(np.max(echoes, axis=0))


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
