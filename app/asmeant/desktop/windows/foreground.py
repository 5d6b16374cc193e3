"""What we can learn of the foreground window."""

import ctypes
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PureWindowsPath
from typing import Any

from asmeant.desktop.base import Focus
from asmeant.desktop.windows.win32 import DWORD, GUITHREADINFO, HANDLE

PROCESS_QUERY_LIMITED_INFORMATION, TOKEN_QUERY, TOKEN_ELEVATION = 0x1000, 0x0008, 20
GWL_STYLE, ES_PASSWORD = -16, 0x0020
NAME_CHARS = 1024


def focus(win32: Any) -> Focus:
    window, thread, process = _foreground(win32)
    return Focus(f"{window:x}", _program(win32, process), _in_password_field(win32, thread))


def out_of_reach(win32: Any) -> bool:
    """Whether the window runs as administrator while we do not. Windows then drops our keys and does not say so."""
    return _elevated(win32, _foreground(win32)[2]) and not _elevated(win32, os.getpid())


def _foreground(win32: Any) -> tuple[int, int, int]:
    """The window, its thread and its process. All are 0 while the focus is between windows."""
    window, process = win32.GetForegroundWindow(), DWORD()
    thread = win32.GetWindowThreadProcessId(window, ctypes.byref(process))
    return window or 0, thread, process.value


@contextmanager
def _opened(win32: Any, process: int) -> Iterator[int | None]:
    handle = win32.OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, False, process)
    try:
        yield handle
    finally:
        if handle:
            win32.CloseHandle(handle)


def _program(win32: Any, process: int) -> str:
    path = ctypes.create_unicode_buffer(NAME_CHARS)
    with _opened(win32, process) as handle:
        found = handle and win32.QueryFullProcessImageNameW(handle, 0, path, ctypes.byref(DWORD(NAME_CHARS)))
    return PureWindowsPath(path.value).name.lower() if found else ""


def _elevated(win32: Any, process: int) -> bool:
    token, elevated = HANDLE(), DWORD()
    with _opened(win32, process) as handle:
        if not handle:
            return False
        if not win32.OpenProcessToken(handle, TOKEN_QUERY, ctypes.byref(token)):
            # The token of an administrator's account is closed to a standard user.
            return True
    size = ctypes.sizeof(elevated)
    win32.GetTokenInformation(token, TOKEN_ELEVATION, ctypes.byref(elevated), size, ctypes.byref(DWORD()))
    win32.CloseHandle(token)
    return bool(elevated.value)


def _in_password_field(win32: Any, thread: int) -> bool:
    """Only native edit controls tell us. In other classes the same style bit means something else."""
    info, kind = GUITHREADINFO(cbSize=ctypes.sizeof(GUITHREADINFO)), ctypes.create_unicode_buffer(NAME_CHARS)
    if not (win32.GetGUIThreadInfo(thread, ctypes.byref(info)) and info.hwndFocus):
        return False
    win32.GetClassNameW(info.hwndFocus, kind, NAME_CHARS)
    return "edit" in kind.value.lower() and bool(win32.GetWindowLongW(info.hwndFocus, GWL_STYLE) & ES_PASSWORD)
