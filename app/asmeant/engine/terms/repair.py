"""The two ways in: lines of a meeting, and passages of a file."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

from rapidfuzz.distance import Hamming

from asmeant.engine.parts import Parts
from asmeant.engine.terms import loop
from asmeant.engine.terms.acoustic import AcousticDecider
from asmeant.engine.terms.agent import ChatDecider
from asmeant.engine.terms.ear import Ear
from asmeant.engine.terms.glossary import Glossary
from asmeant.engine.terms.record import Record, TermChange, TimedText
from asmeant.engine.terms.scenes import MARGIN_S
from asmeant.recognizer.base import Recognizer
from asmeant.refiner.chat import Chat, load_chat
from asmeant.sound import RATE, Audio
from asmeant.text.script import tidy_chinese, traditional
from asmeant.text.window import Passage
from asmeant.text.words import Replacement, has_han, substitute


def repair_terms(
    texts: Sequence[TimedText],
    audio_of: Callable[[int], Audio],
    recognizer: Recognizer,
    *,
    languages: Sequence[str],
    known: Sequence[str],
    context: str = "",
    chat: Chat | None = None,
    on_progress: Callable[[float], None] = lambda _: None,
) -> list[TermChange]:
    """The changes are in order, do not overlap, and count characters in the texts as given.

    `audio_of(i)` is the sound of line i, with the same margin on both sides. `known` is the dictionary's terms,
    `context` a title and notes. `on_progress` is told the share done, and may raise to cancel.
    """
    lines = [replace(line, text=_simplified(line.text), raw=_simplified(line.raw)) for line in texts]
    known, context = [_simplified(term.strip()) for term in known if term.strip()], _simplified(context)
    record = Record(lines, known)
    ear = Ear(record, audio_of, recognizer, languages)
    if chat:
        decider: loop.Decider = ChatDecider(record, ear, chat, known, context)
    else:
        decider = AcousticDecider(record, ear, Glossary((line.text for line in lines), known, context))
    mostly_chinese = 2 * sum(scene.language == "zh" for scene in ear.scenes) > len(ear.scenes)
    try:
        loop.run(record, decider, "zh" if mostly_chinese else "en", on_progress)
    finally:
        ear.forget()
    on_progress(1)
    script = traditional if _is_traditional("".join(line.text for line in texts)) else str
    changes = sorted(record.changes, key=lambda change: (change.line, change.start))
    return [replace(c, old=texts[c.line].text[c.start : c.end], new=script(c.new)) for c in changes]


def repair_passages(passages: list[Passage], audio: Audio, parts: Parts) -> list[Passage]:
    def audio_of(index: int) -> Audio:
        start_s, end_s = passages[index].start_s - MARGIN_S, passages[index].end_s + MARGIN_S
        return audio[max(0, round(start_s * RATE)) : round(end_s * RATE)]

    settings = parts.style.settings
    changes = repair_terms(
        [TimedText(passage.start_s, passage.end_s, passage.text, passage.raw) for passage in passages],
        audio_of,
        parts.recognizer,
        languages=settings.languages,
        known=parts.style.dictionary.terms,
        chat=load_chat(settings),
    )
    return [
        replace(p, text=substitute(p.text, [Replacement(c.start, c.end, c.new) for c in changes if c.line == index]))
        for index, p in enumerate(passages)
    ]


def _is_traditional(text: str) -> bool:
    return Hamming.distance(text, _simplified(text)) > Hamming.distance(text, traditional(text))


def _simplified(text: str) -> str:
    """The word lists are in Simplified Chinese. Each character keeps its place."""
    return "".join(map(_simple, text)) if has_han(text) else text


@cache
def _simple(character: str) -> str:
    return tidy_chinese(character)[0] if has_han(character) else character
