"""Whether words that sound like a term are a mishearing of it, or right as they stand."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from asmeant.text.frequency import commonness, is_chinese_word
from asmeant.text.grammar import DETERMINERS
from asmeant.text.sounds import bare, likeness, pronounced, readings, without_r
from asmeant.text.words import HAN, Word, has_han, keys

Look = Literal["name", "capital", "word"]
"""A name standing alone; a capital that the sentence or a longer name explains; or lower case."""

# On the scale of `commonness`. A recogniser that writes a word this common had reason to.
_KNOWN = 3.0
_KNOWN_IN_LOWER_CASE = 2.0
_EVERYDAY = 4.3
_EVERYDAY_CHARACTER = 5.2

_NEAR = 0.83
_VERY_NEAR = 0.88

_PIECE = re.compile(r"[^\s-]+")
_SURNAMES = "王李张刘陈杨赵吴徐孙郑冯韩邓曹彭萧肖潘蒋蔡魏杜吕卢姚谭崔廖贾邹孟秦邱侯邵郭宋袁董沈姜傅"
"""Those that seldom start any other word."""
_AFTER_NAMES = "哥姐叔婶姨聊"


def look(words: Sequence[Word], span: range) -> Look:
    """What the recogniser's capitals say of these words."""

    def named(index: int) -> bool:
        opens = index == 0 or words[index - 1].ends_sentence or not words[index].text[0].isalpha()
        return words[index].text[0].isupper() and not opens and words[index].key.split("'")[0] != "i"

    start, stop = span.start, span.stop
    if not (named(stop - 1) and words[start].text[0].isupper()):
        return "capital" if any(word.text != word.text.lower() for word in words[start:stop]) else "word"
    after = stop < len(words) and not words[stop - 1].punct and named(stop)
    before = start > 0 and not words[start - 1].punct and named(start - 1)
    return "capital" if after or before else "name"


def is_misheard(heard: str, term: str, words: Sequence[Word], span: range) -> bool:
    """`heard` is the text of the span."""
    if has_han(heard) or has_han(term):
        return has_han(heard) and has_han(term) and _homophone(term, words, span)
    if not re.fullmatch(r"\w[\w\s'’-]*", heard) or not term[-1].isalnum():  # not a file name, and not "C++"
        return False
    if bare(heard) == bare(term):
        described = any(word.key in DETERMINERS for word in words[max(0, span.start - 2) : span.start])
        return _same_letters(heard, term, look(words, span), described)
    return _near_miss(heard, term, look(words, span))


def _rarest(text: str) -> float:
    return min(map(commonness, _PIECE.findall(text)))


def _in_pieces(heard: str, term: str) -> bool:
    return len(_PIECE.findall(heard)) > len(_PIECE.findall(term))


def _same_letters(heard: str, term: str, look: Look, described: bool) -> bool:
    """Only capitals, accents or spaces differ. A `described` phrase, "the bright wick", is no name."""
    branded = re.search("[a-z][A-Z]", term) is not None
    if _in_pieces(heard, term):
        coined = branded or commonness(term) < _KNOWN
        return look == "name" or (coined and _rarest(heard) < (_KNOWN_IN_LOWER_CASE if described else _EVERYDAY))
    if branded or (look == "name" and not term.isupper() and not term.islower()):
        return True
    return _rarest(heard) < (_KNOWN_IN_LOWER_CASE if look == "word" and described else _KNOWN)


def _near_miss(heard: str, term: str, look: Look) -> bool:
    letters, meant, pieces = bare(heard), bare(term), _PIECE.findall(heard)
    acronym = any(len(piece) > 1 and piece.isupper() for piece in pieces)
    if len(meant) < 3 or acronym or letters in (meant + "s", meant.removesuffix("s")):
        return False
    rarest, in_pieces = _rarest(heard), _in_pieces(heard, term)
    unknown = rarest < (_KNOWN_IN_LOWER_CASE if look == "word" else _KNOWN)
    said, wanted = pronounced(heard), pronounced(term)
    if said == wanted:
        full_name = look == "name" and len(pieces) > 1
        return unknown or full_name
    # A recogniser spells a well-known term right, so what is only near one is another word.
    if not unknown or _rarest(term) > _KNOWN or len(wanted) < (7 if in_pieces else 5) or said[:1] != wanted[0]:
        return False
    if term.islower() and not in_pieces and _consonants(said) != _consonants(wanted):
        return False  # dysphasia is not dysphagia
    if rarest:
        return likeness(heard, term) >= _VERY_NEAR
    return likeness(without_r(heard), without_r(term)) >= (_NEAR if len(wanted) > 6 else _VERY_NEAR)


def _consonants(letters: str) -> str:
    return re.sub("[aeiou]", "", letters)


def _homophone(term: str, words: Sequence[Word], span: range) -> bool:
    heard, meant = [words[index].key for index in span], keys(term)
    if len(heard) != len(meant) or len(meant) < 2:
        return False
    whole, full_name = "".join(heard), heard[0] == meant[0] and heard[0] in _SURNAMES
    before, after = _neighbours(words, span)
    if commonness(whole) or (is_chinese_word(whole) and not full_name):
        return False
    if _crosses(before, whole) or _crosses(whole, after):
        return False
    wrong = [(one, other) for one, other in zip(heard, meant, strict=True) if one != other]
    same_tones = all(set(readings(one)) & set(readings(other)) for one, other in wrong)
    everyday = any(commonness(one) >= _EVERYDAY_CHARACTER for one, _ in wrong)
    if len(meant) == 2:
        return not everyday and (same_tones or full_name) and not _dangles(after)
    holds_word = any(commonness(one + other) for one, other in pairwise(heard))
    return len(wrong) < len(meant) or ((same_tones or not everyday) and not holds_word)


def _neighbours(words: Sequence[Word], span: range) -> tuple[str, str]:
    """The Chinese characters that run up to the span, and those that run on from it."""
    before = "".join(word.text + word.punct for word in words[max(0, span.start - 3) : span.start])
    after = words[span.stop - 1].punct + "".join(word.text + word.punct for word in words[span.stop : span.stop + 3])
    return re.split(f"[^{HAN}]", before)[-1], re.split(f"[^{HAN}]", after)[0]


def _crosses(left: str, right: str) -> bool:
    """Whether a word lies across the joint, as 这里 does in 这里静悄悄."""
    ends = [left[start:] for start in range(len(left))]
    return any(is_chinese_word(end + right[:count]) for end in ends for count in range(1, len(right) + 1))


def _dangles(after: str) -> bool:
    """A character that is no word, and starts none, is the end of a longer name: 朱立南 is not 朱莉."""
    if not after or after[0] in _AFTER_NAMES or commonness(after[0]) >= _EVERYDAY_CHARACTER:
        return False
    return not _crosses(after[0], after[1:])
