"""Dictated text as it is typed: safe to send, and fitted to what stands before it."""

import re
import unicodedata
from typing import Literal

from asmeant.text import words

Seam = Literal["none", "resumed", "opening"]
"""How a piece meets the text before it: as dictated, after words were left out, or as a dictation's first."""

_LINE_BREAK = re.compile("\r\n|[\r\v\f\x85\u2028\u2029]")
_UNSENDABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_PIECE = re.compile(rf" *(?:\n|[{words.HAN}][^\w\s]*|[^ \n{words.HAN}]+)| +")
_CLINGS_LEFT = ",.!?;:%)]}…，。！？；：、”’》）」』】"
_CLINGS_RIGHT = "([{“‘《（「『【"

# The recogniser gives every first word a capital. These are no names, so they can safely lose it.
_COMMON = re.compile(
    "a|about|after|again|all|also|an|and|any|are|as|at|be|because|been|before|both|but|by|can|could|did|do|does|each"
    "|even|every|for|from|had|has|have|he|her|here|him|his|how|if|in|into|is|it|its|just|let|like|maybe|me|more|most"
    "|my|no|not|now|of|on|once|one|only|or|other|our|over|please|she|should|since|so|some|still|than|thanks|that|the"
    "|their|them|then|there|these|they|this|those|though|through|to|today|tomorrow|too|under|unless|until|very|was"
    "|we|were|what|when|where|whether|which|while|who|why|with|without|would|yes|yesterday|yet|you|your"
)


def pieces(text: str) -> list[str]:
    """Words, each with the spaces before it and its punctuation, in NFC. The only control character is "\\n"."""
    plain = _UNSENDABLE.sub("", _LINE_BREAK.sub("\n", text).replace("\t", " "))
    return _PIECE.findall(unicodedata.normalize("NFC", plain))


def identity(piece: str) -> str:
    """What stays the same when a revision changes only spacing, case or punctuation."""
    return re.sub(r"^\W+|\W+$", "", piece).casefold() or piece.strip(" ")


def erasable(text: str) -> bool:
    """Whether every app takes one Backspace for each character. Not so for emoji sequences, marks and jamo."""
    return not any(
        char > "\uffff" or "\u1100" <= char <= "\u11ff" or unicodedata.category(char) in ("Mn", "Mc", "Me", "Cf")
        for char in text
    )


def fit(before: str, piece: str, seam: Seam, line_breaks: bool) -> str:
    """The piece as it is typed after `before`, which is empty if we do not know what stands there."""
    body = piece.lstrip(" ")
    spaced = not before or before[-1].isspace()
    if body == "\n":
        return "\n" if line_breaks else "" if spaced else " "
    if seam == "none" or (seam == "resumed" and body != piece):
        return body if spaced else piece
    left, right = words.split(before), words.split(body)
    if not left or not right:
        return body
    if seam == "opening":
        body = _cased(right[0], left[-1].ends_sentence or before[-1] == "\n") + body[len(right[0].text) :]
    if spaced or body[0] in _CLINGS_LEFT or before[-1] in _CLINGS_RIGHT:
        return body
    return words.gap_between(left[-1], right[0]) + body


def _cased(word: words.Word, starts_sentence: bool) -> str:
    if starts_sentence:
        return words.capitalised(word).text
    return words.lowered(word).text if _COMMON.fullmatch(word.key.split("'")[0]) else word.text
