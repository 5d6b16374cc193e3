"""Keys through XTest, in whatever layout is active. pynput sends text by XSendEvent, which many apps discard."""

import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress

from Xlib import XK, X
from Xlib.display import Display
from Xlib.protocol import rq

from asmeant.desktop.x11.connection import Connection, read_keymap
from asmeant.desktop.x11.listener import Listener
from asmeant.desktop.x11.spares import Spares
from asmeant.desktop.x11.windows import focused
from asmeant.errors import DesktopError

GIVE_BACK_AFTER_S = 3
FCITX_LAG_S = 0.1
_UNICODE_KEYSYMS = 0x01000000
_CORE_KEYBOARD = 0x100
_GROUP_SHIFT = 13


class _XkbUseExtension(rq.ReplyRequest):  # type: ignore[misc]
    _request = rq.Struct(rq.Card8("opcode"), rq.Opcode(0), rq.RequestLength(), rq.Card16("major"), rq.Card16("minor"))
    _reply = rq.Struct(rq.ReplyCode(), rq.Pad(1), rq.Card16("sequence_number"), rq.ReplyLength(), rq.Pad(24))


class _XkbLatchLockState(rq.Request):  # type: ignore[misc]
    _request = rq.Struct(
        *(rq.Card8("opcode"), rq.Opcode(5), rq.RequestLength()),
        *(rq.Card16("device"), rq.Card8("affected"), rq.Card8("locks"), rq.Pad(8)),
    )


class Keyboard:
    def __init__(self, connection: Connection, listener: Listener) -> None:
        self._connection, self._listener = connection, listener
        self._spares = Spares()
        self._timer: threading.Timer | None = None
        with connection.use() as display:
            self._xkb = display.query_extension("XKEYBOARD").major_opcode
            _XkbUseExtension(display=display.display, opcode=self._xkb, major=1, minor=0)

    def type(self, char: str) -> None:
        with self._connection.use() as display:
            # Fcitx would take plain letters for pinyin, and our count would be off. Unicode keysyms pass through it.
            composed = "!" <= char <= "~" and display.get_selection_owner(display.get_atom("_FCITX_SERVER")) != X.NONE
        if composed and not char.isalnum():
            time.sleep(FCITX_LAG_S)  # it commits punctuation itself, which overtakes letters still passing through
        self.tap(_UNICODE_KEYSYMS + ord(char) if composed or char > "\xff" else ord(char))

    def tap(self, keysym: int, shift: bool = False) -> None:
        with self._connection.use() as display:
            if not (target := focused(display)):
                raise DesktopError("No window has the keyboard focus")
            keymap = self._keymap(display)
            state = display.screen().root.query_pointer().mask
            code, shifted = self._find(keymap, keysym, group=state >> _GROUP_SHIFT & 3)
            if not code:
                code = self._spares.borrow(display, keymap, keysym, target[0])
                self._give_back_later()
            shift_key = self._find(keymap, XK.XK_Shift_L, group=0)[0] if shift or shifted else None
            if shift_key == 0:
                raise DesktopError("The keyboard layout has no left Shift key")
            self._strike(display, [shift_key, code] if shift_key else [code], caps_lock=bool(state & X.LockMask))
        self._listener.settle()

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._give_back()

    def _keymap(self, display: Display) -> dict[int, list[int]]:
        """Read for every key, as the layout may change at any time."""
        # Each keyboard has its own layout, and the server shows that of the last one used. This makes it XTest's.
        display.xtest_fake_input(X.KeyRelease, display.display.info.min_keycode)
        keymap = read_keymap(display)
        self._spares.forget_lost(keymap)
        return keymap

    def _find(self, keymap: Mapping[int, Sequence[int]], keysym: int, group: int) -> tuple[int, bool]:
        """The key, or 0, and whether it needs Shift."""
        if XK.XK_BackSpace <= keysym < _UNICODE_KEYSYMS:
            group = 0  # keys that type no character are the same in every group
        if group < 2:  # the core protocol does not say where the columns of later groups start
            for code, keysyms in keymap.items():
                if keysym in keysyms[2 * group : 2 * group + 2] and code not in self._spares:
                    return code, keysyms[2 * group] != keysym
        return 0, False

    def _strike(self, display: Display, codes: Sequence[int], caps_lock: bool) -> None:
        """It all goes in one write, so that no key stays down and no lock stays off if we die."""
        self._listener.expect(codes)
        if caps_lock:  # Shift would undo it for some letters only
            self._set_caps_lock(display, 0)
        for code in codes:
            display.xtest_fake_input(X.KeyPress, code)
        for code in reversed(codes):
            display.xtest_fake_input(X.KeyRelease, code)
        if caps_lock:
            self._set_caps_lock(display, X.LockMask)
        display.sync()

    def _set_caps_lock(self, display: Display, locks: int) -> None:
        _XkbLatchLockState(
            display=display.display, opcode=self._xkb, device=_CORE_KEYBOARD, affected=X.LockMask, locks=locks
        )

    def _give_back_later(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = threading.Timer(GIVE_BACK_AFTER_S, self._give_back)
        self._timer.daemon = True
        self._timer.start()

    def _give_back(self) -> None:
        with suppress(DesktopError), self._connection.use() as display:
            if self._spares:
                self._keymap(display)
                self._spares.give_back(display)
