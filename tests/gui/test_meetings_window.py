from contextlib import closing

import pytest
from PySide6.QtCore import QPoint, Qt, QUrl
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QAbstractItemView, QFileDialog, QLineEdit, QMessageBox, QPlainTextEdit

from asmeant.engine.meetings import notebook
from asmeant.gui.meetings import MeetingsWindow, link
from asmeant.gui.meetings.lines import SPEAKER, TEXT
from asmeant.settings import Settings
from asmeant.store import dictionary
from asmeant.store.meeting_records import Change, Line
from asmeant.store.meetings import MeetingStore
from asmeant.text.dictionary import Entry
from support.meetings import (
    CHINESE,
    FRIDAY,
    NEW_LINE,
    SHIVON,
    SPEAKERS,
    THURSDAY,
    UM,
    LoudnessVad,
    fake_devices,
    spoken,
    tone_parts,
    write_wav,
)


class User:
    def __init__(self, qtbot, store):
        self.qtbot, self.store, self.played = qtbot, store, []
        self.devices, parts = fake_devices(self.played), tone_parts()
        self.settings = Settings()
        self.window = MeetingsWindow(lambda: parts, lambda: self.settings, self.change, self.devices)
        self.page, self.table = self.window.page, self.window.page.transcript
        qtbot.addWidget(self.window)
        self.window.show()

    def change(self, **values):
        self.settings = self.settings.changed(**values)

    def sees(self, look, expected):
        def check():
            assert look() == expected

        self.qtbot.waitUntil(check, timeout=30_000)

    def cells(self, column=TEXT):
        return [self.page.lines.index(row, column).data() for row in range(self.page.lines.rowCount())]

    def titles(self):
        model = self.window.sidebar.list.model()
        return [model.index(row).data().split("\n")[0] for row in range(model.rowCount())]

    def stored(self):
        return self.store.contents(self.page.meeting.id)

    def click_line(self, row, click=None):
        place = self.table.visualRect(self.page.lines.index(row, TEXT)).center()
        (click or self.qtbot.mouseClick)(self.table.viewport(), Qt.MouseButton.LeftButton, pos=place)

    def begin_editing(self, row):
        self.table.setCurrentIndex(self.page.lines.index(row, TEXT))
        self.qtbot.keyClick(self.table, Qt.Key.Key_Return)
        return self.table.indexWidget(self.table.currentIndex())

    def retype(self, field, text):
        field.selectAll()
        self.qtbot.keyClicks(field, text)
        self.qtbot.keyClick(field, Qt.Key.Key_Return)

    def record(self):
        self.window.bar.record.click()
        self.sees(lambda: self.page.meeting and self.page.meeting.title, "Untitled meeting")

    def agree(self):
        box = self.window.findChild(QMessageBox)
        next(b for b in box.buttons() if box.buttonRole(b) == QMessageBox.ButtonRole.DestructiveRole).click()


@pytest.fixture
def store():
    with closing(MeetingStore()) as store:
        yield store


@pytest.fixture
def user(qtbot, store, monkeypatch):
    monkeypatch.setattr("asmeant.engine.pipeline.Vad", LoudnessVad)
    monkeypatch.setattr(link, "_RETRY_MS", 20)
    for title, texts in (("预算", [CHINESE]), ("Planning", [THURSDAY, SHIVON])):
        meeting = store.create(title, SPEAKERS)
        store.revise(meeting, [Line("me", 3 * n, 3 * n + 1, text, text) for n, text in enumerate(texts)])
    user = User(qtbot, store)
    user.sees(user.cells, [THURSDAY, SHIVON])
    yield user
    user.window.shutdown()


def test_a_call_shows_live_and_its_raw_text_is_one_click_away(user):
    user.record()
    user.devices.system_audio.hear(spoken(NEW_LINE, UM, THURSDAY))
    user.sees(user.cells, ["new line is a product.", THURSDAY])
    assert user.cells(SPEAKER) == ["Others", "Others"]
    user.page.raw.click()
    assert user.cells() == [NEW_LINE, UM, THURSDAY]
    user.window.bar.pause.click()
    user.sees(user.window.bar.pause.text, "Resume")
    user.window.bar.record.click()
    user.sees(user.window.bar.record.text, "Record")


