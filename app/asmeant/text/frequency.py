"""How common a word is in ordinary English or Chinese."""

import math
import re
from collections.abc import Iterator
from functools import cache, lru_cache

import wordfreq

from asmeant.text.words import has_han

_RAREST = 1.8
"""Below this the English list is mostly misspellings, and they would treble its memory."""
_RAREST_CHINESE = 2.1
_COMMON_STEM = 4.0


def commonness(word: str) -> float:
    """On the Zipf scale: "the" is near 8, "mark" 5, "thyme" 3, and a word that is not listed 0."""
    return _zipf("zh" if has_han(word) else "en").get(word.casefold().replace("’", "'"), 0)


def is_inflected(word: str) -> bool:
    """Whether it is a plural or a verb's form: "prices" and "listed" are, "James" and "Ahmed" are not."""
    match = re.fullmatch(r"([a-z]{3,}?)(?:e?s|ed|ing)", word.casefold())
    return match is not None and max(commonness(match[1]), commonness(match[1] + "e")) >= _COMMON_STEM


@lru_cache(maxsize=4096)
def is_chinese_word(text: str) -> bool:
    """By a far longer list than that of `commonness`, with places and jargon in it."""
    return f" {text} " in _chinese_words()


@cache
def _zipf(language: str) -> dict[str, float]:
    return dict(listed(language, "small" if language == "zh" else "large", _RAREST))


@cache
def _chinese_words() -> str:
    """One string, as a set of them would hold over 30 MB."""
    return f" {' '.join(word for word, _ in listed('zh', 'large', _RAREST_CHINESE))} "


def listed(language: str, size: str, rarest: float) -> Iterator[tuple[str, float]]:
    # wordfreq's own look-up needs a Chinese segmenter, and keeps the whole list twice.
    path = wordfreq.available_languages(size)[language]
    bands = ((9 + math.log10(wordfreq.cB_to_freq(-n)), words) for n, words in enumerate(wordfreq.read_cBpack(path)))
    return ((word, zipf) for zipf, words in bands if zipf >= rarest for word in words)
