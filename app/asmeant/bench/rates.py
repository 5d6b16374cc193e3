"""Error rates that are blind to case, punctuation, Chinese script, and numbers as words or digits."""

import re
import unicodedata
import warnings
from collections.abc import Sequence

import cn2an
from rapidfuzz.distance import Levenshtein
from text_to_num import alpha2digit

from asmeant.text.script import tidy_chinese
from asmeant.text.words import HAN, has_han

_CURRENCIES = {"$": "dollars", "€": "euros", "£": "pounds", "¥": "元"}
_PRICE = re.compile(r"([$€£¥])(\d+(?:[.,]\d+)*)((?: (?:thousand|million|billion))?)")
_GROUPED_DIGITS = re.compile(r"(?<=\d)[ ,:-](?=\d)")  # "seven fifteen" is "7:15", "nineteen ninety" is "1990"
_UNIT = re.compile(rf"[{HAN}]|\d+(?:\.\d+)+|[^\W_{HAN}]+(?:'[^\W_{HAN}]+)*")


def units(text: str) -> list[str]:
    """What an error rate counts: each Chinese character, each other word, and each number."""
    text = unicodedata.normalize("NFKC", text).lower().replace("’", "'")
    if has_han(text):
        with warnings.catch_warnings(action="ignore"):  # cn2an warns of each numeral that it leaves alone
            text = cn2an.transform(tidy_chinese(text), "cn2an")
    text = _PRICE.sub(lambda price: f"{price[2]}{price[3]} {_CURRENCIES[price[1]]}", text)
    text = alpha2digit(text.replace("%", " percent "), "en", threshold=0)
    return _UNIT.findall(_GROUPED_DIGITS.sub("", text))


def error_rate(references: Sequence[str], hypotheses: Sequence[str]) -> float:
    """Edits per hundred units of the references: WER for English, CER for Chinese, MER for their mix."""
    pairs = [(units(wanted), units(got)) for wanted, got in zip(references, hypotheses, strict=True)]
    edits = sum(Levenshtein.distance(wanted, got) for wanted, got in pairs)
    return 100 * edits / max(1, sum(len(wanted) for wanted, _ in pairs))


def rate_name(reference: str) -> str:
    """Which of the three rates a text counts towards."""
    if not has_han(reference):
        return "wer"
    return "mer" if re.search("[A-Za-z]", reference) else "cer"
