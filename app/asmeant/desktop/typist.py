"""The one thread that sends keys. The planner decides which."""

import queue
import threading
import time
from collections.abc import Callable, Sequence

from asmeant.desktop.base import Desktop, Focus
from asmeant.desktop.planner import Delivered, Planner, Refused, Secret, Slept, TypistEvent, Waiting
from asmeant.desktop.profiles import CLIPBOARD, UNKNOWN
from asmeant.desktop.sleep import Sleep
from asmeant.errors import DesktopError
from asmeant.settings import Profile

__all__ = ["Delivered", "Refused", "Secret", "Slept", "Typist", "TypistEvent", "Waiting"]

MODIFIER_POLL_S = 0.015
SLEEP_WATCH_S = 0.5
CLOSE_TIMEOUT_S = 3
STALE_S = 0.25
_LOOKS = 3  # a desktop that is always slow must get its keys too


class Typist:
    """Any thread may call these methods, and they only enqueue. `on_event` runs on the typist's thread."""

    def __init__(
        self, desktop: Desktop, profiles: Callable[[], Sequence[Profile]], on_event: Callable[[TypistEvent], None]
    ) -> None:
        self._desktop = desktop
        self._planner = Planner(desktop.sees_input, profiles, on_event, CLIPBOARD if desktop.only_copies else UNKNOWN)
        self._sleep = Sleep()
        self._orders: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._run, name="typist", daemon=True)
        self._thread.start()

    def interrupted(self) -> None:
        """Call this for each `UserInput`, before the desktop's `on_event` returns."""
        self._orders.put(self._planner.interrupted)

    def begin(self, held: bool = False) -> None:
        """A dictation starts, for the window that has the focus. One that is `held` sends no key."""
        self._orders.put(lambda: self._planner.begin(held))

    def show(self, settled: str, live: str) -> None:
        """`settled` follows earlier settled text, and `live` replaces the last live text. Both bring their spaces."""
        self._orders.put(lambda: self._planner.show(settled, live))

    def finish(self, by_user: bool = True) -> None:
        """All is final. Where the focus is hidden, text is typed only if the user stopped the dictation."""
        self._orders.put(lambda: self._planner.finish(by_user))

    def cancel(self) -> None:
        """Stop at once and erase nothing. All that is not typed yet is held."""
        self._orders.put(self._planner.cancel)

    def insert(self, text: str) -> None:
        """Type this at the caret, after any dictation that is under way."""
        self._orders.put(lambda: self._planner.insert(text))

    def replace_last(self, text: str) -> None:
        """Put this in place of the last dictation or insertion, or emit `Refused`."""
        self._orders.put(lambda: self._planner.replace_last(text))

    def close(self) -> None:
        """Cancel, and wait for the key in flight so that the desktop can be closed."""
        self.cancel()
        self._orders.put(None)
        if threading.current_thread() is not self._thread:
            self._thread.join(CLOSE_TIMEOUT_S)

    def _run(self) -> None:
        wait_s: float | None = None
        while True:
            try:
                order = self._orders.get(timeout=SLEEP_WATCH_S if wait_s is None and self._planner.busy else wait_s)
            except queue.Empty:
                self._notice_sleep(watching=self._planner.busy)
                wait_s = None if wait_s is None else self._step()
                continue
            self._notice_sleep(watching=self._planner.busy)
            if order is None:
                return
            order()
            wait_s = 0 if self._planner.busy else None

    def _notice_sleep(self, watching: bool) -> None:
        if self._sleep.length_s(watching):
            self._planner.slept()

    def _look(self) -> tuple[Focus | None, bool]:
        """The focus, and whether a modifier is down. A slow look is repeated: the user may have acted behind it."""
        for _ in range(_LOOKS):
            began = time.monotonic()
            focus = self._desktop.focus()
            self._desktop.settle()
            blocked = self._desktop.modifier_down()
            if time.monotonic() - began < STALE_S:
                break
        self._notice_sleep(watching=True)
        return focus, blocked

    def _step(self) -> float | None:
        """Send at most one key. Returns how long to wait for an order before the next step; None is for ever."""
        try:
            focus, blocked = self._look()
            if not self._orders.empty():
                return 0
            stroke = self._planner.next(focus)
            if stroke is None or blocked:
                self._planner.announce()
                return MODIFIER_POLL_S if stroke else None
            if self._orders.empty():  # planning takes time, in which the user may have pressed a key
                stroke.send(self._desktop)
                self._planner.sent(stroke)
                time.sleep(stroke.delay_ms / 1000)
                self._notice_sleep(watching=len(stroke.edit.insert) <= 1)  # a whole line may take long
        except DesktopError as error:
            self._planner.failed(str(error))
            return None
        return 0
