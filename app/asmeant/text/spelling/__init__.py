"""Applies a spoken explanation of how something is written: "with an H", "all caps", "弓长张"."""

import re

from asmeant.text.spelling.characters import choose_characters
from asmeant.text.spelling.clues import read_clue
from asmeant.text.spelling.forms import reshape
from asmeant.text.spelling.letters import apply_hints
from asmeant.text.words import has_han

LONGEST_HEARD = 80
LONGEST_CLUE = 400

_NAME = re.compile(r"((?:(?:Mr|Mrs|Ms|Dr|Prof)\.? )?)(.+?)((?:@| at (?=.*(?:\.| dot |点))).*)?", re.DOTALL)
"""A clue is never about a title, and about an address it means the part before the @."""


def respell(heard: str, clue: str) -> str | None:
    """The new spelling of all of `heard`, or None if the clue does not settle it."""
    if not heard.strip() or len(heard) > LONGEST_HEARD or len(clue) > LONGEST_CLUE:
        return None
    if has_han(heard) and (chosen := choose_characters(heard, clue)):
        return chosen
    parts, understood = _NAME.fullmatch(heard.strip()), read_clue(clue)
    if not parts or not understood or not re.search("[A-Za-z]", parts[2]):
        return None
    spelled = apply_hints(parts[2], understood)
    shaped = spelled and reshape(spelled, understood)
    return parts[1] + shaped + (parts[3] or "") if shaped else None
