"""Chinese numerals. They are parts of so many words that only a known neighbour makes one a number."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from asmeant.text.frequency import commonness, is_chinese_word
from asmeant.text.words import Replacement
from asmeant.text.written import chinese_vocabulary as v
from asmeant.text.written.chinese_vocabulary import DIGITS, NUMERAL

_RUN = re.compile(
    rf"(?P<mobile>[幺一][三四五六七八九][{DIGITS}](?>(?:[，, ] ?[{DIGITS}]{{4}}){{2}})(?!{NUMERAL}))|{v.NOT_NUMBERS}|"
    rf"(?P<sign>负?百分之|负)?(?P<run>{NUMERAL}+(?:[点點](?![一三]刻|一[起定直共到过]|两){NUMERAL}+)*)"
)
_RANGE = re.compile(rf"([到至、])({NUMERAL}+(?:点[{DIGITS}]+)?)(?!分之|{NUMERAL})")
_TENTHS = re.compile(
    rf"(块[{DIGITS}两]毛|[块米度])([一二三四五六七八九]{{1,2}})(?![十百千万点起共直样定])(?!{v.MEASURE.pattern})"
)
# cn2an reads these without complaint: 三四 as 34, 二十三十 as 50.
_NOT_ONE_NUMBER = re.compile(
    "^[百千万亿]|[一二两三四五六七八九]{2}|.[两零]$|^零.|.幺|幺.|[兩萬億點]"
    "|十[^万亿]*[十百千]|百[^万亿]*[百千]|千[^万亿]*千|万[^亿]*万|亿.*亿"
)
_EACH = re.compile("(?:[百千万]|[十百千万][二三四五六七八九])一$")
_FIGURES = str.maketrans(DIGITS + "两", "0011234567892")
_REACH = 12
_LONGEST_RUN = 60


@dataclass(frozen=True)
class _Number:
    said: str
    left: str
    right: str

    @classmethod
    def at(cls, text: str, start: int, end: int) -> "_Number":
        return cls(text[start:end], text[max(0, start - _REACH) : start], text[end : end + _REACH])

    def stands_in(self, frame: re.Pattern[str]) -> bool:
        return frame.search(f"{self.left}¦{self.right}") is not None


def _value(said: str) -> int | None:
    """None for a guess such as 三四 or 十五六, and for a word such as 千万."""
    if not said or _NOT_ONE_NUMBER.search(said):
        return None
    import cn2an  # A tenth of a second, which English dictation need not pay.

    try:
        return int(cn2an.cn2an(said, "normal"))
    except (ValueError, KeyError):
        return None


def _digit_by_digit(said: str) -> str | None:
    return said.translate(_FIGURES) if said and not said.strip(DIGITS) else None


def _figure(said: str) -> str | None:
    """A whole number, decimal or version. A round 万 or 亿 stays: 300万."""
    if large := re.fullmatch("([^点]+亿)零?([^点]+万)", said):
        high, low = _figure(large[1]), _figure(large[2])
        return high and low and high + low
    stem = said.rstrip("万亿")
    if stem != said and stem and not re.search("[万亿]", stem):
        figure = _figure(stem)
        return figure and figure + said[len(stem) :]
    whole, *parts = said.split("点")
    if not parts:
        value = _value(said)
        return None if value is None or said == "幺" else str(value)
    first = _digit_by_digit(whole) if len(parts) == 3 else None
    figures = [first or _value(whole), *(_digit_by_digit(part) or _value(part) for part in parts)]
    return None if None in figures else ".".join(map(str, figures))


def _is_one_o_clock(number: _Number) -> bool:
    """Far more often, 一点 is "a little"."""
    left, right = number.left, number.right
    if re.match("点.{0,3}[都也][没不]|点[都也]", right):
        return False
    if re.search("(?:[中下]午|凌晨|半夜|夜里)$", left) or re.match(f"点[到至]{NUMERAL}+点", right):
        return True
    return bool(v.HOUR_BEFORE.search(left) and (v.VALUE_AFTER.match(right, 1) or v.HOUR_AFTER.match(right, 1)))


def _hour(number: _Number) -> str | None:
    hour, left, right = _value(number.said), number.left, number.right
    if hour is None or hour > 24 or not right.startswith("点") or v.POINTS_AFTER.match(right) or left.endswith("第"):
        return None
    if hour == 1 and v.COMPARED.search(left):
        return None
    if re.match("点(?:半(?!点)|钟|整(?![理体])|[一三]刻)", right):
        return str(hour)
    if hour == 1:
        return "1" if _is_one_o_clock(number) else None
    clocked = hour > 3 or hour == 0 or re.match("点(?:[多前后至]|[之以][前后]|左右|准时)", right)
    clocked = clocked or v.HOUR_BEFORE.search(left) or v.HOUR_AFTER.match(right, 1)
    return str(hour) if v.DAY_PART.search(left) or (clocked and not v.POINTS_BEFORE.search(left)) else None


def _time(number: _Number) -> str | None:
    said, _, rest = number.said.partition("点")
    hour = _value(said)
    minutes = _digit_by_digit(rest) if re.fullmatch("零.", rest) else _value(rest) if "十" in rest else None
    if hour is None or hour > 24 or minutes is None or int(minutes) > 59:
        return None
    if not v.DAY_PART.search(number.left):
        little = hour == 1 and v.COMPARED.search(number.left)
        timed = re.match(f"分(?!钟)|(?!到{NUMERAL}){v.HOUR_AFTER.pattern}", number.right)
        decimal = "十" not in rest and not (hour and timed)
        if little or decimal or v.VERSION.search(number.left) or number.right.startswith("版"):
            return None
    return f"{hour}点{minutes}"


def _decimal(number: _Number) -> str | None:
    said, left, right = number.said, number.left, number.right
    # In 早一点三点到 and 下午三点二号楼, the 点 ends one number and another follows.
    if (said.startswith("一点") and v.COMPARED.search(left)) or right.startswith(("点", "号", "楼", "几")):
        return None
    if re.search("[第这那]$", left) or (v.DAY_PART.search(left) and not v.UNIT.match(right)):
        return None
    dotted = said.count("点") > 1 or v.VERSION.search(left) or right.startswith("版")
    return _figure(said) if dotted or _digit_by_digit(said.partition("点")[2].rstrip("万亿")) else None


def _digit_string(number: _Number) -> str | None:
    if len(number.said) < 2 or number.right.startswith("几") or not (digits := _digit_by_digit(number.said)):
        return None
    counts = v.MEASURE.match(number.right) and not re.match("[年路室次版届级班]|端口|房间", number.right)
    if "幺" in number.said or (v.LABEL.search(number.left) and not counts) or re.match("艾特| at ", number.right):
        return digits
    if len(digits) == 2:
        if number.right.startswith("后") and re.fullmatch("[016-9][05]", digits):
            return digits
        guess = int(digits[1]) - int(digits[0]) == 1 or digits == "35"
        return digits if number.right.startswith(("年", "折")) and (not guess or digits[0] == "0") else None
    counting = digits in "123456789" or digits in "987654321"
    return None if counting or (counts and len(digits) < 5) else digits


def _is_small_amount(number: _Number) -> bool:
    said, left, right = number.said, number.left, number.right
    if v.SETTING.search(left) and v.VALUE_AFTER.match(right):
        return True
    if said not in "一两" and number.stands_in(v.AFTER_NAME):
        return not (right and commonness(said + right[0]))  # In 小A五官端正 it starts a word.
    if left.endswith("月") and right.startswith("日"):
        return True
    if left.endswith("第"):
        return right.startswith(("页", "行", "号")) and said != "一"
    if said == "一" and left.endswith(("钱", "块", "元")):
        return False  # 多少钱一克 asks the price per gram.
    if said == "一":
        return bool(v.UNIT_OF_ONE.match(right) or (left.endswith("年") and right.startswith("月")))
    if right.startswith("度"):  # In 三度夺冠 it counts times.
        return said != "两" and bool(v.DEGREES_BEFORE.search(left) or v.DEGREES_AFTER.match(right, 1))
    return bool(v.UNIT.match(right))


def _is_amount(number: _Number) -> bool:
    said, left, right = number.said, number.left, number.right
    if (
        left.endswith(("几", "分之"))
        or right.startswith(("几", "分之"))
        or re.fullmatch("数十[万亿]?", left[-1:] + said)
    ):
        return False
    if number.stands_in(v.FRAMES):
        return True
    if len(said) == 1 and said != "十":
        return _is_small_amount(number)
    # The 一 may start the next word: 两百一个 is as likely "200 each" as "210 of them".
    if said.endswith("一") and (
        re.match("[起共直样定般些下]", right) or (said[-2] in "百千万" and v.MEASURE.match(right))
    ):
        return False
    if v.UNIT.match(right) or (v.MEASURE.match(right) and said + right[0] != "十分"):
        return True
    before, after = v.VALUE_BEFORE.search(left), v.VALUE_AFTER.match(right)
    if said in ("十", "十一"):
        return bool(before and after)
    return bool(before or after) or len(said) > 2


def _in_name(number: _Number) -> bool:
    """Whether a known word holds the numeral and more than its unit, as 三元桥 and 五月天 do."""
    for left, right in product(("", number.left[-1:], number.left[-2:]), (number.right[:n] for n in range(4))):
        word = left + number.said + right
        if len(word) > 2 and not v.PLAIN.fullmatch(f"{left}|{right}") and is_chinese_word(word):
            return True
    return False


def _decide(number: _Number) -> str | None:
    if "点" in number.said:
        return _time(number) or _decimal(number)
    return _hour(number) or _digit_string(number) or (_figure(number.said) if _is_amount(number) else None)


def _percentage(match: re.Match[str], upper: re.Match[str] | None) -> Replacement | None:
    reached = match["run"] == "百" and match.string.endswith(("到", "率", "率是"), 0, match.start())
    figure = "100" if reached else _figure(match["run"])
    if not figure or match.string.startswith(("几", "多", "点几"), match.end()):
        return None
    figure = "-" + figure if match[0].startswith("负") else figure
    if upper and upper[1] != "、" and (high := _figure(upper[2])):
        return Replacement(match.start(), upper.end(), f"{figure}%{upper[1]}{high}%")
    return Replacement(*match.span(), f"{figure}%")


def _with_tenths(text: str, start: int, end: int) -> Replacement | None:
    """三块五, 三块五毛八, 一米八五 and 三十七度二."""
    tenths = _TENTHS.match(text, end)
    if not tenths or v.UNIT.match(text, tenths.end()) or not (whole := _value(text[start:end])):
        return None
    return Replacement(start, tenths.end(), str(whole) + tenths[0].translate(_FIGURES))


def _written(match: re.Match[str]) -> Replacement | None:
    text, (start, end) = match.string, match.span("run")
    upper = _RANGE.match(text, end, end + _LONGEST_RUN)
    if match["sign"] in ("百分之", "负百分之"):
        return _percentage(match, upper)
    each = _EACH.search(match["run"]) and v.PRICED_BY.match(text, end)
    if each or (end - start > 1 and text.startswith(("千克", "千瓦", "千卡"), end - 1)):
        end -= 1
    number = _Number.at(text, start, end)
    if written := _with_tenths(text, start, end):
        return written
    figure = _decide(number)
    if figure and _in_name(number):
        return None
    if upper and len(number.said) == 1 and upper[2][-1] in "百千":
        return Replacement(start, upper.end(), text[start : upper.end()])  # 三到五百 is not 3 to 500.
    listed = upper and upper[1] == "、" and (number.said == "一" or len(upper[2]) > 1)  # 二、三十人 may be item two.
    if not figure and upper and not listed and len(number.said) == 1 and _decide(_Number.at(text, *upper.span(2))):
        figure = _figure(number.said)
    if (
        figure
        and match["sign"]
        and not re.search("[胜正欺辜担]负$", number.left)
        and not re.match("[楼层]", number.right)
    ):
        return Replacement(match.start(), end, "-" + figure)
    return Replacement(start, end, figure) if figure else None


def find(text: str) -> Iterator[Replacement]:
    if text.isascii():
        return
    done = 0
    for match in _RUN.finditer(text):
        if match.start() < done:
            continue
        if match["mobile"]:
            yield Replacement(*match.span(), re.sub("[，, ]", "", match[0]).translate(_FIGURES))
        elif match["run"] and len(match[0]) <= _LONGEST_RUN and (written := _written(match)):
            done = written.end
            yield written
