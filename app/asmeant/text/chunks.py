"""Cuts the stream of words into chunks: at a pause, at a sentence end, or at a length limit."""

from collections.abc import Sequence

from asmeant.text.words import Word


def close_chunks(words: Sequence[Word], limit_chars: int) -> tuple[list[list[Word]], list[Word]]:
    """The chunks that are complete, and the words that are left over."""
    chunks: list[list[Word]] = []
    current: list[Word] = []
    for word in words:
        current.append(word)
        while len(current) > 1 and _length(current) > limit_chars:
            marks = [index + 1 for index, earlier in enumerate(current[:-1]) if earlier.punct]
            cut = marks[-1] if marks else len(current) - 1
            chunks.append(current[:cut])
            current = current[cut:]
        if word.pause or word.ends_sentence:
            chunks.append(current)
            current = []
    return chunks, current


def _length(words: Sequence[Word]) -> int:
    return sum(len(word.gap) + len(word.text) + len(word.punct) for word in words) - len(words[0].gap)
