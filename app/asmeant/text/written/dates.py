"""English times of day, dates, years and other ordinals."""

import re

from asmeant.text.grammar import AUXILIARIES, PREPOSITIONS, words
from asmeant.text.words import Replacement
from asmeant.text.written import vocabulary as v
from asmeant.text.written.spoken import SPOKEN, Number, read

_MERIDIEM = r" (?:([ap]) ?m\b(?! i\b)|[ap]\. ?m\b)"
_DAY_PART = r" (?:in the (?:morning|afternoon|evening)|at night|this (?:morning|afternoon|evening))\b"
_HOUR = v.either("one two three four five six seven eight nine ten eleven twelve noon midnight")
_TENS = "hundreds tens twenties thirties forties fifties sixties seventies eighties nineties"
_DECADES = {decade: f"{tens}0s" for tens, decade in enumerate(_TENS.split())}
_YEAR_BEFORE = v.MONTHS | words("in since year circa born summer winter spring autumn fall early late al")
_DATE_BEFORE = words("on by until till from before after for due since to is it's")
_RANKED = words("floor grade century anniversary birthday percentile edition")


def clock(number: Number, last_hour: int) -> str | None:
    if not number.digits.isdigit() or int(number.groups[0]) > last_hour:
        return None
    hour, *rest = number.groups
    if not rest:
        return hour
    minutes = "".join(rest)
    whole = len(minutes) == 2 and (len(rest) == 1 or rest[0] == "0")
    return f"{hour}:{minutes}" if whole and minutes < "60" and hour != "0" else None


def _is_month(word: str, number: Number) -> bool:
    """Two of the months are verbs too, unless a capital or a preposition shows otherwise."""
    if word in ("may", "march"):
        return word.title() in number.left + number.right or number.before[1] in PREPOSITIONS | v.WEEKDAYS
    return word in v.MONTHS


def meridiem(number: Number) -> Replacement | None:
    if not (suffix := number.followed_by(_MERIDIEM)) or not (time := clock(number, 12)):
        return None
    already_written = number.said[0].isdigit() and " " not in suffix[0].strip()
    if already_written or not suffix[1]:
        return number.written(time)
    return number.written(f"{time} {suffix[1].upper()}M", suffix)


def worded_time(number: Number) -> Replacement | None:
    """Times such as "ten past six" and "half past ten" are written as they are said."""
    if number.value is None or number.value > 25:
        return None
    if number.before[0] == "half" or number.before[:2] in (["past", "half"], ["past", "quarter"], ["to", "quarter"]):
        return number.kept()
    if number.value in (5, 10, 20, 25):
        link = "(?:past|to)" if number.before[0] in ("at", "it's") else "past"
        if hour := number.followed_by(rf"(?: minutes)? {link} {_HOUR}\b| past(?=[.,?]|$)"):
            return number.kept(hour)
    return None


def _is_hour(number: Number) -> bool:
    before, after = number.before[0], number.after[0]
    if after == "o'clock":
        return True
    if number.followed_by(_DAY_PART):
        return before in v.TIME_BEFORE or before in ("about", "it's", "is", "was")
    moved = before == "to" and number.before[1] in v.APPOINTMENTS
    changed_by = before == "by" and number.before[1] in ("up", "down", "off", "out")
    if changed_by or not (moved or before in v.TIME_BEFORE):
        return False
    if after in v.TIME_AFTER or (after in ("on", "every", "next") and number.after[1] in v.WEEKDAYS):
        return True
    if other := number.followed_by(rf" (?:or|to|and) {SPOKEN}"):
        after = Number(number.text, number.start, number.end + other.end()).after[0]
    subject = before in ("since", "after", "before", "until") and after in AUXILIARIES
    return after in v.PHRASE_ENDS and number.value != 1 and not subject


