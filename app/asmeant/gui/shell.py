"""The tray, the overlay and the windows, put together round a session."""

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLibraryInfo, QObject, QSocketNotifier, Qt, QTimer, QTranslator
from PySide6.QtWidgets import QApplication, QSystemTrayIcon, QWidget

from asmeant import paths
from asmeant.engine.meetings.notebook import has_work_left
from asmeant.gui.actions import Actions
from asmeant.gui.background import post
from asmeant.gui.doctor import DoctorWindow
from asmeant.gui.guard import KeyGuard
from asmeant.gui.history import HistoryWindow
from asmeant.gui.home import HomeWindow
from asmeant.gui.language import chosen_language
from asmeant.gui.meetings import MeetingsWindow
from asmeant.gui.overlay import Overlay, can_decline_focus
from asmeant.gui.preferences.window import SettingsWindow
from asmeant.gui.remote import Remote
from asmeant.gui.session import Session
from asmeant.gui.theme import use_theme
from asmeant.gui.tray import Tray
from asmeant.gui.welcome import WelcomeWindow

_MAPPED_MS = 1000


class Shell(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._closed = False
        self.windows: dict[str, QWidget] = {}
        self._makers: dict[str, Callable[[], QWidget]] = {
            "home": lambda: HomeWindow(session, self.actions),
            "settings": partial(SettingsWindow, session),
            "history": partial(HistoryWindow, session),
            "doctor": partial(DoctorWindow, session),
            "welcome": partial(WelcomeWindow, session),
            "meetings": self._meetings,
        }
        self._guard, self._qt_texts = KeyGuard(session, self), QTranslator(self)
        self._translate_qt()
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
        if not (welcomed := paths.data_dir() / "welcomed").exists():
            self._open_quietly("welcome")
            self._session.on_disk(self, partial(_mark, welcomed))

    def finish_meetings(self) -> None:
        """What a crash or a quit left untranscribed is taken up by the meetings window, which stays hidden."""
        look = partial(has_work_left, partial(post, self, self._session.notify))
        self._session.on_disk(self, look, lambda found: found and not self._closed and self._window("meetings"))

    def open(self, name: str) -> QWidget:
        window = self._window(name)
        window.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating, False)
        if handle := window.windowHandle():  # it may have opened quietly a moment ago
            handle.setFlag(Qt.WindowType.WindowDoesNotAcceptFocus, False)
        window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
        window.show()
        window.raise_()
        window.activateWindow()
        return window

    def close(self) -> None:
        self._closed = True
        for notifier in self.findChildren(QSocketNotifier):
            notifier.setEnabled(False)
        self.tray.hide()
        if isinstance(meetings := self.windows.get("meetings"), MeetingsWindow):
            meetings.shutdown()
        for window in [*self.windows.values(), self.overlay]:
            window.close()
            window.deleteLater()

    def _window(self, name: str) -> QWidget:
        if name not in self.windows:
            self.windows[name] = self._makers[name]()
        return self.windows[name]

    def _meetings(self) -> QWidget:
        window = MeetingsWindow(
            lambda: self._session.dictation.parts, lambda: self._session.settings, self._session.change
        )
        window.dictionary_changed.connect(self._session.reload)
        return window

    def _open_quietly(self, name: str) -> None:
        """Some window managers focus any new window that can take the focus, so at first it cannot."""
        window, no_focus = self._window(name), Qt.WindowType.WindowDoesNotAcceptFocus
        window.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        window.winId()  # makes the native window, whose flags can change without its closing
        window.windowHandle().setFlag(no_focus)
        window.show()
        QTimer.singleShot(_MAPPED_MS, window, partial(window.windowHandle().setFlag, no_focus, False))

    def _on_tray(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        if reason == QSystemTrayIcon.ActivationReason.Trigger and sys.platform != "darwin":  # there it opens the menu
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
        if "interface_language" in changed:
            self._translate()

    def _translate(self) -> None:
        """All is made anew, but for the meetings window, which may be recording."""
        self._translate_qt()
        for old in (self.actions, self.overlay):
            old.deleteLater()
        self.actions, self.overlay = Actions(self._session, self.open), Overlay(self._session)
        self.tray.offer(self.actions)
        for name in sorted(self.windows.keys() - {"meetings"}, key=lambda name: name == "settings"):
            window = self.windows.pop(name)
            if window.isVisible():
                self._window(name).setGeometry(window.geometry())
                if isinstance(new := self.open(name), SettingsWindow) and isinstance(window, SettingsWindow):
                    new.sidebar.setCurrentRow(window.sidebar.currentRow())
            window.close()
            window.deleteLater()

    def _translate_qt(self) -> None:
        """Its own texts, as in file dialogs and context menus."""
        QApplication.removeTranslator(self._qt_texts)
        if chosen_language() == "zh":
            self._qt_texts.load("qtbase_zh_CN", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath))
            QApplication.installTranslator(self._qt_texts)


def _mark(file: Path) -> None:
    with suppress(OSError):  # on a read-only disk, the welcome comes again
        file.touch()
