"""Runs of English number words, read into digits, with the words round them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from text_to_num import alpha2digit

from asmeant.text.words import Replacement
from asmeant.text.written.vocabulary import SCALES, either

_DIGIT = either("zero one two three four five six seven eight nine")
_SMALL = either(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety"
)
_SCALE = either(" ".join(SCALES))
_FIRST_NINE = either("first second third fourth fifth sixth seventh eighth ninth")
_ORDINAL = (
    rf"(?:{_FIRST_NINE}|tenth|eleventh|twelfth|[a-z]{{3,5}}teenth|(?:twen|thir|for|fif|six|seven|eigh|nine)tieth)"
)
# The "and" of "between two hundred and three hundred" joins two numbers.
_AND = (
    rf"(?:(?<=hundred) and(?!(?:[ -]{_SMALL}){{1,2}} hundred)"
    rf"|(?<=thousand|.million) and(?!(?:[ -]{_SMALL}){{1,2}} (?:thousand|million)))"
)
_TERM = rf"(?:{_SMALL}|{_SCALE}|(?:double|triple) (?:{_DIGIT}|oh))\b"
_FIGURES = r"[0-9]+(?![.,:/-]?\w)"
_OH = r"oh?\b(?!['’]|,? (?:no|wait|sorry|and|well|yes|my|right)\b)"
# A group is never possessive, but put in (?>…): Python before 3.11.5, as in Debian 12, ends it in the wrong place.
SPOKEN = (
    rf"(?:a (?={_SCALE}\b)|(?:oh |nought ){{1,3}}(?={_DIGIT} |point )|)"
    rf"(?:point (?:{_DIGIT}\b|{_OH})|{_TERM})"
    rf"(?>(?:{_AND}?[ -]{_TERM}|(?: point| dot)? {_OH}| (?:point|dot) {_TERM})*)"
)
"""A pattern for one run, to be matched without regard to case."""
_RUN = re.compile(
    rf"(?<![a-z0-9_'’@/$£€#-])(?<![0-9a-z][.,:](?=[0-9]))(?<![a-z]\.)(?=[abdefhmnopstz0-9])"
    rf"(?:{SPOKEN}(?:(?:(?<=ty)[ -]{_FIRST_NINE}|(?:{_AND}|(?<=hundred)) {_ORDINAL})\b)?|{_ORDINAL}\b"
    rf"|[0-9][0-9]?:[0-9][0-9](?= [ap] m\b)"
    rf"|{_FIGURES}(?>(?:(?: (?:point|dot))? {_FIGURES}| (?:point|dot) {SPOKEN})*))",
    re.IGNORECASE | re.ASCII,
)
_REPEATED = re.compile(r"(double|triple) (\w+)")
# In a phone number, "eight hundred five five five" is 800 555, not 805 55.
_SEAM = re.compile(rf"(zero|(?<=hundred) (?={_DIGIT} {_DIGIT} {_DIGIT}\b))")
_WORD = re.compile(r"[a-z0-9']+")
_BEFORE = re.compile(r"[A-Za-z0-9' -]*")
_SENTENCE_END = re.compile(r"[.!?](?: |$)|[\n。！？]")
_REACH = 70
_LONGEST_RUN = 300


def read(run: str) -> list[str]:
    """The numbers in a run: "nineteen oh five" is 19, 0, 5. Empty if a word is no part of a number."""
    run = re.sub(r"\b(?:oh|o|nought)\b", "zero", re.sub("[-:]", " ", run.lower()))
    run = _REPEATED.sub(lambda match: " ".join([match[2]] * (2 if match[1] == "double" else 3)), run)
    groups: list[str] = []
    for piece in _SEAM.split(re.sub("^a ", "one ", run)):
        groups += alpha2digit(piece, "en", 0).split()
    return groups if all(group[0].isdigit() for group in groups) else []


@dataclass
class Number:
    text: str
    start: int
    end: int

    @cached_property
    def said(self) -> str:
        return self.text[self.start : self.end].lower()

    @cached_property
    def groups(self) -> list[str]:
        return read(self.said)

    @property
    def digits(self) -> str:
        return "".join(self.groups)

    @property
    def value(self) -> int | None:
        """The value of a run that is one whole number."""
        return int(self.digits) if len(self.groups) == 1 and self.digits.isdigit() else None

    @cached_property
    def left(self) -> str:
        return self.text[max(0, self.start - _REACH) : self.start].replace("’", "'")

    @cached_property
    def right(self) -> str:
        return self.text[self.end : self.end + _REACH].replace("’", "'")

    @cached_property
    def before(self) -> list[str]:
        """The words back to the last punctuation, nearest first, padded with empty strings."""
        return _clause(self.left[::-1], backwards=True)

    @cached_property
    def after(self) -> list[str]:
        """The words up to the next punctuation, padded with empty strings."""
        return _clause(self.right, backwards=False)

    @cached_property
    def sentence(self) -> frozenset[str]:
        """The nearby words of the same sentence."""
        near = f"{_SENTENCE_END.split(self.left)[-1]} {_SENTENCE_END.split(self.right)[0]}"
        return frozenset(_WORD.findall(near.lower()))

    def followed_by(self, pattern: str) -> re.Match[str] | None:
        return re.match(pattern, self.right, re.IGNORECASE)

    def written(self, text: str, through: re.Match[str] | None = None) -> Replacement:
        """`through` is a match of `followed_by` whose words the text also stands for."""
        return Replacement(self.start, self.end + (through.end() if through else 0), text)

    def kept(self, through: re.Match[str] | None = None) -> Replacement:
        """A decision to change nothing, which no later rule overturns."""
        return self.written(self.text[self.start : self.end + (through.end() if through else 0)], through)


def _clause(text: str, *, backwards: bool) -> list[str]:
    found = _WORD.findall(_BEFORE.findall(text)[0].lower())
    return [word[::-1] if backwards else word for word in found] + [""] * 4


def numbers(text: str) -> Iterator[Number]:
    for match in _RUN.finditer(text):
        if len(match[0]) <= _LONGEST_RUN:
            yield Number(text, *match.span())
