"""The first run. Dictation works whether or not any of it is looked at."""

from functools import partial

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from asmeant.audio.microphone import Microphone
from asmeant.engine.doctor import desktop_checks
from asmeant.gui.background import in_background, post
from asmeant.gui.doctor import CheckRow
from asmeant.gui.language import tr
from asmeant.gui.preferences.rows import SettingRow
from asmeant.gui.session import Session
from asmeant.gui.status import Status, hotkey_hint
from asmeant.gui.widgets import (
    MARGIN,
    Message,
    Meter,
    Window,
    button,
    card,
    column,
    empty,
    label,
    picture,
    row,
    rule,
    scrolling,
)
from asmeant.sound import Audio


class MicrophoneTest(QWidget):
    """The microphone is open only while the user asks for it."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._microphone: Microphone | None = None
        self.meter, self.fault = Meter(48), Message()
        self._switch = button(tr("Test the microphone"), self._toggle)
        self._switch.setCheckable(True)
        self.setLayout(column(row(self.meter, None, self._switch), self.fault))
        session.level.connect(self._hear_dictation)
        session.settings_changed.connect(self._stop)

    def hideEvent(self, event: QHideEvent) -> None:
        self._stop()

    def _toggle(self) -> None:
        if not self._switch.isChecked():
            self._stop()
            return
        self.fault.say("")
        opening = partial(self._session.open_microphone, self._session.settings.microphone, self._hear)
        in_background(self, opening, self._opened, failed=self._failed)

    def _opened(self, microphone: Microphone) -> None:
        self._close()
        self._microphone = microphone
        if not self._switch.isChecked():
            self._close()

    def _failed(self, reason: str) -> None:
        self._stop()
        self.fault.say(tr(reason))

    def _stop(self) -> None:
        self._switch.setChecked(False)
        self._close()

    def _close(self) -> None:
        microphone, self._microphone = self._microphone, None
        if microphone:
            in_background(self, microphone.close, lambda _: self.meter.clear(), failed=self.fault.say)

    def _hear(self, audio: Audio) -> None:
        post(self, self.meter.push, min(1, float(abs(audio).max())))

    def _hear_dictation(self, peak: float) -> None:
        if not self._microphone:
            self.meter.push(peak)


class WelcomeWindow(Window):
    def __init__(self, session: Session) -> None:
        super().__init__(tr("Welcome to Asmeant"), 640, 720)
        self._session = session
        self._hint, self._permissions = label(role="quiet"), column()
        self.trial = QPlainTextEdit(
            tabChangesFocus=True, placeholderText=tr("Click here, press the hotkey, and speak.")
        )
        self.trial.setAccessibleName(tr("Try a correction"))
        self.trial.setFixedHeight(64)
        sentence = tr("Say: “Let's book the dinner for Thursday. No, sorry, Saturday.”")
        head = row(
            picture("asmeant", 48), column(label(self.windowTitle(), "title"), self._hint, spacing=0), spacing=14
        )
        cards = column(
            card(Status(session)),
            card(SettingRow(session, "microphone"), MicrophoneTest(session)),
            card(SettingRow(session, "hotkey"), rule(), self._permissions),
            card(column(label(tr("Try a correction"), "heading"), label(sentence, "quiet"), spacing=2), self.trial),
            card(SettingRow(session, "save_history")),
            None,
            spacing=8,
        )
        foot = row(label(tr("You can skip all of this."), "quiet"), button(tr("Done"), self.close, "primary"))
        self.setLayout(column(head, scrolling(cards), foot, margin=MARGIN, spacing=12))
        self.trial.setFocus()
        session.hotkeys_taken.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        self._hint.setText(hotkey_hint(self._session))
        empty(self._permissions)
        hotkey, typing = desktop_checks(self._session.settings, self._session.route())
        for check in [typing] if hotkey.ok else [hotkey, typing]:
            self._permissions.addWidget(CheckRow(check))
