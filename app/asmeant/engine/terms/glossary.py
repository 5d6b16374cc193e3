"""The terms of a recording: those that it repeats, the user's own, and those of the title and notes."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from asmeant.engine.terms.record import runs, words_of
from asmeant.text.frequency import commonness
from asmeant.text.sounds import bare, likeness, pronounced, sound_key
from asmeant.text.words import has_han

RARE = 4.0
"""On the Zipf scale, a word under this may be a term."""
UNUSUAL = 2.8
LONGEST_RUN = 4
LEAST_LIKENESS = 0.4
"""No decider may make a change that sounds less alike than this."""
_NEAR = 0.8
_NEAR_UNUSUAL = 0.65
_UNLISTED = 1.0
_EVERYDAY_CHARACTER = 5.3
_SUPPLIED_MENTIONS = 4
_ONE_MENTION = 5.0
"""A word that was said once in a recording is about as likely to come again as a word of this commonness."""
_ENDING = re.compile(r"(?:e?s|e?d|ing|ly)?")
_NEGATION = re.compile(r"a|anti|dis|i[lmnr]|non|un")
_CONTRACTION = re.compile(r"['’](?![A-Z])")  # "I'll", but not "O'Brien"
_LETTERS = re.compile(r"[^\W\d_]+(?:['’ -][^\W\d_]+)*")


def is_wording(text: str) -> bool:
    """Not a number, an address or a file name."""
    return _LETTERS.fullmatch(text) is not None


@lru_cache(maxsize=1 << 16)
def zipf(text: str) -> float:
    """`commonness`, also for a phrase: by chance, its words come together this often."""
    by_chance = 9 + sum(max(commonness(piece), _UNLISTED) - 9 for piece in _pieces(text))
    return commonness(text) or max(by_chance, _UNLISTED)


def rarest(text: str) -> float:
    """The commonness of its least common word; 0 if that is not listed."""
    return commonness(text) or min(map(commonness, _pieces(text)))


def _pieces(text: str) -> list[str]:
    return list(text) if has_han(text) else re.split("[ -]", text)


def are_opposites(one: str, other: str) -> bool:
    """Such as "can" and "can't", or "typical" and "atypical": near in sound, and the worst to trade."""
    if sum(text.casefold().endswith(("n't", "n’t")) for text in (one, other)) == 1:
        return min(rarest(one), rarest(other)) >= RARE  # "can't" may yet be "Kant"
    short, long = sorted((bare(one), bare(other)), key=len)
    words = (one.islower() or other.islower()) and min(rarest(one), rarest(other)) > 0
    return words and long.endswith(short) and _NEGATION.fullmatch(long.removesuffix(short)) is not None


def may_stand_for(old: str, new: str) -> bool:
    """Whether a change could be a repair of a term, and not of grammar."""
    if not (is_wording(old) and is_wording(new)) or old.casefold() == new.casefold() or are_opposites(old, new):
        return False
    if bare(old) == bare(new):
        return " " in old and " " not in new and "-" not in new
    if has_han(old) and has_han(new):
        changed = set(old) ^ set(new)
        return len(old) == len(new) and any(commonness(character) < _EVERYDAY_CHARACTER for character in changed)
    if {bare(new), bare(old)} & {bare(piece) for text in (old, new) if " " in text for piece in text.split()}:
        return False
    short, long = sorted((bare(old), bare(new)), key=len)
    return not (long.startswith(short) and _ENDING.fullmatch(long[len(short) :]) and rarest(short) + rarest(long) > 0)


class Glossary:
    def __init__(self, texts: Iterable[str], known: Sequence[str], context: str) -> None:
        noted = _terms(context)
        self.known = {term.casefold() for term in known}
        self.noted = {term.casefold() for term in noted}
        self.hints = [*dict.fromkeys(term for term in noted if not has_han(term)), *known]
        forms: dict[str, Counter[str]] = defaultdict(Counter)
        for text in texts:
            for term in _terms(text):
                forms[term.casefold()][term] += 1
        self._mentions = Counter({key: seen.total() for key, seen in forms.items()})
        # A single Chinese mention is any run of characters, and says nothing.
        usual = {
            key: min(seen, key=lambda form: (not form.islower(), -seen[form]))
            for key, seen in forms.items()
            if seen.total() > has_han(key)
        }
        self._indexed: set[str] = set()
        self._by_sound: dict[str, list[str]] = defaultdict(list)
        self._latin: list[str] = []
        self._pronounced: list[str] = []
        for term in (usual | {term.casefold(): term for term in (*noted, *known)}).values():
            self._index(term)

    def mentions(self, text: str) -> int:
        return self._mentions[text.casefold()]

    def supplied(self, text: str) -> bool:
        return text.casefold() in self.known or text.casefold() in self.noted

    def count(self, old: str, new: str) -> None:
        """Take note of a repair."""
        self._mentions[old.casefold()] -= self.mentions(old) > 0
        self._mentions[new.casefold()] += 1
        if new.casefold() not in self._indexed and rarest(new) < RARE:
            self._index(new)

    def _index(self, term: str) -> None:
        self._indexed.add(term.casefold())
        self._by_sound[sound_key(term)].append(term)
        if not has_han(term):
            self._latin.append(term)
            self._pronounced.append(pronounced(term))

    def support(self, text: str, but: int = 0) -> float:
        """How much likelier the recording makes this text than it is at large, in nats, with `but` fewer mentions."""
        mentions = max(0, self.mentions(text) - but) + _SUPPLIED_MENTIONS * self.supplied(text)
        return math.log1p(mentions * 10 ** (_ONE_MENTION - zipf(text)))

    def alike(self, text: str) -> list[str]:
        """The terms that `text` may be a mishearing of. The more ordinary it is, the nearer they have to be."""
        terms = list(self._by_sound.get(sound_key(text), ()))
        unusual = rarest(text) < UNUSUAL and not has_han(text) and " " not in text
        if unusual:
            close = process.extract(
                pronounced(text), self._pronounced, scorer=Levenshtein.normalized_similarity, score_cutoff=0.5, limit=8
            )
            terms += [self._latin[index] for _, _, index in close]
        least = _NEAR_UNUSUAL if unusual else _NEAR
        return [term for term in dict.fromkeys(terms) if may_stand_for(text, term) and likeness(text, term) >= least]


def _terms(text: str) -> list[str]:
    """Rare words, names, and runs of Chinese characters that are not everyday words."""
    words = words_of(text)
    found = [run.text for run in runs([w for w in words if has_han(w.text)], text, LONGEST_RUN) if len(run.text) > 1]
    terms = [run for run in found if zipf(run) < RARE]
    for word in words:
        named = word.text[0].isupper() and text[: word.start].rstrip()[-1:].isalpha()
        if (
            not _CONTRACTION.search(word.text)
            and len(word.text) > 2
            and is_wording(word.text)
            and (rarest(word.text) < RARE or named)
        ):
            terms.append(word.text)
    return terms
