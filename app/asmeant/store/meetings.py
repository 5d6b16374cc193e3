"""Meetings on disk: the text in one database, and the sound in a folder for each meeting."""

import shutil
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from sqlite3 import Connection

from pydantic import TypeAdapter

from asmeant import paths
from asmeant.errors import StoreError
from asmeant.sound import RATE
from asmeant.store import tapes
from asmeant.store.database import Database
from asmeant.store.meeting_records import FORMAT, SCHEMA, TRACKS, Change, Contents, Line, Meeting, Point, Track
from asmeant.store.search import fold, search_words
from asmeant.text.words import keys

_FOLDER = "meetings"
_SUMMARY = TypeAdapter(list[Point])
_RECOVERED_SPEAKERS: dict[Track, str] = {"me": "Me", "others": "Others", "file": ""}


def has_meetings() -> bool:
    return (paths.data_dir() / _FOLDER).exists()


class MeetingStore:
    def __init__(self) -> None:
        try:
            self.folder = paths.data_dir(_FOLDER)
        except OSError as error:
            raise StoreError(f"Cannot use {error.filename}: {error.strerror}") from error
        self.database = Database(self.folder / "meetings.sqlite", FORMAT, SCHEMA)
        self._adopt_sound()

    def close(self) -> None:
        self.database.close()

    def tape(self, meeting: int, track: Track) -> tapes.Tape:
        return tapes.Tape(self._sound_folder(meeting) / f"{track}{tapes.SUFFIX}")

    def create(self, title: str, speakers: Mapping[Track, str], own_microphone: bool = False) -> int:
        with self.database.transaction() as db:
            latest: int = db.execute("SELECT coalesce(max(id), 0) FROM meetings").fetchone()[0]
            meeting = max(time.time_ns() // 1000, latest + 1)
            _insert(db, meeting, title, speakers, own_microphone)
            self._sound_folder(meeting).mkdir(0o700)
        return meeting

    def delete(self, meeting: int) -> None:
        """The sound goes first, which makes room on a full disk."""
        with self.database.transaction() as db:
            if self._sound_folder(meeting).exists():
                shutil.rmtree(self._sound_folder(meeting))
            db.execute("DELETE FROM meetings WHERE id = ?", [meeting])

    def meetings(self, query: str = "") -> list[Meeting]:
        """Those that have every word of the query in their title, notes or lines. The newest comes first."""
        words = search_words(query)
        has_word = "(instr(folded, ?{0}) OR EXISTS (SELECT 1 FROM lines WHERE meeting = m.id AND instr(folded, ?{0})))"
        return self._meetings(" AND ".join(["1", *(has_word.format(n + 1) for n in range(len(words)))]), words)

    def matching_lines(self, meeting: int, query: str) -> set[int]:
        """The ids of the lines that have any word of the query."""
        select = "SELECT id FROM lines WHERE meeting = ? AND instr(folded, ?)"
        with self.database.transaction() as db:
            return {line for word in search_words(query) for (line,) in db.execute(select, [meeting, word])}

    def meeting(self, meeting: int) -> Meeting:
        if not (found := self._meetings("id = ?", [meeting])):
            raise StoreError("The meeting has been deleted")
        return found[0]

    def contents(self, meeting: int) -> Contents:
        found = self.meeting(meeting)
        with self.database.transaction() as db:
            notes, summary = db.execute("SELECT notes, summary FROM meetings WHERE id = ?", [meeting]).fetchone()
            lines = _lines(db, "meeting = ?", meeting)
            return Contents(found, lines, notes, _SUMMARY.validate_json(summary), _changes(db, "meeting = ?", meeting))

    def rename(self, meeting: int, title: str) -> None:
        with self.database.transaction() as db:
            db.execute("UPDATE meetings SET title = ? WHERE id = ?", [title, meeting])
            _refold_meeting(db, meeting)

    def save_notes(self, meeting: int, notes: str) -> None:
        with self.database.transaction() as db:
            db.execute("UPDATE meetings SET notes = ? WHERE id = ?", [notes, meeting])
            _refold_meeting(db, meeting)

    def rename_speaker(self, meeting: int, track: Track, speaker: str) -> None:
        with self.database.transaction() as db:
            db.execute("UPDATE tracks SET speaker = ? WHERE meeting = ? AND track = ?", [speaker, meeting, track])

    def save_summary(self, meeting: int, points: list[Point]) -> None:
        with self.database.transaction() as db:
            db.execute("UPDATE meetings SET summary = ? WHERE id = ?", [_SUMMARY.dump_json(points).decode(), meeting])

    def lines_during(self, meeting: int, start_s: float, end_s: float) -> list[Line]:
        with self.database.transaction() as db:  # no line lasts a minute, and the bound lets the index serve
            return _lines(db, "meeting = ?1 AND start_s BETWEEN ?2 - 60 AND ?3 AND end_s > ?2", meeting, start_s, end_s)

    def revise(self, meeting: int, lines: Sequence[Line]) -> list[Line]:
        """Adds lines, or replaces the clean text of those with the same track and start. Edits stay."""
        stored: list[Line] = []
        corrects_an_edit = False
        with self.database.transaction() as db:
            for line in lines:
                if old := _lines(db, "meeting = ? AND start_s = ? AND track = ?", meeting, line.start_s, line.track):
                    corrects_an_edit |= old[0].edit is not None and keys(old[0].clean) != keys(line.clean)
                    stored.append(_save(db, meeting, replace(old[0], clean=line.clean)))
                else:  # the words of a correction may have moved into the edited line, where nobody sees them
                    stored.append(_save(db, meeting, replace(line, edit=line.raw) if corrects_an_edit else line))
        return stored

    def edit(self, meeting: int, line: int, text: str | None) -> list[Line]:
        """None brings back the clean text."""
        with self.database.transaction() as db:
            return [_save(db, meeting, replace(old, edit=text)) for old in _lines(db, "id = ?", line)]

    def mark_echo(self, meeting: int, line: int) -> list[Line]:
        with self.database.transaction() as db:
            return [_save(db, meeting, replace(old, echo=True)) for old in _lines(db, "id = ?", line)]

    def transcribed_samples(self, meeting: int, track: Track) -> int:
        """Where transcription goes on from. After a crash, that is the end of the last stored line."""
        with self.database.transaction() as db:
            where = "WHERE meeting = ?1 AND track = ?2"
            marked, end_s = db.execute(
                f"SELECT (SELECT transcribed_samples FROM tracks {where}), (SELECT max(end_s) FROM lines {where})",
                [meeting, track],
            ).fetchone()
        return max(marked or 0, round((end_s or 0) * RATE))

    def mark_transcribed(self, meeting: int, track: Track, samples: int) -> None:
        with self.database.transaction() as db:
            change = "UPDATE tracks SET transcribed_samples = ? WHERE meeting = ? AND track = ?"
            db.execute(change, [samples, meeting, track])

    def unfinished(self) -> list[int]:
        """The meetings with sound that has not been transcribed."""
        with self.database.transaction() as db:
            rows = db.execute("SELECT meeting, track, transcribed_samples FROM tracks").fetchall()
        return sorted({meeting for meeting, track, done in rows if self.tape(meeting, track).samples > done})

    def apply_changes(self, meeting: int, changes: Sequence[Change]) -> int:
        """Returns how many were made. Edited lines stay as they are, and what the user undid is not done again."""
        count = 0
        with self.database.transaction() as db:
            undone = {(c.line, c.old, c.new) for c in _changes(db, "meeting = ? AND undone", meeting)}
            for c in sorted(changes, key=lambda change: -change.start):
                if (c.line, c.old, c.new) not in undone and _splice(db, meeting, c.line, c.start, c.old, c.new):
                    add = "INSERT INTO changes (line, start, old, new, evidence) VALUES (?, ?, ?, ?, ?)"
                    db.execute(add, [c.line, c.start, c.old, c.new, c.evidence])
                    count += 1
        return count

    def undo_change(self, meeting: int, change: int) -> None:
        with self.database.transaction() as db:
            for found in _changes(db, "changes.id = ? AND NOT undone", change):
                if not _splice(db, meeting, found.line, found.start, found.new, found.old):
                    raise StoreError("The line has changed since, so it stays as it is")
                db.execute("UPDATE changes SET undone = 1 WHERE id = ?", [change])

    def _sound_folder(self, meeting: int) -> Path:
        return self.folder / str(meeting)

    def _meetings(self, where: str, values: Sequence[object]) -> list[Meeting]:
        found = []
        with self.database.transaction() as db:
            select = f"SELECT id, title, own_microphone FROM meetings m WHERE {where} ORDER BY id DESC"
            for meeting, title, own in db.execute(select, values).fetchall():
                speakers = dict(db.execute("SELECT track, speaker FROM tracks WHERE meeting = ?", [meeting]))
                length_s = max(self.tape(meeting, track).length_s for track in speakers)
                found.append(Meeting(meeting, title, bool(own), speakers, length_s))
        return found

    def _adopt_sound(self) -> None:
        """Sound that a lost database described becomes meetings again."""
        with self.database.transaction() as db:
            known = {meeting for (meeting,) in db.execute("SELECT id FROM meetings")}
            for meeting in {int(folder.name) for folder in self.folder.glob("[0-9]" * 16)} - known:
                if speakers := {t: _RECOVERED_SPEAKERS[t] for t in TRACKS if self.tape(meeting, t).samples}:
                    _insert(db, meeting, "Recovered meeting", speakers, own_microphone=False)


def _insert(db: Connection, meeting: int, title: str, speakers: Mapping[Track, str], own_microphone: bool) -> None:
    add = "INSERT INTO meetings (id, title, own_microphone, folded) VALUES (?, ?, ?, ?)"
    db.execute(add, [meeting, title, own_microphone, fold(title)])
    rows = [(meeting, track, speaker) for track, speaker in speakers.items()]
    db.executemany("INSERT INTO tracks (meeting, track, speaker) VALUES (?, ?, ?)", rows)


def _refold_meeting(db: Connection, meeting: int) -> None:
    for title, notes in db.execute("SELECT title, notes FROM meetings WHERE id = ?", [meeting]).fetchall():
        db.execute("UPDATE meetings SET folded = ? WHERE id = ?", [fold(f"{title}\n{notes}"), meeting])


def _lines(db: Connection, where: str, *values: object) -> list[Line]:
    columns = "track, start_s, end_s, raw, clean, edit, echo, id"
    select = f"SELECT {columns} FROM lines WHERE {where} ORDER BY start_s, track"
    return [Line(*row) for row in db.execute(select, values)]


def _changes(db: Connection, where: str, *values: object) -> list[Change]:
    columns = "line, start, old, new, evidence, undone, changes.id"
    select = f"SELECT {columns} FROM lines JOIN changes ON line = lines.id WHERE {where} ORDER BY start_s, start"
    return [Change(*row) for row in db.execute(select, values)]


def _save(db: Connection, meeting: int, line: Line) -> Line:
    heard = [line.id or None, meeting, line.track, line.start_s, line.end_s, line.raw]
    cursor = db.execute(
        "INSERT INTO lines VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)"
        " ON CONFLICT (id) DO UPDATE SET clean = ?7, edit = ?8, echo = ?9, folded = ?10",
        [*heard, line.clean, line.edit, line.echo, fold(line.text)],
    )
    return replace(line, id=line.id or cursor.lastrowid or 0)


def _splice(db: Connection, meeting: int, line: int, start: int, old: str, new: str) -> bool:
    """Replaces text in a line that is not edited and still has it there. Later changes in it move along."""
    for found in _lines(db, "id = ? AND edit IS NULL", line):
        if found.clean.startswith(old, start):
            _save(db, meeting, replace(found, clean=found.clean[:start] + new + found.clean[start + len(old) :]))
            move = "UPDATE changes SET start = start + ? WHERE line = ? AND start > ?"
            db.execute(move, [len(new) - len(old), line, start])
            return True
    return False
