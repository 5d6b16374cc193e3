"""A button that records the next chord pressed."""

import sys

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QPushButton

from asmeant.gui.language import tr
from asmeant.gui.preferences.editors import Commit
from asmeant.gui.session import Session
from asmeant.gui.widgets import chord_text

_Key, _Held = Qt.Key, Qt.KeyboardModifier
_MODIFIER_KEYS = {_Key.Key_Control, _Key.Key_Alt, _Key.Key_Shift, _Key.Key_Meta, _Key.Key_AltGr, _Key.Key_Super_L}
# On macOS, Qt calls Command "Control", and Control "Meta".
_CONTROL, _META = ("super", "ctrl") if sys.platform == "darwin" else ("ctrl", "super")
_MODIFIERS = {
    _Held.ControlModifier: _CONTROL,
    _Held.AltModifier: "alt",
    _Held.ShiftModifier: "shift",
    _Held.MetaModifier: _META,
}
_OUR_NAMES = {
    "ins": "insert",
    "del": "delete",
    "esc": "escape",
    "pgup": "page_up",
    "pgdown": "page_down",
    "scrolllock": "scroll_lock",
}


def chord_of(event: QKeyEvent) -> str:
    key = QKeySequence(event.key()).toString().lower()
    held = [name for modifier, name in _MODIFIERS.items() if event.modifiers() & modifier]
    return "+".join([*held, _OUR_NAMES.get(key, key)])


class HotkeyButton(QPushButton):
    def __init__(self, session: Session, commit: Commit) -> None:
        super().__init__(autoDefault=True)
        self.setCheckable(True)
        self._session, self._commit = session, commit
        self._chord = self._pressed = ""
        self.toggled.connect(self._on_toggle)

    def display(self, chord: str) -> None:
        self._chord = chord
        self.setText(tr("Press keys, or Backspace for none") if self.isChecked() else chord_text(chord) or tr("None"))
        self.setAccessibleDescription(self.text())

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and self.isChecked():
            event.accept()  # or Escape would close the window
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self.isChecked():
            super().keyPressEvent(event)
        elif event.key() not in _MODIFIER_KEYS:
            self._pressed = self._pressed or chord_of(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        """Only now is the chord ours: while its keys were down, their repeats would have started a dictation."""
        if not self.isChecked():
            super().keyReleaseEvent(event)
        elif self._pressed and not event.isAutoRepeat():
            if self._pressed != "escape":
                self._commit("" if self._pressed == "backspace" else self._pressed)
            self.setChecked(False)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.setChecked(False)
        super().focusOutEvent(event)

    def _on_toggle(self, recording: bool) -> None:
        self._pressed = ""
        if recording:
            self.setFocus()
            self._session.release_hotkeys()
        else:
            self._session.reload()
        self.display(self._chord)
