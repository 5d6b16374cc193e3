"""Draws the training examples from the corpora, each in its share."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from asmeant.refiner.labels import Role
from asmeant.training.markup import Dictation
from asmeant.training.pairs import from_pair
from asmeant.training.simulate import Line, Simulator


@dataclass(frozen=True)
class Corpora:
    own: Sequence[Dictation]
    pairs: Sequence[Dictation] = ()
    sentences: Sequence[Dictation] = ()


def draw(corpora: Corpora, count: int, seed: int) -> Iterator[tuple[Line, Mapping[str, bool]]]:
    """Lines, each with what is known of its language's proper names."""
    rng = random.Random(seed)
    foreign = [item for item in corpora.own if item.spoken[0].role == Role.FOREIGN]
    known = [item for item in corpora.own if item.spoken[0].role != Role.FOREIGN]
    english, chinese = ([item for item in known if item.chinese == wanted] for wanted in (False, True))
    simulators = {False: Simulator(english or chinese, rng), True: Simulator(chinese or english, rng)}
    fluent = list(filter(None, (from_pair(item.clean, item.clean) for item in corpora.pairs)))
    shares = [(english, 48), (chinese, 31), (foreign, 1), (corpora.pairs, 10), (fluent, 2), (corpora.sentences, 8)]
    sources = [(_cycle(source, rng), share) for source, share in shares if source]
    for _ in range(count):
        [(source, _)] = rng.choices(sources, [share for _, share in sources])
        dictation = next(source)
        simulator = simulators[dictation.chinese]
        yield simulator.vary(dictation), simulator.proper


def _cycle(dictations: Sequence[Dictation], rng: random.Random) -> Iterator[Dictation]:
    while True:
        yield from rng.sample(dictations, len(dictations))
