"""Hotkeys for desktops that show us every key before the focused window gets it."""

from collections.abc import Callable, Collection, Mapping

from asmeant.desktop.base import DesktopEvent, HotkeyPressed, HotkeyReleased, UserInput


class Chords:
    """Turns keys other than modifiers into events. `keys` names those that this desktop has."""

    def __init__(self, keys: Collection[str]) -> None:
        self._keys = keys
        self._actions: dict[frozenset[str], str] = {}
        self._on_event: Callable[[DesktopEvent], None] = lambda event: None
        self._down: dict[int, str | None] = {}

    def listen(self, hotkeys: Mapping[str, str], on_event: Callable[[DesktopEvent], None]) -> list[str]:
        actions: dict[frozenset[str], str] = {}
        for action, chord in hotkeys.items():
            parts = chord.split("+")
            if parts[-1] in self._keys:
                actions.setdefault(frozenset(parts), action)
        self._actions, self._on_event = actions, on_event
        return [action for action, chord in hotkeys.items() if chord and action not in actions.values()]

    def pressed(self, code: int, name: str, modifiers: Collection[str]) -> str | None:
        """Returns the action if the key is a hotkey's, and must be kept from the window."""
        repeat = code in self._down
        action = self._down.setdefault(code, self._actions.get(frozenset([*modifiers, name])))
        if not action:
            # A repeat counts too: it changes the text just as the first press did.
            self.user_input()
        elif not repeat:
            self._on_event(HotkeyPressed(action))
        return action

    def released(self, code: int) -> str | None:
        """Returns what `pressed` did for this key, whichever modifiers are down by now."""
        if action := self._down.pop(code, None):
            self._on_event(HotkeyReleased(action))
        return action

    def forget(self, code: int) -> None:
        """The key is up, though we never saw its release."""
        self._down.pop(code, None)

    def user_input(self) -> None:
        self._on_event(UserInput())

    def woke(self) -> None:
        """No key is held through a sleep, and a release that we missed would cost the hotkey its next press."""
        self._down = {}
        self.user_input()

    def lost_sight(self) -> None:
        """Keys may have gone by unseen: the caret may have moved, and a held key may be up.

        A hotkey stays down, or its next repeat would start a dictation.
        """
        self._down = {code: action for code, action in list(self._down.items()) if action}
        self.user_input()
