"""English amounts: counts, decimals, money, percentages and measures."""

import re

from asmeant.text.words import Replacement
from asmeant.text.written import vocabulary as v
from asmeant.text.written.spoken import SPOKEN, Number, read

_LARGE = re.compile(r"(.+) ([mb]illion|trillion)")
_POINT = re.compile(r" ?\b(?:point|dot) ")
_VALUE_BEFORE = v.words("to is it's was of at be about around equals than below above under over")
_VAGUE = v.words("times things reasons ways questions thanks words years miles pieces other different")
_HALF = r" and a half(?= (\w+))"


def _figure(said: str) -> str | None:
    """A whole or decimal number, with its thousands marked."""
    if (large := _LARGE.fullmatch(said)) and "illion" not in large[1]:
        figure = "1" if large[1] == "a" else _figure(large[1])
        return figure and f"{figure} {large[2]}"
    parts = [read(part) if part else ["0"] for part in _POINT.split(said)]
    if not all("".join(part).isdigit() for part in parts):
        return None
    if len(parts) == 1:
        return f"{int(parts[0][0]):,}" if len(parts[0]) == 1 else None
    if said.endswith(v.SCALES) and len(parts) == 2:
        return None
    return ".".join("".join(part) for part in parts)


def _with_unit(number: Number, figure: str) -> Replacement:
    if percent := number.followed_by(r" per ?cent\b"):
        return number.written(f"{figure}%", percent)
    money = number.followed_by(r" (dollar|euro|pound)s?\b(?! of\b|-)")
    if not money:
        return number.written(figure)
    sign = v.CURRENCY_SIGNS[money[1].lower()]
    if sign == "£" and (number.sentence & v.WEIGHT_CUES or not number.sentence & v.MONEY_CUES):
        return number.written(figure)
    change = number.followed_by(rf" \w+( and)? ({SPOKEN})( cents?\b| pence\b| p\b)?")
    if change and "." not in figure and " " not in figure and len(cents := read(change[2])) == 1:
        rest = Number(number.text, number.start, number.end + change.end())
        bare = not change[1] and len(cents[0]) == 2 and rest.after[0] in v.PHRASE_ENDS
        if len(cents[0]) <= 2 and (change[3] or bare):
            return number.written(f"{sign}{figure}.{cents[0]:0>2}", change)
    return number.written(sign + figure, money)


def _signed(number: Number, written: Replacement) -> Replacement:
    sign, earlier = number.before[:2]
    negative = sign in ("minus", "negative") and number.left.lower().endswith(f"{sign} ")
    if negative and (earlier in _VALUE_BEFORE or (number.after[0] == "degrees" and earlier != "or")):
        return Replacement(written.start - len(sign) - 1, written.end, "-" + written.text)
    return written


def dotted(number: Number) -> Replacement | None:
    """A decimal, a version or an IP address."""
    if not _POINT.search(number.said):
        return None
    before, after = number.before[0], number.after[0]
    if after not in v.UNITS and number.said.count("point") == 1:
        if number.said.startswith("point") and before not in _VALUE_BEFORE - {"to", "at", "about"}:
            return number.kept()
        if number.said.startswith("one point") and before == "at" and after not in v.PHRASE_ENDS - v.PREPOSITIONS:
            return number.kept()
    if number.said.startswith("point") and before in v.DETERMINERS:
        return number.kept()
    figure = _figure(number.said)
    return _signed(number, _with_unit(number, figure)) if figure else number.kept()


def fraction(number: Number) -> Replacement | None:
    """Fractions are words, except straight before a measure."""
    if half := number.followed_by(_HALF):
        if number.value and half[1] in v.UNITS:
            return _with_unit(Number(number.text, number.start, number.end + half.end()), f"{number.value:,}.5")
        return number.kept()
    if number.followed_by(r" and (?:a half|a quarter|a third|three quarters)\b"):
        return number.kept()
    part = number.followed_by(r"[ -](third|quarter|(?:four|fif|eigh|ten|sixteen|hundred|thousand)th)s?\b(?= ?(\w*))")
    if not part or not number.value or number.value > 15:
        return None
    if part[2] in ("inch", "cup", "teaspoon", "tablespoon", "mile"):
        denominator = "4" if part[1] == "quarter" else "".join(read(part[1]))[:-2]
        return number.written(f"{number.value}/{denominator}", part)
    return number.kept(part)


def amount(number: Number) -> Replacement | None:
    before, after = number.before[0], number.after[0]
    if not (figure := _figure(number.said)) or number.value is None:
        return None
    unit = number.after[1] if after in ("square", "cubic", "fluid") else after
    measured = unit in v.UNITS or number.followed_by(r" per cent\b")
    if number.said.count(" ") == 1 and number.said.startswith("a "):
        vague = after in _VAGUE or before in ("half", "of", "in") or number.value > 1000
        if vague and (not measured or after == "miles" or before in ("half", "of")):
            return None
    elif number.value == 1:
        measured = measured and unit not in v.DURATIONS | {"foot", "degree", "gig", "cent", "penny", "percentage"}
        measured = measured and (not unit.endswith("s") or unit in ("ms", "celsius"))
    elif number.value < 10 and (unit == "second" or number.right.startswith("-")):
        measured = measured and unit in v.MEASURES
    if measured and (inches := number.followed_by(rf" (foot|feet) ({SPOKEN})(?=[.,]|$| tall)")):
        return number.written(f"{figure} {inches[1]} {' '.join(read(inches[2])) or inches[2]}", inches)
    written = _signed(number, _with_unit(number, figure))
    setting = (
        before in ("to", "at")
        and number.value != 1
        and after in v.PHRASE_ENDS
        and not v.SETTING_CUES.isdisjoint(number.before)
    )
    return written if number.value >= 10 or measured or setting or written.text[0] == "-" else None


def in_pairs(number: Number) -> Replacement | None:
    """A spoken "three fifty" is 350 for an oven and before a plural unit, but "three fifty dollar bills" are three."""
    if len(number.groups) < 2 or len(number.digits) != 3 or len(number.groups[0]) != 1:
        return None
    if len(number.groups) == 3 and number.groups[1] != "0":
        return None
    after = number.after[0]
    plural = after in v.MEASURES and after.endswith("s") and after[:-1] not in v.CURRENCY_SIGNS
    oven = number.sentence & v.OVEN_CUES and "150" <= number.digits <= "550" and number.digits[2] in "05"
    return number.written(number.digits) if plural or (oven and after not in v.TIME_AFTER) else None
