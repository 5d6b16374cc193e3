"""Chat models: on a server, or a GGUF file on this machine."""

import re
import threading
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, Protocol

from rapidfuzz.distance import Postfix, Prefix

from asmeant import hardware, servers
from asmeant.errors import ModelError, ServerError
from asmeant.settings import Settings

CONTEXT_TOKENS = 4096
_THOUGHTS = re.compile(r"\A\s*<think>.*?(?:</think>|\Z)", re.DOTALL)
_MARKER, _BROKEN_MARKER = "<|", "<\u200b|"


class Chat(Protocol):
    context_tokens: int
    """How many tokens the prompt and the answer may have together."""

    def complete(self, system: str, user: str, *, max_tokens: int, draft: str = "", temperature: float = 0) -> str:
        """The answer, cut at `max_tokens`. A `draft` that resembles it makes it come sooner."""
        ...


class Draft(NamedTuple):
    """An answer of which only the middle may be wrong."""

    before: str
    doubted: str
    after: str


Revise = Callable[[str, Draft], str]


class ServerChat:
    def __init__(self, address: str, model: str, timeout_s: float | None = None) -> None:
        self.context_tokens = CONTEXT_TOKENS  # the protocol has no way to ask, and few servers offer less
        self._address = address
        self._model = model
        self._timeout_s = timeout_s

    def complete(self, system: str, user: str, *, max_tokens: int, draft: str = "", temperature: float = 0) -> str:
        # Servers read "<|im_end|>" in a message as the end of the turn.
        messages = _messages(system, user.replace(_MARKER, _BROKEN_MARKER))
        request = {"model": self._model, "messages": messages, "max_tokens": max_tokens, "temperature": temperature}
        timeout_s = self._timeout_s or 10 + len(user) / 100 + max_tokens / 10
        answer = servers.post(self._address, "chat/completions", timeout_s=timeout_s, json=request)
        match answer:
            case {"choices": [{"message": {"content": str(content)}}, *_]}:
                return _spoken(content).replace(_BROKEN_MARKER, _MARKER)
        raise ServerError(f"The server at {servers.origin(self._address)} sent an answer with no message in it")


class LocalChat:
    def __init__(self, path: Path, threads: int, gpu: bool = False, loyalty: float = 0) -> None:
        from asmeant.refiner.decoder import Decoder

        self._decoder = Decoder(path, threads, gpu, CONTEXT_TOKENS, loyalty)
        self._lock = threading.Lock()
        self.context_tokens = self._decoder.context_tokens
        # The template sees only stand-ins, so that we know which part of the prompt is the user's text.
        with_system = self._decoder.render(_messages("\0system\0", "\0user\0"))
        if "\0system\0" not in with_system:  # some models have no system turn
            with_system = self._decoder.render([{"role": "user", "content": "\0system\0\n\n\0user\0"}])
        if "\0user\0" not in with_system:
            raise ModelError(f"{path} has no chat template that we can use: choose an instruct or chat model")
        self._frame = with_system.split("\0")

    def prompt(self, system: str, user: str) -> list[int]:
        """Only the template's own text can give special tokens."""
        texts = {"system": system, "user": user}
        return [
            token
            for index, part in enumerate(self._frame)
            for token in self._decoder.tokens(texts[part] if index % 2 else part, special=not index % 2)
        ]

    def complete(self, system: str, user: str, *, max_tokens: int, draft: str = "", temperature: float = 0) -> str:
        with self._lock:
            prompt, guess = self.prompt(system, user), self._decoder.tokens(draft)
            return _spoken(self._decoder.generate(prompt, guess, max_tokens, temperature))

    def revise(self, user: str, draft: Draft) -> str:
        """The whole answer, with the doubted part as the model would write it."""
        with self._lock:
            tokens = self._decoder.tokens
            whole = tokens("".join(draft).strip())  # a token may straddle two parts
            start = Prefix.similarity(whole, tokens(draft.before.strip()))
            stop = len(whole) - Postfix.similarity(whole[start:], tokens(draft.after))
            return self._decoder.revise(self.prompt("", user), whole, range(start, stop))


def load_chat(settings: Settings) -> Chat | None:
    """The chat model that the settings name, if any."""
    if settings.chat_server:
        return ServerChat(settings.chat_server, settings.chat_model)
    if settings.chat_model:
        return LocalChat(Path(settings.chat_model).expanduser(), hardware.threads())
    return None


def _messages(system: str, user: str) -> list[dict[str, str]]:
    return [{"role": "system", "content": system}, {"role": "user", "content": user}]


def _spoken(answer: str) -> str:
    """Without the reasoning that some models put first."""
    return _THOUGHTS.sub("", answer).strip()


def estimated_tokens(text: str) -> int:
    """On the high side: small models spend a token on each digit, and up to three on a Chinese character."""
    return round(sum(0.33 if c.isascii() and (c.isalpha() or c == " ") else len(c.encode()) for c in text))
