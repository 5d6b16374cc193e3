"""Term repair on long recordings: the errors on rare words and on all words, before and after."""

import time
from collections.abc import Iterable
from dataclasses import astuple, dataclass
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from asmeant.audio.files import read_audio
from asmeant.bench.manifest import Recording, load_manifest
from asmeant.bench.rates import units
from asmeant.engine.parts import Parts
from asmeant.engine.pipeline import transcribe
from asmeant.engine.terms import repair_passages
from asmeant.engine.transcript import text_of
from asmeant.errors import InputError
from asmeant.sound import RATE


@dataclass(frozen=True)
class Errors:
    rare: int
    rare_words: int
    all: int
    words: int

    def __add__(self, other: "Errors") -> "Errors":
        return Errors(*(ours + theirs for ours, theirs in zip(astuple(self), astuple(other), strict=True)))

    @property
    def biased_rate(self) -> float:
        return 100 * self.rare / max(1, self.rare_words)

    @property
    def rate(self) -> float:
        return 100 * self.all / max(1, self.words)


@dataclass(frozen=True)
class Result:
    name: str
    before: Errors
    after: Errors
    audio_s: float
    repair_s: float

    def __str__(self) -> str:
        before, after = self.before, self.after
        return (
            f"{self.name}: rare-word errors {before.rare} → {after.rare} of {before.rare_words}"
            f" ({(after.rare - before.rare) / max(1, before.rare):+.1%}),"
            f" B-WER {before.biased_rate:.1f} → {after.biased_rate:.1f}, WER {before.rate:.2f} → {after.rate:.2f},"
            f" repaired in {self.repair_s / max(1, self.audio_s):.2f} of its length"
        )


def load_recordings(manifest: Path, tuning: bool) -> list[Recording]:
    """Of the rows that list rare words, the first half is for tuning and the rest for reporting."""
    found = [row for row in load_manifest(manifest) if row.text and row.rare_words]
    if not (chosen := found[: len(found) // 2] if tuning else found[len(found) // 2 :]):
        raise InputError(f"{manifest} lists too few recordings with text and rare_words")
    return chosen


def count_errors(reference: str, hypothesis: str, rare_words: Iterable[str]) -> Errors:
    """An error is on a rare word if one was replaced, left out or put in."""
    wanted, got = units(reference), units(hypothesis)
    rare = {unit for word in rare_words for unit in units(word)}
    edits = Levenshtein.editops(wanted, got)
    hit = [got[edit.dest_pos] if edit.tag == "insert" else wanted[edit.src_pos] for edit in edits]
    return Errors(sum(word in rare for word in hit), sum(word in rare for word in wanted), len(edits), len(wanted))


def measure(recording: Recording, parts: Parts) -> Result:
    audio = read_audio(recording.path)
    heard = transcribe(audio, parts)
    start = time.perf_counter()
    repaired = repair_passages(heard, audio, parts)
    repair_s = time.perf_counter() - start
    before, after = (count_errors(recording.text, text_of(p), recording.rare_words) for p in (heard, repaired))
    return Result(recording.id, before, after, len(audio) / RATE, repair_s)


def total(results: list[Result]) -> Result:
    nothing = Errors(0, 0, 0, 0)
    return Result(
        "All",
        sum((result.before for result in results), nothing),
        sum((result.after for result in results), nothing),
        sum(result.audio_s for result in results),
        sum(result.repair_s for result in results),
    )