def time_of_day(number: Number) -> Replacement | None:
    before, after = number.before[0], number.after[0]
    if after in v.UNITS or after in v.PERIODS or not (time := clock(number, 23)):
        return None
    if time in ("7:11", "9:11") and after not in v.TIME_AFTER:
        return None  # The shop, and the day.
    if number.value is not None:
        return number.written(time) if number.value and _is_hour(number) else None
    timed = after in v.TIME_AFTER or after in v.TIMETABLED or bool(number.followed_by(_DAY_PART))
    quarter = time.endswith((":15", ":30", ":45"))
    if number.sentence & v.MONEY_CUES - {"fine"}:
        timed = timed or (quarter and before in v.TIME_BEFORE)
    elif int(number.groups[0]) > 12:
        timed = timed or before == "at"
    else:
        usual = quarter and (after in v.PHRASE_ENDS or not after.endswith("s"))
        usual = usual or (before in ("already", "almost", "nearly") and not after and number.before[1] == "it's")
        timed = timed or usual or before in v.TIME_BEFORE or bool(number.sentence & v.TIME_CUES)
    return number.written(time) if timed else None


def year(number: Number) -> Replacement | None:
    before, after = number.before[0], number.after[0]
    if number.value in range(15, 21) and after in _DECADES:
        return number.written(number.digits + _DECADES[after], number.followed_by(r".\w+"))
    if len(number.digits) != 4 or not "1000" < number.digits < "2100" or len(number.groups[0]) < 2:
        return None
    if after in v.UNITS or after in v.PERIODS or after in ("vision", "hindsight"):
        return None
    if number.value is None:
        likely = before in _YEAR_BEFORE or (number.digits >= "1300" and not number.sentence & v.MONEY_CUES)
        likely = likely or (before == "the" and "2000" < number.digits < "2040")
        likely = likely or (number.digits >= "1900" and before in PREPOSITIONS - {"at", "to", "for"})
    else:
        counts = after.endswith("s") and after not in v.PHRASE_ENDS
        cued = before in _YEAR_BEFORE or (number.value > 2000 and before in PREPOSITIONS | {"the", ""})
        likely = number.value >= 1900 and cued and not counts
    return number.written(number.digits) if likely else None


def _month_day(number: Number, day: str) -> Replacement:
    following = number.followed_by(rf" ({SPOKEN})")
    digits = "".join(read(following[1])) if following else ""
    if re.fullmatch(r"(?:19|20)\d\d", digits):
        return number.written(f"{day}, {digits}", following)
    return number.written(day)


def cardinal_date(number: Number) -> Replacement | None:
    if number.value in range(2, 32) and _is_month(number.before[0], number) and number.after[0] in v.PHRASE_ENDS:
        return number.written(number.digits)
    return None


def ordinal(number: Number) -> Replacement | None:
    if not number.digits[-1:].isalpha():
        return None
    before, after = number.before, number.after
    if len(number.groups) > 1 or after[0].startswith("'"):
        return number.kept()
    value = int(number.digits[:-2])
    if value <= 31 and _is_month(before[0], number) and (value > 2 or after[0] not in v.COUNTED):
        return _month_day(number, str(value))
    dated = (after[0] == "of" and after[1] in v.MONTHS) or (
        before[0] == "the"
        and after[0] in v.PHRASE_ENDS
        and (before[1] in v.WEEKDAYS | v.MONTHS or (value > 2 and before[1] in _DATE_BEFORE - {"is", "for", "to"}))
    )
    if dated or (before[0] == "the" and number.followed_by(r" of (?:the|each|every|next|this) month\b")):
        return number.written(number.digits)
    if after[0] == "floor" or (after[0] in _RANKED and value >= 10):
        return number.written(number.digits)
    if value > 10 and number.said.endswith("second") and after[0] not in v.PHRASE_ENDS | v.STREETS:
        # "A thirty second timeout" lasts thirty seconds.
        return Replacement(number.start, number.end - len(" second"), str(value - 2))
    fraction = before[0] in ("a", "an") and after[0] in ("of", "") and value <= 20
    return number.written(number.digits) if value >= 10 and not fraction and after[0] != "hour" else number.kept()
