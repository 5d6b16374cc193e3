from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from asmeant.store import dictionary
from asmeant.text.dictionary import Entry
from support.running_app import click, control, enter, give_path, shown


def test_an_entry_is_added_edited_and_removed(app):
    window = app.page("Dictionary")
    QTest.keyClicks(control(window, "Write"), "ACME Ltd")
    enter(control(window, "When I say (optional)"), "my company")
    assert app.dictate("Bill my company today.") == "Bill ACME Ltd today."

    table = control(window, "Dictionary")
    table.setCurrentIndex(table.model().index(0, 0))
    QTest.keyClick(table, Qt.Key.Key_F2)
    enter(table.findChild(QLineEdit), "ACME plc")
    assert app.dictate("Bill my company today.") == "Bill ACME plc today."

    click(window, "Remove")
    assert app.dictate("Bill my company today.") == "Bill my company today."


def test_an_import_adds_to_the_entries_and_an_export_holds_them_all(app, tmp_path):
    dictionary.save([Entry("Siobhan")])
    (tmp_path / "in.csv").write_text("written,spoken\nSiobhan,\nK8s,kates\n")
    window = app.page("Dictionary")
    click(window, "Import CSV…")
    give_path(window, tmp_path / "in.csv")
    click(window, "Export CSV…")
    give_path(window, tmp_path / "out")
    app.settle()
    assert dictionary.import_csv(tmp_path / "out.csv") == [Entry("Siobhan"), Entry("K8s", "kates")]


def test_a_bad_file_is_named_and_changes_nothing(app, tmp_path):
    dictionary.save([Entry("Siobhan")])
    (tmp_path / "old.csv").write_bytes("café".encode("latin-1"))
    window = app.page("Dictionary")
    click(window, "Import CSV…")
    give_path(window, tmp_path / "old.csv")
    app.settle()
    assert "old.csv is not UTF-8" in shown(window)
    assert dictionary.load() == [Entry("Siobhan")]
