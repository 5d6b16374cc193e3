"""What a text field showed over time, and the figures that follow from it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from rapidfuzz.distance import Levenshtein

from asmeant.sound import Audio
from asmeant.text.diff import tail_edit
from asmeant.text.words import keys


@dataclass(frozen=True)
class Timeline:
    shown: Sequence[tuple[float, str]]
    """Seconds from the first sample, and the whole text from then on."""

    @property
    def text(self) -> str:
        return self.shown[-1][1] if self.shown else ""

    def wait_s(self, stop_s: float) -> float:
        """From stop until the system has given its last result."""
        return max(0, self.shown[-1][0] - stop_s) if self.shown else 0

    def erased(self) -> int:
        return sum(tail_edit(a, b).erase for a, b in pairwise(["", *(text for _, text in self.shown)]))

    def lags_s(self, spoken: Sequence[tuple[str, float]]) -> list[float]:
        """For each word, given with the time that it ends: how much later it first shows."""
        words = [word for word, _ in spoken]
        first: dict[int, float] = {}
        for time_s, text in self.shown:
            said = sum(end_s < time_s + 0.5 for _, end_s in spoken)
            for block in Levenshtein.opcodes(words[:said], keys(text)):
                if block.tag == "equal":
                    for index in range(block.src_start, block.src_end):
                        first.setdefault(index, time_s)
        return [time_s - spoken[index][1] for index, time_s in first.items()]


Peer = Callable[[Audio, str], Timeline]
"""Another live transcriber. It takes a clip and its language."""
