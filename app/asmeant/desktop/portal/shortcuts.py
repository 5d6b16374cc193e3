"""Hotkeys from the GlobalShortcuts portal. The desktop has the last word on which keys they are."""

import logging
import math
import queue
import threading
import time
from collections.abc import Callable, Mapping

from asmeant.desktop.base import DesktopEvent, HotkeyPressed, HotkeyReleased
from asmeant.desktop.portal.bus import Portal
from asmeant.errors import DesktopError

INTERFACE = "org.freedesktop.portal.GlobalShortcuts"
ANSWER_S = 2.0
"""An answer that takes longer is waiting for the user, in a dialog."""
REPEAT_S = 1.0
"""Longer than any keyboard's delay before it repeats."""
LIFT_S = 0.4
"""We are told when a shortcut's key is released, but not its modifiers, which take about this much longer."""
LASTING_S = 5.0
"""A desktop that ends a renewed session sooner than this does not want us to have one."""

log = logging.getLogger(__name__)


def trigger(chord: str) -> str:
    """The XDG shortcuts specification's spelling: "super+page_up" is "LOGO+Page_Up"."""
    *modifiers, key = chord.split("+")
    keysym = key if len(key) == 1 or key == "space" else key.title()
    return "+".join([*(name.upper().replace("SUPER", "LOGO") for name in modifiers), keysym])


class Shortcuts:
    def __init__(self, portal: Portal, clock: Callable[[], float] = time.monotonic) -> None:
        self._portal = portal
        self._clock = clock
        self._session = ""
        self._session_lock = threading.Lock()
        self._on_event: Callable[[DesktopEvent], None] = lambda event: None
        self._activated_s: dict[str, float] = {}
        self._held_until_s = self._renewed_s = -math.inf
        portal.on(INTERFACE, "Activated", self._on_activated)
        portal.on(INTERFACE, "Deactivated", self._on_deactivated)

    def listen(self, hotkeys: Mapping[str, str], on_event: Callable[[DesktopEvent], None]) -> list[str]:
        self._on_event = on_event
        answer: queue.Queue[list[str]] = queue.Queue()
        threading.Thread(target=lambda: answer.put(self._bind(hotkeys)), name="shortcuts", daemon=True).start()
        try:
            return answer.get(timeout=ANSWER_S)
        except queue.Empty:
            return []

    def may_be_held(self) -> bool:
        return self._clock() < self._held_until_s

    def _bind(self, hotkeys: Mapping[str, str]) -> list[str]:
        wishes = [
            (action, {"description": ("s", action.capitalize()), "preferred_trigger": ("s", trigger(chord))})
            for action, chord in hotkeys.items()
            if chord
        ]
        try:
            session = self._renew_session()
            self._portal.when_closed(session, lambda: self._bind_again(hotkeys))
            results = self._portal.request(INTERFACE, "BindShortcuts", "oa(sa{sv})s", session, wishes, "", options={})
        except DesktopError as error:
            log.warning("There are no hotkeys. %s", error)
            results = {}
        # Hyprland accepts every shortcut, and gives it no keys until the user does.
        bound = {name for name, about in results.get("shortcuts", ()) if about.get("trigger_description", ("s", ""))[1]}
        return [action for action, _ in wishes if action not in bound]

    def _bind_again(self, hotkeys: Mapping[str, str]) -> None:
        if self._clock() - self._renewed_s < LASTING_S:
            log.warning("There are no hotkeys. The desktop keeps ending their session")
            return
        self._renewed_s = self._clock()
        threading.Thread(target=self._bind, args=[hotkeys], name="shortcuts", daemon=True).start()

    def _renew_session(self) -> str:
        """A session binds only once."""
        with self._session_lock:
            if self._session:
                self._portal.close_session(self._session)
            self._session = self._portal.create_session(INTERFACE)
            return self._session

    def _on_activated(self, session: str, action: str, *_: object) -> None:
        if session == self._session:
            now_s = self._clock()
            # GNOME can lose the release when a modifier is let go first, so only a prompt activation is a repeat.
            repeat = now_s - self._activated_s.get(action, -math.inf) < REPEAT_S
            self._activated_s[action] = now_s
            self._held_until_s = now_s + REPEAT_S
            if not repeat:
                self._on_event(HotkeyPressed(action))

    def _on_deactivated(self, session: str, action: str, *_: object) -> None:
        if session == self._session and self._activated_s.pop(action, None) is not None:
            self._held_until_s = self._clock() + LIFT_S
            self._on_event(HotkeyReleased(action))
