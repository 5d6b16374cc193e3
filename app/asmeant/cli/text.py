"""`asmeant refine`."""

import json
import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from tqdm import tqdm

from asmeant.cli.common import RefinerOption, WindowOption, notify, settings_with
from asmeant.errors import InputError

LARGEST_MB = 20


def refine(
    file: Annotated[str, typer.Argument(metavar="FILE", help="UTF-8 text, or - for stdin.")],
    offline: Annotated[bool, typer.Option("--offline", help="One pass, with no window.")] = False,
    jsonl: Annotated[bool, typer.Option("--jsonl", help='Read and write {"id", "text"} rows.')] = False,
    refiner: RefinerOption = None,
    window: WindowOption = None,
) -> None:
    """Clean text as dictation would. A line break is a pause."""
    settings = settings_with(refiner=refiner, window_chunks=window)
    name = "The input" if file == "-" else file
    content = _read(file, name)
    rows = _rows(content, name) if jsonl else []

    from asmeant.engine.parts import load_style
    from asmeant.engine.transcript import refine_text

    style = load_style(settings, notify)
    if not jsonl:
        print(refine_text(content, style, offline))
    for row in tqdm(rows, unit="row", disable=None, leave=False, delay=1):
        tqdm.write(json.dumps(row | {"text": refine_text(row["text"], style, offline)}, ensure_ascii=False))


def _read(file: str, name: str) -> str:
    limit = LARGEST_MB * 2**20
    try:
        with sys.stdin.buffer if file == "-" else Path(file).open("rb") as source:
            data = source.read(limit + 1)
        if len(data) > limit:
            raise InputError(f"{name} is larger than the limit of {LARGEST_MB} MB")
        text = data.decode("utf-8-sig")
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror}") from error
    except UnicodeError as error:
        raise InputError(f"{name} is not UTF-8 text: save it as UTF-8") from error
    if "\0" in text:
        raise InputError(f"{name} is not UTF-8 text: save it as UTF-8")
    return text


def _rows(content: str, name: str) -> list[dict[str, Any]]:
    rows = []
    for number, line in enumerate(content.split("\n"), 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
            json.dumps(row, ensure_ascii=False).encode()  # half of a surrogate pair is valid JSON, but is no text
        except (ValueError, RecursionError) as error:
            raise InputError(f"{name}, line {number}: not JSON ({error})") from error
        if not isinstance(row, dict) or not isinstance(row.get("text"), str):
            raise InputError(f'{name}, line {number}: a row needs a "text" that is a string')
        rows.append(row)
    return rows
