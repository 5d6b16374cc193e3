"""The edit model: says what each word is for, and how sure it is."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from asmeant.errors import ModelError
from asmeant.refiner.encoder import Encoder
from asmeant.refiner.labels import MAX_TOKENS, Mark, Role, encode
from asmeant.text.words import Word

Scores = NDArray[np.float64]


@dataclass(frozen=True)
class Tag:
    role: Role
    change: float = 1
    """The probability that the word is not simply kept."""
    mark: Mark = Mark.SAME
    mark_confidence: float = 1
    proper: bool = False
    """Whether it has a capital in the middle of a sentence too."""


Tagging = Callable[[Sequence[Word]], list[Tag]]


class Tagger:
    def __init__(self, folder: Path, threads: int, gpu: bool = False) -> None:
        parts = sorted(folder.glob("encoder*.gguf"))
        if not parts or not (folder / "head.npz").exists() or not (folder / "tokenizer.json").exists():
            raise ModelError(f"{folder} holds no edit model")
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._head = dict(np.load(folder / "head.npz"))
        self._encoder = lru_cache(2)(Encoder(parts[0], threads, gpu))  # a preview's words often come again as final
        self._lock = threading.Lock()

    def __call__(self, words: Sequence[Word]) -> list[Tag]:
        encoded = encode(self._tokenizer, words)
        if len(encoded.ids) > MAX_TOKENS:
            half = len(words) // 2
            return self(words[:half]) + self(words[half:])
        with self._lock:
            states = self._encoder(tuple(encoded.ids))
        head = self._head
        ends = np.concatenate([states[encoded.first], states[encoded.last]], axis=1)
        hidden = np.maximum(ends @ head["hidden.weight"].T + head["hidden.bias"] + head["place"][encoded.place], 0)
        scores = (hidden @ head["out.weight"].T + head["out.bias"]).astype(np.float64)
        roles, marks, proper = np.split(scores, [len(Role), len(Role) + len(Mark)], axis=1)
        path = _best_path(roles, head["transitions"])
        change = 1 - _marginals(roles, head["transitions"])[:, [Role.KEEP, Role.FOREIGN]].sum(axis=1)
        return [
            Tag(Role(role), float(chance), Mark(mark.argmax()), float(mark.max()), bool(capital.argmax()))
            for role, chance, mark, capital in zip(path, change, _softmax(marks), proper, strict=True)
        ]


def _softmax(scores: Scores) -> Scores:
    return np.asarray(np.exp(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)))


def _best_path(scores: Scores, transitions: Scores) -> list[int]:
    best, sources = scores[0], []
    for row in scores[1:]:
        steps = best[:, None] + transitions
        sources.append(steps.argmax(axis=0))
        best = steps.max(axis=0) + row
    path = [int(best.argmax())]
    for source in reversed(sources):
        path.append(int(source[path[-1]]))
    return path[::-1]


def _marginals(scores: Scores, transitions: Scores) -> Scores:
    forward, backward = scores.copy(), np.zeros_like(scores)
    for index in range(1, len(scores)):
        forward[index] += np.logaddexp.reduce(forward[index - 1][:, None] + transitions, axis=0)
        backward[-index - 1] = np.logaddexp.reduce(transitions + scores[-index] + backward[-index], axis=1)
    return _softmax(forward + backward)
