"""What is left of dictations that are over: the last one, and text that was not typed."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from asmeant.engine.events import Dictated, Event, Notice
from asmeant.engine.transcript import raw_of, text_of
from asmeant.errors import AsmeantError
from asmeant.store import recovery
from asmeant.text.window import Passage
from asmeant.text.words import join, joined, split


def not_typed(final: str, shown: str, held: str) -> str:
    """What a cancel left out: the typist had `shown`, and `held` of that, and recognition went on to `final`."""
    words, typed = split(final), split(shown)[: max(0, len(split(shown)) - len(split(held)))]
    same = next((n for n, (a, b) in enumerate(zip(words, typed, strict=False)) if a.key != b.key), len(typed))
    return join(words[same:]).lstrip(" ")


class Past:
    """Held text is on disk until it is inserted, or until the end of the next run, which offers it once more."""

    def __init__(self, publish: Callable[[Event], None], insert_hotkey: Callable[[], str]) -> None:
        self.last = Dictated("", "")
        self._publish, self._insert_hotkey = publish, insert_hotkey
        self._held = self._from_last_run = recovery.load_held()
        self._cancelled = ""

    def remember(self, passages: Sequence[Passage], cancelled_rest: str | None = None) -> None:
        self.last = Dictated(raw_of(passages), text_of(passages))
        self._cancelled = "" if cancelled_rest is None else joined(self._cancelled, cancelled_rest)
        self._publish(self.last)

    def forget_cancelled(self) -> None:
        self._cancelled = ""

    def hold(self, text: str) -> bool:
        """Returns whether all that is held is safe on disk."""
        self._held = joined(self._held, text)
        safe = self._save()
        if text:
            self.offer()
        return safe

    def offer(self) -> None:
        if self._held:
            how = self._insert_hotkey() or "`asmeant insert`"
            self._publish(Notice(f"Some text was not typed. Put the caret where it belongs, and use {how}"))

    def take(self) -> tuple[str, bool]:
        """The text to insert, and whether it was held. If so it stays on disk until the next `hold`."""
        held, self._held, self._from_last_run = self._held, "", ""
        if not (text := held or self._cancelled or self.last.text):
            raise AsmeantError("There is no dictation to insert")
        return text, bool(held)

    def close(self) -> None:
        if self._from_last_run:
            self._held = self._held.removeprefix(self._from_last_run).lstrip(" ")
            self._save()

    def _save(self) -> bool:
        with suppress(OSError):
            recovery.save_held(self._held)
            return True
        return False
