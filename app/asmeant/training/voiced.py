"""Real recogniser output: a voice speaks a dictation, and its roles are carried over to what was heard."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby

from tqdm import tqdm

from asmeant.audio.voice import Voice
from asmeant.refiner.alignment import changes, matches
from asmeant.refiner.guard import HESITATION, forms
from asmeant.refiner.labels import Role
from asmeant.sound import Audio
from asmeant.text.words import Word, split
from asmeant.training.journal import Journal
from asmeant.training.markup import Dictation, Spoken

Recognise = Callable[[Audio], str]

_MOST_WORDS = 60  # Whisper hears 30 seconds at once
_LEAST_SHARE_HEARD = 0.5


def voiced(
    dictations: Sequence[Dictation], count: int, voice: Voice, recognise: Recognise, journal: Journal
) -> Iterator[Dictation]:
    """Speaks `count` of those in the voice's language, and yields the ones whose roles survive."""

    def hear(text: str) -> str:
        return recognise(voice.speak(text))

    fitting = [
        item
        for item in dictations
        if item.chinese == voice.chinese and len(item.spoken) <= _MOST_WORDS and item.spoken[0].role != Role.FOREIGN
    ]
    fitting.sort(key=lambda item: random.Random(item.oral).random())  # mostly the same choice as the corpus grows
    for dictation in tqdm(fitting[:count], "Speaking and recognising"):
        heard = journal.recall(f"{voice.name} {dictation.oral}", partial(hear, dictation.oral))
        if carried := carry_over(dictation, heard):
            yield carried


def carry_over(dictation: Dictation, text: str) -> Dictation | None:
    """None where the roles are in doubt. `clean` stays, so that both versions are on one side of the split."""
    said, heard = dictation.spoken, split(" ".join(text.split()))
    old, new = forms([item.word for item in said]), forms(heard)
    spoken = {index: replace(said[place], word=heard[index]) for index, place in matches(old, new).items()}
    if len(spoken) < _LEAST_SHARE_HEARD * len(said):
        return None
    for gone, added in changes(old, new):
        if (
            gone.start
            and said[gone.start - 1].role == Role.FILLER
            and old[gone.start - 1] in old[gone.start : gone.stop]
        ):
            return None  # only one copy of a repeat was heard, and it matched the copy that goes
        if added:
            sources = said[gone.start : gone.stop] or said[max(gone.start - 1, 0) : gone.start + 1]
            if not (misheard := _misheard(sources, heard[added.start : added.stop], inserted=not gone)):
                return None
            spoken |= zip(added, misheard, strict=True)
    result = [spoken[index] for index in range(len(heard))]
    return replace(dictation, spoken=result) if _shape(result) == _shape(said) else None


def _misheard(said: Sequence[Spoken], heard: Sequence[Word], inserted: bool) -> list[Spoken] | None:
    """New words take the one role of those that they stand for, or stand between."""
    if all(HESITATION.fullmatch(word.key) for word in heard):
        return [Spoken(word, Role.FILLER) for word in heard]
    meant = [item for item in said if item.role != Role.FILLER]
    if len({item.role for item in meant}) != 1 or (len(meant) < len(said) and len(heard) > len(meant)):
        return None  # a filler that was taken for a word must not teach the model to delete that word
    result = [replace(meant[-1], word=word, clean_punct=word.punct) for word in heard]
    return result if inserted else [*result[:-1], replace(meant[-1], word=heard[-1])]


def _shape(spoken: Sequence[Spoken]) -> list[Role]:
    """Whisper may leave fillers out; but with any other part gone, a repair is no longer the same."""
    return [role for role, _ in groupby(item.role for item in spoken if item.role != Role.FILLER)]
