"""Sending keys, and reading the modifiers."""

import ctypes
from array import array
from typing import Any

from asmeant.desktop.base import Key
from asmeant.desktop.windows.win32 import INPUT, KEYBDINPUT
from asmeant.errors import DesktopError

OURS = 0x41534D54
"""In `dwExtraInfo`. The hooks' own flag for injected keys is also set for on-screen keyboards."""
INPUT_KEYBOARD, KEYEVENTF_KEYUP, KEYEVENTF_UNICODE = 1, 2, 4
BACKSPACE, ENTER, SHIFT, UNASSIGNED = (0x08, 0x0E), (0x0D, 0x1C), (0x10, 0x2A), (0xE8, 0)
"""Virtual key and scan code: browsers and remote desktops read the second."""
KEYS = {"backspace": [BACKSPACE], "enter": [ENTER], "shift+enter": [SHIFT, ENTER]}
MODIFIERS = {0x10: "shift", 0x11: "ctrl", 0x12: "alt", 0x5B: "super", 0x5C: "super"}
VK_LCONTROL, VK_RMENU = 0xA2, 0xA5


def held_modifiers(win32: Any) -> set[str]:
    held = {name for key, name in MODIFIERS.items() if win32.GetAsyncKeyState(key) < 0}
    # AltGr arrives as these two, and AltGr+Shift+Z is a Polish letter, not Ctrl+Alt+Shift+Z.
    if win32.GetAsyncKeyState(VK_LCONTROL) < 0 and win32.GetAsyncKeyState(VK_RMENU) < 0:
        held.add("altgr")
    return held


def type_character(win32: Any, char: str) -> None:
    """As Unicode, so that neither the layout nor Caps Lock matters. A surrogate pair goes in one call."""
    units = array("H", char.encode("utf-16-le"))
    _send(win32, [(0, unit, KEYEVENTF_UNICODE | up) for unit in units for up in (0, KEYEVENTF_KEYUP)])


def press(win32: Any, key: Key) -> None:
    _chord(win32, KEYS[key])


def mask_modifiers(win32: Any) -> None:
    """With the hotkey's key hidden, a lone Alt or Win would open a menu, and Alt+Shift would switch the layout."""
    _chord(win32, [UNASSIGNED])


def _chord(win32: Any, keys: list[tuple[int, int]]) -> None:
    _send(win32, [(*key, 0) for key in keys] + [(*key, KEYEVENTF_KEYUP) for key in reversed(keys)])


def _send(win32: Any, strokes: list[tuple[int, int, int]]) -> None:
    if (sent := _insert(win32, strokes)) < len(strokes):
        if sent:
            _insert(win32, [stroke for stroke in strokes[sent:] if stroke[2] & KEYEVENTF_KEYUP])
        raise DesktopError("Windows refused our keys: the screen is locked, or another program is blocking input")


def _insert(win32: Any, strokes: list[tuple[int, int, int]]) -> int:
    inputs = [INPUT(INPUT_KEYBOARD, KEYBDINPUT(key, scan, flags, 0, OURS)) for key, scan, flags in strokes]
    return int(win32.SendInput(len(inputs), (INPUT * len(inputs))(*inputs), ctypes.sizeof(INPUT)))
