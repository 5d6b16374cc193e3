"""Posting keys, and naming the user's."""

from typing import Any

import Quartz

from asmeant.desktop.base import Key

OURS = 0x41534D54
"""In the user data of the events that we post."""
RETURN, SPACE, DELETE = 0x24, 0x31, 0x33
MODIFIERS = {
    Quartz.kCGEventFlagMaskControl: "ctrl",
    Quartz.kCGEventFlagMaskAlternate: "alt",
    Quartz.kCGEventFlagMaskShift: "shift",
    Quartz.kCGEventFlagMaskCommand: "super",
}
FUNCTION_KEYS = bytes.fromhex("7a 78 63 76 60 61 62 64 65 6d 67 6f 69 6b 71 6a 40 4f 50 5a")
FIXED_KEYS = {
    **{SPACE: "space", 0x35: "escape", 0x6E: "menu", 0x72: "insert", 0x73: "home", 0x74: "page_up"},
    **{0x75: "delete", 0x77: "end", 0x79: "page_down"},
    **{code: f"f{number}" for number, code in enumerate(FUNCTION_KEYS, 1)},
    **{code: str(digit) for digit, code in enumerate(bytes.fromhex("1d 12 13 14 15 17 16 1a 1c 19"))},
}
US_LETTERS = {code: char for code, char in enumerate("asdfhgzxcv bqweryt             ou ip lj k    nm") if char != " "}


def modifier_names(flags: int) -> set[str]:
    return {name for mask, name in MODIFIERS.items() if flags & mask}


def held_modifiers() -> set[str]:
    return modifier_names(Quartz.CGEventSourceFlagsState(Quartz.kCGEventSourceStateHIDSystemState))


class Keyboard:
    def __init__(self) -> None:
        # A private source shares no modifiers with the user's keyboard.
        self._source = Quartz.CGEventSourceCreate(Quartz.kCGEventSourceStatePrivate)
        # The first key event of a process reads the layout, which kills the process if it is not on the main thread.
        self._event(0, True)

    def type_character(self, char: str) -> None:
        """The event carries the character, so the key's code matters only to apps that look for the space bar."""
        units = len(char.encode("utf-16-le")) // 2
        for down in (True, False):
            event = self._event(SPACE if char == " " else 0, down)
            Quartz.CGEventKeyboardSetUnicodeString(event, units, char)
            Quartz.CGEventPost(Quartz.kCGSessionEventTap, event)

    def press(self, key: Key) -> None:
        code = DELETE if key == "backspace" else RETURN
        flags = Quartz.kCGEventFlagMaskShift if key == "shift+enter" else 0
        Quartz.CGEventPost(Quartz.kCGSessionEventTap, self._event(code, True, flags))
        Quartz.CGEventPost(Quartz.kCGSessionEventTap, self._event(code, False))

    def name(self, code: int) -> str:
        """A letter is named by the layout or, where that has no Latin letters, by its place on a US keyboard."""
        if code in FIXED_KEYS:
            return FIXED_KEYS[code]
        _, char = Quartz.CGEventKeyboardGetUnicodeString(self._event(code, True), 1, None, None)
        return str(char).lower() if char and char.isascii() else US_LETTERS.get(code, "")

    def _event(self, code: int, down: bool, flags: int = 0) -> Any:
        event = Quartz.CGEventCreateKeyboardEvent(self._source, code, down)
        Quartz.CGEventSetFlags(event, flags)
        Quartz.CGEventSetIntegerValueField(event, Quartz.kCGEventSourceUserData, OURS)
        return event
