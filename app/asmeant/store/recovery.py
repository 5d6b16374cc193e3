"""What a crash must not lose: sound that is not text yet, and text that is not typed yet.

Format 1: `<time>.v1.pcm` is mono 16-bit little-endian samples at 16 kHz, with no header to go stale.
`held.v1.txt` is UTF-8 text.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from asmeant import paths
from asmeant.errors import StoreError
from asmeant.sound import Audio, from_pcm, to_pcm, to_wav

_SUFFIX = ".v1.pcm"
_MOST_TRIES = 2


class CrashedError(StoreError):
    """The app died while it was recognising this sound, and would again at every start."""


class Recording:
    """Raises OSError if the disk is full or read-only."""

    def __init__(self) -> None:
        self.path = paths.data_dir("recovery") / f"{time.time_ns()}{_SUFFIX}"
        self.path.touch(mode=0o600, exist_ok=False)
        self._file = self.path.open("ab", buffering=0)

    def append(self, audio: Audio) -> None:
        self._file.write(to_pcm(audio))

    def close(self) -> None:
        self._file.close()


def undelivered() -> list[Path]:
    return sorted(paths.data_dir().glob(f"recovery/*{_SUFFIX}"))  # a read-only disk may have no such folder


@contextmanager
def counted(marker: Path) -> Iterator[None]:
    """Raises CrashedError if the last tries at this work never ended. A full disk keeps no count."""
    if marker.exists() and marker.stat().st_size >= _MOST_TRIES:
        raise CrashedError(f"Asmeant crashed twice on the sound in {marker.parent}")
    with suppress(OSError):
        marker.touch(0o600)
        with marker.open("ab") as file:
            file.write(b"x")
    try:
        yield
    finally:
        with suppress(OSError):
            marker.unlink()


@contextmanager
def opened(path: Path) -> Iterator[Audio]:
    """The sound. If the last tries never ended, it becomes an ordinary file that the user can play."""
    audio, trying = from_pcm(path.read_bytes()), path.with_suffix(".trying")
    try:
        with counted(trying):
            yield audio
    except CrashedError:
        paths.write_atomically(kept := path.with_suffix(".wav"), to_wav(audio))
        path.unlink()
        trying.unlink()
        raise CrashedError(f"A dictation could not be recognised. Its sound is in {kept}") from None


def _held_path() -> Path:
    return paths.data_dir("recovery") / "held.v1.txt"


def load_held() -> str:
    try:
        return _held_path().read_bytes().decode(errors="replace")
    except OSError:
        return ""


def save_held(text: str) -> None:
    if text:
        paths.write_atomically(_held_path(), text.encode())
    else:
        _held_path().unlink(missing_ok=True)
