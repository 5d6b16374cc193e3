"""Text that was dictated but not typed."""

from contextlib import suppress

from asmeant.store import recovery
from asmeant.text.words import join, joined, split


def not_typed(final: str, shown: str, held: str) -> str:
    """What a cancel left out: the typist had `shown`, and `held` of that, and recognition went on to `final`."""
    words, typed = split(final), split(shown)[: max(0, len(split(shown)) - len(split(held)))]
    same = next((n for n, (a, b) in enumerate(zip(words, typed, strict=False)) if a.key != b.key), len(typed))
    return join(words[same:]).lstrip(" ")


class Held:
    """It is on disk until it is inserted, or until the end of the next run, which offers it once more."""

    def __init__(self) -> None:
        self.text = self._from_last_run = recovery.load_held()

    def add(self, text: str) -> bool:
        """Returns whether it is safe on disk."""
        self.text = joined(self.text, text)
        return self.save()

    def take(self) -> str:
        """It stays on disk until the next `save`."""
        text, self.text, self._from_last_run = self.text, "", ""
        return text

    def save(self) -> bool:
        with suppress(OSError):
            recovery.save_held(self.text)
            return True
        return False

    def close(self) -> None:
        self.text = self.text.removeprefix(self._from_last_run).lstrip(" ")
        if self._from_last_run:
            self.save()
