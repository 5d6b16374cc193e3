"""Runs a language model on llama.cpp, checking several guessed tokens in each step."""

import ctypes
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import llama_cpp
import numpy as np
from jinja2 import TemplateError
from llama_cpp._internals import LlamaBatch, LlamaContext, LlamaModel
from llama_cpp._logger import set_verbose
from llama_cpp.llama_chat_format import Jinja2ChatFormatter
from rapidfuzz.distance import Prefix

from asmeant.errors import ModelError

_BATCH_TOKENS = 512
_GUESSED_TOKENS = 8
_GUESSED_BEFORE_A_MISS = 32
_MATCHED_TOKENS = 3
_LANDMARK_TOKENS = 2
_LEAST_SHARE_OF_BEST = 0.05
_LONGEST_PIECE_BYTES = 1024


class Decoder:
    """`llama_cpp.Llama` with a draft keeps the scores of every token of the prompt, which takes gigabytes."""

    def __init__(self, path: Path, threads: int, gpu: bool, most_tokens: int, loyalty: float = 0) -> None:
        """With `loyalty`, a guessed token stands unless another is likelier by that much, in log probability."""
        if not path.is_file():
            raise ModelError(f"There is no GGUF file at {path}")
        set_verbose(False)
        llama_cpp.llama_backend_init()
        model_options = LlamaModel.default_params()
        model_options.n_gpu_layers = -1 if gpu else 0
        options = LlamaContext.default_params()
        options.n_batch = options.n_ubatch = _BATCH_TOKENS
        options.n_threads = options.n_threads_batch = threads
        try:
            self._model = LlamaModel(path_model=str(path), params=model_options)
            options.n_ctx = self.context_tokens = min(most_tokens, self._model.n_ctx_train())
            self._context = LlamaContext(model=self._model, params=options)
        except ValueError as error:
            raise ModelError(f"{path} is not a model that llama.cpp can load") from error
        self._batch = LlamaBatch(n_tokens=_BATCH_TOKENS, embd=0, n_seq_max=1)
        handle = self._model.model
        self._rewinds = not (llama_cpp.llama_model_is_recurrent(handle) or llama_cpp.llama_model_is_hybrid(handle))
        self._loyalty = loyalty
        self._seen: list[int] = []
        self._random = np.random.default_rng()
        self.steps = 0
        """How many times the model has run."""

    def render(self, messages: Any) -> str:
        """The messages in the model's chat template. Empty if it has none, or if it rejects them."""
        if not (template := self._model.metadata().get("tokenizer.chat_template")):
            return ""
        ends = (self._model.token_eos(), self._model.token_bos())
        end, start = (self._model.token_get_text(token) if token >= 0 else "" for token in ends)
        try:
            text = Jinja2ChatFormatter(template, end, start)(messages=messages, enable_thinking=False).prompt
        except (TemplateError, ValueError, TypeError):
            return ""
        return start + text.removeprefix(start) if self._model.add_bos_token() else text

    def tokens(self, text: str, special: bool = False) -> list[int]:
        return list(self._model.tokenize(text.encode(errors="replace"), add_bos=False, special=special))

    def generate(self, prompt: list[int], draft: list[int], max_tokens: int, temperature: float) -> str:
        return self._text(islice(self._answer(prompt, draft, temperature), max_tokens))

    def revise(self, prompt: list[int], draft: list[int], doubted: range) -> str:
        """Writes from the first doubted token until the answer rejoins the draft. It is no longer than the prompt."""
        answer, end = draft[: doubted.start], landmark_end(draft, doubted.stop, prompt)
        for token in islice(self._answer(prompt + answer, draft[doubted.start : end], 0), len(prompt)):
            answer.append(token)
            if end and answer[doubted.stop - end :] == draft[doubted.stop : end]:
                return self._text(answer + draft[end:])
        return self._text(answer)

    def _answer(self, prompt: list[int], draft: list[int], temperature: float) -> Iterator[int]:
        room = self.context_tokens - len(prompt)
        if room <= 0:
            raise ModelError(f"The chat model reads at most {self.context_tokens} tokens at once")
        # Words that the draft lacks may still be in the prompt.
        likely = [*draft, self._model.token_eos(), *prompt] if draft and self._rewinds else []
        return islice(self._written(prompt, likely, temperature), room)

    def _written(self, prompt: list[int], draft: list[int], temperature: float) -> Iterator[int]:
        self._rewind(Prefix.similarity(self._seen, prompt[:-1]))
        while len(self._seen) < len(prompt) - 1:
            self._read(prompt[len(self._seen) : -1][:_BATCH_TOKENS], scored=False)
        answer: list[int] = []
        token = prompt[-1]
        while True:
            known = len(self._seen) + 1
            guesses = guess(answer, draft, self._model.token_eos())[: self.context_tokens - known + 1]
            self._read([token, *guesses[:-1]], scored=True)
            for index, guessed in enumerate(guesses or [-1]):
                token = self._choose(index, temperature, guessed)
                if llama_cpp.llama_vocab_is_eog(self._model.vocab, token):
                    return
                answer.append(token)
                yield token
                if token != guessed:
                    self._rewind(known + index)
                    break

    def _read(self, tokens: list[int], scored: bool) -> None:
        self._batch.set_batch(tokens, len(self._seen), scored)
        try:
            self._context.decode(self._batch)
        except RuntimeError as error:
            self._seen = []
            raise ModelError("llama.cpp failed to run the chat model") from error
        self._seen += tokens
        self.steps += 1

    def _rewind(self, length: int) -> None:
        """A recurrent model cannot go back, and starts again."""
        if not length or (length < len(self._seen) and not self._context.kv_cache_seq_rm(0, length, -1)):
            self._context.kv_cache_clear()
            length = 0
        del self._seen[length:]

    def _choose(self, index: int, temperature: float, guessed: int) -> int:
        scores = np.ctypeslib.as_array(self._context.get_logits_ith(index), (self._model.n_vocab(),))
        if not temperature:
            best = int(scores.argmax())
            return guessed if guessed >= 0 and scores[guessed] + self._loyalty > scores[best] else best
        likely = np.flatnonzero(scores >= scores.max() + np.log(_LEAST_SHARE_OF_BEST))
        return int(likely[(scores[likely] / temperature + self._random.gumbel(size=len(likely))).argmax()])

    def _text(self, tokens: Iterable[int]) -> str:
        return b"".join(map(self._piece, tokens)).decode(errors="ignore")

    def _piece(self, token: int) -> bytes:
        """The library's own `detokenize` fails on a token of more than 32 bytes."""
        buffer = ctypes.create_string_buffer(_LONGEST_PIECE_BYTES)
        size = llama_cpp.llama_token_to_piece(self._model.vocab, token, buffer, len(buffer), 0, False)
        return buffer.raw[: max(size, 0)]


def guess(answer: list[int], draft: list[int], stop: int) -> list[int]:
    """What follows the end of the answer in the draft, up to `stop`: the longest match, and of those the nearest."""
    guesses = draft[len(answer) :][:_GUESSED_BEFORE_A_MISS] if draft[: len(answer)] == answer else []
    for size in range(0 if guesses else min(_MATCHED_TOKENS, len(answer)), 0, -1):
        ends = [end for end in range(size, len(draft)) if draft[end - size : end] == answer[-size:]]
        if ends:
            end = min(ends, key=lambda end: (end < len(answer), abs(end - len(answer))))
            guesses = draft[end : end + _GUESSED_TOKENS]
            break
    return guesses[: guesses.index(stop) + 1] if stop in guesses else guesses


def landmark_end(draft: list[int], start: int, prompt: list[int]) -> int | None:
    """Where the shortest run from `start` ends that an answer cannot have copied from another place."""
    for end in range(start + _LANDMARK_TOKENS, len(draft) + 1):
        run = draft[start:end]
        if all(sum(text[at : at + len(run)] == run for at in range(len(text))) <= 1 for text in (draft, prompt)):
            return end
    return None
