"""The threads on which dictation's models load and run. While new ones load, the old ones go on working."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from asmeant.engine.events import Downloading, Event, Notice
from asmeant.engine.live import Feed
from asmeant.engine.parts import Notify, Parts
from asmeant.engine.pipeline import Pipeline, transcribe
from asmeant.errors import ServerError
from asmeant.hardware import release_memory
from asmeant.progress import Cancelled, Progress
from asmeant.settings import Settings
from asmeant.store import recovery
from asmeant.text.window import Passage, Update

LoadParts = Callable[[Settings, Progress, Notify, Parts | None], Parts]


class Worker:
    def __init__(
        self, load: LoadParts, publish: Callable[[Event], None], on_recovered: Callable[[list[Passage], Path], None]
    ) -> None:
        self.parts: Parts | None = None
        self._load_parts, self._publish, self._on_recovered = load, publish, on_recovered
        self._executor = ThreadPoolExecutor(1, "recognition")
        self._loader = ThreadPoolExecutor(1, "loading")
        self._settings = Settings()
        self._unheard = deque(recovery.undelivered())
        self._closing = False
        self._wanted = False
        """Whether a dictation is waiting, to which recovery gives way."""

    def load(self, settings: Settings) -> Future[None]:
        self._settings = settings
        return self._loader.submit(lambda: self._load() if settings is self._settings else None)

    def recognise(self, feed: Feed, on_update: Callable[[Update], None]) -> Future[None]:
        def run() -> None:
            self._wanted = False
            if self.parts is None:
                self._loader.submit(lambda: None if self.parts else self._load()).result()
            assert self.parts
            feed.run(Pipeline(self.parts, on_update))

        self._wanted = True
        return self._executor.submit(run)

    def try_later(self, recording: Path) -> None:
        self._unheard.append(recording)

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
        for _ in range(len(self._unheard)):
            if self.parts is None:
                break
            path = self._unheard.popleft()
            try:
                with recovery.opened(path) as audio:
                    self._on_recovered(transcribe(audio, self.parts, self._give_way), path)
            except (Cancelled, ServerError):
                self._unheard.appendleft(path)
                break
            except recovery.CrashedError as error:
                self._notify(str(error))
            except Exception as error:  # it is tried again at the next start
                self._notify(f"The dictation in {path} could not be recognised: {error}")
        if not self._wanted:
            release_memory()
