"""Real English words that a made-up one may stand for."""

from functools import cached_property

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from asmeant.text.frequency import listed
from asmeant.text.sounds import likeness

_NEAR = 0.75
_MOST = 3


class Lexicon:
    """It reaches further into the rare words than `commonness` does, and lasts only as long as a repair."""

    def zipf(self, word: str) -> float:
        return self._zipf.get(word.casefold(), 0)

    def alike(self, word: str) -> list[str]:
        close = process.extract(
            word.casefold(), self._words, scorer=Levenshtein.normalized_similarity, score_cutoff=0.6, limit=200
        )
        ranked = sorted(((likeness(word, other), other) for other, _, _ in close), reverse=True)
        near = [(like + self._zipf[other] / 30, other) for like, other in ranked if like >= _NEAR]
        return [other for _, other in sorted(near, reverse=True) if self._zipf[other] > self.zipf(word) + 0.5][:_MOST]

    @cached_property
    def _zipf(self) -> dict[str, float]:
        return {word: zipf for word, zipf in listed("en", "large", rarest=0) if word.isalpha()}

    @cached_property
    def _words(self) -> list[str]:
        return list(self._zipf)
