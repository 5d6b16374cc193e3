"""Text that the user gives us, as a file or on stdin."""

import io
import re
import sys
import unicodedata
from pathlib import Path

from asmeant.errors import InputError

LARGEST_MB = 20
STDIN = Path("-")


def name_of(path: Path) -> str:
    return "The input" if path == STDIN else str(path)


def plain(text: str) -> str:
    """Without the differences that editors make and nobody sees: line ends, no-break spaces, loose accents."""
    return unicodedata.normalize("NFC", re.sub(r"\r\n?", "\n", text).replace("\xa0", " "))


def read_text(path: Path, largest_mb: int = LARGEST_MB) -> str:
    limit, name = largest_mb * 2**20, name_of(path)
    try:
        with sys.stdin.buffer if path == STDIN else path.open("rb") as source:
            data = source.read(limit + 1)
        if len(data) > limit:
            raise InputError(f"{name} is larger than the limit of {largest_mb} MB")
        if b"\0" not in data:
            # Files that were joined end to end have a BOM in the middle too.
            return io.TextIOWrapper(io.BytesIO(data), "utf-8").read().replace("\ufeff", "")
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror}") from error
    except UnicodeError:
        pass
    raise InputError(f"{name} is not UTF-8 text: save it as UTF-8")
