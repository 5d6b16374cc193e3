"""One track's sound on disk: mono 16-bit little-endian samples at 16 kHz, with no header to go stale."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import numpy as np

from asmeant.errors import StoreError
from asmeant.sound import RATE, Audio, from_pcm, to_pcm

SUFFIX = ".v1.pcm"
_SAMPLE_BYTES = 2


@dataclass(frozen=True)
class Tape:
    """One thread may write while others read. No file stays open, so a meeting can always be deleted."""

    path: Path

    @property
    def samples(self) -> int:
        try:
            return self.path.stat().st_size // _SAMPLE_BYTES
        except FileNotFoundError:
            return 0

    @property
    def length_s(self) -> float:
        return self.samples / RATE

    def read(self, start: int, stop: int) -> Audio:
        """These samples, with silence for those that the tape lacks."""
        audio, first = np.zeros(stop - start, np.float32), max(0, start)
        if first < min(stop, self.samples):
            try:
                with self.path.open("rb") as file:
                    file.seek(first * _SAMPLE_BYTES)
                    found = from_pcm(file.read((stop - first) * _SAMPLE_BYTES))
            except OSError as error:
                raise StoreError(f"Cannot read {self.path}: {error.strerror}") from error
            audio[first - start :][: len(found)] = found
        return audio

    def between(self, start_s: float, end_s: float) -> Audio:
        return self.read(round(start_s * RATE), round(end_s * RATE))

    def append(self, audio: Audio, after_silent_samples: int = 0) -> None:
        with self._writing() as file:
            file.seek((self.samples + after_silent_samples) * _SAMPLE_BYTES)  # also drops half a sample
            file.write(to_pcm(audio))

    def sync(self) -> None:
        with self._writing() as file:
            os.fsync(file.fileno())

    @contextmanager
    def _writing(self) -> Iterator[BinaryIO]:
        try:
            self.path.touch(0o600)
            with self.path.open("r+b") as file:
                yield file
        except OSError as error:
            raise StoreError(f"Cannot save the sound in {self.path.parent}: {error.strerror}") from error
