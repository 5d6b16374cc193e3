"""English numbers: the first rule that recognises a run of number words decides how it is written."""

import re
from collections.abc import Iterator
from itertools import pairwise

from asmeant.text.words import Replacement
from asmeant.text.written import amounts, dates
from asmeant.text.written import vocabulary as v
from asmeant.text.written.spoken import Number, numbers

_STREET = re.compile(rf" (?:[A-Z][a-z]+ ){{1,3}}{v.either(' '.join(v.STREETS).title())}\b")
_UNCASED_STREET = re.compile(r" (?:[a-z]+ ){1,2}(?:street|avenue|road|boulevard)\b")
_RANGE_LINKS = (" to ", " or ", " through ", " out of ", " by ", " in ", " and ", ", ", ", and ", ", or ")
_SCALES = ("hundred", "thousand", "million", "billion", "trillion")


def _figures(number: Number) -> Replacement | None:
    """What is in digits already needs at most its "point" or its "p m" closed up."""
    if number.said[0].isdigit():
        return amounts.dotted(number) or dates.meridiem(number) or number.kept()
    return None


def _prose(number: Number) -> Replacement | None:
    """A name ("Ocean's Eleven"), a possessive, or the end of "a few hundred"."""
    titled = number.text[number.start].isupper() and number.left[-2:-1].isalpha() and number.left.endswith(" ")
    bare_scale = number.said.startswith(_SCALES) and (
        " and " not in number.said or number.before[0] in ("few", "several")
    )
    if (titled and number.before[0] not in v.MONTHS | v.LABELS) or bare_scale or number.followed_by(r"'|[._@]\w"):
        return number.kept()
    return None


def _street_number(number: Number) -> Replacement | None:
    street = _STREET.match(number.right) or (number.value is None and _UNCASED_STREET.match(number.right))
    if street and number.digits and v.FUNCTION_WORDS.isdisjoint(street[0].split()) and number.after[0] not in v.UNITS:
        return number.written(number.digits)
    return None


def _labelled(number: Number) -> Replacement | None:
    """A number that names a thing: "room three fifty", "the port is eight thousand"."""
    before, after = number.before, number.after[0]
    if not number.digits or after in v.UNITS or after in v.COUNTED - {"of"} or number.said.startswith("a "):
        return None
    label = before[0]
    if len(number.digits) > 2:
        if label in ("is", "was", "to", "in", "with") and before[1] in v.words(
            "number code pin port extension id ending ends zip postcode reference seed"
        ):
            label = "number"
        elif label not in v.LABELS and label not in v.LONG_LABELS:
            return None
        counts = number.said.endswith(_SCALES) and label not in ("port", "colon", "number")
        timed = number.value is None and label in ("bus", "flight", "week") and before[1] in v.DETERMINERS
        return None if counts or timed else number.written(number.digits)
    if label not in v.LABELS or before[1] in v.DETERMINERS - {"that"} or number.right.startswith("-"):
        return None
    if label.endswith("s") and label[:-1] in v.LABELS and not number.followed_by(r",| (?:and|to|through|or) "):
        return None
    if number.value == 1 and (after not in v.PHRASE_ENDS or number.followed_by(" (?:by one|at a time)")):
        return None
    counts = after.endswith("s") and after not in v.PHRASE_ENDS and before[1] in v.PRONOUNS | {"to", "", "and"}
    return None if counts and label in ("issue", "build", "seat", "stage", "pin") else number.written(number.digits)


def _digit_string(number: Number) -> Replacement | None:
    digits, groups = number.digits, number.groups
    if groups == ["24", "7"]:
        return number.written("24/7")
    if len(groups) < 3 or any(len(group) > 4 for group in groups):
        return None
    if len(digits) in (7, 10) and digits[0] > "1" and number.sentence & v.PHONE_CUES and "order" not in number.before:
        return number.written("-".join(filter(None, (digits[:-7], digits[-7:-4], digits[-4:]))))
    return None


def _long_digits(number: Number) -> Replacement | None:
    digits, groups = number.digits, number.groups
    counting = digits in "12345678910" or digits in "109876543210"
    repeated = len(set(groups)) == 1 and len(groups[0]) > 1
    single = all(len(group) == 1 for group in groups)
    if len(groups) >= 3 and (single or len(digits) >= 5 or "0" in groups) and not counting and not repeated:
        return number.written(digits)
    return None


_RULES = (
    _figures,
    _prose,
    amounts.dotted,
    dates.ordinal,
    dates.worded_time,
    dates.meridiem,
    _street_number,
    _digit_string,
    _labelled,
    amounts.fraction,
    amounts.in_pairs,
    dates.cardinal_date,
    dates.time_of_day,
    dates.year,
    _long_digits,
    amounts.amount,
)


def _decide(number: Number) -> Replacement | None:
    return next(filter(None, (rule(number) for rule in _RULES)), None)


def _in_digits(number: Number, written: Replacement | None) -> bool:
    return written is not None and written.text != number.text[written.start : written.end]


def _match_range(first: Number, last: Number, decided: dict[int, Replacement | None]) -> None:
    """Write both ends of "five to ten dollars" alike."""
    link = first.text[first.end : last.start] if last.start - first.end < 10 else ""
    if link not in _RANGE_LINKS or first.said[0].isdigit() or last.said[0].isdigit():
        return
    low, high = decided[first.start], decided[last.start]
    opened = first.before[0] in ("between", "from")
    listed = first.before[0].endswith("s") and first.before[0] in v.LABELS
    if link.strip() not in ("to", "or", "through", "out of") and not (
        listed or (link == " and " and opened) or (link in (" by ", " in ") and first.value and last.value)
    ):
        return
    if first.value and last.value and not first.said.endswith(_SCALES) and last.said.endswith(_SCALES[:2]):
        scale = 100 if last.said.endswith("hundred") else 1000
        if first.value < last.value // scale:
            # "Twenty to thirty thousand" may start at 20 or at 20,000.
            decided[first.start], decided[last.start] = first.kept(), last.kept()
            return
    if high and _in_digits(last, high):
        if low is None and (figure := _range_end(first, high)) and (first.value != 1 or link != " or " or opened):
            decided[first.start] = low = first.written(figure)
        elif low is None and first.value == 1 and last.value == 2:
            decided[last.start] = last.kept()
        if low and high.text[0] in "$€£" and low.text[0].isdigit():
            decided[first.start] = low._replace(text=high.text[0] + low.text)
    elif low and high is None and _in_digits(first, low) and (figure := _range_end(last, low)):
        if last.after[0] in v.PHRASE_ENDS or opened or listed or link == " by ":
            decided[last.start] = last.written(figure)


def _range_end(number: Number, other: Replacement) -> str | None:
    if number.value is not None:
        return number.digits if number.value < 10 else None
    return dates.clock(number, 12) if re.search(r":| [AP]M", other.text) else None


def find(text: str) -> Iterator[Replacement]:
    found: list[Number] = []
    decided: dict[int, Replacement | None] = {}
    done = 0
    for number in numbers(text):
        if number.start >= done:
            found.append(number)
            written = decided[number.start] = _decide(number)
            done = written.end if written else number.end
    for first, last in pairwise(found):
        _match_range(first, last, decided)
    return filter(None, decided.values())
