import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from asmeant.errors import StoreError
from asmeant.store.meeting_records import Change, Line, Point
from asmeant.store.meetings import MeetingStore
from support.meetings import SPEAKERS, hum


@pytest.fixture
def store():
    with closing(MeetingStore()) as store:
        yield store


def meeting_with(store, *texts, title="Planning"):
    meeting = store.create(title, SPEAKERS)
    store.tape(meeting, "me").append(hum(1))
    return meeting, store.revise(meeting, [Line("me", n, n + 1, text, text) for n, text in enumerate(texts)])


def texts(store, meeting):
    return [line.text for line in store.contents(meeting).lines]


def test_format_1_is_read(home):
    shutil.copytree(Path(__file__).parents[1] / "fixtures/meetings-1", home / "meetings")
    with closing(MeetingStore()) as store:
        (meeting,) = store.meetings("周五 siobhan")
        contents = store.contents(meeting.id)
    assert (meeting.title, meeting.speakers, meeting.length_s) == ("Release", {"me": "Me", "others": "Priya"}, 0.01)
    assert [(line.raw, line.text) for line in contents.lines] == [
        ("Um, ask Shivon.", "Ask Siobhan."),
        ("我们周四发布。", "我们周五发布。"),
    ]
    assert (contents.notes, contents.summary) == ("Book a room", [Point("decision", "Ship on Friday.", (2,))])
    assert contents.changes == [Change(1, 4, "Shivon", "Siobhan", "In the dictionary", id=1)]


@pytest.mark.parametrize("query", ["CAFE", "café budget", "预算", "預算", "算", "ｑ３", "100%", "room", "plan", " "])
def test_search_finds(store, query):
    meeting, _ = meeting_with(store, "The Café opens in Q3.", "The budget is 100%.", "我们讨论预算。")
    store.save_notes(meeting, "Book a room")
    assert [found.id for found in store.meetings(query)] == [meeting]


@pytest.mark.parametrize("query", ["%", "_", '" OR "', "budget cake", "预 计", "'; DROP TABLE lines; --"])
def test_a_query_is_only_words(store, query):
    meeting_with(store, "The budget.", "预算")
    assert store.meetings(query) == []


def test_search_follows_edits_and_renames(store):
    meeting, (line, _) = meeting_with(store, "Thursday", "Later")
    store.edit(meeting, line.id, "Friday")
    store.rename(meeting, "发布会")
    assert [bool(store.meetings(q)) for q in ("friday", "发布", "thursday", "planning")] == [True, True, False, False]
    assert store.matching_lines(meeting, "friday") == {line.id}


def test_delete_leaves_no_trace_and_spares_the_rest(store):
    kept, _ = meeting_with(store, "Harmless words.")
    meeting, lines = meeting_with(store, *["The password is Swordfish."] * 300, title="Swordfish")
    store.save_notes(meeting, "Swordfish " * 2000)
    store.save_summary(meeting, [Point("summary", "Swordfish", (lines[0].id,))])
    store.apply_changes(meeting, [Change(lines[0].id, 16, "Swordfish", "Swordfishes", "Swordfish")])
    store.delete(meeting)
    assert sorted(path.name for path in store.folder.iterdir()) == [str(kept), "meetings.sqlite"]
    assert b"wordfish" not in store.database.path.read_bytes()
    assert texts(store, kept) == ["Harmless words."]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
def test_files_are_the_users_alone(store):
    meeting_with(store, "Hello.")
    assert {path.stat().st_mode & 0o077 for path in [store.folder, *store.folder.rglob("*")]} == {0}


@pytest.mark.parametrize("sound_bytes", [0, 5000])
def test_a_damaged_database_is_set_aside_and_its_sound_is_found_again(store, sound_bytes):
    meeting, _ = meeting_with(store, "Hello.")
    store.close()
    path = store.database.path
    path.write_bytes(damaged := path.read_bytes()[:sound_bytes] + b"x" * 9000)
    with closing(MeetingStore()) as again:
        assert again.database.set_aside.read_bytes() == damaged
        assert again.unfinished() == [meeting]


def test_a_newer_database_is_refused_untouched(store):
    store.close()
    with closing(sqlite3.connect(store.database.path)) as database:
        database.execute("PRAGMA user_version = 2")
    before = store.database.path.read_bytes()
    with pytest.raises(StoreError, match=r"format 2.*upgrade"):
        MeetingStore()
    assert [path.read_bytes() for path in store.folder.iterdir()] == [before]


def test_a_full_database_says_so_and_keeps_what_it_had(store):
    meeting, _ = meeting_with(store, "Hello.")
    store.save_notes(meeting, "Short")
    with store.database.transaction() as database:
        database.execute("PRAGMA max_page_count = 1")
    with pytest.raises(StoreError, match="disk is full"):
        store.save_notes(meeting, "Long " * 10_000)
    assert (texts(store, meeting), store.contents(meeting).notes) == (["Hello."], "Short")


def test_half_a_sample_left_by_a_crash_does_not_turn_the_rest_to_noise(store):
    tape = store.tape(store.create("", SPEAKERS), "me")
    tape.path.write_bytes(b"\0\0\x7f")
    tape.append(hum(0.01))
    assert tape.read(-1, 4) == pytest.approx([0, 0, 0.005, 0.005, 0.005], abs=1e-4)


def test_changes_in_one_line_are_undone_in_any_order_and_not_made_again(store):
    meeting, (line,) = meeting_with(store, "Ask Shivon and Keeva.")
    changes = [Change(line.id, 4, "Shivon", "Siobhan", ""), Change(line.id, 15, "Keeva", "Caoimhe", "")]
    assert store.apply_changes(meeting, changes) == 2
    assert texts(store, meeting) == ["Ask Siobhan and Caoimhe."]
    for change in store.contents(meeting).changes:
        store.undo_change(meeting, change.id)
    assert store.apply_changes(meeting, changes) == 0
    assert texts(store, meeting) == ["Ask Shivon and Keeva."]


def test_an_edited_line_is_not_repaired(store):
    meeting, (line,) = meeting_with(store, "Ask Shivon.")
    store.edit(meeting, line.id, "Ask Shivon today.")
    assert store.apply_changes(meeting, [Change(line.id, 4, "Shivon", "Siobhan", "")]) == 0
    assert texts(store, meeting) == ["Ask Shivon today."]
