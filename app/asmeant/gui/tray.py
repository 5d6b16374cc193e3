"""The tray's icon and menu. Qt adds the icon as soon as a tray appears, so it is made in any case."""

from PySide6.QtWidgets import QMenu, QSystemTrayIcon

from asmeant.gui.actions import Actions
from asmeant.gui.language import tr
from asmeant.gui.session import Session
from asmeant.gui.status import state_icon, state_text
from asmeant.gui.theme import icon


class Tray(QSystemTrayIcon):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._icon_name = ""
        self.menu = QMenu()
        self.setContextMenu(self.menu)
        session.state_changed.connect(self._refresh)
        session.downloading.connect(self._refresh)

    def offer(self, actions: Actions) -> None:
        self.menu.clear()
        self.menu.addActions([actions.dictate, actions.cancel])
        last = self.menu.addMenu(tr("Last dictation"))
        last.addActions([actions.insert, actions.copy, actions.copy_raw])
        self.menu.addSeparator()
        self.menu.addActions([actions.meetings, actions.history])
        self.menu.addSeparator()
        self.menu.addMenu(actions.languages)
        self.menu.addActions([actions.settings, actions.doctor, actions.welcome])
        self.menu.addSeparator()
        self.menu.addAction(actions.quit)
        self._refresh()

    def _refresh(self) -> None:
        if (name := state_icon(self._session)) != self._icon_name:
            self._icon_name = name
            self.setIcon(icon(name))
        self.setToolTip(f"Asmeant: {state_text(self._session)}")
