"""A desktop whose fields know who typed each character, and reject what a real one would suffer."""

import threading
import unicodedata
from collections import defaultdict

from asmeant.desktop.base import Focus, HotkeyPressed, HotkeyReleased, UserInput


class Field:
    def __init__(self):
        self.chars = []
        self.caret = 0
        self.erasable = 0

    def text(self, by=None):
        return "".join(char for char, author in self.chars if by in (None, author))

    def insert(self, text, author):
        self.chars[self.caret : self.caret] = [(char, author) for char in text]
        self.caret += len(text)
        self.erasable = self.erasable + len(text) if author == "us" else 0


class FakeDesktop:
    """Faults are raised and also kept in `faults`, since another thread may commit them. `text` checks them."""

    name = "fake"
    only_copies = False

    def __init__(self, app="gedit", sees_input=True, shows_focus=True, password=False):
        self.sees_input, self.shows_focus = sees_input, shows_focus
        self.focused = Focus("1", app, password)
        self.fields = defaultdict(Field)
        self.modifier = False
        self.error = None
        self.keys = []
        self.faults = []
        self.hotkeys = {}
        self._on_event = lambda event: None
        self._lock = threading.RLock()

    @property
    def field(self):
        return self.fields[self.focused.window]

    @property
    def text(self):
        assert not self.faults
        return self.field.text()

    def user_types(self, text):
        with self._lock:
            self.field.insert(text, "user")
            self._user_input()

    def user_clicks(self, caret=None):
        with self._lock:
            self.field.caret = len(self.field.chars) if caret is None else caret
            self._user_input()

    def user_focuses(self, window, app="gedit", password=False):
        with self._lock:
            self.field.erasable = 0
            self.focused = Focus(window, app, password)
            self._user_input()

    def user_presses(self, action):
        self._on_event(HotkeyPressed(action))

    def user_releases(self, action):
        self._on_event(HotkeyReleased(action))

    def listen(self, hotkeys, on_event):
        self.hotkeys, self._on_event = dict(hotkeys), on_event
        return []

    def focus(self):
        return self.focused if self.shows_focus else None

    def modifier_down(self):
        return self.modifier

    def settle(self):
        with self._lock:
            return

    def type_text(self, text):
        with self._lock:
            self._require(text and all(unicodedata.category(char) != "Cc" for char in text), "sent a control character")
            self._send(text)
            self.field.insert(text, "us")

    def press(self, key):
        with self._lock:
            self._send(f"<{key}>")
            if key != "backspace":
                return self.field.insert("\n", "us")
            self._require(self.sees_input, "erased where the user's input cannot be seen")
            self._require(self.field.erasable > 0, "erased what we did not type, or may no longer erase")
            self.field.erasable -= 1
            self.field.caret -= 1
            del self.field.chars[self.field.caret]

    def close(self):
        self._on_event = lambda event: None

    def _user_input(self):
        self.field.erasable = 0
        if self.sees_input:
            self._on_event(UserInput())

    def _send(self, key):
        if self.error:
            raise self.error
        self._require(not self.modifier, "sent a key while a modifier was down")
        self.keys.append(key)

    def _require(self, condition, fault):
        if not condition:
            self.faults.append(fault)
            raise AssertionError(fault)
