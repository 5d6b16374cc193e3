"""Recombines dictations, and rewrites them as a recogniser and the live window would show them."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from asmeant.refiner.labels import Role
from asmeant.text.words import Word, capitalised, gap_between, lowered
from asmeant.training.markup import REMOVED, Dictation, MarkupError, Spoken, parse

TRUNCATED_SHARE = 0.2
RUN_ON_SHARE = 0.05
"""Several sentences with no punctuation, in which a new sentence is easily taken for a restart."""
MAX_WORDS = 130
_FILLERS = {False: ["um", "uh", "uh", "um", "er", "erm", "hmm", "ah"], True: ["嗯", "呃", "呃", "额"]}
_STOP = {False: ".", True: "。"}
_COMMA = {False: ",", True: "，"}

Line = list[Spoken]


class Simulator:
    """Draws endless variations of the dictations of one language."""

    def __init__(self, dictations: Sequence[Dictation], rng: random.Random) -> None:
        self._dictations = dictations
        self._rng = rng
        self._phrases = _stock_phrases(dictations)
        self._phrase_keys = {_keys(phrase) for phrase in self._phrases}
        self._vocabulary = [item.word.text for dictation in dictations for item in dictation.spoken]
        self.proper = _proper_names(dictations)

    def vary(self, dictation: Dictation) -> Line:
        rng, chinese = self._rng, dictation.chinese
        line = self._reword(dictation)
        run_on = rng.random() < RUN_ON_SHARE
        while rng.random() < (0.8 if run_on else 0.27):
            other = self._reword(rng.choice(self._dictations), plain=run_on)
            if len(line) + len(other) > MAX_WORDS:
                break
            line = other + line if rng.random() < 0.5 else line + other
        if rng.random() < 0.15:
            line = self._stumble(line, chinese)
        line = self._punctuate(line, chinese)
        if rng.random() < 0.06:
            line = self._drop_start(line)
        if rng.random() < TRUNCATED_SHARE:
            line = self._corrupt(truncate(line, rng.randint(1, len(line))))
        if run_on or rng.random() < 0.08:
            line = [_with(item, text=item.word.text.lower(), punct="") for item in line]
        return [
            _with(item, gap=gap_between(line[index - 1].word, item.word) if index else "")
            for index, item in enumerate(line)
        ]

    def _reword(self, dictation: Dictation, plain: bool = False) -> Line:
        """Now and then the clean text alone, or the same repair with another editing phrase."""
        if (plain or self._rng.random() < 0.07) and dictation.spoken[0].role != Role.FOREIGN:
            try:
                return parse(dictation.clean).spoken
            except MarkupError:
                return dictation.spoken
        line: Line = []
        for role, group in groupby(dictation.spoken, key=lambda item: item.role):
            run = list(group)
            replaces = line and line[-1].role == Role.DROPPED
            if role == Role.EDIT and replaces and _keys(run) in self._phrase_keys and self._rng.random() < 0.4:
                run = self._rng.choice(self._phrases)
            line += run
        return line

    def _stumble(self, line: Line, chinese: bool) -> Line:
        """Add a filler or a repeat."""
        rng = self._rng
        at = rng.randrange(len(line))
        if line[at].role == Role.FOREIGN or (at and line[at - 1].role == line[at].role != Role.KEEP):
            return line
        comma = _COMMA[chinese] * (rng.random() < 0.7)
        clause_start = at == 0 or bool(line[at - 1].word.punct)
        if rng.random() < 0.6:
            return [*line[:at], Spoken(Word(rng.choice(_FILLERS[chinese]), comma), Role.FILLER), *line[at:]]
        copy = line[at : at + rng.choice([2, 2, 3] if chinese else [1, 1, 2, 3])]
        plain = all(item.role == Role.KEEP and not item.word.punct for item in copy)
        short = len(copy) > 1 or len(copy[0].word.text) < 5
        if not plain or not short or (chinese and not clause_start) or any(_is_figure(i.word) for i in copy):
            return line
        repeat = [Spoken(item.word, Role.FILLER) for item in copy]
        again = [self._common(line[at]), *line[at + 1 :]]
        return [*line[:at], *repeat[:-1], _with(repeat[-1], punct=comma), *again]

    def _punctuate(self, line: Line, chinese: bool) -> Line:
        """A pause becomes a comma, a full stop or nothing, and capitals follow the full stops."""
        rng, result = self._rng, list(line)
        loose = rng.random() < 0.4
        for index, item in enumerate(line[:-1]):
            after = line[index + 1]
            punct = item.word.punct
            if item.role == Role.FOREIGN or punct not in ("", ",", ".", "，", "。"):
                continue
            at_repair = item.role != after.role and (item.role in REMOVED or after.role in REMOVED)
            spelling = item.role == Role.CLUE and len(item.word.text) == 1
            if at_repair and Role.VALUE not in (item.role, after.role) and loose and rng.random() < 0.5:
                punct = rng.choice([_COMMA[chinese]] * 3 + [_STOP[chinese]] * 3 + ["", ""])
            elif punct and item.role in REMOVED and loose and rng.random() < 0.3:
                punct = rng.choice(["", "", _COMMA[chinese], _STOP[chinese]])
            elif not spelling and item.role == Role.KEEP and rng.random() < (0.03 if punct else 0.006):
                punct = _STOP[chinese]
            if punct != item.word.punct:
                result[index] = _with(result[index], punct=punct)
        for index, item in enumerate(result):
            if item.role != Role.FOREIGN:
                starts = index == 0 or result[index - 1].word.ends_sentence
                result[index] = replace(item, word=capitalised(item.word)) if starts else self._common(item)
        return result

    def _common(self, item: Spoken) -> Spoken:
        return replace(item, word=lowered(item.word)) if self.proper.get(item.word.key) is False else item

    def _drop_start(self, line: Line) -> Line:
        """The window may open in the middle of a sentence."""
        plain = next((index for index, item in enumerate(line) if item.role != Role.KEEP), len(line))
        return line[self._rng.randrange(plain) :] if plain else line

    def _corrupt(self, line: Line) -> Line:
        """A misheard word is still the user's word."""
        return [
            _with(item, text=self._rng.choice(self._vocabulary))
            if item.role in (Role.KEEP, Role.DROPPED) and self._rng.random() < 0.02
            else item
            for item in line
        ]


