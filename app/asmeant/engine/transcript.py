"""From recognised words to the text that the user sees: commands, window, dictionary and script."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from asmeant.settings import Settings
from asmeant.text.commands import spoken_commands
from asmeant.text.dictionary import Dictionary
from asmeant.text.script import traditional
from asmeant.text.window import Passage, Update, Window
from asmeant.text.words import Refine, Word, chain, following, paused, split


@dataclass(frozen=True)
class Style:
    """All that decides how recognised words become text."""

    settings: Settings
    refine: Refine
    dictionary: Dictionary = field(default_factory=lambda: Dictionary([]))

    def changed(self, **values: object) -> "Style":
        """With other settings, of those that need no other model."""
        return replace(self, settings=self.settings.changed(**values))


class Transcript:
    """The window's methods, with the user's settings applied round them."""

    def __init__(self, style: Style) -> None:
        settings = style.settings
        refine = chain(spoken_commands, style.refine) if settings.spoken_commands else style.refine
        self._style = style
        self._window = Window(refine, settings.window_chunks, settings.chunk_chars)

    def feed(self, words: list[Word]) -> Update:
        return self._styled(self._window.feed(words))

    def preview(self, words: list[Word], at_pause: bool) -> Update:
        return self._styled(self._window.preview(words, at_pause))

    def finish(self) -> Update:
        return self._styled(self._window.finish())

    def _styled(self, update: Update) -> Update:
        return Update([*map(self._passage, update.settled)], [*map(self._passage, update.live)])

    def _passage(self, passage: Passage) -> Passage:
        raw, text = passage.raw, self._style.dictionary.apply(passage.text)
        if self._style.settings.chinese_script == "traditional":
            raw, text = traditional(raw), traditional(text)
        return replace(passage, raw=raw, text=text)


def text_of(passages: Iterable[Passage]) -> str:
    return "".join(passage.text for passage in passages)


def raw_of(passages: Iterable[Passage]) -> str:
    return "".join(passage.raw for passage in passages)


def refine_text(text: str, style: Style, offline: bool = False) -> str:
    """Clean text as if it were being heard, each line up to a pause; or, offline, in one pass."""
    lines = [words for line in text.splitlines() if (words := split(line))]
    if offline:  # a window that nothing leaves, and that is refined once
        everything = style.settings.model_copy(update={"window_chunks": len(text) + 1})
        style = replace(style, settings=everything)
        lines = [_with_pauses(lines)]
    transcript = Transcript(style)
    settled = [passage for words in lines for passage in transcript.feed(words).settled]
    return text_of(settled + transcript.finish().settled)


def _with_pauses(lines: list[list[Word]]) -> list[Word]:
    words: list[Word] = []
    for line in lines:
        words += paused(following(words[-1] if words else None, line))
    return words
