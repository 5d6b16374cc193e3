"""The last resort, where no key can be sent: each dictation goes to the clipboard."""

import threading
from collections.abc import Callable, Mapping

from asmeant.desktop.base import DesktopEvent, Focus, Key

# A dictation arrives as lines and keys with no mark at its end. A profile's key delay is at most 0.2 s.
QUIET_S = 0.3


class ClipboardDesktop:
    sees_input = False
    only_copies = True

    def __init__(self, copy: Callable[[str], None], reason: str) -> None:
        self.name = f"Clipboard only. {reason}"
        self._copy = copy
        self._text = ""
        self._lock = threading.Lock()
        self._timer = threading.Timer(QUIET_S, self._deliver)

    @property
    def collecting(self) -> bool:
        """Whether a dictation has begun to arrive."""
        return bool(self._text)

    def listen(self, hotkeys: Mapping[str, str], on_event: Callable[[DesktopEvent], None]) -> list[str]:
        return list(hotkeys)

    def focus(self) -> Focus | None:
        return None

    def modifier_down(self) -> bool:
        return False

    def settle(self) -> None:
        """No input is seen, so none is on its way."""

    def type_text(self, text: str) -> None:
        self._edit(lambda so_far: so_far + text)

    def press(self, key: Key) -> None:
        self._edit(lambda so_far: so_far[:-1] if key == "backspace" else so_far + "\n")

    def close(self) -> None:
        self._timer.cancel()
        self._deliver()

    def _edit(self, change: Callable[[str], str]) -> None:
        with self._lock:
            self._text = change(self._text)
            self._timer.cancel()
            self._timer = threading.Timer(QUIET_S, self._deliver)
            self._timer.start()

    def _deliver(self) -> None:
        with self._lock:
            text, self._text = self._text, ""
        if text:
            self._copy(text)
