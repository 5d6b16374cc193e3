"""Turns the edit model's tags into text. A repair is made whole or not at all."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from asmeant.refiner.labels import Mark, Role
from asmeant.refiner.mending import HESITATIONS, STAYING, mended, runs
from asmeant.refiner.tagger import Tag, Tagging
from asmeant.text.spelling import respell
from asmeant.text.words import (
    Refined,
    Word,
    by_line,
    capitalised,
    following,
    gap_between,
    has_han,
    join,
    lowered,
    split,
)

# A missed correction is visible, a lost word is not: so it takes far more than an even chance.
SURE_OF_REPAIR = 0.97
SURE_OF_EXTENT = 0.45
SURE_WITHOUT_PHRASE = 0.9
SURE_OF_FILLER = 0.6
SURE_OF_MARK = 0.9

_MARKS = {Mark.NONE: ("", ""), Mark.COMMA: (",", "，"), Mark.STOP: (".", "。"), Mark.QUESTION: ("?", "？")}
_PLAIN_MARKS = {"", *",.?，。？"}
_STOPS = set(".!?。！？")
_PAIRS = ("()", "[]", "“”", "（）", "《》", "「」")
_SLIP_WORDS = 2  # a hesitation alone may follow a slip, but after more words the speaker mostly just goes on
_UNPUNCTUATED_WORDS = 6
_MOST_WORDS = 400  # more than a live window holds
_BLOCK_WORDS = 120  # as long as the text that the model was trained on


@dataclass
class _Repair:
    removed: range
    values: dict[range, list[Word]] = field(default_factory=dict)
    """New words for earlier ones."""

    @property
    def start(self) -> int:
        return min([self.removed.start, *(target.start for target in self.values)])


class EditRefiner:
    def __init__(self, tag: Tagging) -> None:
        self._tag = tag

    def __call__(self, words: Sequence[Word]) -> Refined:
        return by_line(words, self._refine)

    def _refine(self, line: list[Word]) -> Refined:
        if len(line) <= _MOST_WORDS:
            return apply_tags(line, self._tag(line))
        words: list[Word] = []
        repairs: list[range] = []
        start = 0
        while block := line[start : start + _BLOCK_WORDS]:
            tags = self._tag(block)
            size = _safe_cut(block, tags) if start + len(block) < len(line) else len(block)
            refined = apply_tags(block[:size], tags[:size])
            words += following(words[-1] if words else None, refined.words)
            repairs += refined.repairs
            start += size
        return Refined(words, repairs)


def _safe_cut(words: Sequence[Word], tags: Sequence[Tag]) -> int:
    """A place clear of repairs, and far enough from the end that none could still reach back over it."""
    cuts, pointed_at = [], False
    for index in range(1, len(words) * 2 // 3):
        role = tags[index - 1].role
        pointed_at = role == Role.TARGET or (pointed_at and role not in (Role.VALUE, Role.CLUE))
        if not pointed_at and role in STAYING and tags[index].role in STAYING and index > len(words) // 4:
            cuts.append((words[index - 1].ends_sentence, index))
    return max(cuts)[1] if cuts else len(words)


def apply_tags(words: Sequence[Word], tags: Sequence[Tag]) -> Refined:
    tags = mended(words, tags)
    repairs = list(_repairs(words, tags))
    removed = {index for repair in repairs for index in repair.removed}
    values = {target: new for repair in repairs for target, new in repair.values.items()}
    slots = [[] if index in removed else [word] for index, word in enumerate(words)]
    for target, new in values.items():
        for index in target:
            slots[index] = []
        slots[target[-1]] = _in_place_of(words, target, new)
    output, joins = _stitch(words, tags, slots, removed)
    spans = [(repair.start, repair.removed.stop - 1) for repair in repairs] + joins
    return Refined(output, [range(words[first].chunk, words[last].chunk + 1) for first, last in spans])


def _repairs(words: Sequence[Word], tags: Sequence[Tag]) -> Iterator[_Repair]:
    searched_from = 0
    for run in runs(tags, range(len(tags)), lambda role: role not in STAYING):
        targets = runs(tags, range(searched_from, run.start), lambda role: role == Role.TARGET)
        repair = _decide(words, tags, run, targets)
        if repair and _balanced(words, run):
            searched_from = run.stop if repair.values else searched_from
            yield repair
            continue
        for filler in runs(tags, run, lambda role: role == Role.FILLER):
            if min(tags[index].change for index in filler) >= SURE_OF_FILLER and _balanced(words, filler):
                yield _Repair(filler)


def _balanced(words: Sequence[Word], run: range) -> bool:
    """Whether it can go without taking half a pair of quotes or brackets with it."""
    text = join(words[run.start : run.stop])
    return text.count('"') % 2 == 0 and all(text.count(pair[0]) == text.count(pair[1]) for pair in _PAIRS)


def _decide(words: Sequence[Word], tags: Sequence[Tag], run: range, targets: list[range]) -> _Repair | None:
    roles = {tags[index].role for index in run}
    chances = [tags[index].change for index in run]
    if roles == {Role.FILLER} or max(chances) < SURE_OF_REPAIR or min(chances) < SURE_OF_EXTENT:
        return None
    targets.sort(key=lambda target: max(tags[index].change for index in target))
    if Role.CLUE in roles:
        if not targets:
            return None
        heard = [*words[targets[-1].start : targets[-1][-1]], replace(words[targets[-1][-1]], punct="")]
        clue = [words[index] for index in run if tags[index].role != Role.FILLER]
        spelled = respell(join(heard).strip(), join(clue).strip())
        return _Repair(run, {targets[-1]: split(spelled)}) if spelled else None
    if Role.VALUE in roles:
        found = runs(tags, run, lambda role: role == Role.VALUE)
        if not targets:
            return None
        found = found[: len(targets)]
        pairs = zip(sorted(targets[-len(found) :], key=lambda target: target.start), found, strict=True)
        return _Repair(run, {target: _value(words, tags, _like(words, value, target, run)) for target, value in pairs})
    phrase = {words[index].key for index in run if tags[index].role == Role.EDIT}
    if phrase and phrase <= HESITATIONS and sum(tags[index].role == Role.DROPPED for index in run) > _SLIP_WORDS:
        return None
    # With no editing phrase, only the model's word says that anything was taken back.
    if Role.EDIT not in roles and (run.stop == len(words) or min(chances) < SURE_WITHOUT_PHRASE):
        return None
    return _Repair(run)


def _like(words: Sequence[Word], value: range, target: range, run: range) -> range:
    """The value, cut as the target is: "Joaquin's place" for "my place", but "six" for the "four" in "four hours"."""
    start, stop, keys = value.start, value.stop, [word.key for word in words]
    for size in range(len(value) - 1, 0, -1):
        if stop - start > size and keys[stop - size : stop] == keys[target.stop :][:size]:
            stop -= size
        if stop - start > size and keys[start : start + size] == keys[: target.start][-size:]:
            start += size
    first, last = keys[target.start], keys[target[-1]]
    if len(target) > 1 and start > run.start and keys[start - 1] == first != keys[start]:
        start -= not words[start - 1].punct
    if len(target) > 1 and stop < run.stop and keys[stop] == last != keys[stop - 1]:
        stop += not words[stop - 1].punct
    return range(start, stop)


def _value(words: Sequence[Word], tags: Sequence[Tag], value: range) -> list[Word]:
    first = words[value.start]
    if words[value.start - 1].ends_sentence and not tags[value.start].proper:
        first = lowered(first)
    return [first, *words[value.start + 1 : value.stop]]


def _in_place_of(words: Sequence[Word], target: range, new: list[Word]) -> list[Word]:
    first, last = words[target.start], words[target[-1]]
    new = [replace(word, chunk=first.chunk, pause=False) for word in new]
    if first.text[0].isupper() and (target.start == 0 or words[target.start - 1].ends_sentence):
        new[0] = capitalised(new[0])
    new[0] = replace(new[0], gap=gap_between(words[target.start - 1], new[0], first.gap) if first.gap else "")
    new[-1] = replace(new[-1], punct=last.punct, pause=last.pause)
    return new


def _stitch(
    words: Sequence[Word], tags: Sequence[Tag], slots: list[list[Word]], removed: set[int]
) -> tuple[list[Word], list[tuple[int, int]]]:
    """Join what stays, with fitting marks, spaces and capitals. Also returns where it changed them."""
    chinese = has_han(join(words))
    bare = len(words) >= _UNPUNCTUATED_WORDS and not any(w.punct or w.text != w.text.lower() for w in words)
    staying = [index for index, slot in enumerate(slots) if slot]
    output: list[Word] = []
    joins = []
    changed = bare or 0 in removed
    for before, index, after in zip([-1, *staying], staying, [*staying[1:], len(words)], strict=False):
        tag, slot = tags[index], list(slots[index])
        if tag.role == Role.FOREIGN:
            output += [replace(word, fixed=True) for word in slot]
            continue
        if before + 1 in removed:
            gap = words[before + 1].gap
            slot[0] = replace(slot[0], gap=gap_between(output[-1], slot[0], gap or slot[0].gap) if output else gap)
        if changed or before + 1 in removed:
            slot[0] = _cased(slot[0], tag, output, words[index - 1].ends_sentence or index == 0)
            joins.append((max(before, 0), index))
        if bare and tag.proper:
            slot[0] = capitalised(slot[0])
        punct = slot[-1].punct
        if index + 1 in removed:
            between_sentences = slot[-1].ends_sentence and words[after - 1].punct in _STOPS
            if not between_sentences or tags[index + 1].role == Role.FILLER:
                punct = _marked(slot[-1], tag, chinese)
            if after == len(words) and words[-1].ends_sentence and not replace(slot[-1], punct=punct).ends_sentence:
                punct = punct.rstrip(",，") + _MARKS[Mark.STOP][chinese]
        elif bare or (tag.mark_confidence >= SURE_OF_MARK and _split_by_pause(slot[-1], tag, after < len(words))):
            punct = _marked(slot[-1], tag, chinese)
        changed = punct != slot[-1].punct
        output += [*slot[:-1], replace(slot[-1], punct=punct)]
    return output, joins


def _split_by_pause(word: Word, tag: Tag, more_follows: bool) -> bool:
    return word.pause and more_follows and word.punct in (".", "。") and tag.mark in (Mark.NONE, Mark.COMMA)


def _marked(word: Word, tag: Tag, chinese: bool) -> str:
    if tag.mark == Mark.SAME or word.punct not in _PLAIN_MARKS or (word.punct == "." and not word.ends_sentence):
        return word.punct
    return _MARKS[tag.mark][chinese]


def _cased(word: Word, tag: Tag, output: Sequence[Word], began_sentence: bool) -> Word:
    if any(earlier.han for earlier in output[-3:]):
        return word
    if not output or output[-1].ends_sentence:
        return capitalised(word)
    return lowered(word) if began_sentence and not tag.proper else word
