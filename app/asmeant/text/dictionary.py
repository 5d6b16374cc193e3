"""The personal dictionary: exact replacements, and terms that mend near-misses by sound."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Literal

from asmeant.text.frequency import commonness
from asmeant.text.sounds import bare, likeness, pronounced, readings, sound_key
from asmeant.text.words import Replacement, Word, has_han, keys, split, substitute

_EXTRA_PIECES = 2
"""A term may be heard as this many more words than it has."""
_LONGEST_TERM = 8
_NEAR = 0.83

_Look = Literal["name", "capital", "word"]
"""A name standing alone; a capital that the sentence or a longer name explains; or lower case."""

# Words this common or more are left, on the scale of `commonness`. The weaker the evidence, the lower the bar.
_RAREST_LEFT: dict[_Look, float] = {"name": 5.6, "capital": 3.3, "word": 2.0}
_RARE_PIECE = 4.3
_RARE_NEAR = 2.8
_COMMON_CHARACTER = 5.3

_PIECE = re.compile(r"[^\s-]+")
_EDGES = re.compile(r"([\"'“‘(《（「『【]*)(.*?)(['’]s)?", re.DOTALL)


@dataclass(frozen=True)
class Entry:
    written: str
    spoken: str = ""
    """What is said to get `written`. Without it, `written` is a term."""

    def __post_init__(self) -> None:
        """Stray spaces and Windows line ends are gone, wherever the entry came from."""
        for name in ("written", "spoken"):
            object.__setattr__(self, name, re.sub(r"\r\n?", "\n", getattr(self, name)).strip(" \t\xa0"))


class Dictionary:
    def __init__(self, entries: Iterable[Entry]) -> None:
        entries = [entry for entry in entries if entry.written]
        self.terms = list(dict.fromkeys(e.written.strip() for e in entries if bare(e.written) and not e.spoken.strip()))
        self._exact = {tuple(keys(entry.spoken)): entry.written for entry in entries if entry.spoken.strip()}
        self._lengths: dict[str, set[int]] = defaultdict(set)
        for spoken in self._exact:
            self._lengths[spoken[0]].add(len(spoken))
        self._by_sound: dict[str, list[str]] = defaultdict(list)
        for term in self.terms:
            self._by_sound[sound_key(term)].append(term)
        self._reach = min(_LONGEST_TERM, max((len(split(term)) + _EXTRA_PIECES for term in self.terms), default=0))
        for term in {has_han(term): term for term in self.terms}.values():
            commonness(term)  # loads the language's word list now, and not in the middle of a dictation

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
        for length in sorted(self._lengths.get(words[start].key, ()), reverse=True):
            span = words[start : start + length]
            written = self._exact.get(tuple(word.key for word in span))
            if written and not any(word.ends_sentence for word in span[:-1]):
                return len(span), _parts(span[:1])[0] + written
        return None

    def _term(self, words: list[Word], start: int) -> tuple[int, str] | None:
        found = []
        for stop in range(start + 1, min(start + self._reach, len(words)) + 1):
            span = words[start:stop]
            if not bare(span[-1].text):
                break
            opening, heard, possessive = _parts(span)
            terms = self._by_sound.get(sound_key(heard), [])
            if heard in terms or heard + possessive in self._by_sound.get(sound_key(heard + possessive), []):
                found.append((2.0, len(span), ""))
            elif terms and (best := _best(heard, terms, words, start, stop)):
                found.append((best[0], len(span), opening + best[1] + possessive))
            if span[-1].punct:
                break
        if not found:
            return None
        # The longest that is sure: "Anneke Meyer" goes before "Anneke", but "Marc a" does not.
        _, count, new = max(found, key=lambda match: (min(match[0], 1) + match[1] / 50, match[0]))
        return count, new


def _parts(span: Sequence[Word]) -> tuple[str, str, str]:
    """An opening quote or bracket, the words themselves, and a possessive ending."""
    match = _EDGES.fullmatch("".join(word.gap + word.text for word in span).lstrip())
    assert match
    return match[1], match[2], match[3] or ""


def _best(heard: str, terms: list[str], words: list[Word], start: int, stop: int) -> tuple[float, str] | None:
    """The term that was meant, unless the words are ordinary or two terms fit as well."""
    if has_han(heard):
        meant = [term for term in terms if has_han(term) and _homophone(term, words, start, stop)]
    else:
        meant = [term for term in terms if not has_han(term) and _near_miss(heard, term, _look(words, start, stop))]
    ranked = sorted(((likeness(heard, term) + (bare(heard) == bare(term)) / 100, term) for term in meant), reverse=True)
    return ranked[0] if ranked and (len(ranked) == 1 or ranked[0][0] > ranked[1][0]) else None


def _look(words: list[Word], start: int, stop: int) -> _Look:
    """What the recogniser's capitals say of these words."""

    def named(index: int) -> bool:
        opens = index == 0 or words[index - 1].ends_sentence or not words[index].text[0].isalpha()
        return words[index].text[0].isupper() and not opens and words[index].key.split("'")[0] != "i"

    if not (named(stop - 1) and words[start].text[0].isupper()):
        return "capital" if any(word.text != word.text.lower() for word in words[start:stop]) else "word"
    after = stop < len(words) and not words[stop - 1].punct and named(stop)
    before = start > 0 and not words[start - 1].punct and named(start - 1)
    return "capital" if after or before else "name"


def _near_miss(heard: str, term: str, look: _Look) -> bool:
    letters, meant = bare(heard), bare(term)
    pieces = _PIECE.findall(heard)
    rarest = min(map(commonness, pieces))
    in_pieces = len(pieces) > len(_PIECE.findall(term))
    if not re.fullmatch(r"\w[\w\s'’-]*", heard) or not term[-1].isalnum():  # not a file name, and not "C++"
        return False
    acronym = any(len(piece) > 1 and piece.isupper() for piece in pieces)
    if letters != meant and (len(meant) < 3 or acronym or letters in (meant + "s", meant.removesuffix("s"))):
        return False
    if letters == meant and in_pieces and look != "name":
        return rarest < _RARE_PIECE
    if letters == meant and look == "word":
        return rarest < _RARE_NEAR
    if pronounced(heard) == pronounced(term):
        return rarest < _RAREST_LEFT["capital" if look == "word" and in_pieces else look]
    long_enough = len(pronounced(term)) >= (7 if in_pieces else 5)
    unusual = rarest < _RARE_NEAR if look != "word" or in_pieces else not rarest
    return long_enough and unusual and likeness(heard, term) >= _NEAR


def _homophone(term: str, words: list[Word], start: int, stop: int) -> bool:
    heard = [word.key for word in words[start:stop]]
    meant = keys(term)
    if len(heard) != len(meant) or len(meant) < 2 or commonness("".join(heard)):
        return False
    joints = [words[index - 1 : index + 1] for index in (start, stop) if 0 < index < len(words)]
    if any(not left.punct and commonness(left.text + right.text) for left, right in joints):
        return False
    wrong = [(one, other) for one, other in zip(heard, meant, strict=True) if one != other]
    same_tones = all(set(readings(one)) & set(readings(other)) for one, other in wrong)
    everyday = any(commonness(one) >= _COMMON_CHARACTER for one, _ in wrong)
    if len(meant) == 2:
        return not everyday and (same_tones or len(wrong) == 1)
    holds_word = any(commonness(one + other) for one, other in pairwise(heard))
    return len(wrong) < len(meant) or ((same_tones or not everyday) and not holds_word)
