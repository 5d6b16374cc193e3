"""Matches the words of a rewritten text with the words that it came from."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import LCSseq


class Change(NamedTuple):
    """The words between two matches. Either side may be empty."""

    old: range
    new: range


def matches(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """For each new word that was there before, its old place, in order. Of two copies, it is the later."""
    blocks = LCSseq.editops(old, new).as_matching_blocks()
    found = {block.b + step: block.a + step for block in blocks for step in range(block.size)}
    ends = found | {len(new): len(old)}
    for index in reversed(found):
        if index + 1 in ends and old[ends[index + 1] - 1] == new[index]:
            found[index] = ends[index] = ends[index + 1] - 1
    return found


def changes(old: Sequence[str], new: Sequence[str]) -> Iterator[Change]:
    old_start = new_start = 0
    for new_end, old_end in [*matches(old, new).items(), (len(new), len(old))]:
        if (old_start, new_start) != (old_end, new_end):
            yield Change(range(old_start, old_end), range(new_start, new_end))
        old_start, new_start = old_end + 1, new_end + 1


def origins(old: Sequence[str], new: Sequence[str]) -> list[int]:
    """An old place for every new word, never going back. A word that is new takes the place of what it replaces."""
    places = matches(old, new)
    for gone, added in changes(old, new):
        for step, index in enumerate(added):
            places[index] = gone[min(step, len(gone) - 1)] if gone else max(gone.start - 1, 0)
    return [places[index] for index in range(len(new))]
