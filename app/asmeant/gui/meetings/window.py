"""The notes window: the recording bar, the list of meetings, and the one that is open."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QDir, Qt, Signal
from PySide6.QtGui import QCloseEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QFileDialog, QStackedWidget

from asmeant.engine.events import Notice
from asmeant.engine.meetings.events import Changed, Drafted, Event, Levels, Progress, Recording, Revised
from asmeant.engine.meetings.notebook import Devices, Notebook
from asmeant.engine.parts import Parts
from asmeant.gui.language import tr
from asmeant.gui.meetings.link import Link
from asmeant.gui.meetings.page import MeetingPage
from asmeant.gui.meetings.recording import RecordingBar
from asmeant.gui.meetings.sidebar import Sidebar
from asmeant.gui.widgets import Message, Window, button, column, confirm, label, row, rule
from asmeant.settings import Settings

_SIDEBAR_WIDTH = 230


class MeetingsWindow(Window):
    """Work goes on while it is hidden, until `shutdown`."""

    dictionary_changed = Signal()

    def __init__(
        self,
        parts: Callable[[], Parts | None],
        settings: Callable[[], Settings],
        change: Callable[..., None],
        devices: Devices | None = None,
    ) -> None:
        super().__init__(tr("Meetings"), 1160, 700)
        self.link = Link(self, lambda publish: Notebook(parts, settings, publish, devices))
        self.bar = RecordingBar(self.link, settings, change)
        self.import_button = button(tr("Import…"), self._ask_for_file)
        self.trouble, self.news = Message("bad"), Message("quiet")
        self.sidebar = Sidebar(self.link)
        self.sidebar.setFixedWidth(_SIDEBAR_WIDTH)
        self.page = MeetingPage(self.link)
        self._welcome = label(tr("Record a call or import a file. Tell the others before you record them."), "quiet")
        self._welcome.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._stack = QStackedWidget()
        self._stack.addWidget(self._welcome)
        self._stack.addWidget(self.page)
        body = row(self.sidebar, self._stack, spacing=14)
        layout = column(row(self.bar, self.import_button), rule(), body, self.trouble, self.news, margin=14)
        layout.setStretchFactor(body, 1)
        self.setLayout(layout)
        self._connect()
        self.sidebar.refresh()

    @property
    def recording(self) -> bool:
        return self.bar.state.meeting is not None

    def shutdown(self) -> None:
        """Ends any recording, and returns once all is saved."""
        self.page.save()
        self.link.close()

    def import_file(self, path: Path) -> None:
        self.link.call(lambda notebook: notebook.import_file(path), self.sidebar.choose)

    def closeEvent(self, event: QCloseEvent) -> None:
        """A recording must not go on unseen. The app itself may close the window, as it does to quit."""
        self.page.save()
        if self.recording and event.spontaneous():
            event.ignore()
            self._ask_to_close()

    def _ask_to_close(self) -> None:
        def stop() -> None:
            self.link.call(Notebook.stop)
            self.hide()

        confirm(self, tr("Closing the window ends the recording."), tr("Stop and close"), stop)

    def _connect(self) -> None:
        self.link.happened.connect(self._on_event)
        self.link.failed.connect(self._complain)
        self.link.saved_at_last.connect(lambda: self._tell(""))
        self.bar.started.connect(self.sidebar.choose)
        self.sidebar.chosen.connect(self._open)
        self.sidebar.rename_wanted.connect(self._begin_renaming)
        self.sidebar.delete_wanted.connect(self.page.ask_to_delete)
        self.sidebar.search.returnPressed.connect(self.page.transcript.go_to_next_match)
        self.page.renamed.connect(self.sidebar.refresh)
        self.page.told.connect(self._tell)
        self.page.terms.dictionary_changed.connect(self.dictionary_changed)
        for closing in self.findChildren(QShortcut):  # a stray Escape must not hide a recording
            closing.activated.disconnect()
            closing.activated.connect(lambda: self._ask_to_close() if self.recording else self.close())
        keys: dict[str, Callable[[], object]] = {
            "Ctrl+R": self.bar.toggle,
            "Ctrl+P": self.bar.toggle_pause,
            "Ctrl+O": self._ask_for_file,
            "Ctrl+F": self.sidebar.search.setFocus,
            "Ctrl+E": self.page.export_button.click,
            "Ctrl+T": self.page.raw.toggle,
        }
        for key, action in keys.items():
            QShortcut(QKeySequence(key), self).activated.connect(action)

    def _on_event(self, event: Event) -> None:
        match event:
            case Revised():
                self.page.revise(event)
            case Drafted():
                self.page.show_draft(event)
            case Levels():
                self.bar.show_levels(event)
            case Progress():
                self.page.progress.note(event)
            case Recording():
                if not event.paused and event.meeting:
                    self._tell("")
                self.bar.show_state(event)
                self.page.recording = event.meeting
                self.page.progress.note(event)
            case Changed():
                self.sidebar.refresh()
            case Notice():
                self._complain(event.message)

    def _complain(self, message: str) -> None:
        self.news.say("")
        self.trouble.say(tr(message))

    def _tell(self, message: str) -> None:
        self.trouble.say("")
        self.news.say(tr(message))

    def _open(self, meeting: int | None) -> None:
        self._stack.setCurrentWidget(self._welcome if meeting is None else self.page)
        if meeting is not None:
            self.page.open(meeting, self.sidebar.search.text())

    def _begin_renaming(self) -> None:
        self.page.title.setFocus()
        self.page.title.selectAll()

    def _ask_for_file(self) -> None:
        dialog = QFileDialog(self, tr("Import audio or video"), QDir.homePath())
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.fileSelected.connect(lambda path: self.import_file(Path(path)))
        self._tell("")
        dialog.open()
