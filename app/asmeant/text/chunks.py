"""Cuts what was said up to a pause into chunks: at each sentence end, and at a length limit."""

from collections.abc import Sequence

from asmeant.text.words import Word


def chunks(words: Sequence[Word], limit_chars: int) -> list[list[Word]]:
    """A chunk that reaches the limit ends at its last punctuation, if it has any."""
    closed: list[list[Word]] = []
    current: list[Word] = []
    for word in words:
        current.append(word)
        while len(current) > 1 and _length(current) > limit_chars:
            marks = [index + 1 for index, earlier in enumerate(current[:-1]) if earlier.punct]
            cut = marks[-1] if marks else len(current) - 1
            closed.append(current[:cut])
            current = current[cut:]
        if word.ends_sentence:
            closed.append(current)
            current = []
    return [*closed, current] if current else closed


def _length(words: Sequence[Word]) -> int:
    return sum(len(word.gap) + len(word.text) + len(word.punct) for word in words) - len(words[0].gap)
