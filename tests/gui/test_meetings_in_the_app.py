from contextlib import closing

from asmeant import settings
from asmeant.engine.meetings.tasks import add_to_dictionary
from asmeant.store.meetings import MeetingStore
from support.meetings import THURSDAY, spoken


def test_a_meeting_that_a_crash_cut_short_is_finished_with_no_window_opened(app):
    with closing(MeetingStore()) as store:
        meeting = store.create("Cut short", {"me": "Me"})
        store.tape(meeting, "me").append(spoken(THURSDAY))
        app.lines.append(THURSDAY)
        app.shell.finish_meetings()
        app.wait(lambda: not store.unfinished())
        assert [line.text for line in store.contents(meeting).lines] == [THURSDAY]
    assert not app.shell.windows["meetings"].isVisible()


def test_a_start_with_no_meetings_makes_nothing(app, home):
    app.shell.finish_meetings()
    app.settle()
    assert "meetings" not in app.shell.windows and not (home / "meetings").exists()


def test_the_sources_are_settings(app, monkeypatch):
    monkeypatch.setattr("asmeant.gui.meetings.recording.microphones", list)
    menu = app.open("meetings").bar.sources.menu()
    own, _, computers, only_microphone, _ = menu.actions()
    own.trigger()
    only_microphone.trigger()
    app.wait(lambda: (settings.load().own_microphone, settings.load().record_others) == (True, False))
    app.session.change(own_microphone=False, record_others=True)
    menu.aboutToShow.emit()
    assert [action.isChecked() for action in (own, computers, only_microphone)] == [False, True, False]


def test_a_term_from_a_meeting_reaches_dictation(app):
    add_to_dictionary("PySide")
    app.open("meetings").page.terms.dictionary_changed.emit()
    app.settle()
    assert app.dictate("We use pyside.") == "We use PySide."
