"""faster-whisper as it comes, on the CPU with as many threads as we take. It is told the language."""

from collections.abc import Iterable
from pathlib import Path

from faster_whisper import BatchedInferencePipeline, WhisperModel
from faster_whisper.transcribe import Segment

from asmeant import hardware
from asmeant.sound import Audio
from asmeant.text.words import keys


class Stock:
    def __init__(self, folder: Path) -> None:
        self._model = WhisperModel(str(folder), "cpu", compute_type="int8", cpu_threads=hardware.threads())

    def with_defaults(self, audio: Audio, language: str) -> str:
        return _text(self._model.transcribe(audio, language)[0])

    def greedy(self, audio: Audio, language: str) -> str:
        return _text(self._model.transcribe(audio, language, beam_size=1)[0])

    def batched(self, audio: Audio, language: str) -> str:
        return _text(BatchedInferencePipeline(self._model).transcribe(audio, language, beam_size=1)[0])

    def word_ends(self, audio: Audio, language: str) -> list[tuple[str, float]]:
        """Each word's key, and the second at which it ends."""
        segments = self._model.transcribe(audio, language, beam_size=1, word_timestamps=True)[0]
        return [(key, word.end) for segment in segments for word in segment.words for key in keys(word.word)]


def _text(segments: Iterable[Segment]) -> str:
    """The decoding happens here: the segments are a generator."""
    return "".join(segment.text for segment in segments).strip()
