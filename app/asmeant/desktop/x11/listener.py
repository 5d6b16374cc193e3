"""The user's keys, clicks and changes of focus, in the order that the server saw them.

pynput listens through RECORD as we do, but is not sound for this job. It reports keys and clicks on two
unordered streams, cannot say when it has caught up (which we must know before each Backspace), hides the
keycodes that tell our echoes from the user's keys, keeps the layout it first saw, and cannot swallow a hotkey.
"""

import struct
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from itertools import chain
from typing import Any

from Xlib import X
from Xlib.display import Display
from Xlib.ext import record

from asmeant.desktop.base import DesktopEvent, HotkeyPressed, HotkeyReleased, UserInput
from asmeant.desktop.sleep import LONGEST_STALL_S
from asmeant.desktop.x11.connection import ALTERING, LOST, Connection
from asmeant.desktop.x11.hotkeys import Hotkeys
from asmeant.errors import DesktopError

CLOSE_TIMEOUT_S = 5
_ALIVE_POLL_S = 0.1
_NO_OPERATION = 127
_EVENT = struct.Struct("=BB2xIB19xH2x")
"""Of an event's 32 bytes: its type, its keycode or button, its time in ms, a focus event's mode, and the modifiers."""
_NOTHING = {
    **dict.fromkeys(("core_requests", "core_replies", "delivered_events", "device_events", "errors"), (0, 0)),
    **dict.fromkeys(("ext_requests", "ext_replies"), (0, 0, 0, 0)),
    **dict.fromkeys(("client_started", "client_died"), False),
}
_RECORDED = [
    _NOTHING | {"device_events": (X.KeyPress, X.ButtonPress)},
    _NOTHING | {"delivered_events": (X.FocusIn, X.FocusIn)},
    _NOTHING | {"core_requests": (_NO_OPERATION, _NO_OPERATION)},
]


class Listener:
    def __init__(self, control: Connection, stream: Connection) -> None:
        self._control, self._stream = control, stream
        self._hotkeys = Hotkeys()
        self._on_event: Callable[[DesktopEvent], None] = lambda _: None
        self._echoes: deque[int] = deque()
        """Keys that we sent and have not seen yet. XTest keys look physical, and xdotool's are the user's."""
        self._marks: deque[tuple[threading.Event, int]] = deque()
        """Who waits for each mark in the stream, and how many keys we had sent by then."""
        self._sent = self._seen = 0
        self._held: dict[int, tuple[str, int]] = {}
        """The hotkeys that are down, each with its action and the time of its press."""
        self._grabbing: int | None = None
        self._modifiers: set[int] = set()
        self._started = threading.Event()
        with control.use() as display:
            self._read_modifiers(display)
            self._context = display.record_create_context(0, [record.AllClients], _RECORDED)
            display.sync()
        self._thread = threading.Thread(target=self._run, name="x11-listener", daemon=True)
        self._thread.start()
        if not self._comes(self._started):
            raise DesktopError("The X display does not let us watch the keyboard")

    @property
    def chord_down(self) -> bool:
        """Whether a hotkey's grab would swallow our keys."""
        return self._grabbing is not None

    def listen(self, hotkeys: Mapping[str, str], on_event: Callable[[DesktopEvent], None]) -> list[str]:
        self._on_event = on_event
        with self._control.use() as display:
            return self._hotkeys.watch(display, hotkeys)

    def expect(self, codes: Iterable[int]) -> None:
        for code in codes:
            self._echoes.append(code)
            self._sent += 1

    def settle(self) -> None:
        """Put a mark in the stream, and wait until it comes out."""
        reached = threading.Event()
        with self._control.use() as display:
            self._marks.append((reached, self._sent))
            display.no_operation()
            display.sync()
        if not self._comes(reached):
            raise DesktopError(LOST)

    def close(self) -> None:
        with suppress(DesktopError), self._control.use() as display:
            self._hotkeys.watch(display, {})
            display.record_disable_context(self._context)
            display.sync()
        self._thread.join(CLOSE_TIMEOUT_S)

    def _comes(self, signal: threading.Event) -> bool:
        """A lost connection ends the thread. While it lives, it or the server is only short of time."""
        deadline = time.monotonic() + LONGEST_STALL_S
        while self._thread.is_alive() and time.monotonic() < deadline:
            if signal.wait(_ALIVE_POLL_S):
                return True
        return False

    def _run(self) -> None:
        with suppress(DesktopError), self._stream.use() as display:
            display.record_enable_context(self._context, self._read)

    def _read(self, reply: Any) -> None:
        if reply.category == record.StartOfData:
            self._started.set()
        elif reply.category == record.FromClient and reply.id_base == self._control.client:
            for _ in range(len(reply.data) // 4):
                self._reach_mark()
        elif reply.category == record.FromServer:
            for kind, code, at_ms, mode, state in _EVENT.iter_unpack(reply.data):
                if kind == X.KeyPress:
                    self._pressed(code, state, at_ms)
                elif kind == X.KeyRelease:
                    self._released(code, at_ms)
                elif kind == X.ButtonPress or (kind == X.FocusIn and mode in (X.NotifyNormal, X.NotifyWhileGrabbed)):
                    self._on_event(UserInput())

    def _reach_mark(self) -> None:
        reached, sent = self._marks.popleft()
        while self._seen < sent:  # the server drops a key that is already down, and then our count is off
            self._take_echo()
            self._on_event(UserInput())
        self._follow_layout()
        reached.set()

    def _take_echo(self) -> None:
        self._echoes.popleft()
        self._seen += 1

    def _pressed(self, code: int, state: int, at_ms: int) -> None:
        if self._echoes and self._echoes[0] == code:
            self._take_echo()
            if state & ALTERING & ~X.ShiftMask or self.chord_down:  # the user got in between our check and our key
                self._on_event(UserInput())
            return
        self._follow_layout()
        if code in self._held:
            self._release_grab()
        elif action := self._hotkeys.action(code, state):
            self._held[code] = action, at_ms
            if state & ALTERING:
                self._grabbing = code  # the grab also swallows the key's repeats, should the modifiers lift first
            self._release_grab()
            self._on_event(HotkeyPressed(action))
        elif code not in self._modifiers:
            self._on_event(UserInput())

    def _release_grab(self) -> None:
        """A grabbed key takes the whole keyboard while it is down, our own keys included."""
        if not self.chord_down:
            with self._control.use() as display:
                display.ungrab_keyboard(X.CurrentTime)
                display.sync()
            if self._echoes:  # it may have swallowed that key
                self._on_event(UserInput())

    def _released(self, code: int, at_ms: int) -> None:
        if code == self._grabbing:
            self._grabbing = None
        if code in self._held:
            action, pressed_ms = self._held.pop(code)
            self._on_event(HotkeyReleased(action, (at_ms - pressed_ms) % 2**32 / 1000))  # the server's clock wraps

    def _read_modifiers(self, display: Display) -> None:
        self._modifiers = set(chain.from_iterable(display.get_modifier_mapping()))

    def _follow_layout(self) -> None:
        """RECORD omits MappingNotify, so we look at each key: a chord's modifier is in time to move its grab."""
        if self._control.remapped():
            with self._control.use() as display:
                self._read_modifiers(display)
                self._hotkeys.follow_layout(display)
