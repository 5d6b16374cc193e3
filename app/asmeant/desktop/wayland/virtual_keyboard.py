"""A keyboard of our own on wlroots compositors, with a keymap that we rewrite to hold any character."""

import tempfile
import time
from collections.abc import Iterator

from asmeant.desktop.base import Key
from asmeant.desktop.wayland.compositor import Compositor
from asmeant.desktop.wayland.protocols import KEYBOARD_MANAGER, send
from asmeant.desktop.wayland.toplevels import Toplevels
from asmeant.errors import DesktopError

XKB_FORMAT, XKB_OFFSET, SHIFT_MASK = 1, 8, 1
BACKSPACE, ENTER, SPACE = 14, 28, 57
# Chromium goes by the key's code where it does not know the symbol, so a comma on Backspace's code would erase.
PRINTABLE_ROWS = {2: "1234567890-=", 16: "qwertyuiop[]", 30: "asdfghjkl;'`", 43: "\\zxcvbnm,./"}
# A compositor drops a window that falls too far behind its keys.
KEY_GAP_S = 0.002


class Keymap:
    """Lends the printable keys to characters. The key unused longest goes first: Xwayland reads keymaps late."""

    def __init__(self) -> None:
        self._codes = {char: code for first, row in PRINTABLE_ROWS.items() for code, char in enumerate(row, first)}

    def runs(self, text: str) -> Iterator[list[int]]:
        """The codes that type the text, in runs. Each holds for the keymap as it is when that run is yielded."""
        run: list[int] = []
        for char in text:
            if char == " ":
                run.append(SPACE)
                continue
            lender = char if char in self._codes else next(iter(self._codes))
            if lender != char and self._codes[lender] in run:
                yield run
                run = []
            self._codes[char] = self._codes.pop(lender)
            run.append(self._codes[char])
        yield run

    def xkb(self) -> str:
        symbols = {code: f"U{ord(char):04X}" for char, code in self._codes.items()}
        keys = sorted((symbols | {BACKSPACE: "BackSpace", ENTER: "Return", SPACE: "space"}).items())
        codes = "".join(f"<K{code}> = {code + XKB_OFFSET}; " for code, _ in keys)
        levels = "".join(f'key <K{code}> {{ type = "ONE_LEVEL", [ {symbol} ] }}; ' for code, symbol in keys)
        return (
            f'xkb_keymap {{ xkb_keycodes "asmeant" {{ minimum = 8; maximum = 255; {codes}}}; '
            'xkb_types "asmeant" { include "complete" }; xkb_compatibility "asmeant" { include "complete" }; '
            f'xkb_symbols "asmeant" {{ {levels}}}; }};'
        )


class VirtualKeyboard:
    name = "Wayland virtual keyboard"

    def __init__(self, compositor: Compositor, toplevels: Toplevels | None) -> None:
        self._compositor = compositor
        self._toplevels = toplevels
        self._keymap = Keymap()
        self._uploaded = ""
        with compositor.exchange():
            self._manager = compositor.bind(KEYBOARD_MANAGER)
            self._keyboard = send(self._manager, "create_virtual_keyboard", compositor.seat)
        self._upload()

    def type_text(self, text: str) -> None:
        target = self._toplevels and self._toplevels.focus
        for run in self._keymap.runs(text):
            self._upload()
            for code in run:
                if self._toplevels and self._toplevels.focus != target:
                    raise DesktopError("The focus moved to another window while text was being typed")
                self._tap(code)

    def press(self, key: Key) -> None:
        self._tap(BACKSPACE if key == "backspace" else ENTER, shift=key == "shift+enter")

    def close(self) -> None:
        """The keyboard goes with the connection."""

    def _upload(self) -> None:
        if (keymap := self._keymap.xkb()) != self._uploaded:
            with tempfile.TemporaryFile(buffering=0) as file, self._compositor.exchange():
                size = file.write(keymap.encode() + b"\0")
                send(self._keyboard, "keymap", XKB_FORMAT, file.fileno(), size)
            self._uploaded = keymap

    def _tap(self, code: int, shift: bool = False) -> None:
        time.sleep(KEY_GAP_S)
        now_ms = time.monotonic_ns() // 1_000_000 % 2**32
        with self._compositor.exchange():
            send(self._keyboard, "modifiers", SHIFT_MASK if shift else 0, 0, 0, 0)
            send(self._keyboard, "key", now_ms, code, 1)
            send(self._keyboard, "key", now_ms, code, 0)
            send(self._keyboard, "modifiers", 0, 0, 0, 0)
