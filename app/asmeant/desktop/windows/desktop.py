"""The parts for Windows, joined into a `Desktop`."""

from collections.abc import Callable, Mapping

from asmeant.desktop.base import DesktopEvent, Focus, Key
from asmeant.desktop.windows import foreground, keyboard, win32
from asmeant.desktop.windows.hooks import Hooks
from asmeant.errors import DesktopError


class WindowsDesktop:
    name = "Windows SendInput"
    sees_input = True
    only_copies = False

    def __init__(self) -> None:
        self._win32 = win32.load()
        self._hooks = Hooks(self._win32)

    def listen(self, hotkeys: Mapping[str, str], on_event: Callable[[DesktopEvent], None]) -> list[str]:
        return self._hooks.chords.listen(hotkeys, on_event)

    def focus(self) -> Focus | None:
        return foreground.focus(self._win32)

    def modifier_down(self) -> bool:
        return bool(keyboard.held_modifiers(self._win32))

    def settle(self) -> None:
        self._hooks.settle()

    def type_text(self, text: str) -> None:
        self._check_reach()
        for char in text:
            keyboard.type_character(self._win32, char)

    def press(self, key: Key) -> None:
        self._check_reach()
        keyboard.press(self._win32, key)

    def close(self) -> None:
        self._hooks.close()

    def _check_reach(self) -> None:
        if foreground.out_of_reach(self._win32):
            raise DesktopError("This window runs as administrator: to type into it, run Asmeant as administrator too")
