"""Slow work runs off the interface's thread, and its outcome comes back to it."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import Executor
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import isValid

from asmeant.errors import AsmeantError

T = TypeVar("T")
_log = logging.getLogger(__name__)


class _Relay(QObject):
    called = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.called.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def _call(self, function: Callable[[], object]) -> None:
        function()


_relay = _Relay()


def post(owner: QObject, function: Callable[..., object], *arguments: object) -> None:
    """From any thread: call this on the interface's, unless its owner has been deleted by then."""
    if isValid(_relay):
        _relay.called.emit(lambda: isValid(owner) and function(*arguments))


def in_background(
    owner: QObject,
    work: Callable[[], T],
    done: Callable[[T], object] = lambda _: None,
    *,
    failed: Callable[[str], object],
    queue: Executor | None = None,
) -> None:
    """Work on a queue runs in order, and is finished before we exit. Other work is dropped then."""

    def run() -> None:
        try:
            post(owner, done, work())
        except Exception as error:
            if not isinstance(error, AsmeantError):
                _log.exception("Unexpected failure")
            post(owner, failed, str(error) or type(error).__name__)

    if queue:
        queue.submit(run)
    else:
        threading.Thread(target=run, name="background", daemon=True).start()
