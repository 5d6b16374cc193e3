"""Mends the edges of the edit model's spans.

Where a word is said twice, either copy may go. The model then spreads its vote over both, and can
end by removing both or neither. Exactly one must go, and that is easier to see by comparing words.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby

from asmeant.refiner.labels import Role
from asmeant.refiner.tagger import Tag
from asmeant.text.words import Word

STAYING = (Role.KEEP, Role.FOREIGN, Role.TARGET)
SURE_OF_REPEAT = 0.7
_SURE_OF_BOTH = 0.97
_LONGEST_COPY = 4
_LONGEST_NAME = 3
# The set phrases that tell surnames of one sound apart. They are too short for the model to be sure of.
_SURNAMES = (
    "弓长张 立早章 木子李 口天吴 耳东陈 禾呈程 古月胡 双木林 双口吕 "
    "木易杨 言午许 双人徐 草头黄 三横王 文刀刘 人可何 子小孙 干钩于"
)


def runs(tags: Sequence[Tag], within: range, wanted: Callable[[Role], bool]) -> list[range]:
    groups = groupby(within, key=lambda index: wanted(tags[index].role))
    return [range(run[0], run[-1] + 1) for run in (list(group) for matches, group in groups if matches)]


def mended(words: Sequence[Word], given: Sequence[Tag]) -> list[Tag]:
    tags, keys = list(given), ["a" if word.key == "an" else word.key for word in words]
    for size in range(_LONGEST_COPY, 0, -1):
        for start in range(len(words) - 2 * size + 1):
            if keys[start : start + size] == keys[start + size : start + 2 * size]:
                _mend_repeat(tags, range(start, start + size), range(start + size, start + 2 * size))
    for run in runs(tags, range(len(tags)), lambda role: role not in STAYING):
        roles = {tags[index].role for index in run}
        if tags[run.start].role == Role.DROPPED and Role.EDIT in roles:
            if Role.VALUE in roles and all(tag.role != Role.TARGET for tag in tags[: run.start]):
                value = next(index for index in run if tags[index].role == Role.VALUE)
                _label(tags, range(value, run.stop), Role.KEEP)  # it replaces the dropped words, where it stands
                run = range(run.start, value)
            _mend_repair(words, keys, tags, run)
    for start in range(1, len(words) - 2):
        _mend_surname(words, tags, range(start, start + 3))
    return tags


def _mend_surname(words: Sequence[Word], tags: list[Tag], clue: range) -> None:
    """If no character of the name sounds like the surname, the clue cannot be applied and nothing changes."""
    alone = words[clue.start - 1].punct and (words[clue[-1]].punct or clue.stop == len(words))
    if not alone or "".join(words[index].text for index in clue) not in _SURNAMES.split():
        return
    name = range(max(0, clue.start - _LONGEST_NAME), clue.start)
    if all(tags[index].role in STAYING for index in (*name, *clue)):
        _label(tags, name, Role.TARGET)
        _label(tags, clue, Role.CLUE)


def _label(tags: list[Tag], span: range, role: Role) -> None:
    for index in span:
        tags[index] = replace(tags[index], role=role, change=float(role != Role.KEEP))


def _mend_repeat(tags: list[Tag], first: range, second: range) -> None:
    both = tags[first.start : second.stop]
    if any(tag.role not in (Role.KEEP, Role.FILLER) for tag in both):
        return
    if min(tag.change for tag in both) >= _SURE_OF_BOTH:  # "um, um"
        return
    if min(tags[a].change + tags[b].change for a, b in zip(first, second, strict=True)) >= SURE_OF_REPEAT:
        _label(tags, first, Role.FILLER)
        _label(tags, second, Role.KEEP)


def _mend_repair(words: Sequence[Word], keys: list[str], tags: list[Tag], run: range) -> None:
    """A repair often starts with the words that led into the mistake: "by name, no, by date"."""
    if run.stop == len(words):
        return
    if keys[run.stop] != keys[run.start]:
        for index in reversed(run[1:][-_LONGEST_COPY:]):
            if words[index].punct or tags[index].role not in (Role.EDIT, Role.VALUE):
                break
            if keys[index] == keys[run.start] and tags[index - 1].role == Role.EDIT:
                _label(tags, range(index, run.stop), Role.KEEP)
                return
    for size in range(min(_LONGEST_COPY, run.start), 0, -1):
        lead = range(run.start - size, run.start)
        plain = all(tags[index].role == Role.KEEP and not words[index].punct for index in lead)
        if plain and keys[lead.start : lead.stop] == keys[run.stop : run.stop + size]:
            _label(tags, lead, Role.DROPPED)
            return
