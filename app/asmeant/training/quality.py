"""Quality control: drops dictations that are broken, and near-copies of others."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from asmeant.refiner.labels import Role
from asmeant.text.words import keys
from asmeant.training.markup import Dictation
from asmeant.training.simulate import MAX_WORDS

JACCARD_LIMIT = 0.75


def sound(dictation: Dictation) -> bool:
    roles = [item.role for item in dictation.spoken]
    pointers = [index for index, role in enumerate(roles) if role in (Role.VALUE, Role.CLUE)]
    if pointers and Role.TARGET not in roles[: pointers[0]]:
        return False
    return bool(dictation.clean) and 0 < len(roles) <= MAX_WORDS


def distinct(dictations: Iterable[Dictation]) -> Iterator[Dictation]:
    """Those whose 3-gram Jaccard similarity to every earlier one is below the limit."""
    holders: dict[tuple[str, ...], list[int]] = defaultdict(list)
    sizes: list[int] = []
    for dictation in dictations:
        words = keys(dictation.oral)
        grams = {tuple(words[start : start + 3]) for start in range(max(1, len(words) - 2))}
        shared = Counter(other for gram in grams for other in holders[gram])
        if all(n / (len(grams) + sizes[other] - n) < JACCARD_LIMIT for other, n in shared.items()):
            for gram in grams:
                holders[gram].append(len(sizes))
            sizes.append(len(grams))
            yield dictation
