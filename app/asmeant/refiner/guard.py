"""Checks a generative model's answer: every change must have a reason in what was said.

A reason is a usual editing phrase, or one that the edit model suspects. It errs towards refusing,
since a refusal only means that the small Refiner decides.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from asmeant.refiner.alignment import Change, changes
from asmeant.refiner.labels import Role
from asmeant.refiner.tagger import Tag, Tagging
from asmeant.text.spelling import respell
from asmeant.text.words import Word, join
from asmeant.text.written import written_forms

LONGEST_REPAIR_WORDS = 40
SUSPECT = 0.05
"""How likely the edit model must find it that a word goes, for that to be a sign of a correction."""
_UNSUSPECTED_WORDS = 4
_LONGEST_NAME_WORDS = 4

_ENGLISH_FIGURES = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_FIGURES = {name: str(n) for names in (_ENGLISH_FIGURES, "零一二三四五六七八九十") for n, name in enumerate(names)}
_STYLING = re.compile(r"""[_,'’"“”()（）《》「」…—]|(?<!\d)[.:/]|[.:/](?!\d)|(?<=\w)-|-(?!\d)""")


def _pattern(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.ASCII)  # so that \b also parts a Latin word from a Chinese one


# These read the text that `_speech` gives, where a comma stands for any punctuation or pause.
HESITATION = _pattern(r" ?(?:\b(?:u+[hm]+|e+r+m*|h+m+|a+h+|mm+m)\b|[嗯呃啊哦])[ ,]?")
_FILLER = _pattern(
    r"(?<=,)(?:(?:like|you know|i mean|well|so|oh|okay|basically|actually|那个|这个|就是说?|然后|怎么说呢|额) ?)+,"
)
_RETRACTION = r"(?<=,)(?:\w+ )?(?:(?:scratch|strike|forget|cancel|delete) (?:that|it)|never ?mind|算了|当我没说)"
_CUE = _pattern(
    rf"{_RETRACTION}|\b(?:i mean|i should say|i misspoke|or rather|no wait|my (?:bad|mistake))\b|我是说|说错|口误"
    r"|(?<=,)(?:\w+ )?(?:i meant|make (?:that|it)|change (?:that|it) to|(?:hang|hold) on|on second thoughts?)\b"
    r"|(?<=,)(?:(?:oh|no|or) )*(?:no|nope|nah|sorry|wait|actually|rather|correction|oops|pardon me),"
    r"|(?<=,)(?:不是?,|等等,|等一下,|错了,|不对|改成|改为|应该是|(?:sorry |wait |actually |rather |还是)$)"
)
_ECHO_WORDS = {"not", "instead", "of", "after", "all", *"不是吧"}
_STUTTERED_HAN = "我你他她它这那就在把是的"


def repairs_in(source: Sequence[Word], answer: Sequence[Word], tag: Tagging) -> list[range] | None:
    """The chunks that each of the answer's repairs spans, or None if the answer cannot be trusted."""
    if join(answer).lstrip().startswith(tuple('"“「')) and not join(source).lstrip().startswith(tuple('"“「')):
        return None
    found = _Comparison(source, answer, tag).repairs()
    if found is None:
        found = _Comparison(written_forms(source).words, written_forms(answer).words, tag).repairs()
    return found


def forms(words: Sequence[Word]) -> list[str]:
    """The words without their styling. "1.5", "-15" and "$15" all differ from "15"."""
    return [_FIGURES.get(word.key) or _STYLING.sub("", word.text.casefold()) for word in words]


class _Comparison:
    def __init__(self, source: Sequence[Word], answer: Sequence[Word], tag: Tagging) -> None:
        self._source, self._tag = source, tag
        self._old, self._new = forms(source), forms(answer)
        self._changes = [part for change in changes(self._old, self._new) for part in self._unstyled(change)]

    @cached_property
    def _tags(self) -> list[Tag]:
        return self._tag(self._source)

    def repairs(self) -> list[range] | None:
        spans: list[range] = []
        explained: list[range] = []
        taken_back: set[str] = set()
        for index, (gone, added) in enumerate(self._changes):
            if added:
                later = (change.old for change in self._changes[index + 1 :])
                reason = next((words for words in [*later, gone] if self._supplies(words, gone, added)), None)
                if reason is None or len(gone) > LONGEST_REPAIR_WORDS:
                    return None
                explained.append(reason)
                spans.append(range(self._source[gone.start].chunk, self._source[reason[-1]].chunk + 1))
            elif not (gone in explained or self._removable(gone, taken_back)):
                return None
            taken_back = {self._old[at] for at in gone}
        return spans

    def _unstyled(self, change: Change) -> Iterator[Change]:
        """What is left of a change once "git hub" for "GitHub" is taken out of it."""
        gone, added = change
        wanted = "".join(self._new[at] for at in added)
        spelled_out = added and self._supplies(gone, gone, added)
        for cut in range(0 if spelled_out else len(gone) + 1):
            for same, rest in ((gone[cut:], gone[:cut]), (gone[:cut], gone[cut:])):
                if "".join(self._old[at] for at in same) == wanted:
                    yield from [Change(rest, range(0))] if rest else []
                    return
        yield change

    def _supplies(self, reason: range, gone: range, added: range) -> bool:
        """Whether removed words give the new ones: as the value in a correction, or as a spelling."""
        if not gone or not 0 < len(reason) <= LONGEST_REPAIR_WORDS:
            return False
        value = [self._new[at] for at in added]
        named = any(self._old[at : at + len(value)] == value for at in reason)
        if named and (_CUE.search(self._speech(reason)) or self._suspected(reason)):
            return len(gone) <= len(value) + _LONGEST_NAME_WORDS
        if reason == gone:  # the spelling follows the name at once
            return self._spells_itself(gone, "".join(value))
        return self._spelled(gone, reason) == "".join(value)

    def _spells_itself(self, words: range, result: str) -> bool:
        cuts = range(1, min(len(words), _LONGEST_NAME_WORDS + 1))
        return any(self._spelled(words[:cut], words[cut:]) == result for cut in cuts)

    def _spelled(self, name: range, clue: range) -> str | None:
        speech = self._speech(clue)
        if not speech.startswith(",") or not (speech.endswith(",") or clue.stop == len(self._source)):
            return None  # a clue is an aside; the same words inside a sentence are meant
        heard = "".join(self._source[at].gap + self._source[at].text for at in name).strip()
        spelled = respell(heard, join(self._source[at] for at in clue).strip())
        return _STYLING.sub("", spelled.casefold()).replace(" ", "") if spelled else None

    def _removable(self, gone: range, taken_back: set[str]) -> bool:
        if len(gone) > LONGEST_REPAIR_WORDS:
            return False
        if self._filler(gone) or any(self._filler(gone[:n]) and self._repeated(gone[n:]) for n in range(len(gone))):
            return True
        speech = HESITATION.sub(",", self._speech(gone))
        cue = _CUE.search(speech, len(speech) - len(speech.lstrip(", ")) + 1)
        if cue and (gone.stop < len(self._source) or re.search(_RETRACTION, speech, re.ASCII)):
            return True
        words = {self._old[at] for at in gone}
        if words & taken_back - _ECHO_WORDS and words <= taken_back | _ECHO_WORDS:  # "…, not Monday"
            return True
        return self._suspected(gone) or self._spelling_of_neighbour(gone)

    def _suspected(self, span: range) -> bool:
        """What goes ends with its editing phrase: else the wrong half is kept. A filler vouches only for itself."""
        tags = self._tags[span.start : span.stop]
        meant = [tag for tag in tags if tag.role != Role.FILLER]
        unsuspected = sum(tag.change < SUSPECT for tag in meant)
        return not meant or (meant[-1].change >= SUSPECT and unsuspected <= _UNSUSPECTED_WORDS)

    def _filler(self, span: range) -> bool:
        return not _FILLER.sub("", HESITATION.sub(",", self._speech(span))).strip(", ")

    def _spelling_of_neighbour(self, gone: range) -> bool:
        """The name was heard right ("John, J O H N"), or the clue ends with it ("章，弓长张")."""
        for size in range(1, _LONGEST_NAME_WORDS + 1):
            start, stop = gone.start - size, gone.stop + size
            if start >= 0 and self._spelled(range(start, gone.start), gone) == "".join(self._old[start : gone.start]):
                return True
            after = self._old[gone.stop : stop]
            if len(after) == size and self._spells_itself(range(gone.start, stop), "".join(after)):
                return True
        return False

    def _repeated(self, gone: range) -> bool:
        said = [at for at in gone if not HESITATION.fullmatch(self._source[at].key)]
        words = [self._old[at] for at in said]
        following = self._old[gone.stop :]
        if not words or not following or any(word.isdigit() for word in words[:1] + words[-1:]):
            return False
        last = self._source[said[-1]]
        if len(words) == 1 and last.han and not last.punct and last.text not in _STUTTERED_HAN:
            return False  # 谢谢 and 看看 are words
        if last.text.endswith("-") or last.punct.startswith("—"):
            return "".join(following).startswith("".join(words))
        return any(words == following[:size] * (len(words) // size) for size in range(1, len(words) + 1))

    def _speech(self, span: range) -> str:
        before = self._source[span.start - 1]
        opening = "," if span.start == 0 or before.punct or before.pause else ""
        words = (self._source[at] for at in span)
        return opening + "".join(w.key + ("," if w.punct or w.pause else "" if w.han else " ") for w in words)
