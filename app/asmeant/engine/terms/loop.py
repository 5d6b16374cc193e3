"""The loop of Agentic-GER (Zhu et al. 2026, section 2), with the paper's limits."""

from collections.abc import Callable
from typing import Protocol

from asmeant.engine.terms.record import Decision, Record, Span

SUSPECTS_A_ROUND = {"en": 8, "zh": 4}
MOST_ROUNDS = 32
MOST_EDITS = 48
_SURVEY_SHARE = 0.4

Progress = Callable[[float], None]


class Decider(Protocol):
    def survey(self, on_progress: Progress) -> None:
        """Take in the whole recording, once."""

    def suspects(self, most: int) -> list[Span]:
        """Spans to check next, given the record's text and memory. Empty when there are no more."""

    def decide(self, suspect: Span) -> Decision:
        """Hear it again, and keep or edit it."""

    def share_done(self) -> float: ...


def run(record: Record, decider: Decider, language: str, on_progress: Progress) -> None:
    decider.survey(lambda share: on_progress(share * _SURVEY_SHARE))
    done = 0.0
    for number in range(MOST_ROUNDS):
        done = max(done, decider.share_done(), number / MOST_ROUNDS)
        decisions = []
        for suspect in decider.suspects(SUSPECTS_A_ROUND[language]):
            on_progress(_SURVEY_SHARE + (1 - _SURVEY_SHARE) * done)
            decisions.append(decider.decide(suspect))
        for decision in decisions:
            if len(record.changes) < MOST_EDITS:
                record.apply(decision)
        if not decisions or len(record.changes) == MOST_EDITS:
            break
