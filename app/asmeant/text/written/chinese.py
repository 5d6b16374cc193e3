"""Chinese numerals. They are parts of so many words that only a known neighbour makes one a number."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from asmeant.text.words import HAN, Replacement
from asmeant.text.written.vocabulary import either

_DIGITS = "零〇幺一二三四五六七八九"
_NUMERAL = f"[{_DIGITS}两十百千万亿]"
_IDIOMS = either(
    "统一 唯一 之一 同一 逐一 单一 专一 初一 高一 万一(?![千百]) 双十一 双十二 三三两两 七七八八 三六九等 三十而立 十万火急 "
    "十万八千里 三百六十行 三十六计 七十二变 十八般 五十步笑百步 一百八十度大 八九不离十 十万个为什么 二十四节气 "
    "年三十 十二生肖 十二指肠 十三陵 十三香 十四行诗 十里八 十年寒窗 十年树木 三分钟热度 三天两头 一元二次 一元一次 二元一次 "
    "二元对立 一百个放心 十二分(?!钟) 十一(?=假期|长假|黄金周|期间|放假) 百分之百 零点几 十字 十足 三五成群 入木三分 "
    "唐诗三百首 一千零一夜 五十音 三十年河[东西] 四舍五入"
)
_LUNAR = rf"(?:农历|阴历){_NUMERAL}{{1,2}}月初?{_NUMERAL}*|[正腊]月初?{_NUMERAL}+"
_WEEKDAY = r"(?:周|星期|礼拜)[一二三四五六](?:(?![十百千万]|小时|分钟|公里)|(?=十[一二]?点))"
_RUN = re.compile(
    rf"{_IDIOMS}|{_LUNAR}|{_WEEKDAY}|(?P<sign>百分之|零下|负)?"
    rf"(?P<run>{_NUMERAL}+(?:点(?!一刻|三刻|一起|一定|一直|一共|一到|一过){_NUMERAL}+)*)(?<!点两)"
)
_UNIT = re.compile(
    either(
        "元(?![素组件旦宵]) 块钱 美元 美金 欧元 英镑 日元 港币 公里 千米 厘米 毫米 微米 纳米 米 英寸 英里 寸 公斤 千克 毫克 微克 "
        "克 斤 吨 毫升 微升 升 摄氏度 度(?![空电]) 分钟 毫秒 秒 小时 个小时 岁 周岁 平方 平米 立方 像素 千瓦 瓦 伏 毫安 赫兹 兆 "
        "号 楼 单元 车厢 个百分点 折 月(?![饼亮]) 路(?=车|公交) [^\\S\\n]?[A-Z]{1,3}(?![A-Za-z])"
    )
)
_MEASURE = re.compile(
    either(
        "个 位 名 人 口 次 遍 趟 回 天 日 周 年 月 页 行 列 条 张 本 份 件 台 辆 家 套 间 层 栋 幢 室 箱 包 瓶 盒 袋 杯 只 支 "
        "根 颗 粒 片 篇 章 节 题 道 句 字 首 集 期 届 轮 场 局 组 批 笔 单 项 种 类 款 倍 级 档 站 路 桌 床 座 排 块 毛 亩 "
        "多 余 来 秒 帧 核 步 圈 棵 门 所 户 例 股 码 版 世纪 分(?!之) 端口 房间 小时 学分 积分 公顷 光年 左右 以 万 亿"
    )
)
_VALUE_BEFORE = re.compile(
    r"(?:[到至成为是约共了要剩宽高长深考]|超过|大于|小于|等于|低于|高于|最多|最少|默认|[A-Za-z] ?)$"
)
_VALUE_AFTER = re.compile(rf"[^{HAN}]|$|[的了吧吗呢啊就和或到至还也都是加减乘除之]")
_LABEL = re.compile(r"(?:[号码]|端口|版本|分机|房间|编号|尾数|[A-Z])[是为]? ?$")
_SETTING = re.compile(r"(?:[设改调][置整]?[成为到]|等于|默认是?|版本是?|[升降]级?到)$")
_DAY_PART = re.compile(
    r"(?:[上中下]午|[早晚]上|凌晨|傍晚|夜里|半夜|[今明昨每][天早晚]|后天|[周期拜][一二三四五六日天末]|[号日])的?$"
)
_POINTS = re.compile(r"(?:[第这那有下上提讲说几]|提了|讲了|说了|总结)$")
_RANGE = re.compile(rf"[到至]({_NUMERAL}+(?:点[{_DIGITS}]+)?)")
_REACH = 12
_LONGEST_RUN = 60


@dataclass(frozen=True)
class _Number:
    said: str
    left: str
    right: str


def _digit_by_digit(said: str) -> str | None:
    return "".join(str(_value(digit)) for digit in said) if said and not said.strip(_DIGITS) else None


def _value(said: str) -> int | None:
    """None for a guess such as 三四 or 十五六, and for a word such as 千万."""
    if not said or said[0] in "百千万亿" or re.search("[一二两三四五六七八九]{2}|.两$|^零.|.零$", said):
        return None
    import cn2an  # A tenth of a second, which English dictation need not pay.

    try:
        return int(cn2an.cn2an(said, "normal"))
    except (ValueError, KeyError, IndexError):
        return None


def _figure(said: str) -> str | None:
    """A whole number, decimal or version. A round 万 or 亿 stays: 300万."""
    if said[-1] in "万亿" and (stem := said.rstrip("万亿")) and not re.search("[万亿]", stem):
        figure = _figure(stem)
        return figure and figure + said[len(stem) :]
    parts = said.split("点")
    if len(parts) == 1:
        value = _value(said)
        return None if value is None or "幺" in said else str(value)
    if len(parts) == 2 and len(parts[0]) > 1 and "十" not in parts[0] and _digit_by_digit(parts[0]):
        return None
    figures = [_digit_by_digit(part) or (part and _figure(part)) for part in parts]
    return ".".join(filter(None, figures)) if all(figures) else None


def _time(number: _Number) -> str | None:
    said, _, rest = number.said.partition("点")
    hour = _value(said)
    if hour is None or hour > 24 or "点" in rest or number.left.endswith("第"):
        return None
    cued = _DAY_PART.search(number.left)
    if rest:
        minutes = _digit_by_digit(rest) if re.fullmatch("零.", rest) else str(_value(rest)) if "十" in rest else None
        if not minutes or not minutes.isdigit() or int(minutes) > 59 or (_LABEL.search(number.left) and not cued):
            return None
        versioned = re.search("[a-z] ?$", number.left) or number.right.startswith("版")
        timed = cued or ("十" in rest and not versioned) or (hour and re.match("分(?!钟)", number.right))
        return f"{hour}点{minutes}" if timed else None
    if not number.right.startswith("点") or re.match("点(?:[点儿几]|建议|意见|原因|要求|内容|理由|不同)", number.right):
        return None
    if re.match("点(?:半|钟|整(?![理体])|[一三]刻)", number.right):
        return str(hour) if hour != 1 or not number.right.startswith("点半点") else None
    if hour == 1:
        return (
            "1"
            if re.search("(?:[中下]午|凌晨|半夜|夜里)$", number.left) and number.right[1:2] not in ("都", "也")
            else None
        )
    clocked = re.match("点(?:[多前后到至]|之[前后]|以[前后]|左右|准时)", number.right)
    return (
        str(hour)
        if cued
        or (hour > 3 and not number.left.endswith(("这", "那")))
        or (clocked and not _POINTS.search(number.left))
        else None
    )


def _digit_string(number: _Number) -> str | None:
    digits = _digit_by_digit(number.said) if len(number.said) > 1 else None
    if not digits:
        return None
    labelled = _LABEL.search(number.left) and not _MEASURE.match(number.right)
    if len(digits) == 2:
        year = number.right.startswith("年") and abs(int(digits[0]) - int(digits[1])) > 1 and digits != "35"
        return digits if labelled or year or "幺" in number.said else None
    counting = digits in "123456789" or digits in "987654321"
    return digits if labelled or not counting or "幺" in number.said else None


def _amount(number: _Number) -> str | None:
    said, left, right = number.said, number.left, number.right
    if not (figure := _figure(said)) or left.endswith(("几", "数", "分之")) or right.startswith(("几", "分之")):
        return None
    if said.endswith("一") and (
        re.match("[起共直样定般些下]", right) or re.search("[百千万]一$", said) and _MEASURE.match(right)
    ):
        return None
    if "点" in said:
        return None if said.startswith("一点一") and re.match("[点滴]", right) else figure
    if _UNIT.match(right):
        if said == "一":
            return (
                figure
                if re.match("[号楼米克斤吨]|元(?!化)|块钱|公[里斤]|[毫厘]|月[份一二三四五六七八九十]", right)
                else None
            )
        return None if left.endswith("第") and len(said) == 1 and not right.startswith("号") else figure
    if len(said) == 1:
        if said == "十" and right.startswith("分"):
            return None
        paged = left.endswith("第") and right.startswith(("页", "行")) and said != "一"
        dated = left.endswith("月") and right.startswith("日")
        valued = _VALUE_AFTER.match(right) and (_SETTING.search(left) or re.search("(?<![A-Za-z])[A-Z] ?$", left))
        counted = said == "十" and (_MEASURE.match(right) or (_VALUE_BEFORE.search(left) and _VALUE_AFTER.match(right)))
        return figure if paged or dated or valued or counted else None
    if left.endswith("月") and not right.startswith("日") and re.search(f"{_NUMERAL}月$", left):
        return None
    known = _MEASURE.match(right) or _VALUE_AFTER.match(right) or _VALUE_BEFORE.search(left) or len(said) > 2
    return figure if known else None


def _decide(number: _Number) -> str | None:
    return _time(number) or _digit_string(number) or _amount(number)


def _written(match: re.Match[str], text: str) -> Replacement | None:
    start, end = match.span("run")
    if len(match["run"]) > 1 and re.match("千[克瓦卡]", text[end - 1 : end + 1]):
        end -= 1
    number = _Number(text[start:end], text[max(0, start - _REACH) : start], text[end : end + _REACH])
    upper = _RANGE.match(text, end, end + _LONGEST_RUN)
    if match["sign"] == "百分之":
        if not (figure := _figure(number.said)) or number.right.startswith(("几", "多")):
            return None
        if upper and (high := _figure(upper[1])) and not text.startswith("分之", upper.end()):
            return Replacement(match.start(), upper.end(), f"{figure}%{upper[0][0]}{high}%")
        return Replacement(match.start(), end, f"{figure}%")
    if tail := re.match("([块米])([一二三四五六七八九])(?=[^" + HAN + "]|$|[的了吧吗左就])", number.right):
        if figure := _figure(number.said):
            return Replacement(start, end + tail.end(), f"{figure}{tail[1]}{_value(tail[2])}")
    figure = _decide(number)
    if not figure and upper and len(number.said) == 1 and upper[1][-1] not in "百千万亿":
        if _decide(_Number(upper[1], "到", text[upper.end() : upper.end() + _REACH])):
            figure = _figure(number.said)
    if not figure:
        return None
    if (
        match["sign"] == "负"
        and not re.search("[胜正欺辜担]$", number.left[:-1])
        and number.right[:1] not in ("楼", "层")
    ):
        return Replacement(match.start(), end, "-" + figure)
    return Replacement(start, end, figure)


def find(text: str) -> Iterator[Replacement]:
    if text.isascii():
        return
    done = 0
    for match in _RUN.finditer(text):
        if match["run"] and match.start() >= done and len(match["run"]) <= _LONGEST_RUN:
            if written := _written(match, text):
                done = written.end
                yield written
