"""The Win32 structures and functions that we use, for 64-bit Windows, where there is one calling convention.

Widths are spelled out because those of `ctypes.wintypes` differ on other systems, where the tests run.
"""

import ctypes
from ctypes import CFUNCTYPE, POINTER, c_int32, c_size_t, c_ssize_t, c_uint16, c_uint32, c_void_p, c_wchar
from types import SimpleNamespace
from typing import Any

WORD, DWORD, LONG, BOOL, HANDLE = c_uint16, c_uint32, c_int32, c_int32, c_void_p
ULONG_PTR, WPARAM, LPARAM, LRESULT = c_size_t, c_size_t, c_ssize_t, c_ssize_t
LPWSTR = POINTER(c_wchar)


class KEYBDINPUT(ctypes.Structure):
    _fields_ = (("wVk", WORD), ("wScan", WORD), ("dwFlags", DWORD), ("time", DWORD), ("dwExtraInfo", ULONG_PTR))


class INPUT(ctypes.Structure):
    """`ki` is in a union whose largest member, MOUSEINPUT, is 8 bytes longer. `SendInput` checks the size."""

    _fields_ = (("type", DWORD), ("ki", KEYBDINPUT), ("rest_of_union", DWORD * 2))


class KBDLLHOOKSTRUCT(ctypes.Structure):
    _fields_ = (("vkCode", DWORD), ("scanCode", DWORD), ("flags", DWORD), ("time", DWORD), ("dwExtraInfo", ULONG_PTR))


class MSLLHOOKSTRUCT(ctypes.Structure):
    _fields_ = (("pt", LONG * 2), ("mouseData", DWORD), ("flags", DWORD), ("time", DWORD), ("dwExtraInfo", ULONG_PTR))


class MSG(ctypes.Structure):
    _fields_ = (
        *(("hwnd", HANDLE), ("message", DWORD), ("wParam", WPARAM), ("lParam", LPARAM)),
        *(("time", DWORD), ("pt", LONG * 2), ("lPrivate", DWORD)),
    )


class GUITHREADINFO(ctypes.Structure):
    _fields_ = (
        *(("cbSize", DWORD), ("flags", DWORD), ("hwndActive", HANDLE), ("hwndFocus", HANDLE), ("hwndCapture", HANDLE)),
        *(("hwndMenuOwner", HANDLE), ("hwndMoveSize", HANDLE), ("hwndCaret", HANDLE), ("rcCaret", LONG * 4)),
    )


HOOKPROC = CFUNCTYPE(LRESULT, c_int32, WPARAM, LPARAM)
WINEVENTPROC = CFUNCTYPE(None, HANDLE, DWORD, HANDLE, LONG, LONG, DWORD, DWORD)
DEVICE_NOTIFY_CALLBACK_ROUTINE = CFUNCTYPE(DWORD, c_void_p, DWORD, c_void_p)


class DEVICE_NOTIFY_SUBSCRIBE_PARAMETERS(ctypes.Structure):
    _fields_ = (("Callback", DEVICE_NOTIFY_CALLBACK_ROUTINE), ("Context", c_void_p))


PROTOTYPES: dict[str, dict[str, tuple[Any, ...]]] = {
    "user32": {
        "CallNextHookEx": (LRESULT, HANDLE, c_int32, WPARAM, LPARAM),
        "GetAsyncKeyState": (ctypes.c_int16, c_int32),
        "GetClassNameW": (c_int32, HANDLE, LPWSTR, c_int32),
        "GetForegroundWindow": (HANDLE,),
        "GetGUIThreadInfo": (BOOL, DWORD, POINTER(GUITHREADINFO)),
        "GetMessageW": (BOOL, POINTER(MSG), HANDLE, DWORD, DWORD),
        "GetWindowLongW": (LONG, HANDLE, c_int32),
        "GetWindowThreadProcessId": (DWORD, HANDLE, POINTER(DWORD)),
        "PeekMessageW": (BOOL, POINTER(MSG), HANDLE, DWORD, DWORD, DWORD),
        "PostThreadMessageW": (BOOL, DWORD, DWORD, WPARAM, LPARAM),
        "RegisterSuspendResumeNotification": (HANDLE, POINTER(DEVICE_NOTIFY_SUBSCRIBE_PARAMETERS), DWORD),
        "SendInput": (DWORD, DWORD, POINTER(INPUT), c_int32),
        "SetWindowsHookExW": (HANDLE, c_int32, HOOKPROC, HANDLE, DWORD),
        "SetWinEventHook": (HANDLE, DWORD, DWORD, HANDLE, WINEVENTPROC, DWORD, DWORD, DWORD),
        "UnhookWindowsHookEx": (BOOL, HANDLE),
        "UnhookWinEvent": (BOOL, HANDLE),
        "UnregisterSuspendResumeNotification": (BOOL, HANDLE),
    },
    "kernel32": {
        "CloseHandle": (BOOL, HANDLE),
        "GetModuleHandleW": (HANDLE, LPWSTR),
        "GetTickCount": (DWORD,),
        "OpenProcess": (HANDLE, DWORD, BOOL, DWORD),
        "QueryFullProcessImageNameW": (BOOL, HANDLE, DWORD, LPWSTR, POINTER(DWORD)),
    },
    "advapi32": {
        "GetTokenInformation": (BOOL, HANDLE, c_int32, POINTER(DWORD), DWORD, POINTER(DWORD)),
        "OpenProcessToken": (BOOL, HANDLE, DWORD, POINTER(HANDLE)),
    },
}
"""By library and function: the result's type, then those of the arguments."""


def load() -> SimpleNamespace:
    """Every function above, by name."""
    return SimpleNamespace(
        **{
            name: CFUNCTYPE(*types)((name, ctypes.CDLL(library)))
            for library, functions in PROTOTYPES.items()
            for name, types in functions.items()
        }
    )
