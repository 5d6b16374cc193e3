"""Which characters the user's keyboard layouts have."""

import ctypes
import functools
import mmap
import os
from collections.abc import Iterator
from ctypes import POINTER, c_char_p, c_int, c_uint32, c_void_p

from asmeant.desktop.wayland.compositor import Compositor

HAS_KEYBOARD, XKB_FORMAT = 2, 1
MAIN_BLOCK = [*range(10, 62), 65, 94]
"""XKB codes. What the keypad gives depends on Num Lock."""
LEVELS = range(3)
"""GNOME reaches only the plain, Shift and AltGr levels."""


@functools.cache
def _xkb() -> ctypes.CDLL:
    xkb = ctypes.CDLL("libxkbcommon.so.0")
    xkb.xkb_context_new.restype = xkb.xkb_keymap_new_from_string.restype = c_void_p
    xkb.xkb_keymap_new_from_string.argtypes = [c_void_p, c_char_p, c_int, c_int]
    xkb.xkb_keymap_key_get_syms_by_level.argtypes = [c_void_p, c_uint32, c_uint32, c_uint32, c_void_p]
    xkb.xkb_keymap_num_layouts.argtypes = xkb.xkb_keymap_unref.argtypes = xkb.xkb_context_unref.argtypes = [c_void_p]
    return xkb


def _keysyms(keymap: int, layout: int) -> Iterator[int]:
    found = POINTER(c_uint32)()
    for code in MAIN_BLOCK:
        for level in LEVELS:
            if _xkb().xkb_keymap_key_get_syms_by_level(keymap, code, layout, level, ctypes.byref(found)) == 1:
                yield found[0]


def shared_keysyms(source: bytes) -> dict[str, int]:
    """The keysym of each character that every layout of a keymap has: only the focused window is told which is on."""
    xkb = _xkb()
    context = xkb.xkb_context_new(0)
    keymap = xkb.xkb_keymap_new_from_string(context, source, XKB_FORMAT, 0)
    layouts = [set(_keysyms(keymap, layout)) for layout in range(xkb.xkb_keymap_num_layouts(keymap))] if keymap else []
    xkb.xkb_keymap_unref(keymap)
    xkb.xkb_context_unref(context)
    keysyms = {chr(xkb.xkb_keysym_to_utf32(keysym)): keysym for keysym in set.intersection(*layouts or [set()])}
    return {char: keysym for char, keysym in keysyms.items() if char.isprintable()}


class Layout:
    """Follows the keymap that the compositor sends to each of its clients."""

    def __init__(self, compositor: Compositor) -> None:
        self._compositor = compositor
        self._source = b""
        self._keyboard = None
        if compositor.seat:
            with compositor.exchange():
                self._seat = compositor.bind(compositor.seat.interface)
                self._seat.dispatcher["capabilities"] = self._on_capabilities

    def keysyms(self) -> dict[str, int]:
        self._compositor.sync()
        return shared_keysyms(self._source) if self._source else {}

    def _on_capabilities(self, _seat: object, capabilities: int) -> None:
        if capabilities & HAS_KEYBOARD:
            self._keyboard = keyboard = self._seat.get_keyboard()
            keyboard.dispatcher["keymap"] = self._on_keymap

    def _on_keymap(self, _keyboard: object, kind: int, fd: int, size: int) -> None:
        try:
            if kind == XKB_FORMAT:
                with mmap.mmap(fd, size, access=mmap.ACCESS_COPY) as source:
                    self._source = source.read()
        finally:
            os.close(fd)
