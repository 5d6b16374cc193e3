"""Tells talk about a comma, a period or a new line from the command of the same name."""

import re
from collections.abc import Sequence

from asmeant.text.frequency import commonness
from asmeant.text.grammar import DETERMINERS, words
from asmeant.text.words import Word

STARTERS = words(
    """i we you he she it they there this that these the a an my our your please thanks thank let how what when
    where why who can could would do did don and but so then if also see"""
)
"""Words that often open a clause and are never names."""

_BEFORE_NOUNS = DETERMINERS | words("which what whose of per during")
_LEADING = _BEFORE_NOUNS | words(
    """with without by for from to in on at into as than and or nor not but like about is was one two
    say saying word words type types typed use uses using add adds adding insert put need needs press called
    remove delete replace missing extra trailing leading stray final last first second third next previous same single
    double oxford serial inverted decimal big huge major little real whole brand entire entirely completely exciting
    inserts inserting append appends prints strip avoid unexpected"""
)
_ADJECTIVES = words("complete sudden abrupt fat damn bloody wrong correct simple lone giant")
"""After a determiner, these wait for a noun: "a sudden full stop"."""
_TRAILING = words(
    """of or is was isn't has means goes separated delimited splice splices key keys character characters symbol
    operator item items should instead between over after before here there at in inside"""
)
_COMPOUNDS = words("manager managers cook cooks up extension extensions break breaks rule rules usage placement")
_SAYING = words("said says say wrote writes reads asked replied answered told called named titled word phrase")
_CLAUSE_ENDS = words(
    """you it me us them him here there now today tomorrow tonight yesterday soon again too please thanks well later
    follows following done"""
)
_KINDS_OF_PERIOD = words(
    """grace pay trial time notice waiting billing rest free cooling off probation probationary reporting transition
    fourth fifth sixth seventh long short late early heavy day week month year sigmoid ascending descending"""
)
_LIKE_A_KIND = re.compile(r"(?:[ts]ion|ment|[ae]nce|ty|al)$")
"""Endings of the nouns that name a period: retention, payment, warranty, renewal."""
_ALSO_NOUNS = ("period", "colon")
_LEADING_ZH = re.compile(
    r"(?:[个個就软硬用以把被按和与或及跟成为是有无不要没些种带含叫]|[画划畫劃打加补添写标换点][上了下]{0,2}|(?<![好是对])的|"
    r"[中英]文|[全半]角|自动|强制|手动|支持|允许|禁止|需|会|能|去掉|删[掉除]|缺少?|[多少漏]了|输入|插入|添加|开始|包括|忽略|通过|"
    r"怎[么样]|如何|为[什何]么?|打算|记得|[们我你]得|回车|进入|出现|显示|[满一]脸|满脑子|[红黄]色|[画划][上下]了?(?:圆满|完美))$"
)
_TRAILING_ZH = re.compile(
    r"[的符键和或与及了吗呢时等来也是]|分[隔割]|隔开|[前后]面|之[前后间]|[改换]成|去掉|删|结[尾束]|表示|连接|作为"
)
_WORD_ZH = 3.0


def is_mention(before: Sequence[Word], said: Sequence[Word], after: Sequence[Word], after_command: bool) -> bool:
    """Whether the name of a command is part of the sentence round it."""
    clause: list[Word] = []
    for word in before if not after_command else ():
        clause = [] if word.punct or word.text.isspace() else [*clause, word]
    rest = [] if said[-1].punct else after
    if said[0].han:
        return _mention_zh(clause, said, rest)
    if after and after[0].key in ("or", "of") and not said[-1].ends_sentence:
        return True
    if clause and said[0].text.islower() and said[-1].text.istitle():
        return True  # "They will question Mark."
    if _is_led(clause) or (rest and not said[-1].pause and _is_continued(said, rest[0])):
        return True
    return said[0].key in _ALSO_NOUNS and _noun(clause, said[-1], rest)


def introduces_quote(word: Word) -> bool:
    return bool(word.punct) or word.pause or word.text.isspace() or word.key in _SAYING


def _is_led(clause: list[Word]) -> bool:
    keys = ["", "", *(word.key for word in clause)]
    described = keys[-1] in _ADJECTIVES and keys[-2] in DETERMINERS | {"big"}
    return keys[-1] in _LEADING or keys[-1].endswith("'s") or described


def _is_continued(said: Sequence[Word], word: Word) -> bool:
    in_name = len(said) > 1 and all(part.text.istitle() for part in (*said, word)) and word.key not in STARTERS
    return word.key in _TRAILING or word.text in _COMPOUNDS or in_name


def _noun(clause: list[Word], word: Word, rest: Sequence[Word]) -> bool:
    """Any word can describe a period, so here it is the command that needs evidence."""
    if rest and not word.pause and rest[0].key.split("'")[0] not in STARTERS and not rest[0].text.istitle():
        return True
    if not clause:
        return bool(rest) and not word.pause
    last = clause[-1]
    if last.key in _CLAUSE_ENDS:
        return False
    if word.key == "colon" and word.punct in (".", "?"):
        return True
    kind = last.key.split("-")[-1]
    described = kind in _KINDS_OF_PERIOD or _LIKE_A_KIND.search(kind) or not last.text.islower()
    near = [other.key for other in clause[-4:]]
    return bool(described) or any(key in _BEFORE_NOUNS or key == word.key or key.endswith("'s") for key in near)


def _mention_zh(clause: list[Word], said: Sequence[Word], rest: Sequence[Word]) -> bool:
    before, after = ("".join(word.text for word in side) for side in (clause, rest))
    # 访问号码 and 更换行李 hold a command only across the joint of two words.
    joints = (before and before[-1] + said[0].text, after and said[-1].text + after[0])
    return bool(
        _LEADING_ZH.search(before)
        or _TRAILING_ZH.match(after)
        or any(joint and commonness(joint) >= _WORD_ZH for joint in joints)
    )
