"""The main window: small, and the way to everything where there is no tray."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QGridLayout, QPushButton

from asmeant.gui.actions import Actions
from asmeant.gui.language import tr
from asmeant.gui.session import Session
from asmeant.gui.status import Status, hotkey_hint
from asmeant.gui.widgets import MARGIN, Window, card, column, label, picture, row

_SHOWN_CHARS = 120


class _ActionButton(QPushButton):
    def __init__(self, action: QAction, role: str = "") -> None:
        super().__init__(autoDefault=True)
        self.setProperty("role", role)
        self._action = action
        self.clicked.connect(action.trigger)
        action.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        self.setText(self._action.text())
        self.setEnabled(self._action.isEnabled())


class HomeWindow(Window):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__("Asmeant", 420, 0)
        self.setProperty("steps_aside", True)
        self._session = session
        self.status, self.hint, self.last = Status(session), label(role="quiet"), label()
        head = row(picture("asmeant", 44), column(self.status, self.hint, spacing=2), spacing=14)
        dictate = row(_ActionButton(actions.dictate, "primary"), _ActionButton(actions.cancel))
        dictate.setStretch(0, 1)
        reuse = row(*map(_ActionButton, [actions.insert, actions.copy, actions.copy_raw]))
        last = card(label(tr("Last dictation"), "quiet"), self.last, reuse)
        language = QPushButton(tr("Language"))
        language.setMenu(actions.languages)
        places = [
            *map(_ActionButton, [actions.meetings, actions.history, actions.settings]),
            language,
            *map(_ActionButton, [actions.doctor, actions.welcome]),
        ]
        grid = QGridLayout()
        grid.setSpacing(8)
        for index, place in enumerate(places):
            grid.addWidget(place, *divmod(index, 2))
        foot = row(label(tr("Asmeant keeps running when you close this window."), "quiet"), _ActionButton(actions.quit))
        self.setLayout(column(head, dictate, last, grid, None, foot, margin=MARGIN, spacing=14))
        session.history_changed.connect(self._refresh)
        session.settings_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        self.hint.setText(hotkey_hint(self._session))
        text = " ".join(self._session.last.text.split()) if self._session.last else tr("Nothing yet.")
        self.last.setText(text[:_SHOWN_CHARS] + "…" * (len(text) > _SHOWN_CHARS))
