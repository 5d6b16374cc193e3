"""Two English numbers that belong together are written alike: "$5 to $10", "pages 3 and 4"."""

import re
from dataclasses import dataclass

from asmeant.text.grammar import words
from asmeant.text.words import Replacement
from asmeant.text.written import dates
from asmeant.text.written import vocabulary as v
from asmeant.text.written.spoken import Number

_LINKS = (" to ", " or ", " through ", " till ", " until ", " out of ", " by ", " plus ", " minus ", " times ")
_BEFORE_ONE = words("between from is it's a of about only nearly roughly in for take takes") | {""}
"""After other words, "one" is as likely a pronoun: "move the red one to ten"."""


@dataclass
class Decision:
    number: Number
    written: Replacement | None
    """None where no rule had a view."""

    @property
    def digits(self) -> Replacement | None:
        """What is written, unless that is to keep the words."""
        written = self.written
        return written if written and written.text != self.number.text[written.start : written.end] else None


def _is_list(first: Number) -> bool:
    return first.before[0].endswith("s") and first.before[0][:-1] in v.LABELS


def _are_linked(first: Number, link: str, last: Number) -> bool:
    if first.value == 1 and first.before[0] not in _BEFORE_ONE and first.before[0] not in v.LABELS:
        return False
    if link == " in ":
        return first.value == 1 and last.after[0] not in v.UNITS | v.PERIODS
    if link in (" and ", ", ", ", and "):
        return _is_list(first) or (link == " and " and first.before[0] == "between")
    return link in _LINKS


def _shares_scale(first: Number, last: Number) -> bool:
    """Whether the first may lack only its last word: "twenty to thirty thousand"."""
    scale = 100 if last.said.endswith("hundred") else 1000 if last.said.endswith("thousand") else 0
    return bool(scale and first.value and last.value and first.value < last.value // scale)


def _like(number: Number, other: Replacement) -> Replacement | None:
    if number.value is not None:
        return number.written(number.digits) if number.value < 10 else None
    if len(number.groups) == 2 and len(number.digits) > 2 and re.fullmatch(r"\d{4}", other.text):
        return number.written(number.digits)  # "Nineteen twenty by ten eighty".
    time = dates.clock(number, 12) if re.search(r":| [AP]M", other.text) else None
    return number.written(time) if time else None


def match_ends(low: Decision, high: Decision) -> None:
    first, last = low.number, high.number
    link = first.text[first.end : min(last.start, first.end + 10)]
    if first.said[0].isdigit() or last.said[0].isdigit() or not _are_linked(first, link, last):
        return
    if _shares_scale(first, last) or (first.value, link, last.value) == (1, " or ", 2):
        low.written, high.written = first.kept(), last.kept()
    elif end := high.digits:
        low.written = low.written or _like(first, end)
        if (start := low.digits) and end.text[0] in v.CURRENCY_SIGNS.values() and start.text[0].isdigit():
            low.written = start._replace(text=end.text[0] + start.text)
    elif (start := low.digits) and not high.written:
        opened = first.before[0] in ("between", "from") or _is_list(first) or link == " by "
        if opened or (last.after[0] in v.PHRASE_ENDS and last.value != 1):
            high.written = _like(last, start)
