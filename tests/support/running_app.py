"""The whole interface on the real engine, with a fake desktop, microphone and models; and a user's hands."""

import re
import threading
from contextlib import contextmanager

import numpy as np
import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QLabel, QMessageBox, QWidget

from asmeant.audio.vad import Frame, Vad
from asmeant.engine.parts import Parts
from asmeant.engine.transcript import Style
from asmeant.gui.language import tr, use_language
from asmeant.gui.preferences.window import page_names
from asmeant.gui.session import Session
from asmeant.gui.shell import Shell
from asmeant.recognizer.base import Heard
from asmeant.refiner.load import unchanged
from asmeant.sound import RATE, silence
from asmeant.store import dictionary
from asmeant.text.dictionary import Dictionary
from asmeant.text.words import Replacement, join, rewrite
from support.fake_desktop import FakeDesktop


def refine(words):
    """Drops "um", and a day that is taken back."""
    found = re.finditer(r" um,|(?<= )\w+day\. No, sorry, |周四。不对，是", join(words))
    return rewrite(words, [Replacement(*match.span(), "") for match in found])


class LoudIsSpeech(Vad):
    def feed(self, audio):
        return [Frame(frame.audio, float(frame.audio.any())) for frame in super().feed(audio)]


class FakeMicrophone:
    substituted = stalled = closed = False

    def __init__(self, name, on_audio):
        self.name, self.deliver = name, on_audio
        on_audio(silence(0.6))

    def close(self):
        self.closed = True


class RunningApp:
    def __init__(self, qtbot, desktop=None):
        self.qtbot, self.desktop = qtbot, desktop or FakeDesktop()
        self.microphones, self.hints, self.notices, self.lines = [], [], [], []
        self.before_loading = lambda settings, progress: None
        self._heard = threading.Semaphore(0)
        self.session = Session(self._connect, self._load, self._open_microphone)
        self.session.noticed.connect(self.notices.append)
        self.shell = Shell(self.session)
        self.settle()

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=30_000)

    def settle(self):
        """Until the engine and the disk have done all that they were asked."""
        for _ in range(2):
            done = []
            self.session.on_disk(self.session, lambda: None, done.append)
            asked = self.session.dictation.stop()
            self.wait(lambda done=done, asked=asked: done and asked.done())
            self.wait(lambda: self.session.dictation.state == self.session.state == "idle")

    def listen(self):
        self.desktop.user_presses("dictate")
        self.wait(lambda: self.session.state == "listening")

    def say(self, line):
        self.lines.append(line)
        self.microphones[-1].deliver(np.concatenate([np.full(RATE, 0.3, np.float32), silence(2)]))
        self.wait(lambda: self._heard.acquire(blocking=False))

    def dictate(self, *lines):
        """The text that a dictation leaves in a new field."""
        self.settle()
        self.desktop.user_focuses(f"field {len(self.desktop.fields)}", self.desktop.focused.app)
        self.listen()
        for line in lines:
            self.say(line)
        self.settle()
        return self.desktop.text

    def open(self, name):
        window = self.shell.open(name)
        self.wait(window.isActiveWindow)
        self.settle()
        return window

    def page(self, name):
        window = self.open("settings")
        window.sidebar.setCurrentRow(page_names().index(name))
        self.settle()
        return window

    def close(self):
        self.shell.close()
        self.session.close()
        for part in (self.shell, self.session):
            part.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        use_language("en")

    def recognize(self, audio, hint):
        self.hints.append(hint)
        self._heard.release()
        return Heard(self.lines[-1], "en" if self.lines[-1].isascii() else "zh")

    def preview(self, audio, hint, abandon):
        return None

    def _connect(self, copy):
        self.copy = copy
        return self.desktop

    def _load(self, settings, progress, notify, earlier):
        self.before_loading(settings, progress)
        return Parts(
            self, Style(settings, unchanged if settings.refiner == "off" else refine, Dictionary(dictionary.load()))
        )

    def _open_microphone(self, name, on_audio):
        self.microphones.append(FakeMicrophone(name, on_audio))
        return self.microphones[-1]


@contextmanager
def running_app(qtbot, desktop=None):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LANGUAGE", "en")
        patch.setattr("asmeant.engine.pipeline.Vad", LoudIsSpeech)
        patch.setattr("asmeant.gui.preferences.pickers.microphones", lambda: ["Headset", "Webcam"])
        app = RunningApp(qtbot, desktop)
        try:
            yield app
        finally:
            app.close()


def control(window, name):
    """By the name that a screen reader gives it."""
    QApplication.processEvents()
    for widget in window.findChildren(QWidget):
        spoken = widget.accessibleName() or (isinstance(widget, QAbstractButton) and widget.text())
        if spoken == tr(name) and widget.isVisible():
            return widget
    raise LookupError(name)


def click(window, name):
    QTest.mouseClick(control(window, name), Qt.MouseButton.LeftButton)


def enter(widget, text):
    widget.setFocus()
    QTest.keyClick(widget, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    QTest.keyClicks(widget, text)
    QTest.keyClick(widget, Qt.Key.Key_Return)


def pick(combo, text):
    combo.showPopup()
    combo.view().setCurrentIndex(combo.model().index(combo.findText(text), 0))
    QTest.keyClick(combo.view(), Qt.Key.Key_Return)


def answer(window, text):
    click(next(box for box in window.findChildren(QMessageBox) if box.isVisible()), text)


def give_path(window, path):
    dialog = next(dialog for dialog in window.findChildren(QFileDialog) if dialog.isVisible())
    dialog.findChild(QWidget, "fileNameEdit").setText(str(path))
    dialog.accept()


def shown(window):
    return "\n".join(label.text() for label in window.findChildren(QLabel) if label.isVisible())
