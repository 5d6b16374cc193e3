"""Applies a spoken explanation of how something is written: "with an H", "all caps", "弓长张"."""

import re

from asmeant.text.spelling.characters import choose_characters
from asmeant.text.spelling.clues import read_clue
from asmeant.text.spelling.forms import reshape
from asmeant.text.spelling.letters import apply_hints
from asmeant.text.words import has_han

LONGEST_HEARD = 80
LONGEST_CLUE = 400


def respell(heard: str, clue: str) -> str | None:
    """The new spelling of all of `heard`, or None if the clue does not settle it."""
    if not heard.strip() or len(heard) > LONGEST_HEARD or len(clue) > LONGEST_CLUE:
        return None
    if has_han(heard) and (chosen := choose_characters(heard, clue)):
        return chosen
    if not re.search("[A-Za-z]", heard):
        return None
    understood = read_clue(clue)
    if understood is None:
        return None
    spelled = apply_hints(heard, understood)
    return reshape(spelled, understood) if spelled else None
