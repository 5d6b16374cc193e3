"""The window that our keys go to."""

import re
import select
import time

from Xlib import X, error
from Xlib.display import Display
from Xlib.protocol import event
from Xlib.xobject.drawable import Window

from asmeant.desktop.base import Focus
from asmeant.errors import DesktopError

PING_TIMEOUT_S = 5

# X11 does not tell one field from another, but these programs ask for nothing but passwords.
_PASSWORD_PROMPT = re.compile(r"pinentry|askpass|gcr-prompter|polkit|policykit")


def focused(display: Display) -> tuple[Window, Focus] | None:
    """The app's top-level window. None if keys go nowhere."""
    root = display.screen().root
    try:
        window = display.get_input_focus().focus
        if window in (X.PointerRoot, root):  # as with no window manager: keys follow the pointer
            window = root.query_pointer().child
        if window == X.NONE:
            return None
        # Toolkits give the focus to an unnamed child.
        while not (names := window.get_wm_class()) and (parent := window.query_tree().parent) != root:
            window = parent
    except error.BadWindow:
        return None
    app = names[1].lower() if names else ""
    return window, Focus(str(window.id), app, password=bool(_PASSWORD_PROMPT.search(app)))


def wait_until_read(display: Display, window: Window) -> None:
    """Return once the app has read its events so far, if it is one that answers pings."""
    protocols, ping = display.get_atom("WM_PROTOCOLS"), display.get_atom("_NET_WM_PING")
    try:
        if ping not in window.get_wm_protocols():
            return
    except error.BadWindow:
        return
    root = display.screen().root
    message = [ping, time.monotonic_ns() % 2**31, window.id, 0, 0]
    root.change_attributes(event_mask=X.SubstructureNotifyMask | X.StructureNotifyMask)  # GTK's answer, and Qt's
    window.send_event(event.ClientMessage(window=window, client_type=protocols, data=(32, message)))
    display.sync()
    answered = _is_answered(display, message)
    root.change_attributes(event_mask=X.NoEventMask)
    if not answered:
        raise DesktopError("The app is not responding")


def _is_answered(display: Display, ping: list[int]) -> bool:
    """What has come is read before the clock is: it may be we who are late."""
    deadline = time.monotonic() + PING_TIMEOUT_S
    while True:
        while display.pending_events():
            if (answer := display.next_event()).type == X.ClientMessage and list(answer.data[1][:2]) == ping[:2]:
                return True
        if (left_s := deadline - time.monotonic()) <= 0:
            return False
        select.select([display], [], [], left_s)