def test_a_revision_does_not_disturb_what_the_user_is_typing(user, qtbot):
    user.window.bar.own_microphone.trigger()
    user.record()
    user.devices.microphone.hear(spoken(THURSDAY, pause_s=3))
    user.sees(user.cells, [THURSDAY])
    qtbot.keyClicks(editor := user.begin_editing(0), "We release")
    user.devices.microphone.hear(spoken(FRIDAY, pause_s=3))
    user.sees(user.cells, ["We ship on Friday."])
    qtbot.keyClicks(editor, " soon.")
    qtbot.keyClick(editor, Qt.Key.Key_Return)
    user.sees(lambda: user.stored().lines[0].text, "We release soon.")
    assert user.cells() == ["We release soon."]


def test_a_click_plays_the_line(user):
    user.click_line(1)
    user.sees(lambda: len(user.played), 1)


def test_a_double_click_edits_and_the_edit_can_be_taken_back(user, qtbot):
    user.click_line(0)
    user.click_line(0, qtbot.mouseDClick)
    user.retype(user.table.indexWidget(user.table.currentIndex()), "Mine.")
    user.sees(lambda: user.stored().lines[0].text, "Mine.")
    next(action for action in user.table.actions() if action.text() == "Undo my edit").trigger()
    user.sees(lambda: (user.cells()[0], user.stored().lines[0].text), (THURSDAY, THURSDAY))


def test_search_in_chinese_opens_the_meeting_at_the_line(user):
    user.window.sidebar.search.setText("周五")
    user.sees(user.cells, [CHINESE])
    assert (user.titles(), user.table.currentIndex().row()) == (["预算"], 0)


def test_the_meeting_and_its_speakers_are_renamed(user):
    user.retype(user.page.title, "<b>Launch</b>")
    user.retype(user.page.speakers["me"], "Priya")
    user.sees(lambda: (user.titles(), user.cells(SPEAKER)), (["<b>Launch</b>", "预算"], ["Priya", "Priya"]))


def test_delete_asks_first(user):
    user.page.ask_to_delete()
    assert len(user.store.meetings()) == 2
    user.agree()
    user.sees(lambda: (user.titles(), user.cells()), (["预算"], [CHINESE]))


def test_notes_stay_with_their_meeting(user, qtbot):
    planning, meetings = user.page.meeting.id, user.window.sidebar.list
    qtbot.keyClicks(user.page.notes, "Book a room")
    qtbot.keyClick(meetings, Qt.Key.Key_Down)
    user.sees(user.cells, [CHINESE])
    assert user.page.notes.toPlainText() == ""
    user.sees(lambda: user.store.contents(planning).notes, "Book a room")


def test_quitting_saves_what_is_half_typed(user, qtbot):
    qtbot.keyClicks(user.page.notes, "Book a")
    qtbot.keyClicks(user.begin_editing(0), "We rel")
    user.window.shutdown()
    assert (user.stored().notes, user.stored().lines[0].text) == ("Book a", "We rel")


def test_notes_that_meet_a_full_disk_are_saved_once_there_is_room(user):
    def limit_pages(count):
        def limit(notebook):
            with notebook.store.database.transaction() as database:
                database.execute(f"PRAGMA max_page_count = {count}")

        user.window.link.call(limit)

    limit_pages(1)
    user.page.notes.setPlainText(notes := "Long notes. " * 2000)
    user.sees(lambda: "not saved yet" in user.window.trouble.text(), True)
    limit_pages(10_000)
    user.sees(lambda: (user.stored().notes, user.window.trouble.text()), (notes, ""))


