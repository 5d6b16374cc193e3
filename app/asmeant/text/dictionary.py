"""The personal dictionary: exact replacements, and terms that mend near-misses by sound."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate

from asmeant.text.frequency import commonness
from asmeant.text.sounds import bare, likeness, readings, sound_key
from asmeant.text.words import Replacement, Word, has_han, keys, split, substitute

_MOST_PIECES = 3
"""How many more words than it has a term may be heard as, plus one."""
_LONGEST_TERM = 8
_NEAR = 0.8
# On the scale of `commonness`. The less a word looks like a name, the rarer it must be for us to touch it.
_RARE_WORD = 2.0
_RARE_OPENER = 3.3
_RARE_NAME = 3.8
_RARE_PIECE = 4.3
_COMMON_CHARACTER = 5.3

_EDGES = re.compile(r"([\"'“‘(《（「『【]*)(.*?)(['’]s)?", re.DOTALL)


@dataclass(frozen=True)
class Entry:
    written: str
    spoken: str = ""
    """What is said to get `written`. Without it, `written` is a term."""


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
        self._reach = min(_LONGEST_TERM, max((len(split(term)) + _MOST_PIECES - 1 for term in self.terms), default=0))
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
    match = _EDGES.fullmatch("".join(word.gap + word.text for word in span).lstrip(" "))
    assert match
    return match[1], match[2], match[3] or ""


def _best(heard: str, terms: list[str], words: list[Word], start: int, stop: int) -> tuple[float, str] | None:
    """The term that was meant, unless the words are ordinary or two terms fit as well."""
    fitting = []
    for term in terms:
        if has_han(term) != has_han(heard) or (score := likeness(heard, term)) < _NEAR:
            continue
        if (
            _homophone(term, words, start, stop)
            if has_han(term)
            else _near_miss(heard, term, score, words, start, stop)
        ):
            fitting.append((score + (bare(heard) == bare(term)) / 100, term))
    fitting.sort(reverse=True)
    return fitting[0] if fitting and (len(fitting) == 1 or fitting[0][0] > fitting[1][0]) else None


def _near_miss(heard: str, term: str, score: float, words: list[Word], start: int, stop: int) -> bool:
    pieces = re.split(r"[\s-]+", heard)
    same_letters = bare(heard) == bare(term)
    if not re.fullmatch(r"[\w\s'’-]+", heard) or (not same_letters and (len(bare(term)) < 3 or heard.isupper())):
        return False
    if bare(heard) in (bare(term) + "s", bare(term).removesuffix("s")) and not same_letters:
        return False
    rarest = min(map(commonness, pieces))
    opens = start == 0 or words[start - 1].ends_sentence
    if all(piece[:1].isupper() for piece in pieces) and (not opens or len(pieces) > 1):
        return score == 1 or rarest < _RARE_NAME
    if len(pieces) > len(re.split(r"[\s-]+", term)):
        return (same_letters or len(bare(term)) >= 7) and rarest < (_RARE_PIECE if same_letters else _RARE_OPENER)
    return rarest < (_RARE_OPENER if heard[0].isupper() else _RARE_WORD)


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
    if len(meant) == 2:
        everyday = any(commonness(one) >= _COMMON_CHARACTER for one, _ in wrong)
        return not everyday and (same_tones or len(wrong) == 1)
    return same_tones or len(wrong) < len(meant)
