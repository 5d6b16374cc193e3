"""The list of meetings, with search."""

from typing import Any

from PySide6.QtCore import QAbstractListModel, QDateTime, QItemSelection, QModelIndex, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QLineEdit, QListView, QWidget

from asmeant.gui.language import tr
from asmeant.gui.meetings.lines import Index, Role
from asmeant.gui.meetings.link import Link
from asmeant.gui.meetings.naming import named
from asmeant.gui.widgets import Message, column
from asmeant.store.exports import clock
from asmeant.store.meeting_records import Meeting

_TYPING_MS = 150
_ROOT = QModelIndex()


def when(meeting: Meeting) -> str:
    began = QDateTime.fromMSecsSinceEpoch(meeting.id // 1000).toString("yyyy-MM-dd HH:mm")
    return f"{began} · {clock(meeting.length_s)}" if meeting.length_s else began


class _MeetingsModel(QAbstractListModel):
    meetings: tuple[Meeting, ...] = ()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.meetings)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        meeting = self.meetings[index.row()]
        return f"{meeting.title}\n{when(meeting)}" if role == Role.DisplayRole else None


class Sidebar(QWidget):
    chosen = Signal(object)
    """The id of the meeting to show, or None."""
    rename_wanted = Signal()
    delete_wanted = Signal()

    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link = link
        self._current: int | None = None
        self._model = _MeetingsModel(self)
        self.search = named(QLineEdit(placeholderText=tr("Search"), clearButtonEnabled=True), tr("Search"))
        self.list = named(QListView(), tr("Meetings"))
        self.list.setProperty("role", "sidebar")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.list.setModel(self._model)
        self.list.selectionModel().selectionChanged.connect(self._selected)
        for text, key, signal in ((tr("Rename"), "F2", self.rename_wanted), (tr("Delete"), "Del", self.delete_wanted)):
            action = QAction(text, self, shortcut=QKeySequence(key), shortcutContext=Qt.ShortcutContext.WidgetShortcut)
            action.triggered.connect(signal)
            self.list.addAction(action)
        self._nothing = Message("quiet")
        self._typing = QTimer(self, singleShot=True, interval=_TYPING_MS)
        self._typing.timeout.connect(self.refresh)
        self.search.textChanged.connect(lambda: self._typing.start())
        self.setLayout(column(self.search, self._nothing, self.list))

    def refresh(self) -> None:
        query = self.search.text()
        self._link.call(lambda notebook: notebook.store.meetings(query), self._show)

    def choose(self, meeting: int) -> None:
        self._current = meeting
        self.search.clear()
        self.refresh()

    def _show(self, meetings: list[Meeting]) -> None:
        self._model.beginResetModel()
        self._model.meetings = tuple(meetings)
        self._model.endResetModel()
        self._nothing.say(tr("No meeting has these words.") if self.search.text() and not meetings else "")
        row = next((row for row, meeting in enumerate(meetings) if meeting.id == self._current), 0)
        if meetings:
            self.list.setCurrentIndex(self._model.index(row))
        else:
            self.chosen.emit(None)

    def _selected(self, selection: QItemSelection) -> None:
        for index in selection.indexes():
            self._current = self._model.meetings[index.row()].id
            self.chosen.emit(self._current)
