"""Compares words by sound: English by Metaphone and by its vowels, Chinese by pinyin."""

import re
import unicodedata
from functools import lru_cache

import jellyfish
from rapidfuzz.distance import Levenshtein

from asmeant.text.words import has_han

_SAME_SOUND = [
    (re.compile(spelling), sound)
    for spelling, sound in [
        (r"^k(?=n)|^w(?=r)|(?<=m)p(?=[st])|(?<=m)b$|t(?=ch)", ""),
        (r"ight", "ite"),
        (r"(?<=[aeiou])gh", ""),
        (r"ph", "f"),
        (r"sch", "sh"),
        (r"ch(?=[rl])|c(?![eiyh])|q", "k"),
        (r"c(?!h)|z", "s"),
        (r"^x", "s"),
        (r"x", "ks"),
        (r"(?<![cst])(?<=.)h(?![aeiouy])|(?<=[gkrw])h", ""),
        (r"^([^aeiou]+)ey$", r"\1ay"),
        (r"e[eai](?=[^aeiouy])", "ii"),
        (r"(?<=....)ay$|(?<=..)(?:ey|ie|ei)$|ee|y", "i"),
        (r"^(?![^aeiou]*[aeiou][^aeiou]e$)(.*[aeiou].*)e$", r"\1"),  # a last E is silent, but Jane is not Jan
        (r"(?<=[aeiou])([^aeiou]+)[aeiou](?=[lnr]s?$)", r"\1e"),  # unstressed, as in Larsen and Larson
        (r"([^i])\1+", r"\1"),
    ]
]
_UNVOICED = str.maketrans("B0JAEIOU", "PTXAAAAA", "HWY")
_BLURRED = re.compile(r"(?<=^[zcs])h|(?<=[ie]n)g$")


def likeness(one: str, other: str) -> float:
    """1 if they sound the same, about 0.8 for a near-miss, under 0.5 if they are unrelated.

    Case, spaces and punctuation do not count, so "cooper netties" is near "Kubernetes".
    """
    outline = Levenshtein.normalized_similarity(sound_key(one), sound_key(other))
    return (outline + Levenshtein.normalized_similarity(pronounced(one), pronounced(other))) / 2


@lru_cache(maxsize=4096)
def sound_key(text: str) -> str:
    """Equal for words that a recogniser may confuse, and for some more: for indexing."""
    if has_han(text):
        return "".join(blurred(syllable(character)) for character in bare(text))
    code = jellyfish.metaphone(pronounced(text)).translate(_UNVOICED)
    return code + "".join(filter(str.isdigit, text))


@lru_cache(maxsize=4096)
def pronounced(text: str) -> str:
    """One spelling for those that sound the same, vowels included: "Cathy" and "Kathie" give "kathi"."""
    letters = bare(text)
    if has_han(text):
        return "".join(map(syllable, letters))
    for spelling, sound in _SAME_SOUND:
        letters = spelling.sub(sound, letters)
    return letters


def without_r(text: str) -> str:
    """As most of England says it: "Klarna" and "Klaner" both give "Klana"."""
    return re.sub(r"(?<=[aeiou])r(?=[^aeiouy])", "", re.sub(r"(?<=\w\w)[aeo]r(?![aeiouy])", "a", text))


def bare(text: str) -> str:
    """Only the letters and digits, in lower case and without accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))


@lru_cache(maxsize=8192)
def readings(character: str) -> tuple[str, ...]:
    """Each way to say a Chinese character, the usual one first: "乐" gives "le4", "yue4"."""
    from pypinyin import Style, pinyin  # its tables take a third of a second to load

    return tuple(pinyin(character, Style.TONE3, heteronym=True, neutral_tone_with_five=True)[0])


def syllable(character: str) -> str:
    """The usual reading, without its tone."""
    return readings(character)[0][:-1] if has_han(character) else character


def blurred(pinyin: str) -> str:
    """Without the differences that many accents lack: zh and z, ing and in."""
    return _BLURRED.sub("", pinyin)
