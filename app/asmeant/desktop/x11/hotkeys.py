"""Grabs that keep our hotkeys from the focused app."""

from collections.abc import Mapping, Sequence

from Xlib import XK, X, error
from Xlib.display import Display

from asmeant.desktop.x11.connection import ALTERING, read_keymap

Chord = tuple[int, int]
"""A keycode and a mask of modifiers."""

_MASKS = {"ctrl": X.ControlMask, "alt": X.Mod1Mask, "shift": X.ShiftMask, "super": X.Mod4Mask}
_KEYSYM_NAMES = {"page_up": "Prior", "page_down": "Next"}
# A grab is for exact modifiers, so Caps Lock, Num Lock and Scroll Lock each double the grabs.
_LOCKS = [caps | num | scroll for caps in (0, X.LockMask) for num in (0, X.Mod2Mask) for scroll in (0, X.Mod3Mask)]
_QWERTY = {
    letter: code
    for first, row in ((24, "qwertyuiop"), (38, "asdfghjkl"), (52, "zxcvbnm"))
    for code, letter in enumerate(row, first)
}


class Hotkeys:
    def __init__(self) -> None:
        self._wanted: Mapping[str, str] = {}
        self._chords: dict[str, Chord | None] = {}
        self._actions: dict[Chord, str] = {}
        self._silenced: set[int] = set()

    def action(self, code: int, state: int) -> str | None:
        return self._actions.get((code, state & ALTERING))

    def watch(self, display: Display, hotkeys: Mapping[str, str]) -> list[str]:
        """Returns the chords that the layout lacks or that are taken."""
        self._wanted = {action: chord for action, chord in hotkeys.items() if chord}
        self._chords = {"": None}
        self.follow_layout(display)
        return [chord for action, chord in self._wanted.items() if action not in self._actions.values()]

    def follow_layout(self, display: Display) -> None:
        keymap = read_keymap(display)
        chords = {action: _locate(keymap, chord) for action, chord in self._wanted.items()}
        if chords != self._chords:
            display.screen().root.ungrab_key(X.AnyKey, X.AnyModifier)
            actions: dict[Chord, str] = {}
            for action, chord in chords.items():
                if chord and chord not in actions and _grab(display, chord):
                    actions[chord] = action
            self._chords, self._actions = chords, actions
        self._stop_repeats(display, {code for code, mask in self._actions if not mask})
        display.sync()

    def _stop_repeats(self, display: Display, codes: set[int]) -> None:
        """Each repeat of a held hotkey would grab the keyboard again, and swallow keys of ours."""
        for code in self._silenced - codes:
            display.change_keyboard_control(key=code, auto_repeat_mode=X.AutoRepeatModeOn)
        repeats = display.get_keyboard_control().auto_repeats
        repeating = {code for code in codes if repeats[code // 8] >> code % 8 & 1}
        for code in repeating:
            display.change_keyboard_control(key=code, auto_repeat_mode=X.AutoRepeatModeOff)
        self._silenced = self._silenced & codes | repeating


def _locate(keymap: Mapping[int, Sequence[int]], chord: str) -> Chord | None:
    *modifiers, key = chord.split("+")
    keysym = XK.string_to_keysym(key) or XK.string_to_keysym(_KEYSYM_NAMES.get(key, key.title()))
    places = [(list(row).index(keysym), code) for code, row in keymap.items() if keysym and keysym in row[:4]]
    # A layout with no Latin letters, such as Russian, has them printed on its keys as QWERTY does.
    if key in _QWERTY and not all(any(ord(letter) in row[:4] for row in keymap.values()) for letter in _QWERTY):
        places = [(0, _QWERTY[key])]
    return (min(places)[1], sum(_MASKS[name] for name in modifiers)) if places else None


def _grab(display: Display, chord: Chord) -> bool:
    (code, mask), root, taken = chord, display.screen().root, error.CatchError(error.BadAccess)
    for locks in _LOCKS:
        root.grab_key(code, mask | locks, False, X.GrabModeAsync, X.GrabModeAsync, onerror=taken)
    display.sync()
    if taken.get_error():
        for locks in _LOCKS:
            root.ungrab_key(code, mask | locks)
    return not taken.get_error()
