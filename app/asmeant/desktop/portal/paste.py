"""Pasting through the Clipboard portal, and giving the user's clipboard back."""

import os
import select
import threading
from collections.abc import Callable
from contextlib import suppress

from asmeant.desktop.portal.bus import Options, Portal
from asmeant.errors import DesktopError

INTERFACE = "org.freedesktop.portal.Clipboard"
TEXT_FORMATS = ("text/plain;charset=utf-8", "text/plain", "UTF8_STRING")
NOT_FOR_HISTORY = {"x-kde-passwordManagerHint": b"secret"}
# KDE names the formats only when the clipboard changes, so those of an earlier copy must be guessed.
USUAL_FORMATS = (*TEXT_FORMATS, *NOT_FOR_HISTORY, "text/html", "text/rtf", "text/uri-list", "image/png", "image/jpeg")
PATIENCE_S = 2.0
GUESS_S = 0.5
"""KDE may never answer for a format that the clipboard lacks."""
QUIET_S = 0.15
"""Clipboard managers read at once, and an app may read twice: each has finished after this long without a read."""
PIPE_BYTES = 4096
"""A pipe that is ready takes this much without blocking."""

Contents = dict[str, bytes]


class Paster:
    """Belongs to one RemoteDesktop session, and is made before that starts."""

    def __init__(self, portal: Portal, session: str) -> None:
        self._portal = portal
        self._session = session
        self._formats: tuple[str, ...] | None = None
        self._offered: Contents = {}
        self._ours = threading.Event()
        self._was_read = threading.Event()
        portal.on(INTERFACE, "SelectionOwnerChanged", self._on_owner_changed)
        portal.on(INTERFACE, "SelectionTransfer", self._on_transfer)
        portal.call(INTERFACE, "RequestClipboard", "oa{sv}", session, {})

    def paste(self, text: str, press_paste: Callable[[], None]) -> None:
        saved = self._offered if self._ours.is_set() else self._read_all()
        self._offer(dict.fromkeys(TEXT_FORMATS, text.encode()) | NOT_FOR_HISTORY)
        try:
            self._await_quiet()
            if not self._ours.is_set():
                raise DesktopError("Something else was copied just as the text was to be pasted")
            press_paste()
        except DesktopError:
            self._restore(saved)
            raise
        if not self._was_read.wait(PATIENCE_S):
            # A slow window may still paste, and must not get the old contents.
            raise DesktopError("The window did not take Ctrl+V: the text is on the clipboard, for you to paste")
        self._await_quiet()
        self._restore(saved)

    def _restore(self, saved: Contents) -> None:
        if self._ours.is_set():
            self._offer(saved)

    def _offer(self, contents: Contents) -> None:
        self._offered = contents
        self._ours.clear()
        options = {"mime_types": ("as", list(contents))} if contents else {}
        self._portal.call(INTERFACE, "SetSelection", "oa{sv}", self._session, options)
        if contents and not self._ours.wait(PATIENCE_S):
            raise DesktopError("The desktop did not let us set the clipboard")

    def _await_quiet(self) -> None:
        for _ in range(round(PATIENCE_S / QUIET_S)):
            self._was_read.clear()
            if not self._was_read.wait(QUIET_S):
                return

    def _read_all(self) -> Contents:
        formats, read = (USUAL_FORMATS, self._try_read) if self._formats is None else (self._formats, self._read)
        return {kind: content for kind in formats if (content := read(kind))}

    def _try_read(self, kind: str) -> bytes:
        try:
            return self._read(kind, GUESS_S)
        except DesktopError:
            return b""

    def _read(self, kind: str, timeout_s: float = PATIENCE_S) -> bytes:
        (pipe,) = self._portal.call(INTERFACE, "SelectionRead", "os", self._session, kind, timeout_s=timeout_s)
        content = bytearray()
        with pipe:
            while select.select([pipe], [], [], PATIENCE_S)[0]:
                if not (block := os.read(pipe.fileno(), 1 << 16)):
                    return bytes(content)
                content += block
        raise DesktopError("Nothing was pasted, because the app that holds the clipboard does not give it up")

    def _on_owner_changed(self, session: str, options: Options) -> None:
        if session == self._session:
            signature, formats = options.get("mime_types", ("as", []))
            # Some releases of GNOME wrap the list in a structure.
            self._formats = tuple(formats[0] if signature == "(as)" else formats)
            if options.get("session_is_owner", ("b", False))[1]:
                self._ours.set()
            else:
                self._ours.clear()

    def _on_transfer(self, session: str, kind: str, serial: int) -> None:
        if session == self._session:
            content = self._offered.get(kind)
            threading.Thread(target=self._serve, args=(content, serial), name="clipboard", daemon=True).start()
            if kind in TEXT_FORMATS:
                self._was_read.set()

    def _serve(self, content: bytes | None, serial: int) -> None:
        written = False
        with suppress(DesktopError, OSError):
            written = content is not None and self._write(content, serial)
        with suppress(DesktopError):
            self._portal.call(INTERFACE, "SelectionWriteDone", "oub", self._session, serial, written)

    def _write(self, content: bytes, serial: int) -> bool:
        (pipe,) = self._portal.call(INTERFACE, "SelectionWrite", "ou", self._session, serial)
        rest = memoryview(content)
        with pipe:
            while rest and select.select([], [pipe], [], PATIENCE_S)[1]:
                rest = rest[os.write(pipe.fileno(), rest[:PIPE_BYTES]) :]
        return not rest
