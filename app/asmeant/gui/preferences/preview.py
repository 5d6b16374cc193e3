"""Cleans the user's own sample with the settings as they are, and says how long that takes here."""

import time
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from asmeant.engine.transcript import Style, refine_text
from asmeant.gui.background import in_background
from asmeant.gui.language import tr
from asmeant.gui.marks import MarkedText
from asmeant.gui.session import Session
from asmeant.gui.status import state_text
from asmeant.gui.widgets import column, label, row

LONGEST_SAMPLE_CHARS = 2000
_TYPING_PAUSE_MS = 300


def _timed(sample: str, style: Style) -> tuple[str, str, float]:
    start = time.perf_counter()
    return sample, refine_text(sample, style), time.perf_counter() - start


class Preview(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._running = False
        example = tr("Um, let's book the dinner for Thursday.\nNo, sorry, Saturday.\nAsk for a quiet table.")
        self.sample = QPlainTextEdit(example, tabChangesFocus=True)
        self.sample.setAccessibleName(tr("Your sample"))
        self.result, self.timing = MarkedText(tr("Cleaned")), label(role="quiet")
        for box in (self.sample, self.result):
            box.setFixedHeight(110)
        panes = row(*(column(label(box.accessibleName(), "heading"), box) for box in (self.sample, self.result)))
        self.setLayout(column(panes, self.timing))
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._run)
        for signal in (self.sample.textChanged, session.state_changed, session.settings_changed):
            signal.connect(self._schedule)

    def showEvent(self, event: QShowEvent) -> None:
        self._schedule()

    def _schedule(self) -> None:
        if self.isVisible():
            self._pause.start()

    def _run(self) -> None:
        sample, parts = self.sample.toPlainText(), self._session.dictation.parts
        if self._running:
            self._schedule()
        elif self._session.state != "idle" or parts is None:
            self.timing.setText(state_text(self._session))
        elif len(sample) > LONGEST_SAMPLE_CHARS:
            self._end(tr("A sample has at most {count} characters.").format(count=LONGEST_SAMPLE_CHARS))
        else:
            self._running = True
            style = replace(parts.style, settings=self._session.settings)
            in_background(self, partial(_timed, sample, style), self._show, failed=self._end)

    def _show(self, outcome: tuple[str, str, float]) -> None:
        sample, cleaned, took_s = outcome
        self._end(tr("Took {ms} ms on this computer. A line break is a pause.").format(ms=round(took_s * 1000)))
        self.result.show_clean(sample, cleaned)

    def _end(self, note: str) -> None:
        self._running = False
        self.result.clear()
        self.timing.setText(note)
