"""The threads on which dictation's models load and run. While new ones load, the old ones go on working."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from asmeant.engine.events import Downloading, Event, Notice
from asmeant.engine.live import Feed
from asmeant.engine.parts import Parts
from asmeant.engine.pipeline import OnUnheard, Pipeline, transcribe
from asmeant.errors import ServerError
from asmeant.hardware import release_memory
from asmeant.progress import Cancelled, Notify, Progress
from asmeant.settings import Settings
from asmeant.sound import Audio
from asmeant.store import recovery
from asmeant.text.window import Passage, Update

LoadParts = Callable[[Settings, Progress, Notify, Parts | None], Parts]
OnRecovered = Callable[[list[Passage], list[Audio], Path], None]
"""Is given the text of a recording, the stretches that crashed the recogniser, and its file."""


class Worker:
    def __init__(self, load: LoadParts, publish: Callable[[Event], None], on_recovered: OnRecovered) -> None:
        self.parts: Parts | None = None
        self._load_parts, self._publish, self._on_recovered = load, publish, on_recovered
        self._executor = ThreadPoolExecutor(1, "recognition")
        self._loader = ThreadPoolExecutor(1, "loading")
        self._settings = Settings()
        self._undelivered = deque(recovery.undelivered())
        self._closing = False
        self._wanted = False
        """Whether a dictation is waiting, to which recovery gives way."""

    def load(self, settings: Settings) -> Future[None]:
        self._settings = settings
        return self._loader.submit(lambda: self._load() if settings is self._settings else None)

    def recognise(self, feed: Feed, on_update: Callable[[Update], None], on_unheard: OnUnheard) -> Future[None]:
        def run() -> None:
            self._wanted = False
            if self.parts is None:
                self._loader.submit(lambda: None if self.parts else self._load()).result()
            assert self.parts
            self.parts.forgive()
            feed.run(Pipeline(self.parts, on_update, on_unheard))

        self._wanted = True
        return self._executor.submit(run)

    def try_later(self, recording: Path) -> None:
        self._undelivered.append(recording)

    def recover(self) -> None:
        """Recognise the sound that a crash or a failure left behind."""
        if not self._closing:
            self._executor.submit(self._recover)

    def close(self) -> None:
        """Waits for a dictation, but not for a download."""
        self._closing = True
        self._executor.shutdown()
        self._loader.shutdown()

    def _load(self) -> None:
        self.parts = self._load_parts(self._settings, self._progress, self._notify, self.parts)

    def _notify(self, message: str) -> None:
        self._publish(Notice(message))

    def _progress(self, name: str, done_bytes: int, total_bytes: int) -> None:
        if self._closing:
            raise Cancelled("The download was stopped")
        self._publish(Downloading(name, done_bytes, total_bytes))

    def _give_way(self, _done_s: float) -> None:
        if self._closing or self._wanted:
            raise Cancelled("Recovery goes on later")

    def _recover(self) -> None:
        for _ in range(len(self._undelivered)):
            if self.parts is None:
                break
            path = self._undelivered.popleft()
            unheard: list[Audio] = []
            try:
                with recovery.opened(path) as audio:
                    self._on_recovered(transcribe(audio, self.parts, self._give_way, unheard.append), unheard, path)
            except (Cancelled, ServerError):
                self._undelivered.appendleft(path)
                break
            except recovery.CrashedError as error:
                self._notify(str(error))
            except Exception as error:  # it is tried again at the next start
                self._notify(f"The dictation in {path} could not be recognised: {error}")
        if not self._wanted:
            release_memory()
