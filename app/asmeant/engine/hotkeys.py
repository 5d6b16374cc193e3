"""The hotkeys: which of them we have, and whether a press was a tap or a hold."""

from collections.abc import Callable

from asmeant.desktop.base import Desktop, DesktopEvent
from asmeant.engine.events import Event, Notice
from asmeant.settings import Settings

HOLD_S = 0.6
"""A hotkey that is down for longer than this stops the dictation as it is let go."""
SETTING_OF = {
    "dictate": "hotkey",
    "cancel": "cancel_hotkey",
    "undo": "undo_hotkey",
    "insert": "insert_hotkey",
    "raw": "raw_hotkey",
}


class Hotkeys:
    def __init__(
        self, desktop: Desktop, on_event: Callable[[DesktopEvent], None], publish: Callable[[Event], None]
    ) -> None:
        self.lost: list[str] = []
        """The chords that the desktop refused."""
        self._desktop, self._on_event, self._publish = desktop, on_event, publish
        self._pressed_at: float | None = None

    def take(self, settings: Settings) -> None:
        chords = {action: chord for action, name in SETTING_OF.items() if (chord := getattr(settings, name))}
        lost = [chords.get(action, action) for action in self._desktop.listen(chords, self._on_event)]
        if lost and lost != self.lost:
            names = ", ".join(lost)
            self._publish(Notice(f"These hotkeys cannot be had: {names}. Choose others, or bind `asmeant toggle`"))
        self.lost = lost

    def pressed(self, at: float, starting: bool) -> None:
        self._pressed_at = at if starting else None

    def was_held(self, let_go_at: float, down_s: float | None) -> bool:
        """`down_s` is the desktop's own measure, if it has one."""
        pressed_at, self._pressed_at = self._pressed_at, None
        return pressed_at is not None and (let_go_at - pressed_at if down_s is None else down_s) > HOLD_S
