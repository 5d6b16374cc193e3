"""Text as words with their punctuation. In Chinese, each character is a word."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import NamedTuple

HAN = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0002ffff"
_OPENING = "“《（「『【"
_BREAKING = "，。！？；：、…—”》）」』】"
_TRAILING = r".,!?;:\"')’"
_INSIDE = rf"\s{HAN}{_BREAKING}{_OPENING}"
_WORD = re.compile(
    rf"([^\S\n]*)(\n+|[{_OPENING}]*+(?:[{HAN}]|[^{_INSIDE}]*[^{_INSIDE}{_TRAILING}])|[{_OPENING}]+|\S)"
    rf"([{_BREAKING}{_TRAILING}]*)"
)
_HAN = re.compile(f"[{HAN}]")
_ABBREVIATION = re.compile(r"(?i:mr|mrs|ms|dr|prof|st|vs|e\.g|i\.e)|[A-Z]")


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    punct: str = ""
    """The punctuation that follows."""
    gap: str = " "
    """The white space that comes before."""
    chunk: int = 0
    """The serial number of the chunk whose place this word has in the output."""
    pause: bool = False
    """Whether the speaker paused after it."""
    fixed: bool = False
    """Whether it is in a language that the Refiner must leave alone."""
    start_s: float = 0
    end_s: float = 0

    @property
    def han(self) -> bool:
        return has_han(self.text)

    @property
    def key(self) -> str:
        """The word without what a recogniser writes differently from one time to the next."""
        return self.text.strip(_OPENING + "\"'(-").casefold().replace("’", "'")

    @property
    def ends_sentence(self) -> bool:
        if self.punct == "." and _ABBREVIATION.fullmatch(self.text):
            return False
        return "\n" in self.text or any(mark in self.punct for mark in ".!?。！？")


@dataclass(frozen=True)
class Refined:
    words: list[Word]
    repairs: list[range] = field(default_factory=list)
    """The chunks that each change spans. Refined apart, they might come out otherwise."""


Refine = Callable[[Sequence[Word]], Refined]


class Replacement(NamedTuple):
    """Put `text` in place of the characters from `start` up to `end`."""

    start: int
    end: int
    text: str


def has_han(text: str) -> bool:
    return _HAN.search(text) is not None


def split(text: str) -> list[Word]:
    """`join(split(text))` is the text, stripped. "4.2", "a@example.com" and a line break are words."""
    return [Word(body, punct, gap) for gap, body, punct in _WORD.findall(text.strip())]


def join(words: Iterable[Word]) -> str:
    """The words as they follow earlier text: the first one's gap is included."""
    return "".join(word.gap + word.text + word.punct for word in words)


def keys(text: str) -> list[str]:
    return [word.key for word in split(text)]


def gap_between(left: Word, right: Word, mixed: str = "") -> str:
    """The space between two new neighbours; `mixed` is for a Latin word beside a Chinese one."""
    if left.text.endswith("\n") or right.text.startswith("\n"):
        return ""
    if (left.punct and left.punct[-1] in "，。！？；：、》）」』】") or (left.han and right.han):
        return ""
    return mixed if left.han or right.han else " "


def paused(words: Sequence[Word]) -> list[Word]:
    """With a pause after the last."""
    return [*words[:-1], replace(words[-1], pause=True)] if words else []


def following(before: Word | None, words: Sequence[Word]) -> list[Word]:
    """With the space that they need after another word."""
    if before is None or not words:
        return list(words)
    return [replace(words[0], gap=gap_between(before, words[0], words[0].gap)), *words[1:]]


def joined(first: str, second: str) -> str:
    """One text after another, with the space that they need."""
    before = split(first[-50:])
    return first + join(following(before[-1], split(second))) if before else first + second.lstrip(" ")


def capitalised(word: Word) -> Word:
    """With a capital, unless it is a name such as "iPhone" or "main.py" that has its own form."""
    if not re.fullmatch(r"[\"“(]?[^\W\d_]+(?:['’-][^\W\d_]+)*", word.text) or not word.text.islower():
        return word
    return replace(word, text=re.sub(r"\w", lambda first: first[0].upper(), word.text, count=1))


def lowered(word: Word) -> Word:
    """Without the capital that the start of a sentence gave it."""
    if word.text[1:] != word.text[1:].lower() or word.key.split("'")[0] == "i":
        return word
    return replace(word, text=word.text.lower())


def substitute(text: str, replacements: Iterable[Replacement]) -> str:
    """Apply replacements that are in order and do not overlap."""
    parts, done = [], 0
    for start, end, new in replacements:
        parts += [text[done:start], new]
        done = end
    return "".join(parts) + text[done:]


def rewrite(words: Sequence[Word], replacements: Sequence[Replacement]) -> Refined:
    """Apply replacements of `join(words)`. A new word takes the place of the first that it replaces."""
    if not replacements:
        return Refined(list(words))
    source = join(words)
    owners = [word for word in words for _ in word.gap + word.text + word.punct]
    spans = [range(owners[start].chunk, owners[end - 1].chunk + 1) for start, end, _ in replacements]
    for start, end, new in reversed(replacements):
        owners[start:end] = [replace(owners[end - 1], chunk=owners[start].chunk)] * len(new)
    result = []
    for match in _WORD.finditer(substitute(source, replacements)):
        first, last = owners[match.start(2)], owners[match.end() - 1]
        result.append(Word(match[2], match[3], match[1], first.chunk, last.pause, first.fixed))
    return Refined(result, spans)


def chain(*stages: Refine) -> Refine:
    """Each stage works on the words of the one before."""

    def refine(words: Sequence[Word]) -> Refined:
        result = Refined(list(words))
        for stage in stages:
            step = stage(result.words)
            result = Refined(step.words, result.repairs + step.repairs)
        return result

    return refine


def by_line(words: Sequence[Word], refine: Callable[[list[Word]], Refined]) -> Refined:
    """Refine what lies between line breaks and fixed words, and pass those through."""
    output: list[Word] = []
    repairs: list[range] = []
    for untouchable, group in groupby(words, key=lambda word: word.fixed or word.text.isspace()):
        line = list(group)
        refined = Refined(line) if untouchable else refine(line)
        output += following(output[-1] if output else None, refined.words)
        repairs += refined.repairs
    return Refined(output, repairs)
