"""The medium Refiner: our fine-tuned language model decides what the edit model is unsure of."""

from collections.abc import Sequence

from asmeant.refiner.alignment import matches
from asmeant.refiner.generative import GenerativeRefiner
from asmeant.refiner.guard import forms
from asmeant.refiner.labels import Role
from asmeant.text.words import Refined, Word

LOYALTY = 0.5
"""By how much, in log probability, the language model must prefer a token of its own to the draft's."""
DOUBT = 0.01
"""The edit model is overruled only on words where it gives itself this chance of being wrong."""
_MOST_WORDS = 200  # it was trained on up to 130


class TunedRefiner(GenerativeRefiner):
    _prompt = ""

    def _refine(self, line: list[Word]) -> Refined:
        edited = self._edit(line)
        if len(line) > _MOST_WORDS:
            return edited
        tags, kept = self._tag(line), _kept(line, edited.words)
        doubts = [tag.change if at in kept else 1 - tag.change for at, tag in enumerate(tags)]
        if max(doubts) < DOUBT or any(tag.role == Role.FOREIGN for tag in tags):
            return edited
        written = self._checked(line, draft=edited.words)
        disputed = [doubts[at] for at in kept ^ _kept(line, written.words)] if written else []
        # With the same words, the edit model's punctuation is the better, as it knows where the pauses were.
        return written if written and min(disputed, default=0) >= DOUBT else edited


def _kept(said: Sequence[Word], written: Sequence[Word]) -> set[int]:
    return set(matches(forms(said), forms(written)).values())
