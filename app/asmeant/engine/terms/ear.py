"""Goes back to the audio: hears a line again, and scores texts against it where the recogniser can."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from asmeant.engine.terms.record import Record, Span, TermChange, words_of
from asmeant.engine.terms.scenes import Scene, scenes, sound
from asmeant.recognizer.base import Hint, Recognizer
from asmeant.recognizer.scoring import Scorer, scoring
from asmeant.sound import Audio
from asmeant.text.script import tidy_chinese

_SCENES_IN_MEMORY = 16  # about 5 MB each


@dataclass(frozen=True)
class Difference:
    """Our words, and those that the second hearing has in their place."""

    ours: list[Span]
    heard: list[Span]


@dataclass(frozen=True)
class Hearing:
    text: str
    differences: list[Difference]

    def at(self, span: Span) -> Difference | None:
        return next((found for found in self.differences if any(map(span.overlaps, found.ours))), None)


class Ear:
    def __init__(
        self, record: Record, audio_of: Callable[[int], Audio], recognizer: Recognizer, languages: Sequence[str]
    ) -> None:
        self.scenes = scenes(record.lines, languages)
        self.scene_of = {line: scene for scene in self.scenes for line in scene.lines}
        self._record = record
        self._audio_of = audio_of
        self._recognizer = recognizer
        self._listen = scoring(recognizer)
        self.can_score = self._listen is not None
        self._scorer = lru_cache(_SCENES_IN_MEMORY)(self._new_scorer)
        self._log_probs = cache(self._new_log_probs)
        self._hearing = cache(self._new_hearing)

    def again(self, line: int, terms: Sequence[str] = ()) -> Hearing:
        """The line's whole scene, recognised with these terms as hints."""
        return self._hearing(self.scene_of[line], tuple(terms))

    def confidence(self, scene: Scene) -> dict[Span, float]:
        """The log-probability of each word as it was given."""
        texts = [self._record.lines[line].text for line in scene.lines]
        log_probs, start = self._log_probs(scene, _joined(texts, scene)), 0
        found: dict[Span, float] = {}
        for line, text in zip(scene.lines, texts, strict=True):
            offset = start - (len(text) - len(text.lstrip()))
            found |= {w: float(log_probs[offset + w.start : offset + w.end].sum()) for w in self._record.words[line]}
            start += len(_joined([text, "."], scene)) - 1
        return found

    def gain(self, change: TermChange) -> float:
        """How much better the scene's text fits the audio with the change than without, in nats."""
        scene = self.scene_of[change.line]
        new, old = (_joined([self._record.text(line, c) for line in scene.lines], scene) for c in (change, None))
        return float(self._log_probs(scene, new).sum() - self._log_probs(scene, old).sum())

    def forget(self) -> None:
        """Free the encoded audio now: the caches keep this object alive until the next full collection."""
        self._scorer.cache_clear()

    def _new_scorer(self, scene: Scene) -> Scorer:
        assert self._listen
        return self._listen(sound(scene, self._record.lines, self._audio_of), scene.language)

    def _new_log_probs(self, scene: Scene, text: str) -> NDArray[np.float64]:
        return self._scorer(scene).log_probs(text)

    def _new_hearing(self, scene: Scene, terms: tuple[str, ...]) -> Hearing:
        if self.can_score:
            text = self._scorer(scene).transcript(terms)
        else:
            audio = sound(scene, self._record.lines, self._audio_of)
            text = self._recognizer.recognize(audio, Hint([scene.language], terms)).text
        text = tidy_chinese(text) if scene.language == "zh" else text
        ours = [word for line in scene.lines for word in self._record.words[line]]
        return Hearing(text, _differences(ours, words_of(text)))


def _joined(texts: Sequence[str], scene: Scene) -> str:
    return ("" if scene.language == "zh" else " ").join(text.strip() for text in texts if text.strip())


def _differences(ours: list[Span], heard: list[Span]) -> list[Difference]:
    found = []
    steps = Levenshtein.opcodes(*([word.text.casefold() for word in words] for words in (ours, heard)))
    for same, group in groupby(steps, key=lambda step: step.tag == "equal"):
        first, last = (block := list(group))[0], block[-1]
        if not same:
            # Words that only the second hearing has count against the neighbours on both sides.
            wider = int(first.src_start == last.src_end)
            source = ours[max(0, first.src_start - wider) : last.src_end + wider]
            found.append(Difference(source, heard[max(0, first.dest_start - wider) : last.dest_end + wider]))
    return found
