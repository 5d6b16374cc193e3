"""The thread that sees the user's keys, clicks and changes of window."""

import ctypes
import queue
import string
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from asmeant.desktop.chords import Chords
from asmeant.desktop.windows import keyboard
from asmeant.desktop.windows.win32 import (
    DEVICE_NOTIFY_CALLBACK_ROUTINE,
    DEVICE_NOTIFY_SUBSCRIBE_PARAMETERS,
    HOOKPROC,
    KBDLLHOOKSTRUCT,
    MSG,
    MSLLHOOKSTRUCT,
    WINEVENTPROC,
)
from asmeant.errors import DesktopError

WH_KEYBOARD_LL, WH_MOUSE_LL, HC_ACTION, LLKHF_UP = 13, 14, 0, 0x80
EVENT_SYSTEM_FOREGROUND, WINEVENT_OUTOFCONTEXT = 3, 0
WM_QUIT, WM_APP, PM_NOREMOVE = 0x0012, 0x8000, 0
DEVICE_NOTIFY_CALLBACK, PBT_APMRESUMEAUTOMATIC = 2, 0x12
BUTTON_DOWN = {0x0201, 0x0204, 0x0207, 0x020B}
MODIFIER_KEYS = {*keyboard.MODIFIERS, *range(0xA0, 0xA6)}
KEY_NAMES = {
    **{0x13: "pause", 0x1B: "escape", 0x20: "space", 0x21: "page_up", 0x22: "page_down", 0x23: "end", 0x24: "home"},
    **{0x2D: "insert", 0x2E: "delete", 0x5D: "menu", 0x91: "scroll_lock"},
    **{0x6F + number: f"f{number}" for number in range(1, 21)},
    **{ord(char): char.lower() for char in string.digits + string.ascii_uppercase},
}
NO_HOOKS = "Windows does not let us watch the keyboard and the mouse"
LATE_MS = 250
"""Windows removes a hook that keeps it waiting, by default for 300 ms, and does not say so."""


class Hooks:
    def __init__(self, win32: Any) -> None:
        self.chords = Chords(KEY_NAMES.values())
        self._win32 = win32
        self._procedures = {WH_KEYBOARD_LL: HOOKPROC(self._on_key), WH_MOUSE_LL: HOOKPROC(self._on_mouse)}
        self._handles: list[int | None] = []
        self._tasks: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._ready = threading.Event()
        self._thread = threading.Thread(target=self._run, name="input hooks", daemon=True)
        self._thread.start()
        self._ready.wait()
        if not self._installed():
            self.close()
            raise DesktopError(NO_HOOKS)

    def settle(self) -> None:
        done = threading.Event()
        self._soon(done.set)
        if not done.wait(LATE_MS / 1000):
            self.chords.user_input()
            self._soon(self._recover)
        elif not self._installed():
            self._soon(self._recover)
            raise DesktopError(NO_HOOKS)

    def close(self) -> None:
        self._win32.PostThreadMessageW(self._thread.native_id, WM_QUIT, 0, 0)
        self._thread.join()

    def _soon(self, task: Callable[[], None]) -> None:
        self._tasks.put(task)
        self._win32.PostThreadMessageW(self._thread.native_id, WM_APP, 0, 0)

    def _run(self) -> None:
        message, on_foreground = MSG(), WINEVENTPROC(self._on_foreground)
        # A thread has no queue to post to until it first looks for a message.
        self._win32.PeekMessageW(ctypes.byref(message), None, 0, 0, PM_NOREMOVE)
        watch = self._win32.SetWinEventHook(
            EVENT_SYSTEM_FOREGROUND, EVENT_SYSTEM_FOREGROUND, None, on_foreground, 0, 0, WINEVENT_OUTOFCONTEXT
        )
        on_power = DEVICE_NOTIFY_SUBSCRIBE_PARAMETERS(DEVICE_NOTIFY_CALLBACK_ROUTINE(self._on_power))
        power = self._win32.RegisterSuspendResumeNotification(ctypes.byref(on_power), DEVICE_NOTIFY_CALLBACK)
        self._install()
        self._ready.set()
        while self._win32.GetMessageW(ctypes.byref(message), None, 0, 0) > 0:
            while not self._tasks.empty():
                with suppress(DesktopError):
                    self._tasks.get()()
        self._uninstall()
        self._win32.UnhookWinEvent(watch)
        self._win32.UnregisterSuspendResumeNotification(power)

    def _installed(self) -> bool:
        return all(self._handles)

    def _install(self) -> None:
        module = self._win32.GetModuleHandleW(None)
        self._handles = [self._win32.SetWindowsHookExW(*hook, module, 0) for hook in self._procedures.items()]

    def _uninstall(self) -> None:
        for handle in filter(None, self._handles):
            self._win32.UnhookWindowsHookEx(handle)

    def _recover(self) -> None:
        self._uninstall()
        self._install()
        self.chords.lost_sight()

    def _on_foreground(self, *_: object) -> None:
        """The lock screen hides releases, and ends in this event."""
        self._recover()

    def _on_power(self, _context: object, event: int, _setting: object) -> int:
        """On a thread of Windows' own. The hooks may not have survived the sleep."""
        if event == PBT_APMRESUMEAUTOMATIC:
            self._soon(self._recover)
            self._soon(self.chords.woke)
        return 0

    def _check_delay(self, event_ms: int) -> None:
        if (self._win32.GetTickCount() - event_ms) % 2**32 > LATE_MS:
            self._soon(self._recover)

    def _on_key(self, code: int, message: int, address: int) -> int:
        if code == HC_ACTION:
            key = KBDLLHOOKSTRUCT.from_address(address)
            self._check_delay(key.time)
            if key.dwExtraInfo != keyboard.OURS and key.vkCode not in MODIFIER_KEYS and self._is_hotkey(key):
                return 1
        return int(self._win32.CallNextHookEx(None, code, message, address))

    def _is_hotkey(self, key: KBDLLHOOKSTRUCT) -> bool:
        if key.flags & LLKHF_UP:
            return bool(self.chords.released(key.vkCode))
        modifiers = keyboard.held_modifiers(self._win32)
        action = self.chords.pressed(key.vkCode, KEY_NAMES.get(key.vkCode, ""), modifiers)
        if action and modifiers:
            self._soon(lambda: keyboard.mask_modifiers(self._win32))
        return bool(action)

    def _on_mouse(self, code: int, message: int, address: int) -> int:
        if code == HC_ACTION:
            self._check_delay(MSLLHOOKSTRUCT.from_address(address).time)
            if message in BUTTON_DOWN:
                self.chords.user_input()
        return int(self._win32.CallNextHookEx(None, code, message, address))
