"""Capitals, and what joins the words: "all caps", "one word", "snake case"."""

import re

from asmeant.text.spelling.clues import Clue, Hint

_ADDRESS = re.compile(r"(.+?)((?:@| at (?=.*(?:\.| dot |点))).*)?", re.DOTALL)
_TITLE = re.compile(r"(?:(?:Mr|Mrs|Ms|Dr|Prof)\.? )?")


def reshape(text: str, clue: Clue) -> str | None:
    title = text[: len(text) - len(_TITLE.sub("", text, count=1))]
    address = _ADDRESS.fullmatch(text.removeprefix(title))
    if not address:
        return None
    name = _joined(_cased(address[1].split(), clue), clue)
    for hint in clue.hints:
        if name and hint.kind in ("capital", "small"):
            name = _with_case(name, hint, address[1])
    return title + name + (address[2] or "") if name else None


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
    if len(words) == 1:
        parts = re.split("[-_]", words[0])
        return clue.joiner.join(parts) if len(parts) > 1 or not clue.joiner else None
    said = [word.lower() for word in clue.words]
    seams = range(1, len(words))
    pairs = [(words[seam - 1].lower(), words[seam].lower()) for seam in seams]
    named = [
        seam
        for seam, (left, right) in zip(seams, pairs, strict=True)
        if {left, right} <= {*said} or left + right in said
    ]
    text = words[0]
    for seam in seams:
        text += (clue.joiner if seam in (named or seams) else " ") + words[seam]
    return next((word for word in clue.words if word.lower() == text.lower()), text) if not clue.case else text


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
