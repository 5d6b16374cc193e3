"""The medium Refiner: our fine-tuned language model decides what the edit model is unsure of."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from asmeant.refiner.alignment import matches, origins
from asmeant.refiner.chat import Draft, Revise
from asmeant.refiner.edits import EditRefiner
from asmeant.refiner.generative import REMEMBERED_LINES, checked
from asmeant.refiner.guard import forms
from asmeant.refiner.labels import Role
from asmeant.refiner.tagger import Tag, Tagging
from asmeant.text.words import Refined, Word, by_line, following, join, split

LOYALTY = 1.0
"""By how much, in log probability, the language model must prefer a token of its own to the draft's."""
DOUBT_OF_KEPT = 0.01
"""The edit model is overruled only on words where it gives itself this chance of being wrong."""
DOUBT_OF_REMOVED = 0.1
"""Higher, as the language model's usual mistake is to copy what was taken back."""
_CONTEXT_WORDS = 6
_MOST_WORDS = 200  # it was trained on up to 130


class TunedRefiner:
    def __init__(self, revise: Revise, tag: Tagging) -> None:
        self._tag, self._edit = tag, EditRefiner(tag)
        self._revise = lru_cache(REMEMBERED_LINES)(revise)  # a doubt stays in the window while more is said

    def __call__(self, words: Sequence[Word]) -> Refined:
        return by_line(words, self._refine)

    def _refine(self, line: list[Word]) -> Refined:
        edited = self._edit(line)
        if len(line) > _MOST_WORDS:
            return edited
        tags, kept = self._tag(line), _kept(line, edited.words)
        doubted = {at for at, tag in enumerate(tags) if _in_doubt(tag, at in kept)}
        if not doubted or any(tag.role == Role.FOREIGN for tag in tags):
            return edited
        answer = self._revised(line, edited.words, range(min(doubted), max(doubted) + 1))
        disputed = kept ^ _kept(line, answer)
        # With the same words, the edit model's punctuation is the better, as it knows where the pauses were.
        if not disputed or not disputed <= doubted:
            return edited
        # A value that the edit model moved back must not vanish with its editing phrase.
        lost = Counter(forms(edited.words)) - Counter(forms(answer)) - Counter(forms([line[at] for at in disputed]))
        return edited if lost else checked(line, answer, self._tag) or edited

    def _revised(self, line: list[Word], edited: list[Word], doubted: range) -> list[Word]:
        """The model reads only the sentences round the doubt. The word before it may need another mark."""
        shown, places = _sentences_round(line, doubted), origins(forms(line), forms(edited))
        edges = (shown.start, doubted.start - 1, doubted.stop, shown.stop)
        cuts = [0, *(bisect_left(places, edge) for edge in edges), len(edited)]
        words, *draft, later = (edited[start:stop] for start, stop in pairwise(cuts))
        answer = self._revise(join(line[shown.start : shown.stop]).strip(), Draft(*map(join, draft)))
        for part in (split(" ".join(answer.split())), later):
            words += following(words[-1] if words else None, part)
        return words


def _in_doubt(tag: Tag, kept: bool) -> bool:
    return tag.change >= DOUBT_OF_KEPT if kept else 1 - tag.change >= DOUBT_OF_REMOVED


def _sentences_round(line: Sequence[Word], span: range) -> range:
    ends = [at for at, word in enumerate(line, start=1) if word.ends_sentence]
    start = max((at for at in ends if at <= span.start - _CONTEXT_WORDS), default=0)
    return range(start, min((at for at in ends if at >= span.stop + _CONTEXT_WORDS), default=len(line)))


def _kept(said: Sequence[Word], written: Sequence[Word]) -> set[int]:
    return set(matches(forms(said), forms(written)).values())
