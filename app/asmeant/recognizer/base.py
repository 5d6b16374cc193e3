"""What the engine asks of a recogniser."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from asmeant.sound import Audio


@dataclass(frozen=True)
class Heard:
    text: str
    language: str
    tokens: tuple[int, ...] = ()
    """The recogniser's own form of the text, to serve as the next draft."""


@dataclass(frozen=True)
class Hint:
    languages: Sequence[str]
    """The speech is in one of these. The first is the likeliest."""
    terms: Sequence[str] = ()
    before: str = ""
    """The words that this audio runs on from."""
    draft: Heard | None = None
    """What was heard in the first part of the same audio."""


class Recognizer(Protocol):
    def recognize(self, audio: Audio, hint: Hint) -> Heard:
        """At most 30 seconds of speech."""

    def preview(self, audio: Audio, hint: Hint, abandon: Callable[[], bool]) -> Heard | None:
        """The same for speech that is still going on. None if abandoned, doubtful, or not worth its cost."""
