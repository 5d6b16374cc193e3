"""Beside the transcript: the user's notes, the summary, and the repaired terms."""

import html
import re
from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt, QTimer, QUrl, Signal
from PySide6.QtWidgets import (
    QButtonGroup,
    QListWidget,
    QPlainTextEdit,
    QPushButton,
    QStackedWidget,
    QTextBrowser,
    QWidget,
)

from asmeant.engine.meetings.tasks import add_to_dictionary
from asmeant.gui.language import tr
from asmeant.gui.meetings.link import Link
from asmeant.gui.meetings.naming import named
from asmeant.gui.widgets import Message, button, column, row
from asmeant.store.exports import Kind, clock
from asmeant.store.meeting_records import Change, Contents, Line

_SAVE_NOTES_MS = 500
_MOST_LINKS = 6


def _headings() -> dict[Kind, str]:
    return {"summary": tr("Summary"), "decision": tr("Decisions"), "action": tr("Action items")}


def _translated(evidence: str) -> str:
    """The default decider gives a list of fixed reasons. A chat model's own words stay as they are."""

    def reason(english: str) -> str:
        if counted := re.fullmatch(r"[Ww]ritten so (\d+) times elsewhere", english):
            known = tr(key := "written so {count} times elsewhere")
            return english if known == key else known.format(count=counted[1])
        return english if (known := tr(english.lower())) == english.lower() else known

    return "; ".join(map(reason, evidence.split("; ")))


class NotesPane(QPlainTextEdit):
    def __init__(self, link: Link) -> None:
        super().__init__(placeholderText=tr("Your own notes"), tabChangesFocus=True)
        self.setAccessibleName(tr("Notes"))
        self._link = link
        self._meeting = 0
        self._written: dict[int, str] = {}
        """They go before what the store has, which lags while the disk is full."""
        self._saving = QTimer(self, singleShot=True, interval=_SAVE_NOTES_MS)
        self._saving.timeout.connect(self.save)
        self.textChanged.connect(lambda: self._saving.isActive() or self._saving.start())

    def show_contents(self, contents: Contents) -> None:
        if contents.meeting.id != self._meeting:
            self.save()
            self._meeting = contents.meeting.id
            self.setPlainText(self._written.get(self._meeting, contents.notes))
            self._written[self._meeting] = self.toPlainText()

    def save(self) -> None:
        meeting, notes = self._meeting, self.toPlainText()
        if self._written.get(meeting, "") != notes:
            self._written[meeting] = notes
            self._link.save(("notes", meeting), lambda notebook: notebook.store.save_notes(meeting, notes))


class SummaryPane(QWidget):
    line_wanted = Signal(int)

    def __init__(self, summarise: Callable[[], object]) -> None:
        super().__init__()
        self.text = named(QTextBrowser(openLinks=False), tr("Summary"))
        self.text.setPlaceholderText(tr("A chat model sums up the meeting, with decisions and action items."))
        self.text.anchorClicked.connect(self._clicked)
        self.start = button(tr("Summarise"), summarise)
        self.setLayout(column(self.text, self.start))

    def show_contents(self, contents: Contents) -> None:
        starts_s = {line.id: line.start_s for line in contents.lines}
        parts = []
        for kind, heading in _headings().items():
            points = [point for point in contents.summary if point.kind == kind]
            parts += [f"<h4>{heading}</h4>"] if points else []
            for point in points:
                links = (f'<a href="#{line}">{clock(starts_s[line])}</a>' for line in point.lines[:_MOST_LINKS])
                parts.append(f'<p style="margin: 6px 0">{html.escape(point.text)} {" ".join(links)}</p>')
        self.text.setHtml("".join(parts))

    def _clicked(self, link: QUrl) -> None:
        self.line_wanted.emit(int(link.fragment()))


class TermsPane(QWidget):
    line_wanted = Signal(int)
    undo_wanted = Signal(int)
    dictionary_changed = Signal()

    def __init__(self, link: Link, repair: Callable[[], object], lines: Callable[[], Mapping[int, Line]]) -> None:
        super().__init__()
        self._link, self._lines = link, lines
        self._changes: list[Change] = []
        self._hint = Message("quiet")
        self.list = named(QListWidget(), tr("Repaired terms"))
        self.list.setWordWrap(True)
        self.list.setStyleSheet("QListView::item { padding: 7px 0; }")  # Qt wraps as if there were none at the sides
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentRowChanged.connect(self.enable_buttons)
        self.list.itemClicked.connect(lambda: self.line_wanted.emit(self._current().line))
        self.list.itemActivated.connect(lambda: self.line_wanted.emit(self._current().line))
        self.undo = button(tr("Undo"), lambda: self.undo_wanted.emit(self._current().id))
        self.add = button(tr("Add to dictionary"), self._add)
        self.start = button(tr("Repair terms"), repair)
        self.setLayout(column(self._hint, self.list, row(self.undo, self.add), self.start))

    def show_contents(self, contents: Contents) -> None:
        current, self._changes = self.list.currentRow(), [change for change in contents.changes if not change.undone]
        starts_s = {line.id: line.start_s for line in contents.lines}
        self.list.clear()
        for c in self._changes:
            self.list.addItem(f"{clock(starts_s[c.line])}  {c.old} → {c.new}\n{_translated(c.evidence)}")
        self.list.setCurrentRow(min(current, len(self._changes) - 1))
        self._hint.say("" if self._changes else tr("Names and jargon are checked against the whole recording."))
        self.enable_buttons()

    def enable_buttons(self) -> None:
        chosen = 0 <= self.list.currentRow() < len(self._changes)
        line = self._lines().get(self._current().line) if chosen else None
        self.add.setEnabled(chosen)
        self.undo.setEnabled(line is not None and line.edit is None)

    def _current(self) -> Change:
        return self._changes[self.list.currentRow()]

    def _add(self) -> None:
        def added(_: object) -> None:
            self._hint.say(tr("{term} is in your dictionary.").format(term=term))
            self.dictionary_changed.emit()

        term = self._current().new
        self._link.call(lambda _: add_to_dictionary(term), added)


class Tabs(QWidget):
    def __init__(self, panes: Mapping[str, QWidget]) -> None:
        super().__init__()
        self.stack, self.buttons = QStackedWidget(), QButtonGroup(self)
        for index, (title, pane) in enumerate(panes.items()):
            tab = QPushButton(title, self)
            tab.setCheckable(True)
            tab.setChecked(not index)
            self.buttons.addButton(tab, index)
            self.stack.addWidget(pane)
        self.buttons.idToggled.connect(lambda: self.stack.setCurrentIndex(self.buttons.checkedId()))
        self.setLayout(column(row(*self.buttons.buttons(), spacing=4), self.stack))
