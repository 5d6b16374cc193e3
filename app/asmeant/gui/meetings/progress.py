"""What the open meeting is busy with."""

from collections.abc import Callable

from PySide6.QtWidgets import QLabel, QProgressBar, QWidget

from asmeant.engine.meetings.events import Progress, Recording, Task
from asmeant.gui.language import tr
from asmeant.gui.meetings.naming import named
from asmeant.gui.widgets import button, row
from asmeant.store.meeting_records import Meeting


class ProgressLine(QWidget):
    def __init__(self, cancel: Callable[[], object]) -> None:
        super().__init__()
        self._meeting: Meeting | None = None
        self._recording = Recording(None)
        self._running: dict[tuple[int, Task], float] = {}
        self._names: dict[Task, str] = {
            "importing": tr("Reading the file"),
            "summarising": tr("Summarising"),
            "repairing": tr("Repairing terms"),
            "waiting": tr("The sound is kept, and is transcribed once the models have loaded."),
            "transcribing": tr("Transcribing"),
        }
        self.label = QLabel()
        self.label.setProperty("role", "quiet")
        self.bar = named(QProgressBar(textVisible=False), tr("Progress"))
        self.cancel = button(tr("Cancel"), cancel)
        layout = row(self.label, self.bar, self.cancel, spacing=12)
        layout.setContentsMargins(12, 0, 0, 0)
        self.setLayout(layout)
        self.hide()

    def watch(self, meeting: Meeting) -> None:
        self._meeting = meeting
        self._refresh()

    def note(self, event: Progress | Recording) -> None:
        if isinstance(event, Recording):
            self._recording = event
        elif event.done is None:
            self._running.pop((event.meeting, event.task), None)
        else:
            self._running[event.meeting, event.task] = event.done
        self._refresh()

    def _refresh(self) -> None:
        if not (meeting := self._meeting):
            return
        task = next((task for task in self._names if (meeting.id, task) in self._running), None)
        live = self._recording == Recording(meeting.id)
        self.setVisible(task is not None and not (live and task == "transcribing"))
        if task:
            self.label.setText(self._names[task])
            self.bar.setVisible(task != "waiting")
            self.bar.setValue(round(100 * self._running[meeting.id, task]))
            self.cancel.setVisible(task in ("summarising", "repairing") or "file" in meeting.speakers)
