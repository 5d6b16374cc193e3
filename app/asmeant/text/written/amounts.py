"""English amounts: counts, decimals, money, percentages and measures."""

import re

from asmeant.text.grammar import DETERMINERS, PREPOSITIONS, words
from asmeant.text.words import Replacement
from asmeant.text.written import vocabulary as v
from asmeant.text.written.spoken import SPOKEN, Number, read

_LARGE = re.compile(r"(.+) ([mb]illion|trillion)")
_POINT = re.compile(r" ?\b(?:point|dot) ")
_VALUE_BEFORE = words("to is it's was of at be about around equals than below above under over")
_VAGUE = words("times things reasons ways questions thanks words years miles pieces other different")
_ONE_IN_PROSE = words("foot degree gig cent penny percentage knot")
_SUFFIX = rf" ((?-i:[kKxp]))\b(?![-'.]\w| (?:m|rays?|axis|plus|minus|equals|{SPOKEN})\b| [0-9+*=/-])"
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
    change = number.followed_by(rf" \w+(,| and)? ({SPOKEN})( cents?\b| pence\b| p\b)?")
    if change and "." not in figure and " " not in figure and len(cents := read(change[2])) == 1:
        rest = Number(number.text, number.start, number.end + change.end())
        bare = not change[1] and len(cents[0]) == 2 and rest.after[0] in v.PHRASE_ENDS
        if len(cents[0]) <= 2 and (change[3] or bare):
            return number.written(f"{sign}{figure}.{cents[0]:0>2}", change)
    return number.written(sign + re.sub(r"^([0-9,]+\.[0-9])$", r"\g<1>0", figure), money)


def _signed(number: Number, written: Replacement) -> Replacement:
    sign, earlier = number.before[:2]
    negative = sign in ("minus", "negative") and number.left.lower().endswith(f"{sign} ")
    if negative and (not earlier or earlier in _VALUE_BEFORE or (number.after[0] == "degrees" and earlier != "or")):
        return Replacement(written.start - len(sign) - 1, written.end, "-" + written.text)
    return written


def suffixed(number: Number) -> Replacement | None:
    """As in "10x", "1.5k", "401k" and "1080p"."""
    suffix = number.followed_by(_SUFFIX)
    if not suffix or number.value == 1 or (suffix[1] == "p" and number.digits not in ("720", "1080")):
        return None
    figure = _figure(number.said) if _POINT.search(number.said) else number.digits
    return number.written(figure + suffix[1], suffix) if figure and figure[-1].isdigit() else None


def dotted(number: Number) -> Replacement | None:
    """A decimal, a version or an IP address."""
    if not _POINT.search(number.said):
        return None
    before, after = number.before[0], number.after[0]
    if after not in v.UNITS and number.said.count("point") == 1:
        if number.said.startswith("point") and (after == "of" or before not in _VALUE_BEFORE - {"to", "at", "about"}):
            return number.kept()
        if number.said.startswith("one point") and before == "at" and after not in v.PHRASE_ENDS - PREPOSITIONS:
            return number.kept()
    if number.said.startswith("point") and before in DETERMINERS:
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


def _has_unit(number: Number) -> bool:
    unit = number.after[1] if number.after[0] in ("square", "cubic", "fluid") else number.after[0]
    if number.value == 1:
        singular = not unit.endswith("s") or unit in ("ms", "celsius")
        return singular and unit in v.MEASURES and unit not in _ONE_IN_PROSE
    if len(number.digits) == 1 and (unit == "second" or number.right.startswith("-")):
        return unit in v.MEASURES
    return unit in v.UNITS or bool(number.followed_by(r" per cent\b"))


def _is_figure_of_speech(number: Number) -> bool:
    """As in "a thousand reasons", "thanks a million" and "half a million dollars"."""
    if not number.said.startswith("a ") or number.said.count(" ") > 1:
        return False
    after = number.after[0]
    describes = f"{after}s" in v.UNITS | v.PERIODS and after != "percent"  # "A hundred dollar bill" needs its "a".
    if number.before[0] in ("half", "of") or after in _VAGUE or describes:
        return True
    return (number.before[0] == "in" or number.said.endswith("illion")) and not _has_unit(number)


def _is_setting(number: Number) -> bool:
    """As in "set the retries to five"."""
    is_value = number.before[0] in ("to", "at") and number.after[0] in v.PHRASE_ENDS and number.value != 1
    stated = number.before[0] == "is" and number.before[1] in v.VALUE_NOUNS and not number.after[0]
    return stated or (is_value and not v.SETTING_CUES.isdisjoint(number.before))


def amount(number: Number) -> Replacement | None:
    if number.value is None or _is_figure_of_speech(number) or not (figure := _figure(number.said)):
        return None
    if height := number.followed_by(rf" (foot|feet) ({SPOKEN})(?=[.,]|$| tall| in )"):
        return number.written(f"{figure} {height[1]} {' '.join(read(height[2])) or height[2]}", height)
    written = _signed(number, _with_unit(number, figure))
    in_digits = number.value >= 10 or _has_unit(number) or _is_setting(number) or written.text.startswith("-")
    return written if in_digits else None


def price(number: Number) -> Replacement | None:
    """As in "a dollar fifty"."""
    ends = number.after[0] in v.PHRASE_ENDS
    if (
        number.left.lower().endswith("a dollar ")
        and number.before[1] == "a"
        and number.value in range(10, 100)
        and ends
    ):
        return Replacement(number.start - len("a dollar "), number.end, f"$1.{number.value}")
    return None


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
