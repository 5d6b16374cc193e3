"""Keycodes that the layout leaves empty, borrowed for characters that it lacks."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from Xlib import X
from Xlib.display import Display
from Xlib.xobject.drawable import Window

from asmeant.desktop.x11.windows import wait_until_read
from asmeant.errors import DesktopError

READ_WITHIN_S = 0.3
"""What we allow an input method, or an app that answers no ping, for reading a key."""


@dataclass(frozen=True)
class _Loan:
    keysym: int
    window: Window
    used_s: float


class Spares:
    """An app looks a key up when it reads it, so a keycode that is rebound too soon gives the wrong character."""

    def __init__(self) -> None:
        self._loans: dict[int, _Loan] = {}

    def __contains__(self, code: int) -> bool:
        return code in self._loans

    def __bool__(self) -> bool:
        return bool(self._loans)

    def forget_lost(self, keymap: Mapping[int, Sequence[int]]) -> None:
        """A change of layout wipes our bindings, and may put its own keys there."""
        self._loans = {code: loan for code, loan in self._loans.items() if keymap[code][0] == loan.keysym}

    def borrow(self, display: Display, keymap: Mapping[int, Sequence[int]], keysym: int, window: Window) -> int:
        code = next((code for code, loan in self._loans.items() if loan.keysym == keysym), None)
        if code is None:
            code = self._vacate(display, keymap)
            display.change_keyboard_mapping(code, [(keysym, keysym)])
            self._loans[code] = _Loan(keysym, window, time.monotonic())
            wait_until_read(display, window)  # Chromium learns of the binding on another connection than of the key
        self._loans[code] = _Loan(keysym, window, time.monotonic())
        return code

    def give_back(self, display: Display) -> None:
        for code, loan in self._loans.items():
            self._outwait(display, loan)
            display.change_keyboard_mapping(code, [(X.NoSymbol, X.NoSymbol)])
        self._loans.clear()
        display.sync()

    def _vacate(self, display: Display, keymap: Mapping[int, Sequence[int]]) -> int:
        # Keycode 8 is the kernel's "no key", which some apps drop.
        if empty := [code for code, keysyms in keymap.items() if code > 8 and not any(keysyms)]:
            return empty[-1]
        if not self._loans:
            raise DesktopError("The keyboard layout lacks a character, and has no free key to type it with")
        code = min(self._loans, key=lambda code: self._loans[code].used_s)
        self._outwait(display, self._loans[code])
        return code

    def _outwait(self, display: Display, loan: _Loan) -> None:
        wait_until_read(display, loan.window)
        time.sleep(max(0, loan.used_s + READ_WITHIN_S - time.monotonic()))
