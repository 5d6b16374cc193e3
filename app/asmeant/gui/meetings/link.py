"""The window's way to the notebook. All calls run in order on one thread, so the interface waits for none."""

from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from asmeant.engine.meetings.events import Publish
from asmeant.engine.meetings.notebook import Notebook
from asmeant.gui.background import in_background, post
from asmeant.gui.language import tr

T = TypeVar("T")
_RETRY_MS = 5000


class Link(QObject):
    happened = Signal(object)
    failed = Signal(str)
    saved_at_last = Signal()

    def __init__(self, parent: QObject, open_notebook: Callable[[Publish], Notebook]) -> None:
        super().__init__(parent)
        self._open_notebook = open_notebook
        self._notebook: Notebook | None = None
        self._queue = ThreadPoolExecutor(1, "meetings")
        self._closed = self._behind = False
        self._unsaved: dict[Hashable, Callable[[Notebook], object]] = {}
        self._retry = QTimer(self, singleShot=True, interval=_RETRY_MS)
        self._retry.timeout.connect(self._save_again)

    def call(
        self,
        work: Callable[[Notebook], T],
        done: Callable[[T], object] = lambda _: None,
        failed: Callable[[str], object] | None = None,
    ) -> None:
        def on_failure(message: str) -> None:
            (failed or self.failed.emit)(message)

        if not self._closed:
            in_background(self, lambda: work(self._opened()), done, failed=on_failure, queue=self._queue)

    def save(self, what: Hashable, work: Callable[[Notebook], object]) -> None:
        """For the user's own words: tried until it works, as it does once a full disk has room again."""

        def saved(_: object) -> None:
            if self._unsaved.get(what) is work:
                del self._unsaved[what]
            if self._behind and not self._unsaved:
                self._behind = False
                self.saved_at_last.emit()

        def failed(message: str) -> None:
            self.failed.emit(tr("What you wrote is not saved yet. {reason}").format(reason=message))
            self._behind = True
            self._retry.start()

        self._unsaved[what] = work
        self.call(work, saved, failed)

    def close(self) -> None:
        """Returns once everything is on the disk."""
        self._save_again()
        if not self._closed:
            self._closed = True
            self._queue.submit(lambda: self._notebook.close() if self._notebook else None)
            self._queue.shutdown()

    def _save_again(self) -> None:
        for what, work in list(self._unsaved.items()):
            self.save(what, work)

    def _opened(self) -> Notebook:
        self._notebook = self._notebook or self._open_notebook(lambda event: post(self, self.happened.emit, event))
        return self._notebook
