"""A meeting's lines as a table model."""

import html
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QFont

from asmeant.gui.language import tr
from asmeant.gui.theme import colour
from asmeant.store.exports import clock
from asmeant.store.meeting_records import Line, Track

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
TIME, SPEAKER, TEXT = range(3)
_ROOT = QModelIndex()


def _place(line: Line) -> tuple[float, str]:
    return line.start_s, line.track


class LinesModel(QAbstractTableModel):
    """A line with no clean text gets no row. If it has one already, it keeps it, struck out."""

    edited = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.rows: list[Line] = []
        self.lines: dict[int, Line] = {}
        self.speakers: dict[Track, str] = {}
        self.matches: set[int] = set()
        self._raw = False
        self._edits: dict[int, str | None] = {}
        """They go before whatever arrives, which may have been sent before the edit was saved."""

    def show(self, lines: Iterable[Line]) -> None:
        self.beginResetModel()
        self.lines = {line.id: self._with_edit(line) for line in lines}
        self.rows = sorted((line for line in self.lines.values() if self._raw or line.text), key=_place)
        self.endResetModel()

    def show_raw(self, raw: bool) -> None:
        self._raw = raw
        self.show(self.lines.values())

    def revise(self, lines: Iterable[Line]) -> None:
        for line in map(self._with_edit, lines):
            if self.lines.get(line.id) == line:
                continue
            self.lines[line.id] = line
            row = self.row_near(line)
            if row < len(self.rows) and self.rows[row].id == line.id:
                self.rows[row] = line
                self.dataChanged.emit(self.index(row, TIME), self.index(row, TEXT))
            elif self._raw or line.text:
                self.beginInsertRows(_ROOT, row, row)
                self.rows.insert(row, line)
                self.endInsertRows()

    def edit(self, line: Line, text: str | None) -> None:
        self._edits[line.id] = text
        self.revise([self.lines[line.id]])
        self.edited.emit(line, text)

    def row_near(self, line: Line) -> int:
        return bisect_left(self.rows, _place(line), key=_place)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else 3

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        return flags | Qt.ItemFlag.ItemIsEditable if index.column() == TEXT else flags

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if role == Role.DisplayRole and orientation == Qt.Orientation.Horizontal:
            return (tr("Time"), tr("Speaker"), tr("Text"))[section]
        return None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        line, column = self.rows[index.row()], index.column()
        if role == Role.DisplayRole:
            return self.cells(line)[column]
        if role == Role.EditRole:
            return line.text or line.raw
        if role == Role.ForegroundRole:
            if column == SPEAKER:
                return colour("focus" if line.track == "me" else "good")
            return colour("quiet") if column == TIME or not line.text else None
        if role == Role.BackgroundRole:
            return colour("hover") if line.id in self.matches else None
        if role == Role.FontRole and column == TEXT and not self._raw and not line.text:
            font = QFont()
            font.setStrikeOut(True)
            return font
        if role == Role.ToolTipRole and (line.echo or line.raw != line.text):
            heard = tr("An echo of the speakers: {text}") if line.echo else tr("As heard: {text}")
            return f"<p>{html.escape(heard.format(text=line.raw))}</p>"
        return None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        self.edit(self.rows[index.row()], str(value).strip())
        return True

    def cells(self, line: Line) -> tuple[str, str, str]:
        return clock(line.start_s), self.speakers.get(line.track, ""), line.raw if self._raw else line.text or line.raw

    def _with_edit(self, line: Line) -> Line:
        return replace(line, edit=self._edits[line.id]) if line.id in self._edits else line
