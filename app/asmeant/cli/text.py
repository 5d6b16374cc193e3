"""`asmeant refine`."""

import json
import unicodedata
from pathlib import Path
from typing import Annotated, Any

import typer
from tqdm import tqdm

from asmeant.cli.common import RefinerOption, WindowOption, download_bars, notify, settings_with
from asmeant.errors import InputError
from asmeant.reading import name_of, plain, read_text


def refine(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="UTF-8 text, or - for stdin.", readable=False)],
    offline: Annotated[bool, typer.Option("--offline", help="One pass, with no window.")] = False,
    jsonl: Annotated[bool, typer.Option("--jsonl", help='Read and write {"id", "text"} rows.')] = False,
    refiner: RefinerOption = None,
    window: WindowOption = None,
) -> None:
    """Clean text as dictation would. A line break is a pause."""
    settings = settings_with(refiner=refiner, window_chunks=window)
    content = read_text(file)
    rows = _rows(content, name_of(file)) if jsonl else []

    from asmeant.engine.parts import load_style
    from asmeant.engine.transcript import refine_text

    with download_bars() as progress:
        style = load_style(settings, notify, progress)
    if not jsonl:
        print(refine_text(plain(content), style, offline))
    for row in tqdm(rows, unit="row", disable=None, leave=False, delay=1):
        tqdm.write(json.dumps(row | {"text": refine_text(plain(row["text"]), style, offline)}, ensure_ascii=False))


def _rows(content: str, name: str) -> list[dict[str, Any]]:
    rows = []
    for number, line in enumerate(content.split("\n"), 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
            json.dumps(row, ensure_ascii=False).encode()  # half of a surrogate pair is valid JSON, but is no text
        except json.JSONDecodeError as error:
            found = unicodedata.name(line[error.pos : error.pos + 1] or "\n", "end of the line").lower()
            raise InputError(
                f"{name}, line {number}: not JSON at column {error.colno} ({found}): {error.msg}"
            ) from error
        except (ValueError, RecursionError) as error:
            raise InputError(f"{name}, line {number}: not JSON ({error})") from error
        if not isinstance(row, dict) or not isinstance(row.get("text"), str):
            raise InputError(f'{name}, line {number}: a row needs a "text" that is a string')
        rows.append(row)
    return rows
