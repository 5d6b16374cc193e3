"""Windows, as far as we call it. Each call passes through its real ctypes prototype."""

import ctypes
import itertools
import os
import queue
from concurrent.futures import Future
from types import SimpleNamespace

from asmeant.desktop.windows import win32

KEYBOARD, MOUSE = 13, 14
EITHER_SIDE = {0xA0: 0x10, 0xA1: 0x10, 0xA2: 0x11, 0xA3: 0x11, 0xA4: 0x12, 0xA5: 0x12}


def _write(buffer, text):
    for index, char in enumerate(text + "\0"):
        buffer[index] = char
    return len(text)


class FakeWindows:
    def __init__(self):
        self.window, self.program, self.control, self.style = 0x10, r"C:\Windows\Notepad.EXE", "Edit", 0
        self.elevated, self.accepts, self.now_ms = set(), 100, 5000
        self.sent, self.down, self.hooks, self.open_handles = [], set(), {}, 0
        self._messages, self._numbers = queue.Queue(), itertools.count(1)

    def load(self):
        prototypes = {name: types for library in win32.PROTOTYPES.values() for name, types in library.items()}
        return SimpleNamespace(
            **{name: ctypes.CFUNCTYPE(*types)(getattr(self, name)) for name, types in prototypes.items()}
        )

    def key(self, code, up=False, extra=0, age_ms=0):
        """Returns whether the window gets it."""
        event = win32.KBDLLHOOKSTRUCT(code, 0, 0x80 * up, self.now_ms - age_ms, extra)
        passed = self._hook(KEYBOARD, 0x0101 if up else 0x0100, event)
        if passed:
            (self.down.difference_update if up else self.down.update)({code, EITHER_SIDE.get(code, code)})
        return passed

    def mouse(self, message):
        return self._hook(MOUSE, message, win32.MSLLHOOKSTRUCT(time=self.now_ms))

    def switch_to(self, window):
        self.window = window
        self._on_hook_thread(lambda: self._on_foreground(1, 3, window, 0, 0, 0, 0))

    def wake(self):
        """Without the hooks."""
        self.hooks.clear()
        self._on_power(None, 0x12, None)
        self._on_hook_thread(bool)

    def RegisterSuspendResumeNotification(self, recipient, flags):
        self._on_power = recipient[0].Callback if flags == 2 else None
        return 1

    def _hook(self, kind, message, event):
        def call():
            hooks = [procedure for hooked, procedure in self.hooks.values() if hooked == kind]
            return not any(procedure(0, message, ctypes.addressof(event)) for procedure in hooks)

        return self._on_hook_thread(call)

    def _on_hook_thread(self, call):
        result = Future()
        self._messages.put(lambda: result.set_result(call()))
        return result.result(timeout=20)

    def GetMessageW(self, *_):
        while callable(message := self._messages.get()):
            message()
        return message != 0x0012

    def PostThreadMessageW(self, thread, message, *_):
        self._messages.put(message)
        return True

    def SetWindowsHookExW(self, kind, procedure, module, thread):
        self.hooks[handle := next(self._numbers)] = (kind, procedure)
        return handle

    def UnhookWindowsHookEx(self, handle):
        return self.hooks.pop(handle, None) is not None

    def SetWinEventHook(self, first, last, module, procedure, *_):
        self._on_foreground = procedure
        return 1

    def SendInput(self, count, inputs, size):
        count = min(count, self.accepts) if size == 40 else 0
        for key in (entry.ki for entry in inputs[:count] if entry.type == 1):
            self.sent.append((key.wVk, key.wScan, key.dwFlags))
            self.extra = key.dwExtraInfo
        return count

    def GetAsyncKeyState(self, code):
        return -0x8000 if code in self.down else 1  # the low bit only says that it was pressed earlier

    def GetTickCount(self):
        return self.now_ms

    def GetForegroundWindow(self):
        return self.window

    def GetWindowThreadProcessId(self, window, process):
        process[0] = os.getpid() + 1 if window else 0
        return bool(window)

    def GetGUIThreadInfo(self, thread, info):
        info[0].hwndFocus = self.window
        return info[0].cbSize == 72

    def GetClassNameW(self, window, buffer, size):
        return _write(buffer, self.control)

    def GetWindowLongW(self, window, index):
        return self.style if index == -16 else 0

    def OpenProcess(self, access, inherit, process):
        self.open_handles += bool(process)
        return process

    def OpenProcessToken(self, process, access, token):
        token[0] = self.OpenProcess(access, False, process)
        return True

    def GetTokenInformation(self, token, kind, value, size, written):
        value[0] = ("us" if token == os.getpid() else "window") in self.elevated
        return True

    def QueryFullProcessImageNameW(self, process, flags, buffer, size):
        return _write(buffer, self.program)

    def CloseHandle(self, handle):
        self.open_handles -= 1
        return True

    def _nothing(self, *_):
        return 0

    CallNextHookEx = GetModuleHandleW = PeekMessageW = UnhookWinEvent = UnregisterSuspendResumeNotification = _nothing
