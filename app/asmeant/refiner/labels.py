"""What the edit model reads and predicts. Training and the app share these."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from tokenizers import Tokenizer

from asmeant.text.words import Word

MAX_TOKENS = 512
PLACES = 4
_LONGEST_WORD = 24


class Role(IntEnum):
    KEEP = 0
    FILLER = 1
    """A filler, a stutter, or the first copy of a repeat."""
    DROPPED = 2
    """Words that the speaker takes back."""
    EDIT = 3
    """The editing phrase: "no, sorry"."""
    TARGET = 4
    """Words that a later value or clue replaces."""
    VALUE = 5
    """The new value inside a repair that points back."""
    CLUE = 6
    """A spelling, or the explanation of a character."""
    FOREIGN = 7
    """Another language: nothing here may change."""


class Mark(IntEnum):
    """The punctuation after a word in the clean text."""

    SAME = 0
    NONE = 1
    COMMA = 2
    STOP = 3
    QUESTION = 4


@dataclass(frozen=True)
class Encoded:
    ids: list[int]
    first: list[int]
    """For each word, the token that holds its first character."""
    last: list[int]
    """For each word, the token that holds its last character, punctuation included."""
    place: list[int]
    """How far into its first token each word starts: a token may hold several Chinese characters."""


def encode(tokenizer: Tokenizer, words: Sequence[Word]) -> Encoded:
    text, spans = "", []
    for index, word in enumerate(words):
        before = words[index - 1]
        if index and not (word.han or before.han) and (word.gap or before.punct):
            text += " "
        shown = word.text[:_LONGEST_WORD] + word.punct[:3]
        spans.append((len(text), len(text) + len(shown) - 1))
        text += shown
    encoding = tokenizer.encode(text)
    holder = [(0, 0)] * len(text)
    for token, (start, end) in enumerate(encoding.offsets):
        holder[start:end] = [(token, min(place, PLACES - 1)) for place in range(end - start)]
    return Encoded(
        ids=encoding.ids,
        first=[holder[start][0] for start, _ in spans],
        last=[holder[end][0] for _, end in spans],
        place=[holder[start][1] if word.han else 0 for word, (start, _) in zip(words, spans, strict=True)],
    )
