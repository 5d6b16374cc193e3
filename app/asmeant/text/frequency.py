"""How common a word is in ordinary English or Chinese."""

import math
from functools import cache

import wordfreq

from asmeant.text.words import has_han

_RAREST = 1.8
"""Below this the English list is mostly misspellings, and they would treble its memory."""


def commonness(word: str) -> float:
    """On the Zipf scale: "the" is near 8, "mark" 5, "thyme" 3, and a word that is not listed 0."""
    return _zipf("zh" if has_han(word) else "en").get(word.casefold().replace("’", "'"), 0)


@cache
def _zipf(language: str) -> dict[str, float]:
    # wordfreq's own look-up needs a Chinese segmenter, and keeps the whole list twice.
    path = wordfreq.available_languages("small" if language == "zh" else "large")[language]
    bands = ((9 + math.log10(wordfreq.cB_to_freq(-n)), words) for n, words in enumerate(wordfreq.read_cBpack(path)))
    return {word: zipf for zipf, words in bands if zipf >= _RAREST for word in words}
