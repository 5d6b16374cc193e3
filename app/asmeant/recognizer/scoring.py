"""Whisper as a judge: how well a given text fits a stretch of audio."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
from numpy.typing import NDArray

from asmeant.recognizer.base import Hint, Recognizer
from asmeant.sound import Audio

if TYPE_CHECKING:
    from asmeant.recognizer.prompts import Prompts

_BEAMS = 3
_MOST_TOKENS = 400
_ALIGNED_FRAMES = 32  # they only serve the times of the tokens, which we do not use
_LEAST_CHANCE = 1e-9


class Scorer(Protocol):
    """For at most 30 seconds of audio."""

    def log_probs(self, text: str) -> NDArray[np.float64]:
        """One for each character. Their sum is the text's log-probability."""

    def transcript(self, terms: Sequence[str]) -> str:
        """The result of a wider search than the first pass made."""


Listen = Callable[[Audio, str], Scorer]
"""Takes the audio and its language."""


class WhisperScorer:
    def __init__(self, model: Any, prompts: "Prompts", encoded: Any, language: str) -> None:
        """The audio is encoded in the full window that Whisper was trained on: the first pass is less exact."""
        self._model, self._prompts, self._encoded, self._language = model, prompts, encoded, language

    def log_probs(self, text: str) -> NDArray[np.float64]:
        lead = "" if self._language == "zh" else " "
        encoding = self._prompts.tokenizer.tokenizer.encode(lead + text, add_special_tokens=False)
        pieces = [(token, end) for token, (_, end) in zip(encoding.ids, encoding.offsets, strict=True)]
        pieces = [(token, end) for token, end in pieces if token < self._prompts.end][:_MOST_TOKENS]
        result = np.zeros(len(text))
        if text and pieces:
            start = self._prompts.prompt(self._language, Hint([self._language]))[:-1]  # it adds <|notimestamps|>
            (aligned,) = self._model.align(self._encoded, start, [[token for token, _ in pieces]], _ALIGNED_FRAMES)
            places = [max(0, end - 1 - len(lead)) for _, end in pieces]
            np.add.at(result, places, np.log(np.maximum(aligned.text_token_probs, _LEAST_CHANCE)))
        return result

    def transcript(self, terms: Sequence[str]) -> str:
        prompt = self._prompts.prompt(self._language, Hint([self._language], terms))
        (result,) = self._model.generate(
            self._encoded, [prompt], beam_size=_BEAMS, suppress_tokens=self._prompts.suppressed
        )
        return self._prompts.text(result.sequences_ids[0])


def scoring(recognizer: Recognizer) -> Listen | None:
    """None for a recogniser that gives no scores, such as a server."""
    return getattr(recognizer, "scorer", None)
