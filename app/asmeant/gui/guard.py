"""Dictated text reaches our own windows as keys. Its spaces must not press buttons, nor its letters pick from lists."""

import time

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QWidget

from asmeant.gui.session import Session

_SAME_BURST_S = 0.3


class KeyGuard(QObject):
    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self._letter_at = float("-inf")
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._watch)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.KeyPress or not isinstance(event, QKeyEvent):
            return False
        if not event.text() or event.key() in (Qt.Key.Key_Tab, Qt.Key.Key_Escape):
            return False
        if self._session.state in ("listening", "finishing") and not _takes_text(watched):
            return True
        # Text that is inserted again comes while we are idle, and is known by its spaces' following letters.
        if event.key() == Qt.Key.Key_Space:
            return time.monotonic() - self._letter_at < _SAME_BURST_S and not _takes_text(watched)
        self._letter_at = time.monotonic()
        return False

    def _watch(self, _earlier: QWidget | None, focused: QWidget | None) -> None:
        if focused:
            focused.installEventFilter(self)


def _takes_text(widget: QObject) -> bool:
    editors = ("QLineEdit", "QPlainTextEdit", "QTextEdit")
    return any(map(widget.inherits, editors))
