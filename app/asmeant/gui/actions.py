"""All that the user can ask for, once: the tray's menu and the main window both show these."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QLocale, QObject, QTimer
from PySide6.QtGui import QAction, QGuiApplication
from PySide6.QtWidgets import QApplication, QMenu

from asmeant.gui.language import tr
from asmeant.gui.session import Session

_FOCUS_RETURNS_MS = 300


def language_name(code: str) -> str:
    language = QLocale.codeToLanguage(code)
    return code if language == QLocale.Language.AnyLanguage else tr(QLocale.languageToString(language))


def languages_text(codes: tuple[str, ...]) -> str:
    return " + ".join(map(language_name, codes))


class Actions(QObject):
    def __init__(self, session: Session, open_window: Callable[[str], object]) -> None:
        super().__init__()
        self._session = session
        dictation = session.dictation
        self.dictate = self._action(tr("Dictate"), self._toggle)
        self.cancel = self._action(tr("Cancel"), dictation.cancel)
        self.insert = self._action(tr("Insert again"), partial(self._in_users_window, dictation.insert))
        self.copy = self._action(tr("Copy"), partial(self._copy, raw=False))
        self.copy_raw = self._action(tr("Copy raw"), partial(self._copy, raw=True))
        self.meetings = self._action(tr("Meetings"), partial(open_window, "meetings"))
        self.history = self._action(tr("History"), partial(open_window, "history"))
        self.settings = self._action(tr("Settings"), partial(open_window, "settings"))
        self.doctor = self._action(tr("Check this computer"), partial(open_window, "doctor"))
        self.welcome = self._action(tr("Getting started"), partial(open_window, "welcome"))
        self.quit = self._action(tr("Quit"), QApplication.exit)
        self.languages = QMenu(tr("Language"))
        self.destroyed.connect(self.languages.deleteLater)
        self._choices: dict[tuple[str, ...], QAction] = {}
        for signal in (session.state_changed, session.history_changed, session.settings_changed):
            signal.connect(self._refresh)
        self._refresh()

    def _action(self, text: str, perform: Callable[[], object]) -> QAction:
        action = QAction(text, self)
        action.triggered.connect(lambda: perform())
        return action

    def _refresh(self) -> None:
        state, last, languages = self._session.state, self._session.last, self._session.settings.languages
        busy = state in ("listening", "finishing")
        self.dictate.setText(tr("Stop") if state == "listening" else tr("Dictate"))
        self.cancel.setEnabled(busy)
        self.insert.setEnabled(bool(last) and not busy)
        self.copy.setEnabled(bool(last))
        self.copy_raw.setEnabled(bool(last))
        for codes in [("en", "zh"), ("en",), ("zh",), languages, *((code,) for code in languages)]:
            if codes not in self._choices:
                self._choices[codes] = self._action(languages_text(codes), partial(self._speak, codes))
                self._choices[codes].setCheckable(True)
                self.languages.addAction(self._choices[codes])
        for codes, choice in self._choices.items():
            choice.setChecked(codes == languages)

    def _speak(self, codes: tuple[str, ...]) -> None:
        self._session.change(languages=codes)
        self._refresh()

    def _toggle(self) -> None:
        self._in_users_window(self._session.dictation.toggle)

    def _in_users_window(self, perform: Callable[[], object]) -> None:
        """The click gave the focus to us. It must be back in the user's text field before we type."""
        window = QApplication.activeWindow()
        if window and window.property("steps_aside"):
            window.showMinimized()
        QTimer.singleShot(_FOCUS_RETURNS_MS, self, perform)

    def _copy(self, raw: bool) -> None:
        if last := self._session.last:
            QGuiApplication.clipboard().setText((last.raw if raw else last.text).strip())
