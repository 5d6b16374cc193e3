"""The doctor's checks, shown as they come."""

from PySide6.QtGui import QGuiApplication, QShowEvent
from PySide6.QtWidgets import QWidget

from asmeant.engine.doctor import Check, checks
from asmeant.gui.background import in_background, post
from asmeant.gui.language import tr
from asmeant.gui.session import Session
from asmeant.gui.widgets import MARGIN, Message, Window, button, card, column, empty, label, picture, row, scrolling


class CheckRow(QWidget):
    def __init__(self, check: Check) -> None:
        super().__init__()
        mark = picture("passed" if check.ok else "failed", 18)
        mark.setAccessibleName(tr("Passed") if check.ok else tr("Failed"))
        text = column(label(tr(check.name), "heading"), label(tr(check.detail), "quiet"), spacing=2)
        if check.fix:
            text.addWidget(label(tr(check.fix)))
        self.setLayout(row(column(mark, None), text, spacing=12))


class DoctorWindow(Window):
    def __init__(self, session: Session) -> None:
        super().__init__(tr("Check this computer"), 580, 640)
        self._session = session
        self.results: list[Check] = []
        self._rows, self.summary = column(spacing=8), Message("quiet")
        self._again = button(tr("Check again"), self._run, "primary")
        title = label(self.windowTitle(), "title")
        foot = row(self.summary, button(tr("Copy report"), self._copy), self._again)
        foot.setStretch(0, 1)
        self.setLayout(column(title, scrolling(column(self._rows, None)), foot, margin=MARGIN))

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous() and self._again.isEnabled():
            self._run()

    def _run(self) -> None:
        self.results.clear()
        empty(self._rows)
        self._again.setEnabled(False)
        self.summary.say(tr("Checking…"))
        found = checks(self._session.settings, self._session.route(), self._session.open_microphone)

        def report() -> None:
            for check in found:
                post(self, self._add, check)

        in_background(self, report, self._sum_up, failed=self._end)

    def _add(self, check: Check) -> None:
        self.results.append(check)
        self._rows.addWidget(card(CheckRow(check)))

    def _sum_up(self, _: object) -> None:
        self._end(tr("All is well.") if all(check.ok for check in self.results) else tr("Something needs fixing."))

    def _end(self, summary: str) -> None:
        self.summary.say(summary)
        self._again.setEnabled(True)

    def _copy(self) -> None:
        lines = (f"{'ok' if c.ok else 'FAIL'} {c.name}: {c.detail} {c.fix}".strip() for c in self.results)
        QGuiApplication.clipboard().setText("\n".join(lines))
