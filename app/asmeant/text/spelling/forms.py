"""Capitals, and what joins the words: "all caps", "one word", "snake case"."""

import re
from itertools import pairwise

from asmeant.text.spelling.clues import Clue, Hint


def reshape(text: str, clue: Clue) -> str | None:
    shaped = _joined(_cased(text.split(), clue), clue)
    for hint in clue.hints:
        if shaped and hint.kind in ("capital", "small"):
            shaped = _with_case(shaped, hint, text)
    return shaped


def _cased(words: list[str], clue: Clue) -> list[str]:
    titled = [word[0].upper() + word[1:] for word in words]
    return {
        "": words,
        "upper": [word.upper() for word in words],
        "lower": [word.lower() for word in words],
        "title": titled,
        "pascal": titled,
        "camel": [word.lower() for word in words[:1]] + titled[1:],
    }[clue.case]


def _joined(words: list[str], clue: Clue) -> str | None:
    if clue.joiner is None:
        return " ".join(words)
    if clue.joiner == " ":  # With no hyphen, Anne-Marie is two words and e-mail is one.
        return re.sub("-(?=[A-Z])", " ", " ".join(words)).replace("-", "")
    if len(words) == 1:
        parts = re.split("[-_]", words[0])
        return clue.joiner.join(parts) if len(parts) > 1 or not clue.joiner else None
    said = {word.lower() for word in clue.words}
    seams = list(pairwise(word.lower() for word in words))
    named = [seam for seam in seams if set(seam) <= said or "".join(seam) in said]
    text = words[0]
    for seam, word in zip(seams, words[1:], strict=True):
        if named and seam not in named:
            text += " " + word
        elif not clue.joiner and not clue.case and word.istitle() and seam[0] not in ("mc", "mac"):
            text += word.lower()
        else:
            text += clue.joiner + word
    return text


def _with_case(name: str, hint: Hint, spaced: str) -> str | None:
    """Of several such letters, the one that began a word is meant."""
    places = [found.start() for found in re.finditer(hint.letters, name, re.IGNORECASE)]
    if len(places) > 1:
        initials = [found.start() for found in re.finditer(rf"\b{hint.letters}", spaced, re.IGNORECASE)]
        ranks = [spaced[:start].lower().count(hint.letters) for start in initials]
        places = [places[rank] for rank in ranks if rank < len(places)]
    if not places:
        return None
    start = places[-1]
    letters = hint.letters.upper() if hint.kind == "capital" else hint.letters
    return name[:start] + letters + name[start + len(letters) :]