def test_import_and_export(user, tmp_path):
    user.window.import_button.click()
    user.window.findChild(QFileDialog).fileSelected.emit(str(write_wav(tmp_path / "Call.wav", spoken(FRIDAY))))
    user.sees(lambda: (user.titles()[0], user.cells(), user.page.progress.isVisible()), ("Call", [FRIDAY], False))
    user.page.notes.setPlainText("Mine")
    user.page.export_button.menu().actions()[1].trigger()
    user.page.findChild(QFileDialog).fileSelected.emit(str(path := tmp_path / "Call.txt"))
    user.sees(path.exists, True)
    assert path.read_text() == "Call\n\nNotes\n\nMine\n\nTranscript\n\n[00:00] No, Friday.\n"


def test_a_summary_needs_a_chat_model_and_links_to_its_lines(user, monkeypatch):
    class Chat:
        context_tokens = 4096

        def complete(self, *_, **__):
            return "ACTION: Ask <i>her</i>. [2]"

    user.page.summary.start.click()
    user.sees(lambda: ("chat model" in user.window.trouble.text(), user.page.progress.isVisible()), (True, False))
    monkeypatch.setattr(notebook, "load_chat", lambda settings: Chat())
    user.page.summary.start.click()
    user.sees(user.page.summary.text.toPlainText, "Action items\nAsk <i>her</i>. 00:03")
    text = user.page.summary.text
    text.anchorClicked.emit(QUrl(text.document().find("00:03").charFormat().anchorHref()))
    assert user.table.currentIndex().data() == SHIVON


def test_a_repaired_term_shows_its_evidence_and_is_added_or_undone(user, qtbot):
    terms = user.page.terms
    user.store.apply_changes(user.page.meeting.id, [Change(user.stored().lines[1].id, 4, "Shivon", "Siobhan", "Why")])
    user.window.sidebar.refresh()
    user.sees(user.cells, [THURSDAY, "Ask Siobhan."])
    assert terms.list.item(0).text() == "00:03  Shivon → Siobhan\nWhy"
    terms.list.setCurrentRow(0)
    with qtbot.waitSignal(user.window.dictionary_changed):
        terms.add.click()
    assert dictionary.load() == [Entry("Siobhan")]
    terms.undo.click()
    user.sees(lambda: (user.cells(), terms.list.count()), ([THURSDAY, SHIVON], 0))


def test_of_three_hours_only_the_rows_in_view_are_measured(user, qtbot):
    meeting = user.store.create("Long", SPEAKERS)
    user.store.revise(meeting, [Line("me", 3 * n, 3 * n + 2, "", f"{n} " + "word " * 40) for n in range(3600)])
    user.window.sidebar.choose(meeting)
    user.sees(user.page.lines.rowCount, 3600)
    one_line = user.table.verticalHeader().defaultSectionSize()
    user.table.follow(True)
    user.sees(lambda: user.table.indexAt(QPoint(9, user.table.viewport().height() - 9)).row(), 3599)
    assert 0 < sum(user.table.rowHeight(row) > one_line for row in range(3600)) < 100
    assert user.table.rowHeight(3599) > one_line


def test_closing_does_not_leave_a_recording_running_unseen(user):
    user.record()
    next(s for s in user.window.findChildren(QShortcut) if s.key() == QKeySequence("Esc")).activated.emit()
    assert user.window.isVisible()
    user.agree()
    user.sees(lambda: (user.window.recording, user.window.isVisible()), (False, False))


def test_fields_and_lists_have_accessible_names(user):
    widgets = [w for kind in (QLineEdit, QPlainTextEdit, QAbstractItemView) for w in user.window.findChildren(kind)]
    assert all(widget.accessibleName() for widget in widgets if widget.focusPolicy() != Qt.FocusPolicy.NoFocus)


def test_meetings_from_a_later_release_are_told(qtbot, store):
    with store.database.transaction() as database:
        database.execute("PRAGMA user_version = 99")
    user = User(qtbot, store)
    user.sees(lambda: "upgrade Asmeant" in user.window.trouble.text(), True)
    user.window.shutdown()
