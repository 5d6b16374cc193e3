"""The parts for macOS, joined into a `Desktop`, with its permission and its focus."""

import ctypes
from collections.abc import Callable, Mapping
from typing import Any

import AppKit
import ApplicationServices
import CoreFoundation

from asmeant.desktop.base import DesktopEvent, Focus, Key
from asmeant.desktop.macos.keyboard import Keyboard, held_modifiers
from asmeant.desktop.macos.tap import Tap
from asmeant.errors import DesktopError

CARBON = "/System/Library/Frameworks/Carbon.framework/Carbon"
ANSWER_S = 0.25
"""For an app to answer the Accessibility API. One that hangs would otherwise hold us for six seconds."""


def _attribute(element: Any, name: str) -> Any:
    if element is None:
        return None
    error, value = ApplicationServices.AXUIElementCopyAttributeValue(element, name, None)
    return None if error else value


class MacDesktop:
    """Make it on the main thread. Changes of app are reported only while that thread runs an event loop."""

    name = "macOS Quartz events"
    sees_input = True
    only_copies = False

    def __init__(self) -> None:
        prompt = {ApplicationServices.kAXTrustedCheckOptionPrompt: True}
        if not ApplicationServices.AXIsProcessTrustedWithOptions(prompt):
            raise DesktopError(
                "macOS does not let Asmeant type: allow it in System Settings > Privacy & Security > Accessibility, "
                "then start it again"
            )
        self._system = ApplicationServices.AXUIElementCreateSystemWide()
        ApplicationServices.AXUIElementSetMessagingTimeout(self._system, ANSWER_S)
        self._secure_input = ctypes.CDLL(CARBON).IsSecureEventInputEnabled
        self._secure_input.restype = ctypes.c_bool
        self._was_secure = False
        self._keyboard = Keyboard()
        self._tap = Tap(self._keyboard)
        self._workspace = AppKit.NSWorkspace.sharedWorkspace()
        self._observers = [
            self._observe(AppKit.NSWorkspaceDidActivateApplicationNotification, self._tap.chords.user_input),
            self._observe(AppKit.NSWorkspaceDidWakeNotification, self._tap.woke),
            self._observe(AppKit.NSWorkspaceSessionDidBecomeActiveNotification, self._tap.woke),
        ]

    def listen(self, hotkeys: Mapping[str, str], on_event: Callable[[DesktopEvent], None]) -> list[str]:
        return self._tap.chords.listen(hotkeys, on_event)

    def focus(self) -> Focus | None:
        if (app := self._focused_app()) is None:
            return Focus("", "")
        element = ApplicationServices.AXUIElementCreateApplication(app.processIdentifier())
        window = _attribute(element, "AXFocusedWindow")
        # Secure input alone proves nothing: any app can leave it on.
        field = _attribute(element, "AXFocusedUIElement") if self._secure_input() else None
        return Focus(
            window=f"{app.processIdentifier()}:{0 if window is None else CoreFoundation.CFHash(window)}",
            app=(app.bundleIdentifier() or app.localizedName() or "").lower(),
            password=_attribute(field, "AXSubrole") == "AXSecureTextField",
        )

    def modifier_down(self) -> bool:
        return bool(held_modifiers())

    def settle(self) -> None:
        self._tap.settle()
        was_secure, self._was_secure = self._was_secure, self._secure_input()
        if was_secure != self._was_secure:
            # Secure input hides keys from the tap, so any may have been pressed.
            self._tap.chords.user_input()

    def type_text(self, text: str) -> None:
        for char in text:
            self._keyboard.type_character(char)

    def press(self, key: Key) -> None:
        if key == "backspace" and self._secure_input():
            raise DesktopError("Nothing is erased while an app has secure input on, because it hides your keys from us")
        self._keyboard.press(key)

    def close(self) -> None:
        for observer in self._observers:
            self._workspace.notificationCenter().removeObserver_(observer)
        self._tap.close()

    def _observe(self, name: str, then: Callable[[], None]) -> Any:
        center = self._workspace.notificationCenter()
        return center.addObserverForName_object_queue_usingBlock_(name, None, None, lambda _: then())

    def _focused_app(self) -> Any:
        """Spotlight takes the keys without becoming the frontmost app. Some other apps do not answer at all."""
        if (element := _attribute(self._system, "AXFocusedApplication")) is None:
            return self._workspace.frontmostApplication()
        _, process = ApplicationServices.AXUIElementGetPid(element, None)
        return AppKit.NSRunningApplication.runningApplicationWithProcessIdentifier_(process)
