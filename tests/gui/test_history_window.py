from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from asmeant.gui.marks import runs
from asmeant.store.history import history_path
from support.running_app import answer, click, enter, running_app


def test_the_edits_are_marked():
    raw, clean = "Um, meet on Monday, no, Friday at two.", "Meet on Friday at 2."
    assert [text for text, marked in runs(raw, clean) if marked] == ["Um,", "Monday, no,", "two."]
    assert [text for text, marked in runs(clean, raw) if marked] == ["2."]
    assert "".join(text for text, _ in runs(raw, clean)) == raw


def test_search_copy_and_delete(app):
    app.dictate("Send, um, the <b>report</b>.")
    app.dictate("晚餐订在周四。不对，是周六。")
    window = app.open("history")
    assert (window.raw.toPlainText(), window.clean.toPlainText()) == ("晚餐订在周四。不对，是周六。", "晚餐订在周六。")

    enter(window.search, "REPORT")
    app.settle()
    assert (window.list.count(), window.clean.toPlainText()) == (1, "Send, the <b>report</b>.")
    click(window, "Copy raw")
    assert QApplication.clipboard().text() == "Send, um, the <b>report</b>."

    window.list.setFocus()
    QTest.keyClick(window.list, Qt.Key.Key_Delete)
    window.search.clear()
    app.settle()
    assert window.list.count() == 1

    for reply, left in [("Cancel", 1), ("Delete all", 0)]:
        click(window, "Delete all…")
        answer(window, reply)
        app.settle()
        assert window.list.count() == left


def test_only_what_is_said_after_saving_is_turned_on_outlives_the_app(qtbot):
    with running_app(qtbot) as app:
        app.dictate("Private.")
        assert not history_path().exists()
        click(app.page("History"), "Save history")
        app.dictate("Kept.")
    with running_app(qtbot) as app:
        window = app.open("history")
        assert (window.list.count(), window.clean.toPlainText()) == (1, "Kept.")
