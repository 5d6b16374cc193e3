"""The X11 parts, put together as a `Desktop`."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing

from Xlib import XK

from asmeant.desktop.base import DesktopEvent, Focus, Key
from asmeant.desktop.x11.connection import ALTERING, Connection
from asmeant.desktop.x11.keyboard import Keyboard
from asmeant.desktop.x11.listener import Listener
from asmeant.desktop.x11.windows import focused


class X11Desktop:
    name = "X11 (XTest)"
    sees_input = True
    only_copies = False

    def __init__(self, display: str | None = None) -> None:
        with ExitStack() as parts:
            self._connection, control, stream = (parts.enter_context(closing(Connection(display))) for _ in range(3))
            self._listener = parts.enter_context(closing(Listener(control, stream)))
            self._keyboard = parts.enter_context(closing(Keyboard(self._connection, self._listener)))
            self._parts = parts.pop_all()

    def listen(self, hotkeys: Mapping[str, str], on_event: Callable[[DesktopEvent], None]) -> list[str]:
        return self._listener.listen(hotkeys, on_event)

    def focus(self) -> Focus | None:
        with self._connection.use() as display:
            target = focused(display)
        return target[1] if target else None

    def modifier_down(self) -> bool:
        with self._connection.use() as display:
            return bool(display.screen().root.query_pointer().mask & ALTERING) or self._listener.chord_down

    def settle(self) -> None:
        self._listener.settle()

    def type_text(self, text: str) -> None:
        for char in text:
            self._keyboard.type(char)

    def press(self, key: Key) -> None:
        self._keyboard.tap(XK.XK_BackSpace if key == "backspace" else XK.XK_Return, shift=key == "shift+enter")

    def close(self) -> None:
        self._parts.close()
