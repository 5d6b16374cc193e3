"""The tray, the overlay and the windows, put together round a session."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QSocketNotifier, Qt, QTimer
from PySide6.QtWidgets import QApplication, QSystemTrayIcon, QWidget

from asmeant.gui.actions import Actions
from asmeant.gui.home import HomeWindow
from asmeant.gui.overlay import Overlay, can_decline_focus
from asmeant.gui.remote import Remote
from asmeant.gui.session import Session
from asmeant.gui.theme import use_theme
from asmeant.gui.tray import Tray

_MAPPED_MS = 1000


class Shell(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.windows: dict[str, QWidget] = {}
        self._makers: dict[str, Callable[[], QWidget]] = {
            "home": lambda: HomeWindow(session, self.actions),
        }
        use_theme(session.settings.theme)
        self.actions, self.overlay, self.tray = Actions(session, self.open), Overlay(session), Tray(session)
        self.tray.offer(self.actions)
        self.tray.show()
        self.tray.activated.connect(self._on_tray)
        session.noticed.connect(self._on_notice)
        session.settings_changed.connect(self._on_settings, Qt.ConnectionType.QueuedConnection)
        QApplication.styleHints().colorSchemeChanged.connect(self._follow_system, Qt.ConnectionType.QueuedConnection)

    def obey(self, remote: Remote) -> None:
        notifier = QSocketNotifier(remote.fileno(), QSocketNotifier.Type.Read, self)
        notifier.activated.connect(lambda: self.open("home") if remote.request() == "show" else QApplication.exit())

    def greet(self) -> None:
        """Open what a start calls for. The focus stays where the user has it."""
        if not can_decline_focus():
            return
        if not QSystemTrayIcon.isSystemTrayAvailable():
            self._open_quietly("home")

    def open(self, name: str) -> QWidget:
        window = self._window(name)
        window.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating, False)
        window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
        window.show()
        window.raise_()
        window.activateWindow()
        return window

    def close(self) -> None:
        self.tray.hide()
        for window in [*self.windows.values(), self.overlay]:
            window.close()
            window.deleteLater()

    def _window(self, name: str) -> QWidget:
        if name not in self.windows:
            self.windows[name] = self._makers[name]()
        return self.windows[name]

    def _open_quietly(self, name: str) -> None:
        """Some window managers focus any new window that can take the focus, so at first it cannot."""
        window, no_focus = self._window(name), Qt.WindowType.WindowDoesNotAcceptFocus
        window.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        window.winId()  # makes the native window, whose flags can change without its closing
        window.windowHandle().setFlag(no_focus)
        window.show()
        QTimer.singleShot(_MAPPED_MS, window, partial(window.windowHandle().setFlag, no_focus, False))

    def _on_tray(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        if reason == QSystemTrayIcon.ActivationReason.Trigger:
            self.open("home")

    def _on_notice(self, message: str) -> None:
        if not self.overlay.available:
            self.tray.showMessage("Asmeant", message)

    def _follow_system(self) -> None:
        if self._session.settings.theme == "system":
            use_theme("system")

    def _on_settings(self, changed: set[str]) -> None:
        if "theme" in changed:
            use_theme(self._session.settings.theme)
