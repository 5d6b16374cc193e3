"""Runs systems over cases."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from tqdm import tqdm

from asmeant.bench import systems
from asmeant.bench.cases import Case
from asmeant.bench.figures import Figures, Result, grouped
from asmeant.bench.rubric import Mark
from asmeant.bench.systems import Sound, System
from asmeant.engine.transcript import Style
from asmeant.progress import Notify, Progress
from asmeant.recognizer.base import Recognizer
from asmeant.refiner.load import load_refiner
from asmeant.settings import Settings

STOCK = "stock Whisper"
AS_SPOKEN = "as spoken"

Marker = Callable[[Case, str], list[Mark]]


def by_checks(case: Case, text: str) -> list[Mark]:
    return [check.mark(text) for check in case.checks]


@dataclass(frozen=True)
class Hearing:
    sound: Sound
    recognizer: Recognizer
    whisper_folder: Path


@dataclass(frozen=True)
class Run:
    name: str
    results: list[Result]
    fluent: list[Result]
    """For a corpus of pairs: the clean side as the input. It counts towards "intact" and nothing else."""

    @cached_property
    def groups(self) -> dict[str, Figures]:
        groups = grouped(self.results)
        if self.fluent:
            for name, figures in grouped(self.fluent).items():
                groups.get(name, {})["intact"] = figures["intact"]
        return groups

    @property
    def misses(self) -> list[Result]:
        return [result for result in self.results + self.fluent if result.missed]


class _Entrant:
    """A Refiner that fails hands over to a simpler one, whose scores must not pass for its own."""

    def __init__(self, settings: Settings, notify: Notify, progress: Progress | None) -> None:
        self._notify = notify
        self.style = Style(settings, load_refiner(settings, self._told, progress))
        self.failed = False  # what it says as it loads is no failure

    def _told(self, message: str) -> None:
        self.failed = True
        self._notify(message)


@dataclass(frozen=True)
class Bench:
    cases: Sequence[Case]
    marker: Marker = by_checks
    hearing: Hearing | None = None
    pairs: bool = False

    def runs(
        self,
        refiners: Sequence[Settings],
        windows: Sequence[int | None],
        notify: Notify,
        progress: Progress | None = None,
    ) -> Iterator[Run]:
        """The baseline, if there is one, then each Refiner at each K. None for K is one pass."""
        # A wrong name must not wait to be found until the runs before it are done, and then lose them.
        entrants = [_Entrant(settings, notify, progress) for settings in refiners]
        if self.hearing:
            yield self._run(STOCK, systems.stock_whisper(self.hearing.whisper_folder, self.hearing.sound))
        elif self.pairs:
            yield self._run(AS_SPOKEN, systems.as_spoken)
        for entrant in entrants:
            for window in windows:
                name = f"{entrant.style.settings.refiner}, {f'K={window}' if window else 'offline'}"
                run = self._run(name, self._ours(entrant.style, window))
                yield replace(run, name=f"{name}, with a stand-in") if entrant.failed else run

    def _ours(self, style: Style, window: int | None) -> System:
        style = style.changed(window_chunks=window) if window else style
        if self.hearing:
            return systems.from_audio(style, window is None, self.hearing.recognizer, self.hearing.sound)
        return systems.from_text(style, window is None)

    def _run(self, name: str, system: System) -> Run:
        def results(cases: Sequence[Case]) -> list[Result]:
            outputs = ((case, system(case)) for case in tqdm(cases, name, unit="case", disable=None, leave=False))
            return [Result(case, output, self.marker(case, output.text)) for case, output in outputs]

        fluent = [case.fluent() for case in self.cases if self.pairs and case.clean.strip()]
        return Run(name, results(self.cases), results(fluent))
