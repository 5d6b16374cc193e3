"""Finds the roles in a pair of oral and clean text, as public corpora and chat models give them."""

from itertools import product

from asmeant.refiner.labels import Role
from asmeant.text.words import Word, split
from asmeant.training.markup import REMOVED, Dictation, Spoken


def from_pair(oral: str, clean: str) -> Dictation | None:
    """None if the edit model cannot express the change."""
    said, meant = split(oral), split(clean)
    said_keys, meant_keys = [word.key for word in said], [word.key for word in meant]
    roles = _deletion(said_keys, meant_keys) or _pointer(said_keys, meant_keys)
    if not meant or roles is None:
        return None
    if Role.VALUE in roles:
        return Dictation(_pointer_words(said, roles, meant[-1].punct), clean)
    marks = (word.punct for word in meant)
    spoken = [
        Spoken(word, role, next(marks)) if role == Role.KEEP else Spoken(word, role, unsure=True)
        for word, role in zip(said, roles, strict=True)
    ]
    return Dictation(spoken, clean)


def _pointer_words(said: list[Word], roles: list[Role], final_mark: str) -> list[Spoken]:
    last = max(index for index, role in enumerate(roles) if role not in REMOVED)
    return [
        Spoken(word, role, final_mark if index == last else word.punct)
        for index, (word, role) in enumerate(zip(said, roles, strict=True))
    ]


def _deletion(said: list[str], meant: list[str]) -> list[Role] | None:
    """The fewest runs of deleted words, two at most. Of two equal copies, the first goes."""
    extra = len(said) - len(meant)
    if extra < 0:
        return None
    keep, drop = [Role.KEEP], [Role.DROPPED]
    for start in range(len(meant) + 1):
        if said[:start] + said[start + extra :] == meant:
            return keep * start + drop * extra + keep * (len(meant) - start)
    for start, size in product(range(len(meant)), range(1, extra)):
        if said[:start] != meant[:start]:
            break
        for middle in range(1, len(meant) - start + 1):
            second = start + size + middle
            if said[start + size : second] + said[second + extra - size :] == meant[start:]:
                rest = len(meant) - start - middle
                return keep * start + drop * size + keep * middle + drop * (extra - size) + keep * rest
    return None


def _pointer(said: list[str], meant: list[str]) -> list[Role] | None:
    """Said: start, target, end, phrase, value, phrase. Meant: start, value, end."""
    start = next((index for index, (a, b) in enumerate(zip(said, meant, strict=False)) if a != b), len(meant))
    for size, target in product(range(1, 7), repeat=2):
        value, end = meant[start : start + size], meant[start + size :]
        phrase = start + target + len(end)
        if not end or said[start + target : phrase] != end:
            continue
        for at in range(phrase + 1, len(said) - size + 1):
            if said[at : at + size] == value:
                counts = [start, target, len(end), at - phrase, size, len(said) - at - size]
                order = [Role.KEEP, Role.TARGET, Role.KEEP, Role.EDIT, Role.VALUE, Role.EDIT]
                return [role for role, count in zip(order, counts, strict=True) for _ in range(count)]
    return None
