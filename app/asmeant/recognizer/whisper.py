"""faster-whisper's model, on a window only a little longer than the speech."""

import math
import shutil
import tempfile
import weakref
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
from faster_whisper import WhisperModel
from faster_whisper.tokenizer import Tokenizer

from asmeant.errors import ModelError
from asmeant.hardware import release_memory
from asmeant.recognizer import drafting
from asmeant.recognizer.base import Heard, Hint
from asmeant.recognizer.decoder import Decoder, Floats
from asmeant.recognizer.drafting import Decoded
from asmeant.recognizer.prompts import Prompts
from asmeant.recognizer.scoring import Scorer, WhisperScorer
from asmeant.recognizer.weights import Weights
from asmeant.sound import RATE, Audio, silence
from asmeant.text.words import joined

FULL_WINDOW_S = 30
PADDING_S = 3.0
SHORTEST_WINDOW_S = 6.0  # also clear of the lengths that CTranslate2 mistakes for unencoded features
_TOKENS_PER_S = 12
_MOST_TOKENS = 220
_QUIET_PEAK = 0.1
_DOUBTFUL_LOG_PROB = -1.0
_NO_SPEECH = 0.6


@dataclass(frozen=True)
class _Attempt:
    decoded: Decoded
    language: str
    no_speech: float

    @property
    def silent(self) -> bool:
        return self.no_speech > _NO_SPEECH and self.decoded.mean_log_prob < _DOUBTFUL_LOG_PROB

    @property
    def looks_wrong(self) -> bool:
        return not self.decoded.complete or drafting.repeats(self.decoded.tokens)


