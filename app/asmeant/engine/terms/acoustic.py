"""The decider that needs no chat model: the recording proposes spellings, and the audio chooses."""

from dataclasses import replace

from asmeant.engine.terms.ear import Difference, Ear, Hearing
from asmeant.engine.terms.glossary import (
    LEAST_LIKENESS,
    LONGEST_RUN,
    RARE,
    UNUSUAL,
    Glossary,
    is_wording,
    may_stand_for,
    rarest,
)
from asmeant.engine.terms.lexicon import Lexicon
from asmeant.engine.terms.loop import Progress
from asmeant.engine.terms.record import Decision, Record, Span, TermChange, runs
from asmeant.text.frequency import commonness
from asmeant.text.sounds import likeness
from asmeant.text.words import has_han

_DOUBTFUL_NATS = -1.5
_SAFE_LIKENESS = 0.75
_SAME_SOUND = 0.95
_MOST_CANDIDATES = 4
_UNWRITTEN_WORDS = 2
_LONGEST_DIFFERENCE = 8

_SUPPORT_WEIGHT = 0.6
_REAL_WORD_NATS = 2.0
_HEARD_NATS = 1.0
_MARGIN_NATS = 1.5


class AcousticDecider:
    def __init__(self, record: Record, ear: Ear, glossary: Glossary) -> None:
        self._record = record
        self._ear = ear
        self._glossary = glossary
        self._lexicon = Lexicon()
        self._doubted_count = 0
        self._waiting: list[Span] = []
        self._edits_seen = 0

    def survey(self, on_progress: Progress) -> None:
        """Scene by scene, the worst first, so that each is encoded once more at most."""
        ranked = []
        for done, scene in enumerate(self._ear.scenes):
            on_progress(done / len(self._ear.scenes))
            confidence = self._ear.confidence(scene) if self._ear.can_score else {}
            words = (word for line in scene.lines for word in self._record.words[line])
            doubts = {word: doubt for word in words if (doubt := self._doubt(word, confidence.get(word))) > 0}
            ranked.append((max(doubts.values(), default=0), sorted(doubts, key=doubts.__getitem__, reverse=True)))
        self._waiting = [word for _, words in sorted(ranked, key=lambda scene: -scene[0]) for word in words]
        self._doubted_count = len(self._waiting)

    def suspects(self, most: int) -> list[Span]:
        for change in self._record.changes[self._edits_seen :]:
            if not self._glossary.mentions(change.new):  # a recovered term is news for the words already kept
                kept = dict.fromkeys(decision.suspect for decision in self._record.memory)
                self._waiting += [word for word in kept if likeness(word.text, change.new) >= _SAFE_LIKENESS]
            self._glossary.count(change.old, change.new)
        self._edits_seen = len(self._record.changes)
        waiting = list(filter(self._record.is_open, dict.fromkeys(self._waiting)))
        self._waiting = waiting[most:]
        return waiting[:most]

    def share_done(self) -> float:
        return 1 - len(self._waiting) / max(1, self._doubted_count)

    def decide(self, suspect: Span) -> Decision:
        proposed = self._from_glossary(suspect)
        hints = self._glossary.hints if self._ear.can_score else [change.new for change in proposed]
        hearing = self._ear.again(suspect.line, hints)
        difference = hearing.at(suspect)
        if difference and len(difference.ours) > _LONGEST_DIFFERENCE:
            return Decision(suspect, None, "the audio is too unlike the text here")
        if difference and len(difference.heard) - len(difference.ours) >= _UNWRITTEN_WORDS:
            return Decision(suspect, None, "more was said here than is written, perhaps a correction")
        heard = self._from_hearing(suspect, hearing, difference) if difference else None
        if self._ear.can_score:
            return self._by_score(suspect, [*proposed[:_MOST_CANDIDATES], *self._from_lexicon(suspect)], heard)
        for change in proposed:
            if heard and _same(change, heard):
                return Decision(suspect, replace(change, evidence=self._evidence(change, heard)))
        return Decision(suspect, None, "the second hearing confirms no term")

    def _doubt(self, word: Span, log_prob: float | None) -> float:
        """Above 0 for a word that is worth a check."""
        if not is_wording(word.text) or not self._record.is_open(word):
            return 0
        rivals = self._from_glossary(word)
        rival = max(map(self._support, rivals), default=0)
        if log_prob is None:
            return rival
        rarity = rarest(word.text)
        doubtful = log_prob < _DOUBTFUL_NATS and (rarity < RARE or log_prob < 2 * _DOUBTFUL_NATS)
        # Whisper is sure of a word that is as good as a homophone of the term, and then its doubt is no guide.
        close = any(likeness(change.old, change.new) >= _SAME_SOUND for change in rivals)
        unsure = log_prob < _DOUBTFUL_NATS or rarity < RARE
        return rival - log_prob if (rivals and (close or unsure)) or doubtful or rarity < UNUSUAL else 0

    def _runs(self, word: Span) -> list[Span]:
        words = self._record.words[word.line]
        place = words.index(word)
        near = runs(
            words[max(0, place - LONGEST_RUN) :][: 2 * LONGEST_RUN], self._record.lines[word.line].text, LONGEST_RUN
        )
        return [run for run in near if run.overlaps(word) and self._record.is_open(run)]

    def _from_glossary(self, word: Span) -> list[TermChange]:
        """Terms that sound like it and that the recording supports better, the nearest first."""
        changes = [
            run.changed(term if term.casefold() in self._glossary.known else _cased(term, run.text))
            for run in self._runs(word)
            for term in self._glossary.alike(run.text)
        ]
        changes.sort(key=lambda change: -likeness(change.old, change.new))
        return [c for c in changes if self._support(c) > 0 and (self._ear.can_score or self._is_safe(c))]

    def _is_safe(self, change: TermChange) -> bool:
        """Without scores there is only a second hearing, and that leans to the term that it was given."""
        established = self._glossary.supplied(change.new) or self._glossary.mentions(change.new) > 1
        return established and rarest(change.old) < RARE and likeness(change.old, change.new) >= _SAFE_LIKENESS

    def _from_lexicon(self, word: Span) -> list[TermChange]:
        if has_han(word.text) or rarest(word.text) or self._glossary.mentions(word.text) > 1:
            return []
        others = [other for other in self._lexicon.alike(word.text) if may_stand_for(word.text, other)]
        return [word.changed(_cased(other, word.text)) for other in others]

    def _from_hearing(self, word: Span, hearing: Hearing, difference: Difference) -> TermChange | None:
        """The part of the difference that sounds most like the words round this one."""
        if has_han(word.text) and any(len(run.text) > 1 and commonness(run.text) >= RARE for run in self._runs(word)):
            return None  # the character is part of an everyday word
        inside = [w for w in difference.ours if w.line == word.line]
        ours = [run for run in self._runs(word) if inside[0].start <= run.start and run.end <= inside[-1].end]
        pairs = [(run, other) for run in ours for other in runs(difference.heard, hearing.text, LONGEST_RUN)]
        if not pairs:
            return None
        run, other = max(pairs, key=lambda pair: (likeness(pair[0].text, pair[1].text), len(pair[0].text)))
        is_term = has_han(run.text) or rarest(other.text) < RARE or (rarest(run.text) < RARE and " " not in other.text)
        if not (is_term and may_stand_for(run.text, other.text) and likeness(run.text, other.text) >= LEAST_LIKENESS):
            return None
        opens = hearing.text[: other.start].rstrip(' "“')[-1:] in ".!?"
        return run.changed(_cased(other.text.lower() if opens and other.text.istitle() else other.text, run.text))

    def _by_score(self, suspect: Span, changes: list[TermChange], heard: TermChange | None) -> Decision:
        if heard and not any(_same(change, heard) for change in changes):
            changes.append(heard)
        best = max(changes, key=lambda change: self._merit(change, heard), default=None)
        if best is None or self._merit(best, heard) < _MARGIN_NATS:
            return Decision(suspect, None, "nothing fits better")
        return Decision(suspect, replace(best, evidence=self._evidence(best, heard)))

    def _merit(self, change: TermChange, heard: TermChange | None) -> float:
        """The log-odds for the change."""
        real = self._is_word(change.new) - self._is_word(change.old)
        confirmed = heard is not None and _same(change, heard)
        priors = _SUPPORT_WEIGHT * self._support(change) + _REAL_WORD_NATS * real + _HEARD_NATS * confirmed
        return self._ear.gain(change) + priors

    def _is_word(self, text: str) -> bool:
        return rarest(text) > 0 or self._glossary.supplied(text) or (not has_han(text) and self._lexicon.zipf(text) > 0)

    def _support(self, change: TermChange) -> float:
        """A recogniser repeats its mistakes, so its repetitions do not count against the user's own spelling."""
        glossary = self._glossary
        ignored = glossary.mentions(change.old) if glossary.supplied(change.new) else 1
        return glossary.support(change.new) - glossary.support(change.old, but=ignored)

    def _evidence(self, change: TermChange, heard: TermChange | None) -> str:
        mentions, key = self._glossary.mentions(change.new), change.new.casefold()
        reasons = {
            "in the dictionary": key in self._glossary.known,
            "in the title or notes": key in self._glossary.noted,
            f"written so {'once' if mentions == 1 else f'{mentions} times'} elsewhere": mentions > 0,
            "heard so on a second hearing": heard is not None and _same(change, heard),
            "a known word": self._is_word(change.new)
            and not self._is_word(change.old)
            and key not in self._glossary.known,
            "fits the audio better": self._ear.can_score and self._ear.gain(change) > 0,
        }
        return "; ".join(reason for reason, holds in reasons.items() if holds).capitalize()


def _same(one: TermChange, other: TermChange) -> bool:
    return (one.start, one.end, one.new.casefold()) == (other.start, other.end, other.new.casefold())


def _cased(new: str, old: str) -> str:
    return new.capitalize() if new.islower() and old[0].isupper() else new
