"""One meeting: its title, its lines, and the panes beside them."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QDir, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QFileDialog, QLineEdit, QMenu, QPushButton, QSplitter, QWidget

from asmeant.engine.meetings import tasks
from asmeant.engine.meetings.events import Drafted, Revised
from asmeant.engine.meetings.notebook import Notebook
from asmeant.gui.language import tr
from asmeant.gui.meetings.link import Link
from asmeant.gui.meetings.naming import named
from asmeant.gui.meetings.panes import NotesPane, SummaryPane, Tabs, TermsPane
from asmeant.gui.meetings.progress import ProgressLine
from asmeant.gui.meetings.transcript import TranscriptView
from asmeant.gui.widgets import Message, button, column, confirm, row
from asmeant.store.exports import Format
from asmeant.store.meeting_records import Contents, Line, Meeting, Track

_LONGEST_NAME = 200
_DRAFT_CHARS = 120


class MeetingPage(QWidget):
    renamed = Signal()
    told = Signal(str)

    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link = link
        self.meeting: Meeting | None = None
        self.recording: int | None = None
        self._query = ""
        self._loads: list[list[Revised]] = []
        """For each load under way, the revisions that may have come too late for it."""
        self.title = named(QLineEdit(maxLength=_LONGEST_NAME), tr("Title"))
        self.title.setStyleSheet(
            "QLineEdit { font-size: 14pt; font-weight: 600; min-height: 28px; }"
            "QLineEdit:!focus:!hover { background: transparent; border-color: transparent; }"
        )
        self.title.editingFinished.connect(self._rename)
        self.export_button = QPushButton(tr("Export") + "    ", autoDefault=True)
        self.export_button.setMenu(self._export_menu())
        delete = button(tr("Delete"), self.ask_to_delete)
        self.progress = ProgressLine(lambda: self._call(Notebook.cancel))
        splitter = QSplitter(childrenCollapsible=False, handleWidth=12)
        splitter.setStyleSheet("QSplitter::handle { background: transparent; }")
        splitter.addWidget(self._transcript_side())
        splitter.addWidget(self._panes())
        splitter.setStretchFactor(0, 1)
        splitter.setSizes([600, 270])
        layout = column(row(self.title, self.export_button, delete), self.progress)
        layout.addWidget(splitter, 1)
        self.setLayout(layout)

    def open(self, meeting: int, query: str) -> None:
        """Also to bring the meeting that is open up to date, which leaves the user's place and typing alone."""

        def load(notebook: Notebook) -> tuple[Contents, set[int]]:
            return notebook.store.contents(meeting), notebook.store.matching_lines(meeting, query)

        def loaded(found: tuple[Contents, set[int]]) -> None:
            self._show(*found, query)
            self.lines.revise(line for late in self._loads.pop(0) if late.meeting == meeting for line in late.lines)

        self._loads.append([])
        self._link.call(load, loaded, lambda _: self._loads.pop(0))

    def save(self) -> None:
        self.transcript.finish_editing()
        self.notes.save()
        self._rename()
        for track in self.speakers:
            self._rename_speaker(track)

    def revise(self, event: Revised) -> None:
        for late in self._loads:
            late.append(event)
        if self.meeting and event.meeting == self.meeting.id:
            self.lines.revise(event.lines)
            self.terms.enable_buttons()

    def show_draft(self, event: Drafted) -> None:
        if self.meeting and event.meeting == self.meeting.id and event.track in self._drafts:
            words = event.line.text[-_DRAFT_CHARS:] if event.line else ""
            self._drafts[event.track].say(words and f"{self.lines.speakers[event.track]}: {words}…")

    def ask_to_delete(self) -> None:
        if meeting := self.meeting:
            question = tr("Delete “{title}” with its recording? This cannot be undone.").format(title=meeting.title)
            confirm(self, question, tr("Delete"), lambda: self._link.call(lambda notebook: notebook.delete(meeting.id)))

    def export(self, meeting: int, format: Format, path: Path) -> None:
        self.save()
        self._link.call(
            lambda notebook: tasks.export(notebook.store.contents(meeting), path, format, tr),
            lambda _: self.told.emit(tr("Saved as {path}").format(path=path)),
        )

    def _transcript_side(self) -> QWidget:
        self.speakers: dict[Track, QLineEdit] = {
            "me": named(QLineEdit(), tr("Name for the microphone")),
            "others": named(QLineEdit(), tr("Name for the others")),
        }
        for track, field in self.speakers.items():
            field.setToolTip(field.accessibleName())
            field.setMaximumWidth(140)
            field.setMaxLength(_LONGEST_NAME)
            field.editingFinished.connect(partial(self._rename_speaker, track))
        self.raw = QCheckBox(tr("Raw text"))
        self.transcript = TranscriptView()
        self.lines = self.transcript.lines
        self.raw.toggled.connect(self.transcript.show_raw)
        self.lines.edited.connect(self._save_edit)
        self.transcript.play_wanted.connect(self._play)
        self.transcript.silence_wanted.connect(lambda: self._link.call(Notebook.stop_playing))
        self._drafts = {track: Message("quiet") for track in self.speakers}
        side, top = QWidget(), row(*self.speakers.values(), None, self.raw)
        top.addStrut(self.export_button.sizeHint().height())
        side.setLayout(column(top, self.transcript, *self._drafts.values()))
        return side

    def _panes(self) -> QWidget:
        self.notes = NotesPane(self._link)
        self.summary = SummaryPane(lambda: self._call(Notebook.summarise))
        self.terms = TermsPane(self._link, lambda: self._call(Notebook.repair_terms), lambda: self.lines.lines)
        self.terms.undo_wanted.connect(lambda change: self._call(lambda n, meeting: n.undo_change(meeting, change)))
        for pane in (self.summary, self.terms):
            pane.line_wanted.connect(lambda line: self.transcript.go_to(self.lines.lines[line]))
        self.tabs = Tabs({tr("Notes"): self.notes, tr("Summary"): self.summary, tr("Terms"): self.terms})
        return self.tabs

    def _export_menu(self) -> QMenu:
        names: dict[Format, str] = {
            "md": "Markdown",
            "txt": tr("Plain text"),
            "docx": "Word",
            "srt": tr("SRT subtitles"),
            "vtt": tr("WebVTT subtitles"),
            "json": "JSON",
        }
        menu = QMenu(self)
        for format, name in names.items():
            menu.addAction(f"{name}…", partial(self._ask_where, format, name))
        return menu

    def _ask_where(self, format: Format, name: str) -> None:
        if meeting := self.meeting:
            file_name = re.sub(r'[\\/:*?"<>|]', "-", meeting.title)[:80]
            proposed = QDir.home().filePath(f"{file_name}.{format}")
            dialog = QFileDialog(self, tr("Export"), proposed, f"{name} (*.{format})")
            dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
            dialog.setDefaultSuffix(format)
            dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            dialog.fileSelected.connect(lambda path: self.export(meeting.id, format, Path(path)))
            dialog.open()

    def _show(self, contents: Contents, matches: set[int], query: str) -> None:
        meeting = contents.meeting
        another = self.meeting is None or self.meeting.id != meeting.id
        if another:
            self.save()
            self._link.call(Notebook.stop_playing)
            self._show_names(meeting)
            self.lines.show(contents.lines)
            self.transcript.scrollToTop()
            self.transcript.follow(meeting.id == self.recording)
        else:
            self.lines.revise(contents.lines)
        self.meeting, self.lines.speakers, self.lines.matches = meeting, dict(meeting.speakers), matches
        self.transcript.fit_columns()
        if another or query != self._query:
            self.transcript.go_to_next_match()
        self._query = query
        self.progress.watch(meeting)
        for pane in (self.notes, self.summary, self.terms):
            pane.show_contents(contents)

    def _show_names(self, meeting: Meeting) -> None:
        self.title.setText(meeting.title)
        self.title.setCursorPosition(0)
        for track, field in self.speakers.items():
            field.setText(meeting.speakers.get(track, ""))
            field.setVisible(track in meeting.speakers)
            self._drafts[track].say("")

    def _call(self, work: Callable[[Notebook, int], object]) -> None:
        if meeting := self.meeting:
            self.notes.save()
            self.told.emit("")
            self._link.call(lambda notebook: work(notebook, meeting.id))

    def _play(self, line: Line) -> None:
        if meeting := self.meeting:
            self._link.call(lambda notebook: notebook.play(meeting.id, line), failed=self.told.emit)

    def _save_edit(self, line: Line, text: str | None) -> None:
        if meeting := self.meeting:
            self._link.save(("line", line.id), lambda notebook: notebook.edit(meeting.id, line.id, text))

    def _rename(self) -> None:
        if (meeting := self.meeting) and (title := _typed(self.title, meeting.title)):
            self._link.save(("title", meeting.id), lambda notebook: notebook.store.rename(meeting.id, title))
            self.renamed.emit()

    def _rename_speaker(self, track: Track) -> None:
        if (meeting := self.meeting) and (name := _typed(self.speakers[track], meeting.speakers.get(track, ""))):
            self._link.save(
                (track, meeting.id), lambda notebook: notebook.store.rename_speaker(meeting.id, track, name)
            )
            self.renamed.emit()


def _typed(field: QLineEdit, before: str) -> str:
    """The name that the user has newly typed, if any. A field left empty gets its name back."""
    name = field.text().strip() if field.isModified() else ""
    if field.isModified():
        field.setText(name or before)
    return name
