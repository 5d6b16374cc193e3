"""Reads an explanation of a word in Latin letters, spoken in English or in Chinese."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeVar

from asmeant.text.words import HAN

_Meaning = TypeVar("_Meaning")
_Rewrite = str | Callable[[re.Match[str]], str]
Kind = Literal["has", "lacks", "single", "double", "extra", "capital", "small"]
Place = Literal["", "start", "middle", "end"]
Case = Literal["", "upper", "lower", "title", "camel", "pascal"]


@dataclass(frozen=True)
class Hint:
    """What one part of the clue says about some letters."""

    letters: str
    kind: Kind = "has"
    place: Place = ""
    partial: bool = False
    """They are said to be a part of the word: "with a P H"."""
    instead_of: str = ""
    after: str = ""
    before: str = ""


@dataclass(frozen=True)
class Clue:
    hints: list[Hint]
    words: list[str]
    """All else that was said. It may name the word that is meant."""
    case: Case = ""
    joiner: str | None = None
    """What goes between the words, if that was said."""


_NATO = (
    "alpha|alfa|bravo|charlie|delta|echo|foxtrot|golf|hotel|india|juliett?|kilo|lima|mike|november|oscar|papa|"
    "quebec|romeo|sierra|tango|uniform|victor|whiske?y|x-?ray|yankee|zulu"
)
_FROM_CHINESE: dict[str, _Rewrite] = {
    "大驼峰": "pascal case",
    "驼峰": "camel case",
    "首字母都?大写": "title case",
    r"([A-Za-z](?:[和、][A-Za-z])+)(?:.个字母)?([大小]写)": lambda m: "".join(f"{c}{m[2]}，" for c in m[1][::2]),
    r"(?<![A-Za-z])([A-Za-z])[要是]?大写|大写的?([A-Za-z])(?![A-Za-z])": r"capital \1\2",
    r"(?<![A-Za-z])([A-Za-z])[要是]?小写|小写的?([A-Za-z])(?![A-Za-z])": r"small \1\2",
    "大写": "uppercase",
    "小写": "lowercase",
    "下划线": "underscore",
    "短?横[杠线]|连字符|中划线|短横|减号": "hyphen",
    "(?:不[要带加用]?|没有?|去掉)空格|一个单?词|连[着起在]?(?:一起|写)|合[在成]?一起": "one word",
    r"(?<![A-Za-z])([A-Za-z])\s*后面[^A-Za-z，。]*([A-Za-z])(?![A-Za-z])": r"\2 after \1",
    "结尾|最后|末尾|后面": "end",
    "开头|前面|首字母|第一个字母": "start",
    "中间": "middle",
    "不是": "not",
    "没有|不带|去掉|不要|少一?个": "no",
    "只有一个": "single",
    "两个|双写?": "double",
    "[多加]一?个|还有个": "extra",
    "带|有一?个": "with",
    "数字": "digit",
    "点|斜杠": "dot",
}
_CASES: dict[Case, str] = {
    "pascal": r"pascal|upper camel",
    "camel": r"camel",
    "title": r"title case|initial cap|(?:each|both|every) words? (?:is |are )?capitali[sz]ed",
    "lower": r"lower[ -]?case|no cap(?:ital)?s|small letters|all small",
    "upper": r"upper[ -]?case|\bcaps\b|capitals|capital letters|every letter an? capital|screaming",
}
_JOINERS = {
    "_": r"underscore|snake",
    "": r"(?:one|single) word|(?:no|without(?: an?| the| any)?) (?:space|gap)|space out|joined|together|"
    r"closed up|camel|pascal",
    " ": r"(?:no|without(?: an?| the| any)?) (?:hyphen|dash)",
    "-": r"hyphen|\bdash|kebab",
}
_DENIED = re.compile(
    r"\b(?:not|instead of|rather than)(?: (?:in|as|with|an?|all))* (?:one word|\w+ case|\w+)|"
    r"\b(?:no|without(?: an?| the)?) (?:underscores?|upper ?case|lower ?case)"
)
"""A form that is named only to rule it out, such as "not all caps"."""
_PLACES: dict[Place, str] = {
    "end": r"\b(?:end|ends|ending|last|final|finishes)\b",
    "start": r"\b(?:start|starts|starting|front|begins?|beginning|first|initial)\b",
    "middle": r"\b(?:middle|second)\b",
}
_KINDS: dict[Kind, str] = {
    "lacks": r"no|without|drop|lose|minus|remove|leave out|take out|take off|skip",
    "single": r"one|single|1",
    "double": r"two|2",
    "extra": r"extra|another|add|silent",
    "capital": r"capital|big|upper ?case",
    "small": r"small|little|lower ?case",
}
_BEYOND_US = re.compile(
    r"\b(?:accents?|acute|umlaut|cedilla|tilde|digits?|numbers?|numerals?|slash(?:es)?|dots?|apostrophe|"
    r"tense|plural|in full|symbol|sign|ampersand|separate words|zero|(?:two|2)(?! <)|three|four|five|six|seven|eight|"
    r"nine|[03-9])\b",
    re.IGNORECASE,
)
_LETTER = r"(?<![\w'’])[A-Za-z](?![\w'’])"
_PLAIN_LETTERS: list[tuple[str, _Rewrite]] = [
    (r"[<>\"“”]", ""),
    (rf"(?i)({_LETTER}),? (?:as in|for|like) (?:an? |the )?(?=\1)\w+", r"\1"),
    (rf"(?i)\b(?:{_NATO})(?:[ ,]+(?:{_NATO}))+\b", lambda m: " ".join(re.findall(r"(?<![\w-])\w", m[0]))),
    (r"\b(?i:two|2|double) ([A-Za-z])['’]?s\b(?<!\b[aiu]s)", r"two \1"),
    (r"\b[A-Z]{2,}\b(?<!\bOK)", lambda m: " ".join(m[0])),
    (rf"(?i)\b(?:not|no)(?: an?)? (?:two|double)[ -]({_LETTER})", r"single \1"),
    # The article and the pronoun are not letters.
    (rf"(?i:\b(with|without|and|then|not|of|than|has|got|add)) a (?={_LETTER})", r"\1 an "),
    (rf"(?<!{_LETTER}[ -])(?<!{_LETTER}, )(?<!\ban )\ba(?= (?!and\b)[A-Za-z]{{2}})", "an"),
    (r"\ba(?= [A-Z]\b)|\bA(?= (?:single|double|silent|capital|small|hyphen|dash)\b)", "an"),
    (r"\bI(?= (?:mean|think|want|said|know|guess|believe|should|spell))", ""),
    # In "with a Y, E L L Y N" the comma ends a run, and in "E, L, L, Y, N" it does not.
    (rf"(?i)(\b(?:an|no|not|one|two|extra|with) {_LETTER}(?:[ -]{_LETTER})*)[,.](?! {_LETTER},)", r"\1;"),
    (rf"(?i)(?<!{_LETTER} )(?<!{_LETTER}, )(double[ -]{_LETTER}),", r"\1;"),
    (rf"(?i)double[ -]({_LETTER})", r"\1 \1"),
]
_RUN = r"<([a-z']+)>"
_ARTICLE = r"(?:(?:an?|the|that) )?"


def read_clue(clue: str) -> Clue | None:
    """None if it says nothing that we can apply, or also something that we cannot."""
    text = _with_runs(_in_english(clue))
    if _BEYOND_US.search(text):
        return None
    text = re.sub(rf"(?:(?:instead|in place) of|rather than|\bnot(?: with)?) {_ARTICLE}<", "not <", text)
    text = re.sub(rf"(?i)\b(capital|small)( <.>) and (?={_RUN})", r"\1\2, \1 ", text)
    clauses = re.split(r"(?:[,.;!?]|\b(?:and|but)\b)(?! ?not <)", text)
    hints = [hint for clause in clauses for hint in _hints(clause.lower())]
    rest = re.sub(rf"(?:{_KINDS['capital']}|{_KINDS['small']}) <.>", "", text.lower())
    rest = _DENIED.sub("", rest)
    case, joiner = _first(_CASES, rest), _first(_JOINERS, rest)
    if not case and re.search("snake|kebab", rest):
        case = "lower"
    words = re.findall(r"[A-Za-z]+", re.sub(_RUN, "", text))
    return Clue(hints, words, case or "", joiner) if hints or case or joiner is not None else None


def _first(meanings: dict[_Meaning, str], text: str, frame: str = "{}") -> _Meaning | None:
    return next((meaning for meaning, said in meanings.items() if re.search(frame.format(said), text)), None)


def _in_english(clue: str) -> str:
    for said, meaning in _FROM_CHINESE.items():
        clue = re.sub(said, meaning if callable(meaning) else f" {meaning} ", clue)
    return " ".join(re.sub(f"[{HAN}]", " ", re.sub("[，。、；！？：]", ", ", clue)).split())


def _with_runs(text: str) -> str:
    """Each run of spelled letters, however it is written, becomes "<abc>"."""
    for said, plain in _PLAIN_LETTERS:
        text = re.sub(said, plain, text)
    return re.sub(rf"{_LETTER}(?:(?:[ ,.-]+|,? apostrophe,? (?:capital )?){_LETTER})*", _run, text)


def _run(match: re.Match[str]) -> str:
    letters = re.findall(rf"{_LETTER}|apostrophe", match[0])
    return "<" + "".join(letters).replace("apostrophe", "'").lower() + ">"


def _hints(clause: str) -> list[Hint]:
    related = dict.fromkeys(("not", "after", "before"), "")
    for relation in related:
        if found := re.search(rf"\b{relation} {_ARTICLE}{_RUN}", clause):
            related[relation] = found[1]
            clause = clause.replace(found[0], "")
    place = _first(_PLACES, clause)
    hints = []
    for run in re.finditer(_RUN, clause):
        lead = clause[: run.start()]
        kind = _first(_KINDS, lead, rf"\b(?:{{}}) {_ARTICLE}$")
        if kind is None or (len(run[1]) > 2 and kind != "lacks"):
            kind = "has"
        partial = bool(re.search(r"\b(?:with|an?) $", lead))
        hints.append(Hint(run[1], kind, place or "", partial, related["not"], related["after"], related["before"]))
    return hints
