"""Gathers the training text, and holds a share of it out."""

import gzip
import json
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from asmeant.errors import InputError
from asmeant.refiner.labels import Role
from asmeant.training.markup import Dictation, MarkupError, parse
from asmeant.training.pairs import from_pair

HELD_OUT_PERCENT = 15


def _lines(path: Path) -> list[str]:
    try:
        with (
            gzip.open(path, "rt", encoding="utf-8-sig")
            if path.suffix == ".gz"
            else path.open(encoding="utf-8-sig") as file
        ):
            return [line.strip() for line in file if line.strip()]
    except (OSError, UnicodeError) as error:
        raise InputError(f"Cannot read {path}: {error}") from error


def marked_up(folders: Iterable[Path]) -> Iterator[Dictation]:
    """The lines of each *.txt that follow the markup. Files named other-* hold other languages."""
    for folder in folders:
        for path in sorted(folder.glob("*.txt")):
            for line in _lines(path):
                with suppress(MarkupError):
                    yield parse(line, Role.FOREIGN if path.name.startswith("other-") else Role.KEEP)


def _fields(path: Path, *names: str) -> list[list[str]]:
    try:
        return [[str(row[name]) for name in names] for row in map(json.loads, _lines(path))]
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} must hold one JSON object a line, with {' and '.join(names)}") from error


def pairs(paths: Iterable[Path]) -> Iterator[Dictation]:
    for path in paths:
        yield from filter(None, (from_pair(oral, clean) for oral, clean in _fields(path, "oral", "clean")))


def sentences(paths: Iterable[Path]) -> Iterator[Dictation]:
    """Clean, punctuated sentences, which must pass unchanged."""
    for path in paths:
        for (text,) in _fields(path, "text"):
            if text.endswith(tuple(".?。？")) and (dictation := from_pair(text, text)):
                yield dictation


def held_out(dictation: Dictation) -> bool:
    """By the clean text alone, so that a line stays on its side as the corpus grows."""
    return zlib.crc32(dictation.clean.encode()) % 100 < HELD_OUT_PERCENT
