"""Greedy decoding that checks a draft many tokens at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from asmeant.recognizer.decoder import Decoder, Floats, Memory

# The draft may be on screen already. It stands unless another token is likelier by this much, in nats.
LOYALTY = 0.35
LOYALTY_IN_STYLE = 4.0
"""The same where only punctuation or a capital is in question."""
_UNSETTLED_TOKENS = 4


@dataclass(frozen=True)
class Decoded:
    tokens: list[int]
    mean_log_prob: float
    complete: bool
    """False if it was stopped before Whisper ended the text."""


def repeats(tokens: Sequence[int]) -> bool:
    """Whether the text ends by saying over again what it has just said."""
    return _period(tokens, times=2, least=4) is not None


def is_looping(tokens: Sequence[int]) -> bool:
    return _period(tokens, times=3, least=24) is not None


def without_loop(decoded: Decoded) -> Decoded:
    tokens = decoded.tokens
    if size := _period(tokens, times=3, least=12):
        while tokens[-size:] == tokens[-2 * size : -size]:
            tokens = tokens[:-size]
    return Decoded(tokens, decoded.mean_log_prob, True)


def _period(tokens: Sequence[int], times: int, least: int) -> int | None:
    """The length of a run that the text ends with, `times` over and for at least `least` tokens."""
    for size in range(1, len(tokens) // times + 1):
        span = max(size * times, least)
        if span <= len(tokens) and tokens[-span:-size] == tokens[len(tokens) - span + size :]:
            return size
    return None


def decode(
    decoder: Decoder,
    memory: Memory,
    prompt: Sequence[int],
    draft: Sequence[int],
    *,
    barred: Floats,
    end: int,
    limit: int,
    loyal: bool,
    same_words: Callable[[int, int], bool],
    stop: Callable[[Sequence[int]], bool],
) -> Decoded:
    """`memory` may hold the start of the prompt already. `barred` is added to the logits."""
    tokens: list[int] = []
    total = 0.0
    unread, position = list(prompt[memory.length :]), 0
    guess = list(draft[:limit])
    standing = len(draft) - _UNSETTLED_TOKENS if loyal else 0
    while len(tokens) < limit and not stop(tokens):
        logits = decoder.read(memory, unread + guess, len(guess) + 1)
        for row, guessed in zip(logits, [*guess, None], strict=True):
            row += barred
            if not tokens:
                row[end] = -np.inf
            token = int(row.argmax())
            best = row[token]
            if guessed not in (None, token) and position < standing:
                assert guessed is not None
                margin = LOYALTY_IN_STYLE if token != end and same_words(guessed, token) else LOYALTY
                token = guessed if row[guessed] > best - margin else token
            total += float(row[token] - best - np.log(np.exp(row - best).sum()))
            if token == end:
                return Decoded(tokens, total / (len(tokens) + 1), True)
            tokens.append(token)
            if token != guessed:
                break
            position += 1
        memory.rewind(len(prompt) + len(tokens) - 1)
        unread = tokens[-1:]
        ahead = list(draft[position : position + 6])
        # After a difference, pick the draft up where it has this token, or else take it for a substitution.
        position += ahead.index(token) + 1 if token in ahead else guessed is not None
        guess = list(draft[position:][: (limit - len(tokens)) if token in ahead else 3 * (guessed is not None)])
        guess = guess[: limit - len(tokens)]
    return Decoded(tokens, total / max(1, len(tokens)), False)
