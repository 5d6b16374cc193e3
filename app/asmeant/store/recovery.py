"""The sound of a dictation, on disk from the moment it is heard until its text is delivered.

Format 1: `<time>.v1.pcm`, mono 16-bit little-endian samples at 16 kHz, with no header to go stale.
"""

import os
import time
from pathlib import Path

from asmeant import paths
from asmeant.sound import Audio, from_pcm, to_pcm

_SUFFIX = ".v1.pcm"


class Recording:
    """Raises OSError if the disk is full or read-only."""

    def __init__(self) -> None:
        self.path = paths.data_dir("recovery") / f"{time.time_ns()}{_SUFFIX}"
        self._file = open(self.path, "xb", buffering=0, opener=_private)  # noqa: SIM115

    def append(self, audio: Audio) -> None:
        self._file.write(to_pcm(audio))

    def close(self) -> None:
        self._file.close()


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def undelivered() -> list[Path]:
    return sorted(paths.data_dir("recovery").glob(f"*{_SUFFIX}"))


def read(path: Path) -> Audio:
    return from_pcm(path.read_bytes())
