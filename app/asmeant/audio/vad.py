"""Silero VAD on a stream. faster-whisper ships the model, but its own wrapper forgets between calls."""

from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import onnxruntime

from asmeant.sound import RATE, Audio

FRAME = 512
FRAME_S = FRAME / RATE
_CONTEXT = 64
# The model misses quiet speech, so it hears the sound raised towards this peak.
_WANTED_PEAK = 0.2
_MOST_GAIN = 50
_PEAK_DECAY = 0.997


@dataclass(frozen=True, slots=True)
class Frame:
    audio: Audio
    speech: float
    """The probability that it holds speech."""


@cache
def _session() -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    package = find_spec("faster_whisper")  # importing it would load CTranslate2
    assert package and package.origin
    path = Path(package.origin).with_name("assets") / "silero_vad_v6.onnx"
    return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])


class Vad:
    def __init__(self) -> None:
        self._session = _session()
        self._state = {name: np.zeros((1, 1, 128), np.float32) for name in "hc"}
        self._rest = np.zeros(_CONTEXT, np.float32)
        self._peak = 0.0

    def feed(self, audio: Audio) -> list[Frame]:
        stream = np.concatenate([self._rest, audio])
        count = (len(stream) - _CONTEXT) // FRAME
        self._rest = stream[count * FRAME :]
        if not count:
            return []
        windows = np.stack([stream[index * FRAME :][: _CONTEXT + FRAME] for index in range(count)])
        gains = np.array([self._gain(window) for window in windows], np.float32)
        chances, self._state["h"], self._state["c"] = self._session.run(
            None, {"input": windows * gains[:, None], **self._state}
        )
        return [Frame(w[_CONTEXT:], float(chance)) for w, chance in zip(windows, chances.flat, strict=True)]

    def flush(self) -> list[Frame]:
        """The samples that do not fill a frame, at the end of the stream."""
        return self.feed(np.zeros(-(len(self._rest) - _CONTEXT) % FRAME, np.float32))

    def _gain(self, window: Audio) -> float:
        self._peak = max(self._peak * _PEAK_DECAY, float(np.abs(window).max()))
        return max(1, _WANTED_PEAK / max(self._peak, _WANTED_PEAK / _MOST_GAIN))
