"""Synthetic speech, for training and for measuring."""

from pathlib import Path

import numpy as np
import soxr

from asmeant.errors import ModelError
from asmeant.sound import RATE, Audio, silence

BREATH_S = 0.3
PAUSE_S = 1.0


class Voice:
    """A Piper voice: an .onnx file with its .onnx.json beside it."""

    def __init__(self, path: Path) -> None:
        try:
            from piper import PiperVoice, SynthesisConfig
        except ImportError as error:
            raise ModelError("Speaking needs Piper: in a checkout, run installer/setup.sh --dev") from error
        try:
            self._piper = PiperVoice.load(path)
        except Exception as error:  # onnxruntime's errors have no narrower base
            raise ModelError(f"{path} is not a Piper voice with {path.name}.json beside it") from error
        self._steady = SynthesisConfig(noise_scale=0, noise_w_scale=0)
        self.name = path.stem
        self.chinese = str(self._piper.config.espeak_voice).startswith(("cmn", "zh"))

    def speak(self, text: str) -> Audio:
        """The same text always gives the same sound. A line break is a pause, and a sentence end a breath."""
        parts = [silence(BREATH_S)]
        for number, line in enumerate(text.splitlines()):
            if number:
                parts.append(silence(PAUSE_S - BREATH_S))
            for sentence in self._piper.synthesize(line, self._steady):
                parts += [soxr.resample(sentence.audio_float_array, sentence.sample_rate, RATE), silence(BREATH_S)]
        return np.concatenate(parts, dtype=np.float32)
