"""Reads marked-up dictations (see resources/oral/README.md) into words with roles."""

import re
from dataclasses import dataclass, field, replace

from asmeant.refiner.labels import Role
from asmeant.text.words import Word, gap_between, has_han, join, split

_PART = re.compile(
    r"<(?P<filler>[^<>\[\]{}]*)>"
    r"|\[(\d):(?=.*\(\2[:=])(?P<target>[^<>\[\]{}]*)\]"  # without its (1:…), "[1:30]" is a time
    r"|\[(?P<dropped>[^<>\[\]{}]*)\]"
    r"|\{(?P<edit>[^<>\[\]{}]*)\}|(?P<keep>[^<>\[\]{}]+)"
)
_POINTER = re.compile(r" ?\(\d=([^()]*)\)|\(\d:([^()]*)\)")
REMOVED = (Role.FILLER, Role.DROPPED, Role.EDIT, Role.VALUE, Role.CLUE)


class MarkupError(ValueError):
    """A line that does not follow the markup."""


@dataclass(frozen=True, slots=True)
class Spoken:
    """A word as it was said, with what should become of it."""

    word: Word
    role: Role = Role.KEEP
    clean_punct: str = ""
    """For a word that stays, the punctuation after it in the clean text."""
    unsure: bool = False
    """It goes, but the source does not say whether as a filler, a dropped word or a phrase."""


@dataclass(frozen=True)
class Dictation:
    spoken: list[Spoken]
    clean: str
    spellings: list[str] = field(default_factory=list)

    @property
    def oral(self) -> str:
        return join(item.word for item in self.spoken).strip()

    @property
    def chinese(self) -> bool:
        return has_han(self.clean)


def parse(line: str, kept: Role = Role.KEEP) -> Dictation:
    parts = list(_PART.finditer(line))
    if sum(len(part[0]) for part in parts) != len(line):
        raise MarkupError("marks are nested or not closed")
    characters: list[tuple[str, Role]] = []
    results: list[str] = []
    spellings: list[str] = []
    for part in parts:
        kind = str(part.lastgroup)
        if kind != "edit":
            role = kept if kind == "keep" else Role[kind.upper()]
            characters += [(character, role) for character in part[kind]]
            continue
        pieces = _POINTER.split(part[kind])
        spelled = [result for result in pieces[1::3] if result]
        spellings += spelled
        for index, piece in enumerate(pieces):
            if piece and index % 3:
                results.append(piece)
            if piece and index % 3 != 1:
                role = Role.VALUE if index % 3 == 2 else Role.CLUE if spelled else Role.EDIT
                characters += [(character, role) for character in piece]
    if len(results) != sum(part.lastgroup == "target" for part in parts):
        raise MarkupError("each [1:…] needs one (1:…) or (1=…)")
    if re.search(r"\(\d[:=]", "".join(character for character, _ in characters)):
        raise MarkupError("(1:…) stands outside an editing phrase")
    values = iter(results)
    clean = "".join(next(values) if part.lastgroup == "target" else part["keep"] or "" for part in parts)
    clean = re.sub(r" +(?=[,.?!](?: |$))", "", " ".join(clean.split()))
    return Dictation(_words(characters), clean, spellings)


def _words(characters: list[tuple[str, Role]]) -> list[Spoken]:
    """A word takes the role of its first letter. Punctuation that is kept goes to the last kept word."""
    text = "".join(character for character, _ in characters)
    position = len(text) - len(text.lstrip())
    spoken: list[Spoken] = []
    last_kept = None
    for word in split(text):
        start = position + len(word.gap)
        end = start + len(word.text)
        position = end + len(word.punct)
        role = characters[start][1]
        if len({role in REMOVED for _, role in characters[start:end]}) > 1 and not word.han:
            raise MarkupError(f"a mark splits the word {word.text!r}")
        kept_punct = "".join(mark for mark, role in characters[end:position] if role not in REMOVED)
        if not any(character.isalnum() for character in word.text) and word.text in ",.，。" and spoken:
            kept_punct = word.text * (role not in REMOVED)  # punctuation that a mark left adrift
            spoken[-1] = replace(spoken[-1], word=replace(spoken[-1].word, punct=word.text))
        else:
            said = word.punct[-1] if re.fullmatch("[,.?，。？]{2}", word.punct) else word.punct
            gap = gap_between(spoken[-1].word, word) if spoken and word.gap else ""
            spoken.append(Spoken(Word(word.text, said, gap), role))
            if role not in REMOVED:
                last_kept = len(spoken) - 1
        if kept_punct and last_kept is not None:
            spoken[last_kept] = replace(spoken[last_kept], clean_punct=kept_punct)
    return spoken
