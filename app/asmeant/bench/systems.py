"""What is measured: each system turns a case into text."""

import hashlib
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from asmeant import paths
from asmeant.audio.files import read_audio
from asmeant.audio.voice import Voice
from asmeant.bench.cases import Case
from asmeant.bench.stock import Stock
from asmeant.engine.parts import Parts
from asmeant.engine.pipeline import transcribe
from asmeant.engine.transcript import Style, raw_of, refine_text, text_of
from asmeant.errors import InputError
from asmeant.recognizer.base import Recognizer
from asmeant.refiner.load import unchanged
from asmeant.sound import Audio, to_wav
from asmeant.text.script import tidy_chinese
from asmeant.text.words import Refined, Word

Sound = Callable[[Case], Audio]


@dataclass(frozen=True)
class Output:
    text: str
    source: str | None = None
    """What the Refiner was given, where there is a Refiner."""
    updates_s: Sequence[float] = ()
    total_s: float | None = None


System = Callable[[Case], Output]


def as_spoken(case: Case) -> Output:
    return Output(case.lines.replace("\n", "" if case.lang == "zh" else " "))


def from_text(style: Style, offline: bool) -> System:
    def run(case: Case) -> Output:
        timed, updates_s = _timed(style)
        start = time.perf_counter()
        text = refine_text(case.lines, timed, offline)
        return Output(text, case.lines, updates_s, time.perf_counter() - start)

    return run


def from_audio(style: Style, offline: bool, recognizer: Recognizer, sound: Sound) -> System:
    def run(case: Case) -> Output:
        audio = sound(case)
        timed, updates_s = _timed(style)
        start = time.perf_counter()
        passages = transcribe(audio, Parts(recognizer, replace(style, refine=unchanged) if offline else timed))
        heard = raw_of(passages)
        text = refine_text(heard, timed, offline=True) if offline else text_of(passages)
        return Output(text, heard, updates_s, time.perf_counter() - start)

    return run


def stock_whisper(folder: Path, sound: Sound) -> System:
    """It is not marked down for its choice of script."""
    stock = Stock(folder)

    def run(case: Case) -> Output:
        audio = sound(case)
        start = time.perf_counter()
        text = stock.with_defaults(audio, case.lang)
        return Output(tidy_chinese(text) if case.lang == "zh" else text, total_s=time.perf_counter() - start)

    return run


class Speakers:
    """A voice for each language. Each case is spoken once, and kept in the data folder."""

    def __init__(self, files: Sequence[Path]) -> None:
        self.voices = {"zh" if voice.chinese else "en": voice for voice in map(Voice, files)}
        if len(self.voices) < len(files):
            raise InputError("Give one --voice for each language: two of these speak the same")

    def __call__(self, case: Case) -> Audio:
        voice = self.voices[case.lang]
        path = paths.data_dir("bench", voice.name) / f"{hashlib.sha256(case.lines.encode()).hexdigest()[:32]}.wav"
        if not path.exists():
            paths.write_atomically(path, to_wav(voice.speak(case.lines)))
        return read_audio(path)


def _timed(style: Style) -> tuple[Style, list[float]]:
    """The same style, and a list that gains the time of each call to its Refiner."""
    times_s: list[float] = []

    def refine(words: Sequence[Word]) -> Refined:
        start = time.perf_counter()
        refined = style.refine(words)
        times_s.append(time.perf_counter() - start)
        return refined

    return replace(style, refine=refine), times_s
