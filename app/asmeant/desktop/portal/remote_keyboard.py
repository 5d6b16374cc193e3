"""Typing through the RemoteDesktop portal."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from asmeant.desktop.base import Key
from asmeant.desktop.clipboard import ClipboardDesktop
from asmeant.desktop.portal import paste, restore_token
from asmeant.desktop.portal.bus import Options, Portal
from asmeant.errors import DesktopError

INTERFACE = "org.freedesktop.portal.RemoteDesktop"
KEYBOARD, UNTIL_REVOKED = 1, 2
BACKSPACE, RETURN, SHIFT, CONTROL = 0xFF08, 0xFF0D, 0xFFE1, 0xFFE3
V_KEYCODE = 47
RESTORE_S = 2.0
"""A session that takes longer to start is waiting for the user, in a dialog."""
KEY_GAP_S = 0.002

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Session:
    handle: str
    paster: paste.Paster | None


class RemoteKeyboard:
    """Types a line whose characters are all in the layout, and pastes any other: the desktop drops the rest unsaid.

    `keysyms` gives the layout's characters. What can be neither typed nor pasted goes to `copy`.
    """

    name = "RemoteDesktop portal"

    def __init__(self, portal: Portal, keysyms: Callable[[], Mapping[str, int]], copy: Callable[[str], None]) -> None:
        self._portal = portal
        self._keysyms = keysyms
        self._clipboard = ClipboardDesktop(copy, "The desktop does not let us type")
        self._session: _Session | None = None
        self._starter: threading.Thread | None = None
        self._was_allowed = False
        self._lock = threading.Lock()

    def ask_permission(self) -> threading.Thread:
        """Start a session in the background, unless there is one or the user has refused."""
        with self._lock:
            if self._starter is None:
                self._starter = threading.Thread(target=self._start, name="remote desktop", daemon=True)
                self._starter.start()
            return self._starter

    def type_text(self, text: str) -> None:
        session, keysyms = self._usable_session(), self._keysyms()
        if session and set(text) <= keysyms.keys():
            for char in text:
                self._tap(session, keysyms[char])
        elif session and session.paster:
            session.paster.paste(text, lambda: self._press_paste(session, keysyms))
        else:
            self._clipboard.type_text(text)

    def press(self, key: Key) -> None:
        if not (session := self._usable_session()):
            self._clipboard.press(key)
        elif key == "shift+enter":
            with self._held(session, SHIFT):
                self._tap(session, RETURN)
        else:
            self._tap(session, BACKSPACE if key == "backspace" else RETURN)

    def close(self) -> None:
        self._clipboard.close()

    def _usable_session(self) -> _Session | None:
        """Once part of a dictation is bound for the clipboard, the rest follows it."""
        if self._clipboard.collecting:
            return None
        self.ask_permission().join(RESTORE_S)
        return self._session

    def _start(self) -> None:
        began = time.monotonic()
        try:
            self._session = self._open_session()
            self._was_allowed = True
        except DesktopError as error:
            log.warning("Dictations go to the clipboard. %s", error)
            if self._was_allowed and time.monotonic() - began < RESTORE_S:  # a locked screen refused, not the user
                self._on_closed()

    def _open_session(self) -> _Session:
        handle = self._portal.create_session(INTERFACE)
        options: Options = {"types": ("u", KEYBOARD), "persist_mode": ("u", UNTIL_REVOKED)}
        if token := restore_token.load():
            options["restore_token"] = ("s", token)
        self._portal.request(INTERFACE, "SelectDevices", "o", handle, options=options)
        paster = paste.Paster(self._portal, handle) if self._portal.offers(paste.INTERFACE) else None
        granted = self._portal.request(INTERFACE, "Start", "os", handle, "", options={})
        if not granted.get("devices", 0) & KEYBOARD:
            self._portal.close_session(handle)
            restore_token.save("")
            raise DesktopError("The desktop did not allow the use of the keyboard")
        restore_token.save(granted.get("restore_token", ""))
        self._portal.when_closed(handle, self._on_closed)
        return _Session(handle, paster if granted.get("clipboard_enabled") else None)

    def _on_closed(self) -> None:
        """GNOME ends the session when the screen locks. The next text starts another."""
        with self._lock:
            self._session = self._starter = None

    def _press_paste(self, session: _Session, keysyms: Mapping[str, int]) -> None:
        """Not Shift+Insert, with which terminals paste the selection, and run it if it holds a line break."""
        with self._held(session, CONTROL):
            if "v" in keysyms:
                self._tap(session, keysyms["v"])
            else:
                # Under a layout with no Latin letters, apps go by where V is on a US keyboard.
                self._tap(session, V_KEYCODE, "NotifyKeyboardKeycode")

    def _tap(self, session: _Session, key: int, method: str = "NotifyKeyboardKeysym") -> None:
        with self._held(session, key, method):
            time.sleep(KEY_GAP_S)

    @contextmanager
    def _held(self, session: _Session, key: int, method: str = "NotifyKeyboardKeysym") -> Iterator[None]:
        try:
            self._portal.call(INTERFACE, method, "oa{sv}iu", session.handle, {}, key, 1)
            yield
        finally:
            self._portal.call(INTERFACE, method, "oa{sv}iu", session.handle, {}, key, 0)
