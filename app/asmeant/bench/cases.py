"""Benchmark cases: what is said, what is meant, and the questions that an output is asked."""

import random
import re
from collections.abc import Sequence
from itertools import cycle, islice
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, StringConstraints

from asmeant import paths
from asmeant.bench.rows import read_rows
from asmeant.bench.rubric import Check, holds
from asmeant.errors import InputError

SETS = ("dev", "unseen", "hard")
PASSTHROUGH = "passthrough"

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]

_PAUSE = re.compile(r" ?\| ?")
_PLAIN = {
    "en": (
        "Clouds drifted slowly above those hills.",
        "Several visitors admired our garden.",
        "Fresh bread smells wonderful.",
        "Her neighbours enjoy classical music.",
        "Tall trees surround their meadow.",
        "Both rivers freeze during winter.",
    ),
    "zh": (
        "山坡上开满野花。",
        "邻居们喜欢古典音乐。",
        "湖面显得格外平静。",
        "院子里飘着桂花香。",
        "远处传来阵阵鸟鸣。",
        "河边长着许多柳树。",
    ),
}


class Case(BaseModel):
    """A row of an oral/clean corpus is a case with no scene, kind or checks."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    id: str
    lang: Literal["en", "zh"]
    oral: Text
    clean: str
    scene: str = ""
    kind: str = ""
    checks: tuple[Check, ...] = ()

    @property
    def lines(self) -> str:
        """What is said, with a line break at each pause."""
        return _PAUSE.sub("\n", self.oral)

    def then(self, count: int) -> "Case":
        """With more plain sentences after it, which push it out of the window. None bears on a check."""
        phrases = [phrase for check in self.checks for phrase in (*check.any, *check.spoken, *check.absent)]
        more = list(islice(cycle(text for text in _PLAIN[self.lang] if not holds(text, phrases)), count))
        clean = ("" if self.lang == "zh" else " ").join([self.clean, *more])
        return self.model_copy(update={"oral": " | ".join([self.oral, *more]), "clean": clean})

    def fluent(self) -> "Case":
        """The clean text as the input, which must then come out as it is."""
        return Case(id=f"{self.id} (fluent)", lang=self.lang, oral=self.clean, clean=self.clean, kind=PASSTHROUGH)


def load_cases(name: str) -> list[Case]:
    """One of the sets that we ship, or a file."""
    path = paths.RESOURCES / "bench" / f"{name}.jsonl" if name in SETS else Path(name)
    if not (cases := read_rows(Case, path)):
        raise InputError(f"{path} has no cases")
    return cases


def sample(cases: Sequence[Case], limit: int | None) -> list[Case]:
    """At most `limit`, always the same ones. Even steps would fall in time with a file's order of kinds."""
    chosen = random.Random(0).sample(range(len(cases)), min(limit or len(cases), len(cases)))
    return [cases[index] for index in sorted(chosen)]
