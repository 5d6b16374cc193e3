"""What is kept of a meeting, and its tables."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from asmeant.store.exports import Kind

FORMAT = 1
SCHEMA = """
CREATE TABLE meetings (
    id INTEGER PRIMARY KEY, title TEXT NOT NULL, own_microphone INTEGER NOT NULL DEFAULT 0,
    notes TEXT NOT NULL DEFAULT '', summary TEXT NOT NULL DEFAULT '[]', folded TEXT NOT NULL DEFAULT ''
);
CREATE TABLE tracks (
    meeting INTEGER NOT NULL REFERENCES meetings ON DELETE CASCADE, track TEXT NOT NULL, speaker TEXT NOT NULL,
    transcribed_samples INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (meeting, track)
);
CREATE TABLE lines (
    id INTEGER PRIMARY KEY AUTOINCREMENT, meeting INTEGER NOT NULL REFERENCES meetings ON DELETE CASCADE,
    track TEXT NOT NULL, start_s REAL NOT NULL, end_s REAL NOT NULL, raw TEXT NOT NULL, clean TEXT NOT NULL,
    edit TEXT, echo INTEGER NOT NULL DEFAULT 0, folded TEXT NOT NULL, UNIQUE (meeting, start_s, track)
);
CREATE TABLE changes (
    id INTEGER PRIMARY KEY AUTOINCREMENT, line INTEGER NOT NULL REFERENCES lines ON DELETE CASCADE,
    start INTEGER NOT NULL, old TEXT NOT NULL, new TEXT NOT NULL, evidence TEXT NOT NULL,
    undone INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX changes_by_line ON changes (line)
"""

Track = Literal["me", "others", "file"]
TRACKS: tuple[Track, ...] = ("me", "others", "file")


@dataclass(frozen=True)
class Meeting:
    id: int
    """When it began, in microseconds since 1970."""
    title: str
    own_microphone: bool
    """Whether only the user speaks into the microphone."""
    speakers: dict[Track, str]
    length_s: float

    @property
    def began(self) -> datetime:
        return datetime.fromtimestamp(self.id / 1e6)


@dataclass(frozen=True, slots=True)
class Line:
    track: Track
    start_s: float
    end_s: float
    raw: str
    clean: str
    edit: str | None = None
    """What the user wrote in its place."""
    echo: bool = False
    """Whether it is the far side, heard again through the speakers."""
    id: int = 0
    """Zero until it is stored."""

    @property
    def text(self) -> str:
        if self.edit is not None:
            return self.edit
        return "" if self.echo else self.clean


@dataclass(frozen=True)
class Point:
    """One sentence of a summary, and the ids of the lines that it rests on."""

    kind: Kind
    text: str
    lines: tuple[int, ...]


@dataclass(frozen=True)
class Change:
    """A repaired term: `new` stands at `start` in the line's clean text, where `old` was."""

    line: int
    start: int
    old: str
    new: str
    evidence: str
    undone: bool = False
    id: int = 0


@dataclass(frozen=True)
class Contents:
    meeting: Meeting
    lines: list[Line]
    notes: str
    summary: list[Point]
    changes: list[Change]
