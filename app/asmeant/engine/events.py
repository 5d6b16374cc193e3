"""What dictation tells its faces. Events come on the engine's own threads."""

from dataclasses import dataclass
from typing import Literal

State = Literal["loading", "idle", "listening", "finishing"]


@dataclass(frozen=True)
class StateChanged:
    state: State


@dataclass(frozen=True)
class Level:
    peak: float
    """Of the last moment of sound, from 0 to 1."""


@dataclass(frozen=True)
class Pending:
    text: str
    """Heard but not typed: it is unsettled, a modifier is down, or the focus has moved."""


@dataclass(frozen=True)
class Notice:
    message: str
    """One line, with the remedy if there is one. It holds no dictated text."""


@dataclass(frozen=True)
class Downloading:
    name: str
    done_bytes: int
    total_bytes: int


@dataclass(frozen=True)
class Dictated:
    """A dictation is over, typed or not. There is none for a password field."""

    raw: str
    text: str


Event = StateChanged | Level | Pending | Notice | Downloading | Dictated
