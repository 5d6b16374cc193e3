"""Spelled letters, alone or among English numbers: "U S B", "B twelve", "A four seven"."""

import re
from collections.abc import Iterator
from string import ascii_uppercase

from asmeant.text.grammar import words
from asmeant.text.words import Replacement
from asmeant.text.written import vocabulary as v
from asmeant.text.written.spoken import SPOKEN, Number, read

_LETTER = r"(?!a (?:hundred|thousand|.illion)|[ap] m\b)[a-z](?![a-z0-9'’&/+#-]|\.[a-z])"
_PART = re.compile(rf"({_LETTER})|{SPOKEN}", re.IGNORECASE | re.ASCII)
_SEQUENCE = re.compile(
    rf"(?<![\w'’&/.-])(?<!\b[ap] (?=m\b))(?:{_LETTER}|{SPOKEN})(?>(?: (?:{_LETTER}|{SPOKEN}))*)",
    re.IGNORECASE | re.ASCII,
)
_LONE_LETTER = re.compile(r"\b(?<!['’])[A-Zb-z]\b", re.ASCII)
_ACRONYMS = words(
    "AI API ATM AWS BBC CEO CFO CI CLI CPU CSS CSV CTO CV DNS ETA EU FAQ FBI GPS GPU HDMI HR HTML HTTP HTTPS ID IP "
    "IT MRI NHS PC PDF PR QA RSVP SDK SMS SQL SSD SSH SSL TCP TLS TV UI UK URL USA USB UTC UX VAT VIP VPN XML"
)
_NUMBERED = words("Q V MP EC")
"""Letters that start a code even when the recogniser writes no capitals."""


def _acronym(letters: str) -> str | None:
    upper = letters.upper()
    if upper in _ACRONYMS and letters not in ("aI", "It"):
        return upper
    pronoun = letters.endswith("I") or (len(letters) == 2 and letters[0] in "AI")
    if letters.isupper() and len(letters) > 1 and not pronoun and upper not in ascii_uppercase and len(set(upper)) > 1:
        return upper
    return None


def _code(parts: list[re.Match[str]], whole: Number) -> str | None:
    pieces = [part[1] or ".".join("".join(read(side)) for side in part[0].split(" point ")) for part in parts]
    letters = "".join(part[1] or "" for part in parts)
    before, after = whole.before[0], whole.after[0]
    if not letters or not all(piece[:1].isalnum() and piece[-1].isalnum() for piece in pieces):
        return None
    labelled = before in v.LABELS or before in v.LONG_LABELS
    if not letters.isupper() and not (labelled or (letters.upper() in _NUMBERED and parts[0][1])):
        return None
    if not parts[-1][1] and (after in v.UNITS or after in v.PERIODS or whole.right.startswith("-")):
        return None
    if parts[-1][1] and letters.lower() in v.MEASURES:
        return f"{pieces[0]} {letters}" if len(pieces) == len(letters) + 1 and not parts[0][1] else None
    format_name = pieces[0] != "1" and letters in "DGK"
    if not parts[0][1] and len(parts) == 2 and len(pieces[0]) == 1 and not labelled and not format_name:
        return None  # "With one L" counts letters.
    if parts[-1][0].endswith(" O") and len(read(parts[-1][0])) == 2:
        return "".join(pieces)[:-1] + "O"  # A capital is the letter, as in "H two O".
    if letters == "I":
        return f"I-{pieces[1]}" if before in ("on", "take", "the", "onto") and len(pieces[-1]) > 1 else None
    if letters == "A" and parts[0][1] and not before and len(read(parts[1][0])) == 1:
        return None
    code = "".join(pieces)
    return code.lower() if letters in ("v", "V") and parts[0][1] else code.upper()


def _without_words(parts: list[re.Match[str]]) -> list[re.Match[str]]:
    """Without an article or a pronoun at either end: "a U S B stick", "at gate B two I waited"."""
    spelled = "".join(part[0] for part in parts)
    if spelled.upper() in _ACRONYMS and (spelled.isupper() or spelled.islower()):
        return parts
    if parts[0][0] == "a":
        parts = parts[1:]
    return parts[:-1] if parts and parts[-1][0] in ("a", "i", "I") else parts


def find(text: str) -> Iterator[Replacement]:
    if not _LONE_LETTER.search(text):
        return
    for sequence in _SEQUENCE.finditer(text):
        if " " not in sequence[0] or len(sequence[0]) > 120:
            continue
        parts = _without_words(list(_PART.finditer(text, *sequence.span())))
        if len(parts) < 2:
            continue
        whole = Number(text, parts[0].start(), parts[-1].end())
        spelled = all(part[1] for part in parts)
        if written := _acronym("".join(part[1] for part in parts)) if spelled else _code(parts, whole):
            yield whole.written(written)
