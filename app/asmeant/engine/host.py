"""Keeps objects in a child process, and makes them again in a new one after a crash."""

import gc
import threading
import weakref
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import count
from typing import Any

from asmeant.child import Callbacks, Child, explained
from asmeant.errors import AsmeantError, CrashError, ModelError
from asmeant.hardware import release_memory
from asmeant.progress import Notify

PATIENCE_S = 180.0
"""After this a model has hung. The largest Whisper needs over a minute for one stretch on two slow cores."""
_LINES = 6  # dictation, a meeting, a load, the settings' preview and term repairs may all call at once
_keys = count()
_objects: dict[int, Any] = {}
"""In the child."""


class Host:
    """Only a call starts a child, and what keeps crashing is refused, so there is never a loop of crashes."""

    def __init__(self, notify: Notify, patience_s: float | None = PATIENCE_S) -> None:
        self.notify, self.patience_s = notify, patience_s
        self.refused: dict[int, str] = {}
        """The objects that are not to be made again, and why."""
        self.second_try = threading.Lock()
        """Taken in turn, so that a call is not blamed for another's crash."""
        self._child: Child | None = None
        self._lock = threading.RLock()

    def child(self) -> Child:
        with self._lock:
            self.notice_crash()
            self._child = self._child or Child(_LINES, release_memory)
            return self._child

    def notice_crash(self) -> None:
        with self._lock:
            if self._child and (fate := self._child.fate()):
                self._child = None
                self.notify(f"The process that runs the models {fate}. It is started again")

    def forgive(self) -> None:
        """The user has asked anew, so all may be tried again."""
        self.refused.clear()

    def retire(self) -> None:
        """The next call gets a new child. The old one ends as its calls do."""
        self._child = None

    def close(self) -> None:
        child, self._child = self._child, None
        if child:
            child.close()

    def forget(self, key: int) -> None:
        self.refused.pop(key, None)
        if child := self._child:
            child.post(_forget, key)


class Hosted:
    """Stands for what `make` returns in the child, which keeps that for as long as this object lives."""

    def __init__(
        self, host: Host, make: Callable[[], object], callbacks: Callbacks, source: "Hosted | None" = None
    ) -> None:
        self._host, self._make, self._callbacks, self._source = host, make, callbacks, source
        self._key = next(_keys)
        self._homes: weakref.WeakSet[Child] = weakref.WeakSet()
        self._making = threading.Lock()
        weakref.finalize(self, host.forget, self._key).atexit = False
        self._home()

    @property
    def refused(self) -> str:
        return self._host.refused.get(self._key, "")

    def refuse(self, reason: str) -> None:
        self._host.refused[self._key] = reason

    def derive(self, make: Callable[[Any], object]) -> "Hosted":
        """What `make` makes of the object stays in the child too."""
        return Hosted(self._host, partial(_use, self._key, make), {}, self)

    def call(self, function: Callable[[Any], object]) -> Any:
        """`function` is given the object. CrashError means that it crashed twice."""
        with suppress(CrashError):
            return self.call_once(function)
        with self._host.second_try:
            return self.call_once(function)

    def call_once(self, function: Callable[[Any], object], **callbacks: Callable[..., object]) -> Any:
        child, callbacks = self._home(), {**self._callbacks, **callbacks}
        try:
            return child.call(_use, self._key, function, callbacks=callbacks, patience_s=self._host.patience_s)
        finally:
            self._host.notice_crash()

    def _home(self) -> Child:
        """A child that has the object. A crash in making it is no CrashError: the caller's input is not to blame."""
        with self._making:
            if self.refused:
                raise ModelError(self.refused)
            try:
                with suppress(CrashError):
                    return self._made()
                return self._made()
            except CrashError as error:
                self.refuse(f"{error} twice as a model was loading")
                raise ModelError(self.refused) from None
            except AsmeantError as error:
                self.refuse(str(error))
                raise

    def _made(self) -> Child:
        child = self._source._home() if self._source else self._host.child()
        if child not in self._homes:
            child.call(_keep, self._key, self._make, callbacks=self._callbacks)
            self._homes.add(child)
        return child


def _keep(key: int, make: Callable[[], object]) -> None:
    _objects[key] = explained(make)


def _use(key: int, function: Callable[[Any], object]) -> object:
    return function(_objects[key])


def _forget(key: int) -> None:
    if _objects.pop(key, None) is not None:
        gc.collect()  # a model that caches its own method is in a cycle, and would keep its weights
        release_memory()
