"""The event tap that sees the user's keys and clicks before any window does."""

import threading
from typing import Any

import CoreFoundation
import Quartz

from asmeant.desktop.chords import Chords
from asmeant.desktop.macos.keyboard import FIXED_KEYS, OURS, US_LETTERS, Keyboard, modifier_names
from asmeant.errors import DesktopError

CLICKS = (Quartz.kCGEventLeftMouseDown, Quartz.kCGEventRightMouseDown, Quartz.kCGEventOtherMouseDown)
DISABLED = (Quartz.kCGEventTapDisabledByTimeout, Quartz.kCGEventTapDisabledByUserInput)


class Tap:
    def __init__(self, keyboard: Keyboard) -> None:
        self.chords = Chords({*FIXED_KEYS.values(), *US_LETTERS.values()})
        self._keyboard = keyboard
        mask = sum(1 << kind for kind in (Quartz.kCGEventKeyDown, Quartz.kCGEventKeyUp, *CLICKS))
        place = (Quartz.kCGSessionEventTap, Quartz.kCGHeadInsertEventTap)
        self._port = Quartz.CGEventTapCreate(*place, Quartz.kCGEventTapOptionDefault, mask, self._on_event, None)
        if self._port is None:
            raise DesktopError(
                "macOS hides the keyboard from Asmeant: allow it in System Settings > Privacy & Security > "
                "Input Monitoring, then start it again"
            )
        self._source = CoreFoundation.CFMachPortCreateRunLoopSource(None, self._port, 0)
        threading.Thread(target=self._run, name="event tap", daemon=True).start()

    def settle(self) -> None:
        """A tap that is on has seen all that a window has: the system waits for its answer."""
        if not Quartz.CGEventTapIsEnabled(self._port):
            self._recover()

    def woke(self) -> None:
        """A tap that is off gets no events, and so may not be told that it is."""
        Quartz.CGEventTapEnable(self._port, True)
        self.chords.woke()

    def close(self) -> None:
        """The run loop ends when its only source is gone."""
        CoreFoundation.CFMachPortInvalidate(self._port)

    def _run(self) -> None:
        loop = CoreFoundation.CFRunLoopGetCurrent()
        CoreFoundation.CFRunLoopAddSource(loop, self._source, CoreFoundation.kCFRunLoopDefaultMode)
        CoreFoundation.CFRunLoopRun()

    def _recover(self) -> None:
        Quartz.CGEventTapEnable(self._port, True)
        self.chords.lost_sight()

    def _on_event(self, _proxy: object, kind: int, event: Any, _context: object) -> Any:
        """Returns the event to pass it on, and None to keep it from the window."""
        if kind in DISABLED:
            self._recover()
        elif kind in CLICKS:
            self.chords.user_input()
        elif Quartz.CGEventGetIntegerValueField(event, Quartz.kCGEventSourceUserData) != OURS:
            return None if self._is_hotkey(kind, event) else event
        return event

    def _is_hotkey(self, kind: int, event: Any) -> bool:
        code = Quartz.CGEventGetIntegerValueField(event, Quartz.kCGKeyboardEventKeycode)
        if kind == Quartz.kCGEventKeyUp:
            return bool(self.chords.released(code))
        if not Quartz.CGEventGetIntegerValueField(event, Quartz.kCGKeyboardEventAutorepeat):
            # Secure input may have hidden this key's last release.
            self.chords.forget(code)
        modifiers = modifier_names(Quartz.CGEventGetFlags(event))
        return bool(self.chords.pressed(code, self._keyboard.name(code), modifiers))
