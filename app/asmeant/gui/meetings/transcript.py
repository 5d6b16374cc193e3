"""The table of lines. Only the rows in view are measured, so a long meeting costs no more than a short one."""

from collections.abc import Callable

from PySide6.QtCore import QAbstractItemModel, QModelIndex, QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QGuiApplication, QKeyEvent, QKeySequence, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QLineEdit, QStyledItemDelegate, QStyleOptionViewItem, QTableView, QWidget

from asmeant.gui.language import tr
from asmeant.gui.meetings.lines import SPEAKER, TEXT, TIME, Index, LinesModel
from asmeant.gui.theme import colour
from asmeant.store.meeting_records import Line

_PADDING = 6
_WIDEST_SPEAKER = 140
_NARROWEST = 400


class _Editing(QStyledItemDelegate):
    def setEditorData(self, editor: QWidget, index: Index) -> None:
        """Qt calls this again when the line is revised, which would wipe what the user is typing."""
        if isinstance(editor, QLineEdit) and not editor.isModified():
            super().setEditorData(editor, index)

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        if isinstance(editor, QLineEdit) and editor.isModified():
            super().setModelData(editor, model, index)

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        option.displayAlignment = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop


class TranscriptView(QTableView):
    play_wanted = Signal(object)
    silence_wanted = Signal()

    def __init__(self) -> None:
        super().__init__(showGrid=False)
        self.setAccessibleName(tr("Transcript"))
        self.setTabKeyNavigation(False)
        self.setMinimumWidth(_NARROWEST)
        self.lines = LinesModel(self)
        self.setModel(self.lines)
        self.setItemDelegate(_Editing(self))
        self.setStyleSheet(f"QTableView {{ outline: none; }} QTableView::item {{ padding: {_PADDING}px 0; }}")
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.hide()
            header.setMinimumSectionSize(0)
        self.horizontalHeader().setSectionResizeMode(TEXT, QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 2 * _PADDING)
        self._at_end = False
        self._fitting = QTimer(self, singleShot=True)
        self._fitting.timeout.connect(self._fit_rows)
        for signal in (self.lines.modelReset, self.lines.rowsInserted, self.lines.dataChanged):
            signal.connect(lambda: self._fitting.start())
        self.verticalScrollBar().valueChanged.connect(self._scrolled)
        self.clicked.connect(self._clicked)
        self.doubleClicked.connect(lambda: self._on_current(self._edit))
        self._action(tr("Play"), "Space", self.play_wanted.emit)
        self._action(tr("Edit"), "F2", self._edit)
        self._action(tr("Undo my edit"), "Ctrl+Z", lambda line: self.lines.edit(line, None))
        self._action(tr("Copy"), "Ctrl+C", self._copy)

    def follow(self, wanted: bool) -> None:
        """Keeps the newest line in view until the user scrolls up."""
        self._at_end = wanted
        self._fitting.start()

    def go_to(self, line: Line) -> None:
        index = self.lines.index(min(self.lines.row_near(line), len(self.lines.rows) - 1), TEXT)
        self.setCurrentIndex(index)
        for _ in range(2):  # the rows round it have their true height only once they are in view
            self.scrollTo(index, self.ScrollHint.PositionAtCenter)
            self._at_end = False
            self._fit_rows()

    def go_to_next_match(self) -> None:
        after = self.currentIndex().row() + 1
        rows = self.lines.rows[after:] + self.lines.rows[:after]
        if found := next((line for line in rows if line.id in self.lines.matches), None):
            self.go_to(found)

    def show_raw(self, raw: bool) -> None:
        row = self.rowAt(0)
        top, at_end = self.lines.rows[row] if row >= 0 else None, self._at_end
        self.lines.show_raw(raw)
        if top:
            self.scrollTo(self.lines.index(self.lines.row_near(top), TEXT), self.ScrollHint.PositionAtTop)
        self.follow(at_end)

    def fit_columns(self) -> None:
        width = self.fontMetrics().horizontalAdvance
        widest = max(map(width, self.lines.speakers.values()), default=0)
        self.setColumnWidth(TIME, width("0:00:00") + 3 * _PADDING)
        self.setColumnWidth(SPEAKER, min(_WIDEST_SPEAKER, widest and widest + 3 * _PADDING))
        self.viewport().update()
        self._fitting.start()

    def finish_editing(self) -> None:
        if editor := self.indexWidget(self.currentIndex()):
            self.commitData(editor)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.state() != self.State.EditingState:
            self._on_current(self._edit)
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fitting.start()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.lines.rows:
            with QPainter(self.viewport()) as painter:
                painter.setPen(colour("quiet"))
                painter.drawText(self.viewport().rect(), Qt.AlignmentFlag.AlignCenter, tr("Nothing has been said yet."))

    def _action(self, text: str, key: str, action: Callable[[Line], object]) -> None:
        entry = QAction(text, self, shortcut=QKeySequence(key), shortcutContext=Qt.ShortcutContext.WidgetShortcut)
        entry.triggered.connect(lambda: self._on_current(action))
        self.addAction(entry)

    def _on_current(self, action: Callable[[Line], object]) -> None:
        if self.currentIndex().isValid():
            action(self.lines.rows[self.currentIndex().row()])

    def _clicked(self, index: QModelIndex) -> None:
        if not QGuiApplication.keyboardModifiers() and self.state() != self.State.EditingState:
            self.play_wanted.emit(self.lines.rows[index.row()])

    def _edit(self, line: Line) -> None:
        self.silence_wanted.emit()
        self.setCurrentIndex(index := self.lines.index(self.lines.row_near(line), TEXT))
        self.edit(index)

    def _copy(self, _: Line) -> None:
        rows = sorted(index.row() for index in self.selectionModel().selectedRows())
        QGuiApplication.clipboard().setText("\n".join(self.lines.cells(self.lines.rows[row])[TEXT] for row in rows))

    def _scrolled(self, position: int) -> None:
        self._at_end = 0 < position == self.verticalScrollBar().maximum()
        self._fitting.start()

    def _fit_rows(self) -> None:
        to_end = self._at_end and self.state() != self.State.EditingState
        height, used = self.viewport().height(), 0
        first = max(0, self.indexAt(QPoint(0, 0)).row())
        for row in reversed(range(len(self.lines.rows))) if to_end else range(first, len(self.lines.rows)):
            self.resizeRowToContents(row)
            if (used := used + self.rowHeight(row)) > height + self.rowHeight(first):
                break
        if to_end:
            self.updateGeometries()
            self.verticalScrollBar().setValue(self.verticalScrollBar().maximum())
            self._fitting.stop()
