"""Keeps a preview from flickering."""

from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

from asmeant.text.words import Word, following

UNSURE_WORDS = 2
REVISABLE_WORDS = 7


def _keys(words: Sequence[Word]) -> list[str]:
    return [word.key for word in words]


def _place(earlier: Sequence[Word], count: int, later: Sequence[Word]) -> int:
    """How many of the later words stand for the first `count` of the earlier ones."""
    for block in Levenshtein.opcodes(_keys(earlier), _keys(later)):
        if block.src_start < count <= block.src_end:
            return min(block.dest_end, block.dest_start + count - block.src_start)
    return 0


def agreed(earlier: Sequence[Word], later: Sequence[Word]) -> list[Word]:
    """Up to one word past the last that two previews share. The very end is often half a word, and a guess."""
    blocks = [block for block in Levenshtein.opcodes(_keys(earlier), _keys(later)) if block.tag == "equal"]
    return list(later[: max(0, min(len(later) - UNSURE_WORDS, (blocks[-1].dest_end if blocks else 0) + 1))])


def steadied(shown: Sequence[Word], heard: Sequence[Word]) -> list[Word]:
    """What to show next. Whisper wavers over a hard word, and each time all that follows would be typed again.

    So only the last few words change, and the rest waits for the final text.
    """
    standing = max(0, len(shown) - REVISABLE_WORDS)
    rest = heard[_place(shown, standing, heard) :]
    words = [*shown[:standing], *following(shown[standing - 1] if standing else None, rest)]
    return list(shown) if len(words) < len(shown) else words
