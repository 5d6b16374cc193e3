"""The paper's four dimensions, with phrase matching in place of a judge."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Literal, NamedTuple, get_args

from pydantic import BaseModel, ConfigDict

Dimension = Literal["content", "format", "filter", "rephrase"]
DIMENSIONS: tuple[Dimension, ...] = get_args(Dimension)

_TOKEN = re.compile(r"[\u3400-\u9fff]|[$€£¥%°]|[a-z0-9]+(?:[.,:/@_'+-]+[a-z0-9]+)*")
_HYPHEN_BETWEEN_LETTERS = re.compile(r"(?<=[a-z])-(?=[a-z])")


class Mark(NamedTuple):
    dim: Dimension
    got: int
    best: int


class Check(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    dim: Dimension
    any: tuple[str, ...] = ()
    spoken: tuple[str, ...] = ()
    absent: tuple[str, ...] = ()

    def mark(self, text: str) -> Mark:
        wanted, spoken, left_over = (holds(text, phrases) for phrases in (self.any, self.spoken, self.absent))
        match self.dim:
            case "content":
                return Mark(self.dim, int(wanted), 1)
            case "format":
                return Mark(self.dim, 1 if wanted else 0 if spoken else -1, 1)
            case "filter":
                return Mark(self.dim, 0 if left_over or not text.strip() else 2, 2)
            case "rephrase":
                return Mark(self.dim, 0 if left_over else 2 if wanted or spoken else -1, 2)


def tokens(text: str) -> list[str]:
    """Words and Chinese characters, without case or outer punctuation. "12" is not "twelve"."""
    # NFKC would make "3，4" one number.
    text = unicodedata.normalize("NFKC", text.replace("，", " ")).lower().replace("’", "'")
    return _TOKEN.findall(_HYPHEN_BETWEEN_LETTERS.sub(" ", text))


def holds(text: str, phrases: Iterable[str]) -> bool:
    """Whether the text has any of the phrases, as whole words."""
    padded = f" {' '.join(tokens(text))} "
    return any(f" {' '.join(tokens(phrase))} " in padded for phrase in phrases)


def score(marks: Iterable[Mark]) -> float | None:
    """The paper's equation 1: points won in percent of those on offer. None with no questions."""
    marks = list(marks)
    best = sum(mark.best for mark in marks)
    return max(0, 100 * sum(mark.got for mark in marks) / best) if best else None
