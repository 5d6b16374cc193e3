"""The transcript under repair, and the memory of what has been decided about it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from asmeant.text.words import Replacement, keys, split, substitute

_EDGES = re.compile(r"([\"'“‘(《（「『【]*)(.*?)(?:['’]s)?", re.DOTALL)


@dataclass(frozen=True)
class TimedText:
    start_s: float
    end_s: float
    text: str
    raw: str = ""
    """As recognised, if known. A word that it lacks was written on purpose, and stays."""


@dataclass(frozen=True)
class TermChange:
    line: int
    start: int
    end: int
    old: str
    new: str
    evidence: str


@dataclass(frozen=True)
class Span:
    """Words of a line as it was given, without the quotes, punctuation or possessive round them."""

    line: int
    start: int
    end: int
    text: str

    def overlaps(self, other: "Span | TermChange") -> bool:
        return self.line == other.line and self.start < other.end and other.start < self.end

    def changed(self, new: str, evidence: str = "") -> TermChange:
        return TermChange(self.line, self.start, self.end, self.text, new, evidence)


@dataclass(frozen=True)
class Decision:
    suspect: Span
    change: TermChange | None
    reason: str = ""


def words_of(text: str, line: int = 0) -> list[Span]:
    spans, position = [], len(text) - len(text.lstrip())
    for word in split(text):
        position = text.index(word.text, position)
        match = _EDGES.fullmatch(word.text)
        assert match
        if any(map(str.isalnum, match[2])):
            spans.append(Span(line, position + match.start(2), position + match.end(2), match[2]))
        position += len(word.text + word.punct)
    return spans


def runs(words: Sequence[Span], text: str, longest: int) -> list[Span]:
    """Each word, and each run of up to `longest` words with no punctuation inside it."""
    found = []
    for index, first in enumerate(words):
        reached = first.start
        for last in words[index : index + longest]:
            if text[reached : last.start].strip(" "):
                break
            found.append(Span(first.line, first.start, last.end, text[first.start : last.end]))
            reached = last.end
    return found


class Record:
    def __init__(self, lines: Sequence[TimedText], known: Sequence[str]) -> None:
        self.lines = lines
        self.words = [words_of(line.text, index) for index, line in enumerate(lines)]
        self.memory: list[Decision] = []
        self.changes: list[TermChange] = []
        self._fixed: dict[int, list[Span | TermChange]] = defaultdict(list)
        listed = {term.casefold() for term in known}
        longest = max((len(keys(term)) for term in known), default=0)
        for index, (line, words) in enumerate(zip(lines, self.words, strict=True)):
            nearby = "".join(other.raw for other in lines[max(0, index - 1) : index + 2]).casefold()
            self._fixed[index] += [word for word in words if line.raw and word.text.casefold() not in nearby]
            self._fixed[index] += [run for run in runs(words, line.text, longest) if run.text.casefold() in listed]

    def text(self, line: int, trial: TermChange | None = None) -> str:
        """The line as it now stands, or as it would with one more change."""
        changes = [change for change in (*self.changes, trial) if change and change.line == line]
        return substitute(self.lines[line].text, sorted(Replacement(c.start, c.end, c.new) for c in changes))

    def is_open(self, span: Span | TermChange) -> bool:
        """Dictionary terms, words written on purpose and earlier repairs are not."""
        return not any(span.start < fixed.end and fixed.start < span.end for fixed in self._fixed[span.line])

    def apply(self, decision: Decision) -> None:
        """Two decisions of one round may clash, or trade two spellings: the first stands."""
        change = decision.change
        if change and self.is_open(change) and all(change.old.casefold() != c.new.casefold() for c in self.changes):
            self.changes.append(change)
            self._fixed[change.line].append(change)
        elif change:
            decision = Decision(decision.suspect, None, "it clashes with an earlier edit")
        self.memory.append(decision)
