"""Finds the spelling that sounds like what was heard and has the letters that were asked for."""

import re
from collections.abc import Iterator

from rapidfuzz.distance import Levenshtein

from asmeant.text.frequency import commonness
from asmeant.text.sounds import bare, likeness, pronounced, sound_key
from asmeant.text.spelling.clues import Clue, Hint
from asmeant.text.words import Replacement, substitute

_WORD = re.compile(r"\b(?!(?:Mr|Mrs|Ms|Dr|Prof)\b)[A-Za-zÀ-ÿ]+(?:(?<=\bO)['’][A-Za-z]+)?(?<!['’]s)", re.ASCII)
_SAME_WORD = 0.85
_RELATED = 0.3
_CLEAR_LEAD = 0.6
"""How far ahead of the next the best spelling must be, on the scale of `commonness`."""


def apply_hints(heard: str, clue: Clue) -> str | None:
    hints = [hint for hint in clue.hints if hint.kind not in ("capital", "small")]
    whole = [hint for hint in hints if _spelled_out(heard, hint, clue)]
    for hint in whole or hints:
        change = _spelled_out(heard, hint, clue) if whole else _amended(heard, hint, clue)
        if change is None:
            return None
        heard = substitute(heard, [change])
    return heard


def _spelled_out(heard: str, hint: Hint, clue: Clue) -> Replacement | None:
    """The words that the letters spell from start to end, if they do."""
    letters = hint.letters
    if hint.kind != "has" or len(letters) < 2:
        return None
    words = list(_WORD.finditer(heard))
    spans = [(first.start(), last.end()) for index, first in enumerate(words) for last in words[index : index + 4]]
    if not spans:
        return None
    start, end = max(spans, key=lambda span: _fit(heard[span[0] : span[1]], letters))
    old = heard[start:end]
    same_outline = sound_key(old) == sound_key(letters) and re.search("[aeiouy]", letters)
    if hint.place or hint.partial or hint.instead_of or len(letters) == 2:
        if not same_outline or (len(letters) < 4 and (hint.place or hint.partial or hint.instead_of)):
            return None
    elif not same_outline and (len(letters) < 0.65 * len(bare(old)) or likeness(old, letters) < _RELATED):
        return None
    if letters.endswith("s") and heard[end : end + 2] in ("'s", "’s") and not old.endswith("s"):
        letters = letters[:-1].rstrip("'")
    return Replacement(start, end, _cased_like(old, letters))


def _fit(old: str, letters: str) -> float:
    return likeness(old, letters) + Levenshtein.normalized_similarity(bare(old), letters) / 2


def _amended(heard: str, hint: Hint, clue: Clue) -> Replacement | None:
    """The best small change to one word, if no other comes close."""
    words = list(_WORD.finditer(heard))
    named = [word for word in words if any(likeness(word[0], said) >= _SAME_WORD for said in clue.words)]
    words = named or {"start": words[:1], "end": words[-1:]}.get(hint.place, words)
    said = {word.lower() for word in clue.words}
    scores = {}
    for word in words:
        old = word[0].lower()
        for new in set(_candidates(old, hint)):
            if (score := _score(old, new, hint)) is not None:
                change = Replacement(word.start(), word.end(), _cased_like(word[0], new))
                scores[change] = score + 3 * (new in said and new != old) - commonness(old)
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)
    if not ranked or (len(ranked) > 1 and scores[ranked[0]] - scores[ranked[1]] < _CLEAR_LEAD):
        return None
    return ranked[0]


def _candidates(word: str, hint: Hint) -> Iterator[str]:
    letters = hint.letters
    if hint.kind == "double" or (hint.kind == "has" and letters == letters[0] * 2 and letters[0] not in "eo"):
        yield from _swapped(word, f"{letters[0]}+", letters[0] * 2, hint)
    elif hint.kind == "single":
        yield from list(_swapped(word, f"{letters}{{2}}", letters, hint)) or [word] * (word.count(letters) == 1)
    elif hint.kind == "lacks":
        yield from _swapped(word, letters, "", hint) if letters in word else [word]
    elif hint.instead_of and hint.instead_of in word:
        yield from _swapped(word, hint.instead_of, letters, hint)
    elif hint.kind == "has" and any(_fits(word, *found.span(), hint) for found in re.finditer(letters, word)):
        yield word
        if letters == "e" and not hint.place and commonness(word + "e") > 3:
            yield word + "e"
    else:
        longest = 0 if hint.kind == "extra" else len(letters) + 1
        for start in range(len(word) + 1):
            for end in range(start, min(start + longest, len(word)) + 1):
                if _fits(word, start, end, hint):
                    yield word[:start] + letters + word[end:]


def _swapped(word: str, old: str, new: str, hint: Hint) -> Iterator[str]:
    for found in re.finditer(old, word):
        if _fits(word, *found.span(), hint):
            yield word[: found.start()] + new + word[found.end() :]


def _fits(word: str, start: int, end: int, hint: Hint) -> bool:
    places = {"": True, "start": start == 0, "end": end == len(word), "middle": start > 0 and end < len(word)}
    return places[hint.place] and word[:start].endswith(hint.after) and word[end:].startswith(hint.before)


def _score(old: str, new: str, hint: Hint) -> float | None:
    """Higher for a known spelling that sounds the same and changes little. None if it is another word."""
    if not new:
        return None
    dictated = hint.kind in ("lacks", "single", "extra") or hint.instead_of or hint.place in ("start", "end")
    same = pronounced(old) == pronounced(new)
    if not same and not dictated and not (sound_key(old) == sound_key(new) and commonness(new)):
        return None
    return min(commonness(new), 4) + 2.5 * same + 8 * (likeness(old, new) - 1) - 0.7 * Levenshtein.distance(old, new)


def _cased_like(old: str, new: str) -> str:
    if old.lower() == new:
        return old
    if old.isupper() and len(old) > 1:
        return new.upper()
    return (
        re.sub(r"^(?:.'|mc)?.", lambda head: head[0][:-1].title() + head[0][-1].upper(), new)
        if old[0].isupper()
        else new
    )
