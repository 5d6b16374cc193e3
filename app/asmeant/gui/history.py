"""Past dictations: search them, see what was edited, copy and delete."""

from PySide6.QtCore import QDateTime, Qt
from PySide6.QtGui import QGuiApplication, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QLineEdit, QListWidget

from asmeant.gui.language import tr
from asmeant.gui.marks import MarkedText
from asmeant.gui.session import Session
from asmeant.gui.widgets import MARGIN, Window, button, column, confirm, label, row
from asmeant.store.history import History, Record

MOST_LISTED = 300
_LISTED_CHARS = 120


class HistoryWindow(Window):
    def __init__(self, session: Session) -> None:
        super().__init__(tr("History"), 760, 600)
        self._session = session
        self._records: list[Record] = []
        self.search = QLineEdit(placeholderText=tr("Search"), clearButtonEnabled=True)
        self.search.setAccessibleName(tr("Search"))
        self.list = QListWidget()
        self.list.setUniformItemSizes(True)
        self.list.setAccessibleName(tr("Dictations"))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.raw, self.clean, self.note = MarkedText(tr("As heard")), MarkedText(tr("Cleaned")), label(role="quiet")
        self._for_one = [
            button(tr("Copy"), lambda: self._copy(self.clean), "primary"),
            button(tr("Copy raw"), lambda: self._copy(self.raw)),
            button(tr("Delete"), self._delete),
        ]
        panes = row(*(column(label(pane.accessibleName(), "heading"), pane) for pane in (self.raw, self.clean)))
        buttons = row(*self._for_one, None, button(tr("Delete all…"), self._clear))
        self.setLayout(column(self.search, self.list, self.note, panes, buttons, margin=MARGIN))
        QShortcut(QKeySequence.StandardKey.Find, self).activated.connect(self.search.setFocus)
        delete = QShortcut(QKeySequence.StandardKey.Delete, self.list)
        delete.setContext(Qt.ShortcutContext.WidgetShortcut)
        delete.activated.connect(self._delete)
        self.list.currentRowChanged.connect(self._show_current)
        for signal in (self.search.textChanged, session.history_changed, session.settings_changed):
            signal.connect(self._look)

    def showEvent(self, event: QShowEvent) -> None:
        self._look()

    def _look(self) -> None:
        if self.isVisible():
            query = self.search.text()
            self._session.read_history(self, lambda history: history.search(query, MOST_LISTED), self._list)

    def _current(self) -> Record | None:
        return self._records[index] if 0 <= (index := self.list.currentRow()) < len(self._records) else None

    def _list(self, records: list[Record]) -> None:
        current, place = self._current(), max(0, self.list.currentRow())
        self.list.blockSignals(True)
        self.list.clear()
        self._records = records
        self.list.addItems([_line(record) for record in records])
        self.list.setCurrentRow(records.index(current) if current in records else min(place, len(records) - 1))
        self.list.blockSignals(False)
        self._show_current()
        self.note.setText(self._note())

    def _note(self) -> str:
        settings = self._session.settings
        if len(self._records) == MOST_LISTED:
            return tr("These are the newest {count}. Search to find older ones.").format(count=MOST_LISTED)
        if not self._records and self.search.text():
            return tr("No dictation holds these words.")
        if settings.save_history:
            return tr("Dictations are saved on this computer for {days} days.").format(days=settings.history_days)
        return tr("New dictations are forgotten when Asmeant quits. To keep them, see Settings > History.")

    def _show_current(self) -> None:
        record = self._current()
        raw, clean = (record.raw, record.text) if record else ("", "")
        self.raw.show_raw(raw, clean)
        self.clean.show_clean(raw, clean)
        for control in self._for_one:
            control.setEnabled(record is not None)

    def _copy(self, pane: MarkedText) -> None:
        if record := self._current():
            QGuiApplication.clipboard().setText((record.raw if pane is self.raw else record.text).strip())

    def _delete(self) -> None:
        if record := self._current():
            self._session.with_history(lambda history: history.delete([record.id]))

    def _clear(self) -> None:
        question = tr("Delete every dictation in the history? This cannot be undone.")
        confirm(self, question, tr("Delete all"), lambda: self._session.with_history(History.clear))


def _line(record: Record) -> str:
    when = QDateTime.fromSecsSinceEpoch(int(record.time_s)).toString("yyyy-MM-dd HH:mm")
    return f"{when}    {' '.join(record.text[:_LISTED_CHARS].split())}"
