"""Term repair on long recordings: the errors on rare words and on all words, before and after."""

import json
import time
from collections.abc import Iterable
from dataclasses import astuple, dataclass
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from asmeant.audio.files import read_audio
from asmeant.bench.rates import units
from asmeant.bench.speed_clips import audio_path
from asmeant.engine.parts import Parts
from asmeant.engine.pipeline import transcribe
from asmeant.engine.terms import repair_passages
from asmeant.engine.transcript import text_of
from asmeant.errors import InputError
from asmeant.sound import RATE


@dataclass(frozen=True)
class Recording:
    name: str
    path: Path
    text: str
    rare_words: list[str]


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
    try:
        rows = [json.loads(line) for line in manifest.read_text(encoding="utf-8-sig").splitlines() if line.strip()]
        found = [
            Recording(row["id"], audio_path(manifest, row["path"]), str(row["text"]), [*map(str, row["rare_words"])])
            for row in rows
            if row.get("rare_words")
        ]
    except OSError as error:
        raise InputError(f"Cannot read {manifest}: {error.strerror}") from error
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{manifest} must hold one JSON object a line, with id, path, text and rare_words") from error
    if not (chosen := found[: len(found) // 2] if tuning else found[len(found) // 2 :]):
        raise InputError(f"{manifest} lists too few recordings with rare_words")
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
    return Result(recording.name, before, after, len(audio) / RATE, repair_s)


def total(results: list[Result]) -> Result:
    nothing = Errors(0, 0, 0, 0)
    return Result(
        "All",
        sum((result.before for result in results), nothing),
        sum((result.after for result in results), nothing),
        sum(result.audio_s for result in results),
        sum(result.repair_s for result in results),
    )