def truncate(line: Line, length: int) -> Line:
    """The first words. A repair whose end has not been heard yet is no repair."""
    cut = line[:length]
    if length >= len(line):
        return cut
    start = length
    while start and cut[start - 1].role in REMOVED:
        start -= 1
    tail_roles = {item.role for item in cut[start:]}
    finished = tail_roles & {Role.VALUE, Role.CLUE} and line[length].role not in REMOVED
    if not finished:
        cut[start:] = [item if _is_plain_filler(item) else _kept(item) for item in cut[start:]]
    last_value = max((i for i, item in enumerate(cut) if item.role in (Role.VALUE, Role.CLUE)), default=-1)
    cut = [_kept(item) if item.role == Role.TARGET and i > last_value else item for i, item in enumerate(cut)]
    if cut[-1].role not in REMOVED:
        cut[-1] = _kept(cut[-1]) if cut[-1].role == Role.KEEP else cut[-1]
    return cut


def _kept(item: Spoken) -> Spoken:
    return Spoken(item.word, Role.KEEP, item.word.punct)


def _with(item: Spoken, *, text: str | None = None, punct: str | None = None, gap: str | None = None) -> Spoken:
    word = item.word
    new = Word(text or word.text, word.punct if punct is None else punct, word.gap if gap is None else gap)
    return Spoken(new, item.role, item.clean_punct, item.unsure)


def _keys(run: Line) -> tuple[str, ...]:
    return tuple(item.word.key for item in run)


def _is_plain_filler(item: Spoken) -> bool:
    return item.role == Role.FILLER and item.word.key in _FILLERS[item.word.han]


def _is_figure(word: Word) -> bool:
    figures = "zero oh one two three four five six seven eight nine 零 一 幺 二 三 四 五 六 七 八 九"
    return word.key in figures.split() or word.key.isdigit() or (len(word.key) == 1 and word.key in "bcdefgh")


def _stock_phrases(dictations: Sequence[Dictation]) -> list[Line]:
    """Editing phrases that several speakers used, and so depend on no one sentence."""
    found: dict[tuple[str, ...], list[Line]] = {}
    for dictation in dictations:
        runs = [(role, list(run)) for role, run in groupby(dictation.spoken, key=lambda item: item.role)]
        for (before, dropped), (role, run), (_, after) in zip(runs, runs[1:], runs[2:], strict=False):
            restart = run[-1].word.ends_sentence and after[0].word.key != dropped[0].word.key
            if (before, role) == (Role.DROPPED, Role.EDIT) and run[-1].word.punct and not restart:
                found.setdefault(_keys(run), []).append(run)
    return [run for runs in found.values() if len(runs) > 1 for run in runs[:6]]


def _proper_names(dictations: Sequence[Dictation]) -> dict[str, bool]:
    """Whether a word has a capital in the middle of a sentence, for words that nearly always agree."""
    counts: Counter[tuple[str, bool]] = Counter()
    for dictation in dictations:
        for before, item in zip(dictation.spoken, dictation.spoken[1:], strict=False):
            if before.role == item.role and not before.word.ends_sentence:
                counts[item.word.key, item.word.text[0].isupper()] += 1
    return {key: capital for (key, capital), count in counts.items() if count > 9 * counts[key, not capital]}
