"""English numbers: the first rule that recognises a run of number words decides how it is written."""

import re
from collections.abc import Iterator
from itertools import pairwise

from asmeant.text.grammar import DETERMINERS, FUNCTION_WORDS, PREPOSITIONS, words
from asmeant.text.words import Replacement
from asmeant.text.written import amounts, dates, ranges
from asmeant.text.written import vocabulary as v
from asmeant.text.written.spoken import SPOKEN, Number, numbers, read

_STREET = re.compile(rf" (?:[A-Z][a-z]+ ){{1,3}}{v.either(' '.join(v.STREETS).title())}\b")
_UNCASED_STREET = re.compile(r" (?:[a-z]+ ){1,2}(?:street|avenue|road|boulevard)\b")
_BEFORE_VERBS = words("i we you they i'll we'll you'll they'll will would can could should must let's")
_IDIOM = re.compile(
    "(?:my|your|his|her|our|their) two cents|whole nine yards|the ten commandments|forty winks|sweet sixteen"
    "|(?:since|from) day one(?! to)|times out of ten|hindsight(?: is|'s) twenty twenty|the (?:ten|eleven|twelve) of us"
)


def _figures(number: Number) -> Replacement | None:
    """What is in digits already needs at most its "point" or its "p m" closed up."""
    if number.said[0].isdigit():
        return amounts.dotted(number) or dates.meridiem(number) or number.kept()
    return None


def _in_name(number: Number) -> bool:
    """As in "Ocean's Eleven". A capital alone shows nothing: recognisers put one after a pause."""
    before, after = number.before[0], number.after[0]
    if not number.text[number.start].isupper() or before in v.MONTHS | v.LABELS or _STREET.match(number.right):
        return False
    if not before and after in v.MONTHS | v.WEEKDAYS | v.UNITS:
        return False
    named_before = re.search(r"\b[A-Z][\w']+ $", number.left) or before == "the"
    named_after = re.match(r"[A-Z][a-z]* [A-Z][a-z]|\S+-[A-Z]", number.text[number.start : number.end + 3])
    return bool(named_before or named_after)


def _prose(number: Number) -> Replacement | None:
    """A name, an idiom, a possessive, part of a file name, the end of "a few hundred", or words after digits."""
    vague = number.said.startswith(v.SCALES) and (" and " not in number.said or number.before[0] in ("few", "several"))
    crowded = re.search("[0-9] $", number.left[-2:])
    lead = " ".join(number.before[2::-1])
    idioms = _IDIOM.finditer(f"{lead} {number.said} {' '.join(number.after[:2])}")
    idiom = any(found.start() <= len(lead) + 1 and found.end() > len(lead) + len(number.said) for found in idioms)
    attached = number.followed_by(r"'|[._@]\w")
    return number.kept() if vague or crowded or idiom or attached or _in_name(number) else None


def _unreadable(number: Number) -> Replacement | None:
    return None if number.groups else number.kept()


def _street_number(number: Number) -> Replacement | None:
    street = _STREET.match(number.right) or (number.value is None and _UNCASED_STREET.match(number.right))
    if street and FUNCTION_WORDS.isdisjoint(street[0].split()) and number.after[0] not in v.UNITS:
        return number.written(number.digits)
    return None


def _long_label(number: Number) -> Replacement | None:
    """A number of three digits or more that names a thing: "room three fifty", "the port is eight thousand"."""
    (label, earlier), groups = number.before[:2], number.groups
    if label in ("is", "was", "to", "in", "with") and earlier in v.CODE_NOUNS:
        label = "number"
    if number.after[0] in ("error", "errors", "response") and len(groups) == 2 and "400" <= number.digits < "600":
        label = "error"
    if (label not in v.LABELS and label not in v.LONG_LABELS) or _counts(number):
        return None
    if label in v.VERSIONED and (len(groups) == 2 or groups[1:2] == ["0"]) and groups[0] not in ("19", "20"):
        return number.written(f"{groups[0]}.{''.join(groups[1:])}")
    round_count = number.said.endswith(v.SCALES) and label not in ("port", "colon", "number")
    long = len(number.digits) > 2 or (len(groups) == 2 and label == "number")
    return number.written(number.digits) if long and not round_count else None


