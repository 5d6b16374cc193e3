"""Which window has the focus, from the foreign-toplevel protocol."""

import itertools
from array import array
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from asmeant.desktop.base import Focus
from asmeant.desktop.wayland.compositor import Compositor
from asmeant.desktop.wayland.protocols import TOPLEVEL_MANAGER, send

ACTIVATED = 2
NO_WINDOW = Focus("", "")


@dataclass
class _Window:
    number: int
    app: str = ""
    active: bool = False


class Toplevels:
    def __init__(self, compositor: Compositor) -> None:
        self._compositor = compositor
        self.focus = NO_WINDOW
        self.on_change: Callable[[], None] = lambda: None
        self._windows: dict[Any, _Window] = {}
        self._numbers = itertools.count(1)
        with compositor.exchange():
            self._manager = compositor.bind(TOPLEVEL_MANAGER)
            self._manager.dispatcher["toplevel"] = self._on_opened

    def _on_opened(self, _manager: object, handle: Any) -> None:
        self._compositor.adopt(handle)
        self._windows[handle] = _Window(next(self._numbers))
        handle.dispatcher["app_id"] = self._on_app_id
        handle.dispatcher["state"] = self._on_state
        handle.dispatcher["done"] = self._on_done
        handle.dispatcher["closed"] = self._on_closed

    def _on_app_id(self, handle: Any, app: str) -> None:
        self._windows[handle].app = app.lower()

    def _on_state(self, handle: Any, states: bytes) -> None:
        self._windows[handle].active = ACTIVATED in array("I", states)

    def _on_closed(self, handle: Any) -> None:
        del self._windows[handle]
        send(handle, "destroy")
        handle.destroy()
        self._on_done(handle)

    def _on_done(self, _handle: Any) -> None:
        active = (Focus(str(window.number), window.app) for window in self._windows.values() if window.active)
        if (focus := next(active, NO_WINDOW)) != self.focus:
            self.focus = focus
            self.on_change()