class Whisper:
    def __init__(self, folder: Path, device: str, threads: int) -> None:
        self._folder, self._threads = folder, threads
        self._decoder: Decoder | None = None
        self._whole: Callable[[], Any] = lambda: None
        try:
            if device == "cpu":
                weights = Weights(folder / "model.bin")
                self._whisper, self._decoder = _encoder(folder, weights, threads), Decoder(weights, threads)
            else:
                self._whisper = WhisperModel(str(folder), device, compute_type="auto", cpu_threads=threads)
            self._model = self._whisper.model
            self.prompts = Prompts(Tokenizer(self._whisper.hf_tokenizer, False), self._whisper.supported_languages)
            self.preview(silence(0.1), Hint(["en"]), lambda: False)  # the first run is the slowest
        except Exception as error:  # tokenizers and ONNX Runtime raise nothing narrower
            raise ModelError(f"{folder} is not a Whisper model that can be loaded: {error}") from error
        release_memory()

    def recognize(self, audio: Audio, hint: Hint) -> Heard:
        attempt = self._attempt(audio, hint, _window_s(audio), loyal=True)
        if attempt.looks_wrong and not attempt.silent:
            # A short window can make Whisper loop. Then it hears the audio again as it was trained to.
            draft = Heard("", attempt.language, tuple(attempt.decoded.tokens))
            attempt = self._attempt(audio, Hint([attempt.language], draft=draft), FULL_WINDOW_S, loyal=False)
        if not attempt.decoded.complete:
            unlooped = drafting.without_loop(attempt.decoded)
            if len(unlooped.tokens) >= _MOST_TOKENS:  # more was said than Whisper can write at once
                halves = [self.recognize(half, Hint([attempt.language])) for half in np.array_split(audio, 2)]
                return Heard(joined(halves[0].text, halves[1].text), attempt.language)
            attempt = replace(attempt, decoded=unlooped)
        return self._heard(attempt, hint)

    def preview(self, audio: Audio, hint: Hint, abandon: Callable[[], bool]) -> Heard | None:
        attempt = self._attempt(audio, hint, _window_s(audio), loyal=True, abandon=abandon)
        return None if attempt.looks_wrong else self._heard(attempt, hint)

    def scorer(self, audio: Audio, language: str) -> Scorer:
        """On a CPU that needs CTranslate2's decoder as well, which stays in memory for as long as a scorer does."""
        model = self._whole() if self._decoder else self._model
        if model is None:
            model = ctranslate2.models.Whisper(str(self._folder), compute_type="int8", intra_threads=self._threads)
            self._whole = weakref.ref(model)
        return WhisperScorer(model, self.prompts, self._encode(audio, FULL_WINDOW_S), language)

    def _encode(self, audio: Audio, window_s: float) -> Any:
        extract = self._whisper.feature_extractor
        frames = int(window_s * 50) * 2
        peak = float(np.abs(audio).max(initial=0))
        louder = audio * (_QUIET_PEAK / peak) if 0 < peak < _QUIET_PEAK else audio
        features = extract(np.pad(louder, (0, max(0, frames * extract.hop_length - len(audio)))))[None, :, :frames]
        return self._model.encode(ctranslate2.StorageView.from_array(np.ascontiguousarray(features, np.float32)))

    def _heard(self, attempt: _Attempt, hint: Hint) -> Heard:
        text = self.prompts.text(attempt.decoded.tokens)
        if attempt.silent or self.prompts.echoes(text, hint):
            return Heard("", attempt.language)
        return Heard(text, attempt.language, tuple(attempt.decoded.tokens))

    def _attempt(
        self, audio: Audio, hint: Hint, window_s: float, *, loyal: bool, abandon: Callable[[], bool] = lambda: False
    ) -> _Attempt:
        if self._decoder is None:
            return self._attempt_on_gpu(audio, hint)
        encoded = np.asarray(self._encode(audio, window_s))
        if abandon():
            return _Attempt(Decoded([], 0, False), hint.languages[0], 0)
        memory = self._decoder.listen(encoded)
        first = _softmax(self._decoder.read(memory, [self.prompts.start], 1)[0])
        language = self.prompts.choose(hint, lambda code: float(first[self.prompts.language_id(code)]))
        prompt = self.prompts.prompt(language, hint)
        if prompt[0] != self.prompts.start:
            memory.rewind(0)
        decoded = drafting.decode(
            self._decoder,
            memory,
            prompt,
            hint.draft.tokens if hint.draft and hint.draft.language == language else (),
            barred=self.prompts.barred(self._decoder.vocabulary),
            end=self.prompts.end,
            limit=_token_limit(audio),
            loyal=loyal,
            same_words=self.prompts.differ_in_style,
            stop=lambda tokens: drafting.is_looping(tokens) or abandon(),
        )
        return _Attempt(decoded, language, float(first[self.prompts.no_speech]))

    def _attempt_on_gpu(self, audio: Audio, hint: Hint) -> _Attempt:
        """There the full window and CTranslate2's own decoder are quick enough."""
        encoded = self._encode(audio, FULL_WINDOW_S)
        chances = dict(self._model.detect_language(encoded)[0]) if self._model.is_multilingual else {}
        language = self.prompts.choose(hint, lambda code: chances[f"<|{code}|>"])
        prompt, limit = self.prompts.prompt(language, hint), _token_limit(audio)
        (result,) = self._model.generate(
            encoded,
            [prompt],
            beam_size=1,
            max_length=max(2 * limit, limit + len(prompt)),  # it stops at half of this
            suppress_tokens=self.prompts.suppressed,
            return_scores=True,
            return_no_speech_prob=True,
        )
        tokens = result.sequences_ids[0]
        return _Attempt(Decoded(tokens, result.scores[0], len(tokens) < limit), language, result.no_speech_prob)


def _encoder(folder: Path, weights: Weights, threads: int) -> WhisperModel:
    """Our own decoder has the rest of the weights, and a second copy would be 150 MB for small.

    The encoder goes by way of a file, since CTranslate2 keeps for good any bytes that it is given.
    """
    load = partial(WhisperModel, device="cpu", compute_type="int8", cpu_threads=threads)
    with suppress(OSError), tempfile.TemporaryDirectory(prefix="asmeant-") as name:
        for file in (*folder.glob("*.json"), *folder.glob("vocabulary.txt")):
            shutil.copyfile(file, Path(name, file.name))
        weights.save_encoder(Path(name, "model.bin"))
        return load(name)
    return load(str(folder))  # a full disk must not stop dictation


def _window_s(audio: Audio) -> float:
    return min(FULL_WINDOW_S, max(SHORTEST_WINDOW_S, len(audio) / RATE + PADDING_S))


def _token_limit(audio: Audio) -> int:
    return min(_MOST_TOKENS, 12 + math.ceil(_TOKENS_PER_S * len(audio) / RATE))


def _softmax(logits: Floats) -> Floats:
    weights = np.exp(logits - logits.max())
    return np.asarray(weights / weights.sum())
