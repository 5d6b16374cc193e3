"""Chinese scripts. The Refiner reads Simplified; the user's own script is a last step."""

import re
from functools import cache

import opencc

from asmeant.text.words import HAN, has_han

_HALF_WIDTH_MARK = re.compile(rf"(?<=[{HAN}])([,?!;:]|\.(?![a-zA-Z0-9.])) *|(?<=\w)([,?!;]) *(?=[{HAN}])")
_FULL_WIDTH = dict(zip(",.?!;:", "，。？！；：", strict=True))
_SPACE_FOR_A_PAUSE = re.compile(rf"(?<=[{HAN}]) +(?=[{HAN}])")


@cache
def _converter(direction: str) -> opencc.OpenCC:
    return opencc.OpenCC(direction)


def tidy_chinese(heard: str) -> str:
    """Whisper mixes the two scripts, and often writes Chinese with English punctuation."""
    text = _HALF_WIDTH_MARK.sub(lambda mark: _FULL_WIDTH[mark[1] or mark[2]], _converter("t2s").convert(heard))
    return _SPACE_FOR_A_PAUSE.sub("，", text)


def traditional(text: str) -> str:
    return str(_converter("s2tw").convert(text)) if has_han(text) else text
