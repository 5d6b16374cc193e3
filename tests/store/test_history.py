import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from asmeant.errors import StoreError
from asmeant.store.history import History, history_path

DAY_S = 86_400


def opened(saving=True, days=30, day=0):
    history = History(lambda: day * DAY_S)
    history.load()
    history.configure(saving, days)
    return history


def texts(history, query=""):
    return [record.text for record in history.search(query)]


def test_nothing_reaches_the_disk_unless_saving_is_on(home):
    history = opened(saving=False)
    history.add("um one", "One.")
    assert texts(history) == ["One."] and list(home.iterdir()) == []


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("", ["50% of 'it'", "下週開會。", "Meet on Friday."]),
        ("FRIDAY meet", ["Meet on Friday."]),
        ("frídáy", ["Meet on Friday."]),
        ("monday", ["Meet on Friday."]),
        ("开会 下周", ["下週開會。"]),
        ("%", ["50% of 'it'"]),
        ("' OR 1=1 --", []),
    ],
)
def test_search(query, found):
    history = opened()
    history.add("meet on Monday no Friday", "Meet on Friday.")
    history.add("嗯下週開會", "下週開會。")
    history.add("", "50% of 'it'")
    assert texts(opened(), query) == found


def test_old_dictations_go_but_not_while_saving_is_off():
    opened(day=0).add("", "Old.")
    opened(day=20).add("", "New.")
    assert texts(opened(saving=False, day=40)) == ["New.", "Old."]
    assert texts(opened(day=40)) == texts(opened(days=365, day=40)) == ["New."]


def test_what_is_deleted_leaves_no_trace(home):
    history = opened()
    history.add("", "Stays.")
    history.add("", "Confidential. " * 1000)
    history.delete([history.search("confidential")[0].id])
    assert texts(opened()) == ["Stays."]
    assert not any(b"Confidential" in file.read_bytes() for file in home.iterdir())


def test_format_1_is_read():
    shutil.copy(Path(__file__).parents[1] / "fixtures" / "history-1.sqlite", history_path())
    assert texts(opened()) == ["晚餐订在周六。", "Meet on Friday."]


def test_a_newer_format_is_refused_untouched_and_the_dictation_is_kept_in_memory():
    with closing(sqlite3.connect(history_path())) as database:
        database.execute("PRAGMA user_version = 2")
    before, history = history_path().read_bytes(), History()
    history.configure(True, 30)
    with pytest.raises(StoreError, match="format 2"):
        history.add("", "Mine.")
    assert texts(history) == ["Mine."] and history_path().read_bytes() == before


def test_a_damaged_file_is_set_aside(home):
    history_path().write_text("not a database, but perhaps worth something")
    with pytest.raises(StoreError, match="damaged-1"):
        opened()
    opened().add("", "Anew.")
    assert texts(opened()) == ["Anew."] and "worth" in (home / "history.sqlite.damaged-1").read_text()
