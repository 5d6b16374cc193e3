"""A process for native code, whose crash must not be ours. Functions and values reach it pickled, through pipes."""

import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing import resource_tracker, util
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from queue import LifoQueue
from typing import Any, TypeVar, cast

from asmeant.errors import AsmeantError, CrashError, ModelError

T = TypeVar("T")
Callbacks = Mapping[str, Callable[..., object]]

_PARENTS_SIGNALS = (signal.SIGINT, signal.SIGTERM)  # they go to the whole group, and the parent has work to finish
_IDLE_S = 3
_serving = threading.local()


@dataclass(frozen=True)
class _Question:
    callback: str
    arguments: tuple[object, ...]


class Child:
    """It ends when it is closed or collected, or when this process ends, however that happens.

    `lines` calls can run at once, each on a pipe and a thread of its own. `on_idle` runs there once they rest.
    """

    def __init__(self, lines: int = 1, on_idle: Callable[[], object] = bool) -> None:
        context = multiprocessing.get_context("spawn")
        self._lines: LifoQueue[Connection] = LifoQueue()  # a thread that has worked before is warm
        self._ending, self._posting = threading.Lock(), threading.RLock()
        self._hung = False
        try:
            pipes = [context.Pipe() for _ in range(lines)]
            inbox, self._outbox = context.Pipe(duplex=False)
            self._process = context.Process(target=_serve, args=(inbox, [theirs for _, theirs in pipes], on_idle))
            with _signals_blocked():
                self._process.start()
        except OSError as error:
            raise ModelError(f"Cannot start a process for the models: {error.strerror}") from error
        self._end = util.Finalize(self, _end, (self._process,), exitpriority=0)  # before the exit waits for it
        inbox.close()
        for ours, theirs in pipes:
            theirs.close()
            self._lines.put(ours)

    def call(
        self,
        function: Callable[..., T],
        *arguments: object,
        callbacks: Callbacks | None = None,
        patience_s: float | None = None,
    ) -> T:
        """What the function gives `ask` comes to the callbacks, on this thread. CrashError if it dies or hangs."""
        line, watchdog = self._lines.get(), threading.Timer(patience_s or threading.TIMEOUT_MAX, self._give_up)
        watchdog.daemon = True
        watchdog.start()
        try:
            line.send((function, arguments))
            while isinstance(message := line.recv(), _Question):
                line.send(_attempt((callbacks or {})[message.callback], message.arguments))
        except (EOFError, OSError):
            self.close()
            raise CrashError(f"The process that runs the models {self.fate()}") from None
        finally:
            watchdog.cancel()
            self._lines.put(line)
        return cast(T, _unpacked(message))

    def post(self, function: Callable[..., object], *arguments: object) -> None:
        """Waits for nothing, so a finaliser may call it."""
        with self._posting, suppress(OSError):
            self._outbox.send((function, arguments))

    def fate(self) -> str:
        """Empty while it lives."""
        with self._ending:
            code = self._process.exitcode
        if self._hung:
            return "did not answer"
        if code is None:
            return ""
        return f"crashed ({signal.strsignal(-code) if code < 0 else f'status {code:#x}'})"

    def close(self) -> None:
        with self._ending:
            self._end()

    def _give_up(self) -> None:
        self._hung = True
        self.close()


def ask(callback: str, *arguments: object) -> Any:
    """In the child: run one of the callbacks of the call in progress."""
    _serving.line.send(_Question(callback, arguments))
    return _unpacked(_serving.line.recv())


def explained(function: Callable[..., T], *arguments: object) -> T:
    """For work on no dictated text, where a library's message may cross to the parent as it is."""
    try:
        return function(*arguments)
    except AsmeantError:
        raise
    except Exception as error:
        raise ModelError(str(error).strip().split("\n")[0] or type(error).__name__) from error


def _attempt(function: Callable[..., object], arguments: tuple[object, ...]) -> object:
    """The result or the error. A library's error could quote dictated text, and unpickling it loads the library."""
    try:
        return function(*arguments)
    except AsmeantError as error:
        return error
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        return ModelError(f"A model failed: {type(error).__name__} at {Path(place.filename).name}:{place.lineno}")


def _unpacked(outcome: object) -> object:
    if isinstance(outcome, AsmeantError):
        raise outcome
    return outcome


def _end(process: BaseProcess) -> None:
    process.kill()
    process.join()


@contextmanager
def _signals_blocked() -> Iterator[None]:
    """A child inherits that, and so is safe from Ctrl+C while its Python starts."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # as that starts, it unblocks them
    before = signal.pthread_sigmask(signal.SIG_BLOCK, _PARENTS_SIGNALS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(inbox: Connection, lines: list[Connection], on_idle: Callable[[], object]) -> None:
    for number in _PARENTS_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a core dump would hold what was said
    for line in lines:
        threading.Thread(target=_answer, args=(line, on_idle), daemon=True).start()
    try:
        while True:
            _attempt(*inbox.recv())
    finally:
        os._exit(0)  # the parent is gone, and native threads must not be waited for


def _answer(line: Connection, on_idle: Callable[[], object]) -> None:
    _serving.line = line
    try:
        while True:
            line.send(_attempt(*line.recv()))
            if not line.poll(_IDLE_S):
                on_idle()
    finally:
        os._exit(1)  # or the caller would wait for a thread that is no more
