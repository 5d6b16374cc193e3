"""The app's models, behind their usual interfaces, in a child process. Only the child imports their libraries."""

from collections.abc import Callable, Sequence
from functools import partial
from operator import attrgetter, methodcaller
from typing import cast

import numpy as np
from numpy.typing import NDArray

from asmeant.child import ask
from asmeant.engine.host import Host, Hosted
from asmeant.errors import AsmeantError
from asmeant.progress import Progress
from asmeant.recognizer.base import Heard, Hint, Recognizer
from asmeant.recognizer.scoring import Scorer
from asmeant.refiner import chat
from asmeant.refiner.load import load_refiner, unchanged
from asmeant.servers import server_key
from asmeant.settings import Settings
from asmeant.sound import Audio
from asmeant.text.words import Refined, Word

_NOTIFY, _PROGRESS, _ABANDON = (partial(ask, name) for name in ("notify", "progress", "abandon"))


def _load_whisper(settings: Settings) -> Recognizer:
    from asmeant.recognizer.load import load_recognizer

    return load_recognizer(settings, _PROGRESS, _NOTIFY)


class HostedWhisper:
    def __init__(self, host: Host, settings: Settings, progress: Progress) -> None:
        self._whisper = Hosted(host, partial(_load_whisper, settings), {"progress": progress, "notify": host.notify})

    def recognize(self, audio: Audio, hint: Hint) -> Heard:
        return cast(Heard, self._whisper.call(methodcaller("recognize", audio, hint)))

    def preview(self, audio: Audio, hint: Hint, abandon: Callable[[], bool]) -> Heard | None:
        preview = methodcaller("preview", audio, hint, _ABANDON)
        return cast(Heard | None, self._whisper.call_once(preview, abandon=abandon))

    def scorer(self, audio: Audio, language: str) -> Scorer:
        return _HostedScorer(self._whisper.derive(methodcaller("scorer", audio, language)))


class _HostedScorer:
    def __init__(self, scorer: Hosted) -> None:
        self._scorer = scorer

    def log_probs(self, text: str) -> NDArray[np.float64]:
        return np.asarray(self._scorer.call(methodcaller("log_probs", text)))

    def transcript(self, terms: Sequence[str]) -> str:
        return str(self._scorer.call(methodcaller("transcript", terms)))


class HostedRefiner:
    """Words stay in the window for many updates. If they crash it twice, it rests until the host forgives."""

    def __init__(self, host: Host, settings: Settings, progress: Progress) -> None:
        self._host = host
        self._server = settings.chat_server if settings.refiner == "server" else ""
        self._key = self._server and server_key(self._server)
        load = partial(load_refiner, settings, _NOTIFY, _PROGRESS)
        self._refine = Hosted(host, load, {"progress": progress, "notify": host.notify})

    def __call__(self, words: Sequence[Word]) -> Refined:
        if self._server and (key := server_key(self._server)) != self._key:
            self._key = key
            self._host.retire()  # a process asks the keyring only once
        if not self._refine.refused:
            try:
                return cast(Refined, self._refine.call(methodcaller("__call__", words)))
            except AsmeantError as error:
                self._refine.refuse(str(error))
                self._host.notify(f"The words are typed as heard until the next dictation: {error}")
        return unchanged(words)


class _HostedChat:
    def __init__(self, settings: Settings) -> None:
        host = Host(lambda _: None, patience_s=None)  # a long answer from a large model takes many minutes
        self._chat = Hosted(host, partial(chat.load_chat, settings), {})
        self.context_tokens: int = self._chat.call(attrgetter("context_tokens"))

    def complete(self, system: str, user: str, *, max_tokens: int, draft: str = "", temperature: float = 0) -> str:
        request = methodcaller("complete", system, user, max_tokens=max_tokens, draft=draft, temperature=temperature)
        return str(self._chat.call(request))


def load_chat(settings: Settings) -> chat.Chat | None:
    """A local model gets a child of its own, which ends once the result is dropped."""
    return _HostedChat(settings) if settings.chat_model and not settings.chat_server else chat.load_chat(settings)
