"""Mends the edges of the edit model's spans.

Where words are said more than once, any copy may go. The model then spreads its vote over them, and
can end by removing all or none. Exactly one must stay, and that is easier to see by comparing words.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from asmeant.refiner.labels import Role
from asmeant.refiner.tagger import Tag
from asmeant.text.frequency import is_chinese_word
from asmeant.text.words import Word, join

STAYING = (Role.KEEP, Role.FOREIGN, Role.TARGET)
HESITATIONS = {"oh", "uh", "um", "er", "ah", "嗯", "呃"}  # Whisper often writes "uh" as "oh"
SURE_OF_REPEAT = 0.5
_SURE_OF_ALL = 0.97
_SUSPECTED_STUTTER = 0.025
_FILLER_CHARACTERS = "嗯呃啊哦噢喔额唉哎诶欸呀嘛呢吧哈那这就对"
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
        for places in _repeats(keys, given, size):
            _mend_repeat(tags, places, size)
    _mend_characters(words, tags)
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


def _mend_characters(words: Sequence[Word], tags: list[Tag]) -> None:
    """The model's tokens hide where Chinese words begin: it misses a stutter (至至少), or removes part of a word."""
    for at, word in enumerate(words[:-1]):
        if not word.han:
            continue
        if word.text == words[at + 1].text:
            plain = {tags[at].role, tags[at + 1].role} <= {Role.KEEP, Role.FILLER}
            if plain and tags[at].change + tags[at + 1].change >= _SUSPECTED_STUTTER and _stutters(words, at):
                _label(tags, [at], Role.FILLER)
                _label(tags, [at + 1], Role.KEEP)
        elif tags[at].role == Role.FILLER and not word.punct and word.text not in _FILLER_CHARACTERS:
            neighbours = [*tags[max(at - 1, 0) : at], tags[at + 1]]
            if all(tag.role in STAYING for tag in neighbours):
                _label(tags, [at], Role.KEEP)


def _stutters(words: Sequence[Word], at: int) -> bool:
    """Of a doubled character, only the second copy is part of a word."""
    pairs = (join(words[max(start, 0) : start + 2]).strip("，。！？、") for start in range(at - 1, at + 2))
    return [len(pair) == 2 and is_chinese_word(pair) for pair in pairs] == [False, False, True]


def _mend_surname(words: Sequence[Word], tags: list[Tag], clue: range) -> None:
    """If no character of the name sounds like the surname, the clue cannot be applied and nothing changes."""
    alone = words[clue.start - 1].punct and (words[clue[-1]].punct or clue.stop == len(words))
    if not alone or "".join(words[index].text for index in clue) not in _SURNAMES.split():
        return
    name = range(max(0, clue.start - _LONGEST_NAME), clue.start)
    if all(tags[index].role in STAYING for index in (*name, *clue)):
        _label(tags, name, Role.TARGET)
        _label(tags, clue, Role.CLUE)


def _label(tags: list[Tag], span: Iterable[int], role: Role) -> None:
    for index in span:
        tags[index] = replace(tags[index], role=role, change=float(role != Role.KEEP))


def _repeats(keys: list[str], tags: Sequence[Tag], size: int) -> Iterator[list[int]]:
    """The places of each run of copies of `size` words. A hesitation may stand between two copies."""
    said = [at for at, key in enumerate(keys) if key not in HESITATIONS or tags[at].role != Role.FILLER]
    plain = [keys[at] if tags[at].role in (Role.KEEP, Role.FILLER) else at for at in said]
    for same, group in groupby(range(len(said) - size), lambda index: plain[index] == plain[index + size]):
        if same and len(run := list(group)) >= size:
            yield said[run[0] : run[-1] + size + 1]


def _mend_repeat(tags: list[Tag], places: list[int], size: int) -> None:
    spare = len(places) // size - 1
    if min(tags[at].change for at in places) >= _SURE_OF_ALL:  # "you know, you know"
        return
    votes = min(sum(tags[at].change for at in places[phase::size]) for phase in range(size))
    if votes >= SURE_OF_REPEAT + (spare - 1) / 2:
        _label(tags, places[: spare * size], Role.FILLER)
        _label(tags, places[spare * size :], Role.KEEP)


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
