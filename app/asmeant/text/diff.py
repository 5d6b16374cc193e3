"""The smallest edit at the end of a text that turns it into another."""

import unicodedata
from dataclasses import dataclass

from rapidfuzz.distance import Prefix


@dataclass(frozen=True)
class Edit:
    erase: int
    """How many code points to take off the end."""
    insert: str

    def __bool__(self) -> bool:
        return bool(self.erase or self.insert)


def tail_edit(typed: str, wanted: str) -> Edit:
    same = Prefix.similarity(typed, wanted)
    while same and any(unicodedata.combining(mark) for mark in typed[same : same + 1] + wanted[same : same + 1]):
        same -= 1  # an accent goes with its letter
    return Edit(len(typed) - same, wanted[same:])
