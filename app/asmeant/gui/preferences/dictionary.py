"""The personal dictionary as a table."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTableView, QWidget

from asmeant.gui.language import tr
from asmeant.gui.session import Session
from asmeant.gui.widgets import Message, button, choose_path, column, label, row
from asmeant.store import dictionary
from asmeant.text.dictionary import Entry

_Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_FIELDS = ("written", "spoken")
_ROOT = QModelIndex()


class _Entries(QAbstractTableModel):
    edited = Signal(object, object)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.entries: list[Entry] = []

    def show(self, entries: list[Entry]) -> None:
        if entries != self.entries:
            self.beginResetModel()
            self.entries = entries
            self.endResetModel()

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return len(self.entries)

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return len(_FIELDS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.DisplayRole and orientation == Qt.Orientation.Horizontal:
            return (tr("Write"), tr("When I say"))[section]
        return None

    def flags(self, index: _Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> Any:
        shown = role in (_Role.DisplayRole, _Role.EditRole)
        return getattr(self.entries[index.row()], _FIELDS[index.column()]) if shown else None

    def setData(self, index: _Index, value: Any, role: int = _Role.EditRole) -> bool:
        old = self.entries[index.row()]
        new = replace(old, **{_FIELDS[index.column()]: value.strip()})
        if new.written:
            self.entries[index.row()] = new
            self.edited.emit(old, new)
        return bool(new.written)


class DictionaryPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._model = _Entries(self)
        self._model.edited.connect(self._replace)
        self.written = QLineEdit(placeholderText=tr("Write"))
        self.spoken = QLineEdit(placeholderText=tr("When I say (optional)"))
        for box in (self.written, self.spoken):
            box.setAccessibleName(box.placeholderText())
            box.returnPressed.connect(self._add)
        self.table, self.fault, self.note = self._make_table(), Message(), label(role="quiet")
        about = tr("A name or term alone mends words that sound like it. With what you say, it replaces exactly that.")
        buttons = row(
            button(tr("Remove"), self._remove),
            self.note,
            button(tr("Import CSV…"), lambda: choose_path(self, self._import, "csv")),
            button(tr("Export CSV…"), lambda: choose_path(self, self._export, "csv", saving=True)),
        )
        adding = row(self.written, self.spoken, button(tr("Add"), self._add, "primary"))
        self.setLayout(column(label(about, "quiet"), adding, self.table, self.fault, buttons))

    def showEvent(self, event: QShowEvent) -> None:
        self._session.on_disk(self, dictionary.load, self._show, self.fault.say)

    def _make_table(self) -> QTableView:
        table = QTableView(wordWrap=False)
        table.setTabKeyNavigation(False)
        table.setModel(self._model)
        table.setAccessibleName(tr("Dictionary"))
        table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        table.verticalHeader().hide()
        table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        table.horizontalHeader().setHighlightSections(False)
        return table

    def _show(self, entries: list[Entry]) -> None:
        self._model.show(entries)
        self.note.setText(tr("Entries: {count}").format(count=len(entries)))
        self.fault.say("")

    def _change(self, change: Callable[[list[Entry]], list[Entry]], then: Callable[[], object] = lambda: None) -> None:
        """It is made to the file as it is now, which something else may have added to."""

        def rewrite() -> list[Entry]:
            stored: list[Entry] = []
            with suppress(dictionary.DamagedDictionaryError):  # saving sets it aside
                stored = dictionary.load()
            entries = list(dict.fromkeys(change(stored)))
            dictionary.save(entries)
            return entries

        def saved(entries: list[Entry]) -> None:
            self._session.reload()
            self._show(entries)
            then()

        self._session.on_disk(self, rewrite, saved, self.fault.say)

    def _add(self) -> None:
        entry = Entry(self.written.text().strip(), self.spoken.text().strip())
        self.written.setFocus()
        if entry.written:
            self.written.clear()
            self.spoken.clear()
            self._change(lambda entries: [*entries, entry], self.table.scrollToBottom)

    def _replace(self, old: Entry, new: Entry) -> None:
        self._change(lambda entries: [new if entry == old else entry for entry in entries])

    def _remove(self) -> None:
        spans = self.table.selectionModel().selection().toList()
        chosen = {entry for span in spans for entry in self._model.entries[span.top() : span.bottom() + 1]}
        self._change(lambda entries: [entry for entry in entries if entry not in chosen])

    def _import(self, path: Path) -> None:
        self._change(lambda entries: [*entries, *dictionary.import_csv(path)], self.table.scrollToBottom)

    def _export(self, path: Path) -> None:
        def exported(_: None) -> None:
            self.note.setText(tr("Exported to {name}").format(name=path.name))

        self._session.on_disk(self, lambda: dictionary.export_csv(dictionary.load(), path), exported, self.fault.say)
