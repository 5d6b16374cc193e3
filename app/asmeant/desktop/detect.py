"""Choose the route to the focused window by trying what this desktop offers."""

import logging
import os
import sys
from collections.abc import Callable

from asmeant.desktop.base import Desktop
from asmeant.desktop.clipboard import ClipboardDesktop
from asmeant.errors import DesktopError

log = logging.getLogger(__name__)


def connect(copy: Callable[[str], None]) -> Desktop:
    """Call this on the main thread.

    Where no key can be sent, dictations go to `copy`, on any thread: it sets the clipboard and says so.
    """
    if sys.platform == "win32":
        from asmeant.desktop.windows import WindowsDesktop

        return _or_clipboard(WindowsDesktop, copy)
    elif sys.platform == "darwin":
        from asmeant.desktop.macos import MacDesktop

        return _or_clipboard(MacDesktop, copy)
    elif _session_is_wayland():
        from asmeant.desktop.wayland import WaylandDesktop

        return WaylandDesktop(copy)
    elif os.environ.get("DISPLAY"):
        from asmeant.desktop.x11 import X11Desktop

        return X11Desktop()
    else:
        raise DesktopError("There is no display to type into: neither WAYLAND_DISPLAY nor DISPLAY is set")


def _session_is_wayland() -> bool:
    """Xwayland sets DISPLAY too, but keys sent there reach only its own windows."""
    session = os.environ.get("XDG_SESSION_TYPE")
    return session == "wayland" or (session != "x11" and bool(os.environ.get("WAYLAND_DISPLAY")))


def _or_clipboard(route: Callable[[], Desktop], copy: Callable[[str], None]) -> Desktop:
    try:
        return route()
    except DesktopError as error:
        log.warning("Dictations go to the clipboard. %s", error)
        return ClipboardDesktop(copy, str(error))
