"""The personal dictionary on disk, and as CSV for spreadsheets."""

import csv
import io
import re
from collections.abc import Iterable
from pathlib import Path

from pydantic import BaseModel, ValidationError

from asmeant import paths
from asmeant.errors import InputError, StoreError
from asmeant.text.dictionary import Entry

FORMAT = 1
LARGEST_CSV_MB = 10
_COLUMNS = ["written", "spoken"]
_FORMULA = r"['\s]*[=+\-@＝＋－＠]"


class DamagedDictionaryError(StoreError):
    """The file is there, but it is not a dictionary."""


class _Versioned(BaseModel):
    format: int


class _File(_Versioned):
    entries: list[Entry]


def dictionary_path() -> Path:
    return paths.config_dir() / "dictionary.json"


def load() -> list[Entry]:
    path = dictionary_path()
    try:
        text = path.read_text(encoding="utf-8-sig")
        if (found := _Versioned.model_validate_json(text).format) > FORMAT:
            raise StoreError(f"{path} has format {found}, and this release reads format {FORMAT}: upgrade Asmeant")
        return _File.model_validate_json(text).entries
    except FileNotFoundError:
        return []
    except OSError as error:
        raise StoreError(f"Cannot read {path}: {error.strerror}") from error
    except UnicodeError as error:
        raise DamagedDictionaryError(f"{path} is not UTF-8 text: save it as UTF-8") from error
    except ValidationError as error:
        raise DamagedDictionaryError(f"{path} is damaged: {error.errors()[0]['msg']}") from error


def save(entries: Iterable[Entry]) -> None:
    """A damaged file is set aside first, and one from a later release is refused."""
    path = dictionary_path()
    content = _File(format=FORMAT, entries=list(entries)).model_dump_json(indent=1, exclude_defaults=True)
    try:
        try:
            load()
        except DamagedDictionaryError:
            paths.set_aside(path)
        paths.write_atomically(path, content.encode())
    except OSError as error:
        raise StoreError(f"Cannot save {path}: {error.strerror}") from error


def import_csv(path: Path) -> list[Entry]:
    """The columns are `written` and, if wanted, `spoken`. A header may give them in the other order."""
    rows = _rows(path)
    has_header = bool(rows) and _is_header(rows[0])
    columns = [cell.strip().lower() for cell in rows[0]] if has_header else _COLUMNS
    entries = []
    for number, row in enumerate(rows[has_header:], start=1 + has_header):
        cells = [re.sub(f"^'(?={_FORMULA})", "", cell.strip(" \t\xa0")) for cell in row]
        named = dict(zip(columns, cells, strict=False))
        if not any(cells):
            continue
        if any(cells[len(columns) :]):
            raise InputError(f"{path}, row {number}: more columns than {' and '.join(filter(None, columns))}")
        if not named.get("written"):
            raise InputError(f"{path}, row {number}: nothing to write")
        entries.append(Entry(named["written"], named.get("spoken", "")))
    return entries


def export_csv(entries: Iterable[Entry], path: Path) -> None:
    """With the BOM by which Excel knows UTF-8, and an apostrophe before what would run as a formula."""
    table = io.StringIO()
    rows = ([re.sub(f"^(?={_FORMULA})", "'", cell) for cell in (e.written, e.spoken)] for e in entries)
    csv.writer(table, quoting=csv.QUOTE_ALL).writerows([_COLUMNS, *rows])
    try:
        paths.write_atomically(path, table.getvalue().encode("utf-8-sig"))
    except OSError as error:
        raise StoreError(f"Cannot save {path}: {error.strerror}") from error


def _rows(path: Path) -> list[list[str]]:
    try:
        if path.stat().st_size > LARGEST_CSV_MB * 2**20:
            raise InputError(f"{path} is larger than {LARGEST_CSV_MB} MB")
        text = path.read_text(encoding="utf-8-sig")
        if "\0" in text:
            raise UnicodeError
        delimiter = max("\t,;", key=lambda delimiter: _fit(text, delimiter))
        return list(csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}") from error
    except UnicodeError as error:
        raise InputError(f'{path} is not UTF-8 text: save it as "CSV UTF-8"') from error
    except csv.Error as error:
        raise InputError(f"{path} is not CSV: {error}") from error


def _fit(text: str, delimiter: str) -> tuple[bool, int, int]:
    """csv.Sniffer fails on one column and on line breaks in cells. Unlike prose, a delimiter has no space after it."""
    rows = list(csv.reader(io.StringIO(text), delimiter=delimiter))
    divided = [row for row in rows if len(row) > 1]
    return bool(rows) and _is_header(rows[0]), sum(not row[1].startswith(" ") for row in divided), len(divided)


def _is_header(row: list[str]) -> bool:
    return {cell.strip().lower() for cell in row} - {""} in ({"written"}, set(_COLUMNS))
