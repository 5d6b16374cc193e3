"""A connection to the X server that threads take turns at."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from Xlib import X, error
from Xlib.display import Display

from asmeant.errors import DesktopError

EXTENSIONS = ("XTEST", "RECORD", "XKEYBOARD")
LOST = "The connection to the X display is lost"
ALTERING = X.ShiftMask | X.ControlMask | X.Mod1Mask | X.Mod4Mask | X.Mod5Mask
"""Shift, Ctrl, Alt, Super and AltGr."""


class Connection:
    def __init__(self, name: str | None) -> None:
        if not (name := name or os.environ.get("DISPLAY")):
            raise DesktopError("There is no X display: DISPLAY is not set")
        try:
            self._display = Display(name)
        except (error.DisplayError, error.ConnectionClosedError, OSError, OverflowError) as cause:
            raise DesktopError(f"Cannot open the X display {name}") from cause
        self._lock = threading.RLock()
        self._closed = self._remapped = False
        self.client: int = self._display.display.info.resource_id_base
        if missing := sorted(set(EXTENSIONS) - set(self._display.list_extensions())):
            self.close()
            raise DesktopError(f"The X display {name} lacks the {missing[0]} extension")
        # python-xlib would print errors that no request waits for, such as one about a window that has just closed.
        self._display.set_error_handler(lambda *_: None)

    @contextmanager
    def use(self) -> Iterator[Display]:
        with self._lock:
            if self._closed:
                raise DesktopError(LOST)
            try:
                yield self._display
                while self._display.pending_events():
                    self._remapped |= self._display.next_event().type == X.MappingNotify
            except (error.ConnectionClosedError, OSError) as cause:
                self._closed = True
                raise DesktopError(LOST) from cause

    def remapped(self) -> bool:
        """Whether the keyboard's layout has changed since the last call."""
        with self.use() as display:
            display.sync()
        with self._lock:
            remapped, self._remapped = self._remapped, False
        return remapped

    def close(self) -> None:
        with self._lock, suppress(error.ConnectionClosedError, OSError):
            if not self._closed:
                self._closed = True
                self._display.sync()
                self._display.close()


def read_keymap(display: Display) -> dict[int, list[int]]:
    """Keysyms by keycode: plain and shifted in the first layout group, then in the second, then the rest."""
    first, last = display.display.info.min_keycode, display.display.info.max_keycode
    return dict(enumerate(display.get_keyboard_mapping(first, last - first + 1), first))
