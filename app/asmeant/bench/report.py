"""The accuracy benchmark's results, as Markdown tables or as JSON."""

import json
from collections.abc import Iterator, Mapping, Sequence

from asmeant.bench.accuracy import AS_SPOKEN, STOCK, Run
from asmeant.bench.figures import Figures, Result
from asmeant.bench.rubric import DIMENSIONS

FORMAT = 1

_SCORES = {name: name.capitalize() for name in ("cases", "overall", *DIMENSIONS, "intact")}
_RATES = {"right_words": "Right words", "wer": "WER", "cer": "CER", "mer": "MER"}
_DETAILS = {
    "invented": "Invented",
    "punctuation": "Punctuation",
    "capitals": "Capitals",
    "update_median_ms": "Update ms",
    "update_p90_ms": "90th pct. ms",
}
_ACROSS = {"explanation": "Explanation", "loss_to_stock": "Loss, % of stock's", "case_mean_ms": "Case ms"}
_DECIMALS = {"cases": 0, "invented": 2, "update_median_ms": 0, "update_p90_ms": 0, "case_mean_ms": 0}


def as_text(runs: Sequence[Run], misses: bool) -> str:
    blocks = []
    for run in runs:
        blocks.append(f"## {run.name}")
        if misses and run.name not in (STOCK, AS_SPOKEN):
            blocks += map(_miss, run.misses)
        languages = {name: row for name, row in run.groups.items() if name == "all" or name.startswith("lang:")}
        blocks += [_table(run.groups, _SCORES), _table(languages, _RATES | _DETAILS)]
    if len(runs) > 1:
        blocks += ["## Compared", _table(compared(runs), _SCORES | _RATES | _ACROSS)]
    return "\n\n".join(blocks)


def as_json(runs: Sequence[Run], misses: bool) -> str:
    summary = compared(runs)
    rows = [
        {"name": run.name, "groups": run.groups | {"all": summary[run.name]}}
        | ({"misses": [*map(_miss_row, run.misses)]} if misses else {})
        for run in runs
    ]
    return json.dumps({"format": FORMAT, "runs": rows}, ensure_ascii=False)


def compared(runs: Sequence[Run]) -> dict[str, Figures]:
    """A row a run, with the columns of the paper's tables for Refiner size and for K."""
    rows = {run.name: dict(run.groups["all"]) for run in runs}
    stock_loss = 100 - rows.get(STOCK, {}).get("overall", 100)
    for run in runs:
        row = rows[run.name]
        if (explanation := run.groups.get("scene:explanation", {}).get("overall")) is not None:
            row["explanation"] = explanation
        if stock_loss:
            row["loss_to_stock"] = round(100 * (100 - row["overall"]) / stock_loss, 2)
    return rows


def _table(rows: Mapping[str, Figures], columns: Mapping[str, str]) -> str:
    """Without the columns that no row has."""
    shown = [key for key in columns if any(key in row for row in rows.values())]
    cells = [["", *(columns[key] for key in shown)]]
    for name, row in rows.items():
        cells.append([name, *(f"{row[key]:.{_DECIMALS.get(key, 1)}f}" if key in row else "" for key in shown)])
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(_padded(line, widths))} |" for line in cells)


def _padded(line: Sequence[str], widths: Sequence[int]) -> Iterator[str]:
    yield line[0].ljust(widths[0])
    yield from map(str.rjust, line[1:], widths[1:])


def _miss_row(result: Result) -> dict[str, object]:
    source = result.output.source
    return {
        "id": result.case.id,
        "missed": result.missed,
        "input": result.case.oral if source is None else source.replace("\n", " | "),
        "got": result.output.text,
        "wanted": result.case.clean,
    }


def _miss(result: Result) -> str:
    row = _miss_row(result)
    texts = (f"    {name:8}{row[name]}" for name in ("input", "got", "wanted"))
    return "\n".join([f"{result.case.id}: {', '.join(result.missed)}", *texts])
