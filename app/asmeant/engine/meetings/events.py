"""What the meetings engine publishes, from any of its threads."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from asmeant.engine.events import Notice
from asmeant.store.meeting_records import Line, Track

Task = Literal["importing", "waiting", "transcribing", "summarising", "repairing"]
"""A meeting is "waiting" while the models load."""


@dataclass(frozen=True)
class Revised:
    """Lines that are new, or that replace those with the same id."""

    meeting: int
    lines: list[Line]


@dataclass(frozen=True)
class Drafted:
    """Words that are still being spoken. They replace the track's draft before."""

    meeting: int
    track: Track
    line: Line | None


@dataclass(frozen=True)
class Levels:
    peaks: dict[Track, float]
    length_s: float


@dataclass(frozen=True)
class Recording:
    meeting: int | None
    paused: bool = False


@dataclass(frozen=True)
class Progress:
    meeting: int
    task: Task
    done: float | None
    """From 0 to 1, or None once the task is over."""


@dataclass(frozen=True)
class Changed:
    """The meeting is new, gone, or different in more than its lines."""

    meeting: int


Event = Revised | Drafted | Levels | Recording | Progress | Changed | Notice
Publish = Callable[[Event], None]