def _counts(number: Number) -> bool:
    after = number.after[0]
    return after in v.UNITS or (after in v.COUNTED and after != "of") or number.said.startswith("a ")


def _short_label(number: Number) -> Replacement | None:
    (label, earlier), after = number.before[:2], number.after[0]
    if number.value is None or number.value > 9 or _counts(number) or number.right.startswith("-"):
        return None
    if (earlier in DETERMINERS and earlier != "that") or earlier in ("last", "next", "first"):
        return None
    verb = earlier in _BEFORE_VERBS or (earlier == "to" and number.value == 1)
    if verb and label in v.LABELS_OR_VERBS:
        return None  # "We'll build one now."
    ends_phrase = after in v.PHRASE_ENDS and not number.followed_by(" (?:by one|at a time)")
    if label in ("press", "dial", "age", "aged", "index", "equals"):
        named = ends_phrase
    elif label in v.WEAK_LABELS:
        named = ends_phrase and earlier in PREPOSITIONS - {"to"}
    elif label.endswith("s") and label[:-1] in v.LABELS:
        named = bool(number.followed_by(rf"(?:,| and| to| through| or) {SPOKEN}"))
    else:
        named = label in v.LABELS and (ends_phrase or (number.value != 1 and label not in v.LABELS_OR_VERBS))
    return number.written(number.digits) if named else None


def _phone_number(number: Number) -> Replacement | None:
    if number.left.lower().endswith("plus ") and len(number.groups) > 3 and len(number.digits) > 9:
        return Replacement(number.start - len("plus "), number.end, f"+{number.digits}")
    cued = number.sentence & v.PHONE_CUES or number.before[:3] == ["is", "number", "my"]
    if len(number.groups) < 3 or not cued or not v.LONG_LABELS.isdisjoint(number.before[:4]):
        return None
    rest = number.followed_by(rf"(?:, {SPOKEN}){{1,2}}(?! \w+s\b)")
    digits = number.digits + (
        "".join(digit for group in rest[0].split(",") for digit in read(group))
        if rest and len(number.digits) == 3
        else ""
    )
    if not re.fullmatch(r"(?:1?[2-9]\d\d)?[2-9]\d{6}", digits):
        return None
    groups = filter(None, (digits[:-10], digits[-10:-7], digits[-7:-4], digits[-4:]))
    return number.written("-".join(groups), rest if digits != number.digits else None)


def _digit_string(number: Number) -> Replacement | None:
    digits, groups = number.digits, number.groups
    if groups == ["24", "7"]:
        return number.written("24/7")
    counting = digits in "12345678910" or digits in "109876543210"
    in_steps = len({int(high) - int(low) for low, high in pairwise(groups)}) == 1 and len(digits) > len(groups)
    likely = len(digits) == len(groups) or len(digits) >= 5 or "0" in groups
    return number.written(digits) if len(groups) >= 3 and likely and not counting and not in_steps else None


_RULES = (
    _figures,
    _prose,
    amounts.suffixed,
    amounts.dotted,
    _unreadable,
    dates.ordinal,
    dates.worded_time,
    dates.meridiem,
    _street_number,
    _phone_number,
    _long_label,
    _short_label,
    amounts.fraction,
    amounts.price,
    amounts.in_pairs,
    dates.cardinal_date,
    dates.time_of_day,
    dates.year,
    _digit_string,
    amounts.amount,
)


def _decide(number: Number) -> Replacement | None:
    return next(filter(None, (rule(number) for rule in _RULES)), None)


def find(text: str) -> Iterator[Replacement]:
    decisions: list[ranges.Decision] = []
    done = 0
    for number in numbers(text):
        if number.start >= done:
            written = _decide(number)
            decisions.append(ranges.Decision(number, written))
            done = written.end if written else number.end
    for first, last in pairwise(decisions):
        ranges.match_ends(first, last)
    return (decision.written for decision in decisions if decision.written)
