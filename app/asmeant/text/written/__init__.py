"""Spoken numbers, codes and addresses, as a careful typist writes them."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from asmeant.text.words import Refined, Replacement, Word, chain, rewrite
from asmeant.text.written import addresses, chinese, codes, english

_Finder = Callable[[str], Iterable[Replacement]]
_TITLE = re.compile("《[^《》]{1,40}》")


def _apply(find: _Finder, words: Sequence[Word]) -> Refined:
    # No pattern crosses a line break, so a fixed word or a title shown as line breaks is out of every rule's reach.
    text = "".join(
        word.gap + ("\n" * len(word.text + word.punct) if word.fixed else word.text + word.punct) for word in words
    )
    text = _TITLE.sub(lambda title: "\n" * len(title[0]), text)
    return rewrite(words, [found for found in find(text) if found.text != text[found.start : found.end]])


# Addresses come last, as they are made of the others: "v two slash users".
_FINDERS = (codes.find, english.find, chinese.find, addresses.find, addresses.find_chinese_files)
_STAGES = chain(*(partial(_apply, find) for find in _FINDERS))


def written_forms(words: Sequence[Word]) -> Refined:
    """Leaves fixed words, text that is already written, and whatever can be read in two ways."""
    return _STAGES(words)
