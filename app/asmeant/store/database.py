"""A SQLite file with a format version, which is the user's alone and keeps no trace of what is deleted."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from asmeant import paths
from asmeant.errors import StoreError

_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class Database:
    """Any thread may use it. A damaged file is set aside, and one from a later release is refused untouched."""

    def __init__(self, path: Path, format: int, schema: str) -> None:
        self.path = path
        self.set_aside: Path | None = None
        """Where a damaged file went."""
        self._lock = threading.RLock()
        with self._named_errors():
            self._connection = self._connect()
            if not self._is_sound(format):
                self._connection.close()
                self.set_aside = paths.set_aside(path)
                self._connection = self._connect()
            self._connection.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")
            if not self._format():
                self._connection.executescript(f"BEGIN; {schema}; PRAGMA user_version = {format}; COMMIT")

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self._named_errors(), self._connection:
            yield self._connection

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def _connect(self) -> sqlite3.Connection:
        if not self.path.exists():
            self.path.touch(0o600)
        return sqlite3.connect(self.path, check_same_thread=False)

    def _format(self) -> int:
        return int(self._connection.execute("PRAGMA user_version").fetchone()[0])

    def _is_sound(self, format: int) -> bool:
        try:
            if (found := self._format()) > format:
                self._connection.close()
                raise StoreError(
                    f"{self.path} has format {found}, and this release reads format {format}: upgrade Asmeant"
                )
            return bool(self._connection.execute("PRAGMA quick_check").fetchone() == ("ok",))
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode & 0xFF in _DAMAGE:
                return False
            raise

    @contextmanager
    def _named_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise StoreError(f"Cannot use {self.path}: {error}") from error
        except OSError as error:
            raise StoreError(f"Cannot use {error.filename or self.path}: {error.strerror}") from error
