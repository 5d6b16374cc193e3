"""From outputs to figures."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from asmeant.bench.cases import PASSTHROUGH, Case
from asmeant.bench.rates import error_rate, rate_name, units
from asmeant.bench.rubric import DIMENSIONS, Mark, score, tokens
from asmeant.bench.systems import Output
from asmeant.text.words import HAN

Figures = dict[str, float]
"""A figure that no case bears on is left out."""

_SPACE_BESIDE_CHINESE = re.compile(rf" (?=[{HAN}])|(?<=[{HAN}，。？！；：、]) ")


@dataclass(frozen=True)
class Result:
    case: Case
    output: Output
    marks: Sequence[Mark]

    @property
    def right_words(self) -> bool:
        return tokens(self.output.text) == tokens(self.case.clean)

    @property
    def missed(self) -> list[str]:
        """The dimension of each question that lost points, or "words" for a fault that no question saw."""
        return [mark.dim for mark in self.marks if mark.got < mark.best] or ([] if self.right_words else ["words"])

    @property
    def invented(self) -> list[str]:
        """Words that are in neither the Refiner's input nor the clean text, in any form."""
        known = {word for text in (self.output.source or "", self.case.clean) for word in (*tokens(text), *units(text))}
        return [word for word in tokens(self.output.text) if word not in known and not known.issuperset(units(word))]


def grouped(results: Sequence[Result]) -> dict[str, Figures]:
    """For all cases, and for each language, scene and kind."""
    groups = defaultdict(list, {"all": list(results)})
    for field in ("lang", "scene", "kind"):
        for result in results:
            if value := getattr(result.case, field):
                groups[f"{field}:{value}"].append(result)
    return {name: figures(members) for name, members in groups.items()}


def figures(results: Sequence[Result]) -> Figures:
    marks = [mark for result in results for mark in result.marks]
    found: dict[str, float | None] = {
        "cases": len(results),
        "overall": score(marks),
        **{str(dim): score(mark for mark in marks if mark.dim == dim) for dim in DIMENSIONS},
        "intact": _percent(result.right_words for result in results if result.case.kind == PASSTHROUGH),
        **_exactness(results),
        **_error_rates(results),
        "invented": _invented_percent([result for result in results if result.output.source is not None]),
        **_latency([result.output for result in results]),
    }
    return {name: round(value, 2) for name, value in found.items() if value is not None}


def _percent(answers: Iterable[bool]) -> float | None:
    answers = list(answers)
    return 100 * sum(answers) / len(answers) if answers else None


def _exactness(results: Sequence[Result]) -> dict[str, float | None]:
    """Punctuation and capitals are judged where the words are right, so that no fault counts twice."""
    right = [(_tidy(result.output.text), _tidy(result.case.clean)) for result in results if result.right_words]
    return {
        "right_words": _percent(result.right_words for result in results),
        "punctuation": _percent(got.lower() == wanted.lower() for got, wanted in right),
        "capitals": _percent(_letters(got) == _letters(wanted) for got, wanted in right if _letters(wanted)),
    }


def _tidy(text: str) -> str:
    return _SPACE_BESIDE_CHINESE.sub("", " ".join(text.replace("’", "'").split()))


def _letters(text: str) -> list[str]:
    return re.findall("[A-Za-z]", text)


def _error_rates(results: Sequence[Result]) -> Figures:
    by_rate = defaultdict(list)
    for result in results:
        by_rate[rate_name(result.case.clean)].append(result)
    return {
        name: error_rate([result.case.clean for result in members], [result.output.text for result in members])
        for name, members in by_rate.items()
    }


def _invented_percent(results: Sequence[Result]) -> float | None:
    written = sum(len(tokens(result.output.text)) for result in results)
    return 100 * sum(len(result.invented) for result in results) / written if written else None


def _latency(outputs: Sequence[Output]) -> Figures:
    found = {}
    if updates_ms := [1000 * time_s for output in outputs for time_s in output.updates_s]:
        found["update_median_ms"], found["update_p90_ms"] = np.percentile(updates_ms, [50, 90]).tolist()
    if totals_ms := [1000 * output.total_s for output in outputs if output.total_s is not None]:
        found["case_mean_ms"] = sum(totals_ms) / len(totals_ms)
    return found
