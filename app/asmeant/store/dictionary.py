"""The personal dictionary on disk, and as CSV for spreadsheets."""

import csv
import io
import re
from collections.abc import Iterable
from pathlib import Path

from pydantic import BaseModel, ValidationError

from asmeant import paths
from asmeant.errors import InputError, StoreError
from asmeant.reading import read_text
from asmeant.text.dictionary import Entry
from asmeant.text.grammar import words

FORMAT = 1
LARGEST_CSV_MB = 10
_COLUMNS = ["written", "spoken"]
_OTHER_HEADERS = words(
    "written spoken term word name phrase text replacement replace with from to notes note comment "
    "词 词语 词条 术语 名称 姓名 写法 读法 说法 替换 替换为 备注"
)
_FORMULA = r"['\s]*[=+\-@＝＋－＠]"

_Row = tuple[int, list[str]]
"""A row's number, and its cells."""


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
    columns = _COLUMNS
    if rows and _is_header(rows[0][1]):
        columns = [cell.strip().lower() for cell in rows.pop(0)[1]]
    elif rows and len(names := _names(rows[0][1])) > 1 and names <= _OTHER_HEADERS:
        raise InputError(f"{path}, row {rows[0][0]}: a header has the columns written and spoken, and no others")
    entries = []
    for number, row in rows:
        cells = [re.sub(f"^'(?={_FORMULA})", "", cell.lstrip(" \t\xa0")) for cell in row]
        named = dict(zip(columns, cells, strict=False))
        if any(map(str.strip, cells[len(columns) :])):
            raise InputError(f"{path}, row {number}: more columns than {' and '.join(filter(None, columns))}")
        entries.append(Entry(named.get("written", ""), named.get("spoken", "")))
        if not entries[-1].written:
            raise InputError(f"{path}, row {number}: nothing to write")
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


def _rows(path: Path) -> list[_Row]:
    """Without blank rows, and without the line by which a file tells Excel its delimiter."""
    text = re.sub(r"\Asep=.$", "", read_text(path, LARGEST_CSV_MB), flags=re.MULTILINE)
    try:
        delimiter = max("\t,;", key=lambda delimiter: _fit(text, delimiter))
        table = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
        rows = [(number, row) for number, row in enumerate(table, 1) if _names(row)]
        tight = _fit(text, delimiter)[:2] != (False, 0)
    except csv.Error as error:
        raise InputError(f"{path} is not CSV: {error}") from error
    # In a plain list, "Acme, Inc." would become a rule that writes Acme for every "Inc."
    divided = [number for number, row in rows if len(row) > 1]
    if not tight and 0 < len(divided) < len(rows):
        raise InputError(f"{path}, row {divided[0]}: one term or two columns? Put quotes round it, or add a header")
    return rows


def _fit(text: str, delimiter: str) -> tuple[bool, int, int]:
    """csv.Sniffer fails on one column and on line breaks in cells. Unlike prose, a delimiter has no space after it."""
    rows = list(csv.reader(io.StringIO(text.lstrip()), delimiter=delimiter))
    divided = [row for row in rows if len(row) > 1]
    return bool(rows) and _is_header(rows[0]), sum(not row[1].startswith(" ") for row in divided), len(divided)


def _is_header(row: list[str]) -> bool:
    return _names(row) in ({"written"}, set(_COLUMNS))


def _names(row: list[str]) -> set[str]:
    return {cell.strip().lower() for cell in row} - {""}
