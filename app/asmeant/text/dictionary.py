"""The personal dictionary: exact replacements, and terms that mend near-misses by sound."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate

from asmeant.reading import plain
from asmeant.text.frequency import commonness, is_chinese_word
from asmeant.text.grammar import DETERMINERS, PRONOUNS
from asmeant.text.misheard import is_misheard, look
from asmeant.text.sounds import bare, likeness, pronounced, sound_key, without_r
from asmeant.text.words import Replacement, Word, has_han, keys, split, substitute

_EXTRA_PIECES = 2
"""A term may be heard as this many more words than it has."""
_LONGEST_TERM = 8
_LONGEST_TERM_CHARS = 100
_OBJECTS = DETERMINERS | PRONOUNS
_EDGES = re.compile(r"([\"'“‘(《（「『【]*)(.*?)(['’]s)?", re.DOTALL)


@dataclass(frozen=True)
class Entry:
    written: str
    spoken: str = ""
    """What is said to get `written`. Without it, `written` is a term."""

    def __post_init__(self) -> None:
        """Stray spaces, Windows line ends and loose accents are gone, wherever the entry came from."""
        for name in ("written", "spoken"):
            object.__setattr__(self, name, plain(getattr(self, name)).strip(" \t\u3000"))


class Dictionary:
    def __init__(self, entries: Iterable[Entry]) -> None:
        entries = [entry for entry in entries if entry.written]
        self.terms = list(dict.fromkeys(e.written.strip() for e in entries if bare(e.written) and not e.spoken.strip()))
        self._exact = {tuple(keys(entry.spoken)): entry for entry in entries if entry.spoken.strip()}
        self._lengths: dict[str, set[int]] = defaultdict(set)
        for spoken in self._exact:
            self._lengths[spoken[0]].add(len(spoken))
        self._by_sound: dict[str, list[str]] = defaultdict(list)
        for term in self.terms:
            self._by_sound[_index(term)].append(term)
        self._reach = min(_LONGEST_TERM, max((len(split(term)) + _EXTRA_PIECES for term in self.terms), default=0))
        # The word lists load now, and not in the middle of a dictation.
        for chinese, term in {has_han(term): term for term in self.terms}.items():
            commonness(term)
            if chinese:
                is_chinese_word(term)

    def apply(self, text: str) -> str:
        words = split(text)
        lead = len(text) - len(text.lstrip())
        ends = list(accumulate((len(word.gap + word.text + word.punct) for word in words), initial=lead))
        changes = []
        index = 0
        while index < len(words):
            count, new = self._replacement(words, index) or self._term(words, index) or (1, "")
            if new:
                last = words[index + count - 1]
                # A snippet that ends itself needs no full stop from the recogniser.
                closed = last.punct in (".", "。") and ("\n" in new or new[-1] in ".!?。！？")
                end = ends[index + count] - (0 if closed else len(last.punct))
                changes.append(Replacement(ends[index] + len(words[index].gap), end, new))
            index += count
        return substitute(text, changes)

    def _replacement(self, words: list[Word], start: int) -> tuple[int, str] | None:
        first = words[start].key
        lengths = self._lengths.get(first) or self._lengths.get(first.removesuffix("'s"), set())
        for length in sorted(lengths, reverse=True):
            span = words[start : start + length]
            said = tuple(word.key for word in span)
            opening, _, possessive = _parts(span)
            if said in self._exact:
                possessive = ""
            elif possessive:
                said = (*said[:-1], said[-1].removesuffix("'s"))
            entry = self._exact.get(said)
            broken = any(word.ends_sentence for word in span[:-1])
            if entry and not broken and not _other_sense(entry, words, range(start, start + len(span))):
                return len(span), opening + entry.written + possessive
        return None

    def _term(self, words: list[Word], start: int) -> tuple[int, str] | None:
        found = []
        for stop in range(start + 1, min(start + self._reach, len(words)) + 1):
            span = words[start:stop]
            if not bare(span[-1].text):
                break
            opening, heard, possessive = _parts(span)
            terms = self._by_sound.get(_index(heard), [])
            if heard in terms or heard + possessive in self._by_sound.get(_index(heard + possessive), []):
                found.append((2.0, len(span), ""))
            elif terms and (best := _best(heard, terms, words, range(start, stop))):
                found.append((best[0], len(span), opening + best[1] + possessive))
            if span[-1].punct:
                break
        if not found:
            return None
        # The longest that is sure: "Anneke Meyer" goes before "Anneke", but "Marc a" does not.
        _, count, new = max(found, key=lambda match: (min(match[0], 1) + match[1] / 50, match[0]))
        return count, new


def _index(text: str) -> str:
    return sound_key(without_r(text)) if len(text) <= _LONGEST_TERM_CHARS else text


def _parts(span: Sequence[Word]) -> tuple[str, str, str]:
    """An opening quote or bracket, the words themselves, and a possessive ending."""
    match = _EDGES.fullmatch("".join(word.gap + word.text for word in span).lstrip())
    assert match
    return match[1], match[2], match[3] or ""


def _best(heard: str, terms: list[str], words: list[Word], span: range) -> tuple[float, str] | None:
    """The term that was meant, unless the words are ordinary or two terms fit as well."""
    meant = [term for term in terms if is_misheard(heard, term, words, span)]
    ranked = sorted(((likeness(heard, term) + (bare(heard) == bare(term)) / 100, term) for term in meant), reverse=True)
    return ranked[0] if ranked and (len(ranked) == 1 or ranked[0][0] > ranked[1][0]) else None


def _other_sense(entry: Entry, words: list[Word], span: range) -> bool:
    """To respell the name Mark as Marc says nothing of "mark the date"."""
    if not entry.spoken.istitle() or pronounced(entry.spoken) != pronounced(entry.written):
        return False
    has_object = not words[span[-1]].punct and any(word.key in _OBJECTS for word in words[span.stop : span.stop + 1])
    return {"name": False, "capital": has_object, "word": True}[look(words, span)]
