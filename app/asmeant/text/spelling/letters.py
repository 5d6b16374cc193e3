"""Finds the spelling that sounds like what was heard and has the letters that were asked for."""

import re
from collections.abc import Iterable, Iterator

from rapidfuzz.distance import Levenshtein

from asmeant.text.frequency import commonness
from asmeant.text.sounds import bare, likeness, pronounced, sound_key
from asmeant.text.spelling.clues import Clue, Hint
from asmeant.text.words import Replacement, substitute

_WORD = re.compile(r"(?<![^\W\d])(?<!\w['’])(?:[OD]['’])?[A-Za-zÀ-ɏ]+")
_VOWELS = set("aeiouy")
_KNOWN = 3
_SAME_WORD = 0.85
_RELATED = 0.3
_CLEAR_LEAD = 0.6
"""How far ahead of the next the best spelling must be, on the scale of `commonness`."""


def apply_hints(heard: str, clue: Clue) -> str | None:
    hints = [hint for hint in clue.hints if hint.kind not in ("capital", "small")]
    whole = [hint for hint in hints if _spelled_out(heard, hint, clue)]
    if whole and any(len(hint.letters) > 3 and hint not in whole for hint in hints):
        return None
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
    if not _covers(hint, old):
        return None
    if letters.endswith("s") and heard[end : end + 2] in ("'s", "’s") and not old.endswith("s"):
        letters = letters[:-1].rstrip("'")
    return Replacement(start, end, _cased_like(old, letters) if _VOWELS & set(letters) else letters.upper())


def _fit(old: str, letters: str) -> float:
    """A little better for more words: a recogniser makes several short ones of a name that it does not know."""
    return likeness(old, letters) + Levenshtein.normalized_similarity(bare(old), letters) / 2 + old.count(" ") / 12


def _covers(hint: Hint, old: str) -> bool:
    letters, length = hint.letters, len(bare(old))
    said_of_part = hint.place or hint.partial or hint.instead_of
    if sound_key(old) == sound_key(letters):
        return len(letters) > 3 or (not said_of_part and (len(letters) == 3 or bool(_VOWELS & set(letters))))
    stops_short = sound_key(old).startswith(sound_key(letters)) and len(letters) <= length - 2
    if said_of_part or stops_short or len(letters) < max(3, min(length, 4), 0.6 * length):
        return False
    return likeness(old, letters) >= _RELATED


def _amended(heard: str, hint: Hint, clue: Clue) -> Replacement | None:
    """The best small change to one word, if no other comes close."""
    words = list(_WORD.finditer(heard))
    named = [word for word in words if any(likeness(word[0], said) >= _SAME_WORD for said in clue.words)]
    words = named or {"start": words[:1], "end": words[-1:]}.get(hint.place, words)
    words = [word for word in words if hint.instead_of in word[0].lower()] or words
    said = {word.lower() for word in clue.words}
    scores = {}
    for word in words:
        old = word[0].lower()
        for new in set(_candidates(old, hint)):
            if (score := _score(old, new, hint)) is not None:
                change = Replacement(word.start(), word.end(), _cased_like(word[0], new))
                scores[change] = score + 3 * (new in said and new != old) - min(commonness(old), 4)
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)
    if not ranked or (len(ranked) > 1 and scores[ranked[0]] - scores[ranked[1]] < _CLEAR_LEAD):
        return None
    return ranked[0]


def _candidates(word: str, hint: Hint) -> Iterable[str]:
    letters = hint.letters * 2 if hint.kind == "double" else hint.letters
    if hint.kind == "single":
        return list(_swapped(word, letters * 2, letters, hint)) or [word] * (word.count(letters) == 1)
    if hint.kind == "lacks":
        return _swapped(word, letters, "", hint) if letters in word else [word]
    if hint.instead_of and hint.instead_of in word:
        return _swapped(word, hint.instead_of, letters, hint)
    if letters == letters[0] * 2 and letters[0] not in _VOWELS:
        return _swapped(word, "c?k+" if letters == "kk" else f"{letters[0]}+", letters, hint)
    if hint.kind == "extra":
        return _spliced(word, letters, 0, hint)
    if not any(_swapped(word, letters, letters, hint)):
        moved = word.replace(letters, "", 1) if hint.after or hint.before else word
        return _spliced(moved, letters, len(letters) + 1, hint)
    # "Sidney, with a Y" has its Y already, and may yet mean Sydney.
    rivals = [new for new in _spliced(word, letters, 1, hint) if new != word and commonness(new) > _KNOWN]
    unclear = letters in _VOWELS and any(len(new) >= len(word) and likeness(word, new) > 0.9 for new in rivals)
    return [] if unclear else [word]


def _spliced(word: str, letters: str, most_replaced: int, hint: Hint) -> Iterator[str]:
    for start in range(len(word) + 1):
        for end in range(start, min(start + most_replaced, len(word)) + 1):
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
    # An H is silent almost anywhere, so the sound alone cannot place it.
    same = pronounced(old) == pronounced(new) and (hint.letters != "h" or commonness(new) > 0)
    if not same and not dictated and not (sound_key(old) == sound_key(new) and commonness(new)):
        return None
    change = Levenshtein.distance(old, new) + max(0, len(new) - len(old) - len(hint.letters) + 1)
    return min(commonness(new), 4) + 2.5 * same + 8 * (likeness(old, new) - 1) - 0.7 * change


def _cased_like(old: str, new: str) -> str:
    if old.lower() == new:
        return old
    if old.isupper() and len(old) > 1:
        return new.upper()
    if not old[0].isupper():
        return new
    return re.sub(r"^(.'|mc|)(.)", lambda head: head[1].title() + head[2].upper(), new)
