"""Cuts a stream of frames into stretches of speech."""

from dataclasses import dataclass

import numpy as np

from asmeant.audio.vad import FRAME_S, Frame
from asmeant.sound import Audio

_STARTS_AT = 0.5
_ENDS_BELOW = 0.35
_LEAD_FRAMES = 12  # the VAD is late for a soft first sound
_TAIL_FRAMES = 5
_LEAST_VOICED_FRAMES = 4
# Whisper makes words of a sneeze or a bark. The VAD is never sure of one, and soon sure of a word.
_SURE_AT = 0.85
_LONGEST_NOISE_S = 1
# The wait at stop grows with the stretch, so the longer it is, the shorter the pause that ends it.
_PAUSE_S_BY_LENGTH_S = ((5, 0.7), (9, 0.5), (14, 0.25), (float("inf"), 0.12))
_RUNS_ON_S = 2
_LONGEST_S = 20
_DIP_SEARCH_S = 6


@dataclass(frozen=True)
class Stretch:
    audio: Audio
    start_s: float
    end_s: float
    """When the voice starts and ends, from the start of the stream. The audio has a margin."""
    runs_on: bool = False
    """Whether it began soon after the stretch before."""


class Stretches:
    def __init__(self) -> None:
        self._frames: list[Frame] = []
        self._offset = 0
        self._voice: range | None = None
        """Indexes into `_frames`, from the first voiced frame of the open stretch to the last."""
        self._last_end_s = -np.inf

    @property
    def silence_s(self) -> float:
        """How long the voice has been gone from the open stretch."""
        return (len(self._frames) - self._voice.stop) * FRAME_S if self._voice else 0

    @property
    def speaking(self) -> bool:
        return self._voice is not None

    @property
    def pausing(self) -> bool:
        """Whether the open stretch will be the same when it closes, unless the voice comes back."""
        return self.silence_s >= _TAIL_FRAMES * FRAME_S

    def push(self, frame: Frame) -> Stretch | None:
        """Returns a stretch that this frame closes."""
        self._frames.append(frame)
        count = len(self._frames)
        if self._voice is None:
            if frame.speech >= _STARTS_AT:
                self._voice = range(count - 1, count)
            else:
                self._drop(max(0, count - _LEAD_FRAMES))
            return None
        if frame.speech >= _ENDS_BELOW:
            self._voice = range(self._voice.start, count)
        length_s = len(self._voice) * FRAME_S
        if self.silence_s >= next(pause_s for below_s, pause_s in _PAUSE_S_BY_LENGTH_S if length_s < below_s):
            return self.close()
        return self._cut_at_dip() if count * FRAME_S >= _LONGEST_S else None

    def so_far(self) -> Stretch | None:
        """The open stretch, if it holds enough voice to be a word."""
        if self._voice is None or len(self._voice) < _LEAST_VOICED_FRAMES:
            return None
        if len(self._voice) * FRAME_S < _LONGEST_NOISE_S and max(frame.speech for frame in self._frames) < _SURE_AT:
            return None
        return self._stretch(self._voice, self._voice.stop + _TAIL_FRAMES)

    def close(self) -> Stretch | None:
        stretch = self.so_far()
        if stretch and self._voice:
            self._last_end_s = stretch.end_s
            self._drop(min(len(self._frames), self._voice.stop + _TAIL_FRAMES))
        self._voice = None
        return stretch

    def _cut_at_dip(self) -> Stretch:
        assert self._voice
        search = int(_DIP_SEARCH_S / FRAME_S)
        loudness = [float(np.std(frame.audio)) * (0.2 + frame.speech) for frame in self._frames[-search:-_LEAD_FRAMES]]
        cut = len(self._frames) - search + int(np.convolve(loudness, [1, 2, 1], "valid").argmin()) + 2
        stretch = self._stretch(range(self._voice.start, cut), cut)
        self._last_end_s = stretch.end_s
        self._voice = range(self._voice.stop - cut)
        self._drop(cut)
        return stretch

    def _stretch(self, voice: range, end: int) -> Stretch:
        start_s, end_s = ((self._offset + index) * FRAME_S for index in (voice.start, voice.stop))
        audio = np.concatenate([frame.audio for frame in self._frames[:end]])
        return Stretch(audio, start_s, end_s, runs_on=start_s - self._last_end_s < _RUNS_ON_S)

    def _drop(self, count: int) -> None:
        del self._frames[:count]
        self._offset += count
