"""Past dictations: in memory, and in SQLite too while the user wants them saved."""

import sqlite3
import time
import uuid
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import astuple, dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from asmeant import paths
from asmeant.errors import StoreError
from asmeant.store.database import Database
from asmeant.store.search import fold, search_words

FORMAT = 1
_DAY_S = 86_400
_SCHEMA = "CREATE TABLE dictations (id TEXT PRIMARY KEY, time_s REAL NOT NULL, raw TEXT NOT NULL, text TEXT NOT NULL)"


@dataclass(frozen=True)
class Record:
    id: str
    time_s: float
    raw: str
    text: str

    @cached_property
    def searchable(self) -> str:
        return fold(f"{self.raw}\n{self.text}")


def history_path() -> Path:
    return paths.data_dir() / "history.sqlite"


class History:
    """For one thread at a time. What is on disk stays there when saving is turned off, until it is deleted."""

    def __init__(self, clock: Callable[[], float] = time.time) -> None:
        self._clock = clock
        self._path = history_path()
        self._file: Database | None = None
        self._records: dict[str, Record] = {}
        self._saving, self._days = False, float("inf")

    def load(self) -> None:
        if self._path.exists():
            with self._database() as database:
                rows = database.execute("SELECT id, time_s, raw, text FROM dictations ORDER BY time_s")
                self._records = {row[0]: Record(*row) for row in rows} | self._records

    def configure(self, saving: bool, days: int) -> None:
        self._saving, self._days = saving, days
        self._expire()

    def add(self, raw: str, text: str) -> None:
        """If it cannot be saved, it is still kept in memory."""
        record = Record(uuid.uuid4().hex, self._clock(), raw, text)
        self._records[record.id] = record
        if self._saving:
            with self._database() as database:
                database.execute("INSERT INTO dictations VALUES (?, ?, ?, ?)", astuple(record))
        self._expire()

    def search(self, query: str = "", limit: int | None = None) -> list[Record]:
        """Newest first, those that hold every word. Case, accents and the Chinese script do not count."""
        self._expire()
        words = search_words(query)
        found = (record for record in reversed(self._records.values()) if all(w in record.searchable for w in words))
        return list(islice(found, limit))

    def delete(self, ids: Collection[str]) -> None:
        if ids and self._path.exists():
            with self._database() as database:
                database.executemany("DELETE FROM dictations WHERE id = ?", [(one,) for one in ids])
        for one in ids:
            self._records.pop(one, None)

    def clear(self) -> None:
        self.delete(list(self._records))

    def close(self) -> None:
        if self._file:
            self._file.close()

    def _expire(self) -> None:
        # Settings that were lost come back with saving off and a short retention, which must not cost the history.
        if self._saving:
            oldest_s = self._clock() - self._days * _DAY_S
            self.delete([record.id for record in self._records.values() if record.time_s < oldest_s])

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        """The file is made only once there is something to save. Damage is told after the work is done."""
        opening = self._file is None
        self._file = self._file or Database(self._path, FORMAT, _SCHEMA)
        with self._file.transaction() as database:
            yield database
        if opening and self._file.set_aside:
            raise StoreError(f"The history was damaged, and is set aside as {self._file.set_aside}")
