"""Dictations from hotkey to field, with the real Refiner and typist, and a script for a recogniser."""

import threading
import time
from pathlib import Path

import numpy as np
import pytest

from asmeant.desktop.base import HotkeyReleased
from asmeant.engine import dictation as engine
from asmeant.engine.events import Dictated, Notice
from asmeant.errors import AsmeantError, MicrophoneError, ModelError, ServerError
from asmeant.settings import Settings
from asmeant.sound import RATE, silence, to_pcm
from asmeant.store import recovery
from support.fake_desktop import FakeDesktop
from support.speech import DINNER_MEANT, DINNER_SAID, FakeMicrophone, dinner, scripted_parts
from support.x11 import wait_for

SPEECH = np.concatenate([dinner(), silence(1)])
FIRST_SENTENCE = int(2.75 * RATE)


class App:
    def __init__(self, lines, desktop=None, loaded=True):
        self.desktop, self.microphone, self.events = desktop or FakeDesktop(), FakeMicrophone(), []
        self.may_load = threading.Event()
        parts = scripted_parts(lines)
        self.engine = engine.Dictation(
            Settings(), self.desktop, self.events.append, lambda *_: self.may_load.wait() and parts, self.microphone
        )
        if loaded:
            self.may_load.set()
            self.rests()

    def rests(self):
        assert wait_for(lambda: self.engine.state == "idle")

    def shows(self, text):
        wait_for(lambda: self.desktop.text == text, 10)
        assert self.desktop.text == text

    def says(self, audio):
        self.engine.start().result()
        self.microphone.hear(audio)

    def stops(self):
        self.engine.stop().result()
        self.rests()

    def told(self, words):
        return wait_for(lambda: any(words in e.message for e in self.events if isinstance(e, Notice)), 10)


@pytest.fixture
def app():
    apps = []
    yield lambda *arguments, **options: apps.append(App(*arguments, **options)) or apps[-1]
    for made in apps:
        made.may_load.set()
        made.engine.close()


def test_text_appears_before_stop_and_is_corrected_in_place(app):
    user = app(DINNER_SAID)
    user.says(SPEECH[:FIRST_SENTENCE])
    user.shows(DINNER_SAID[0])
    user.microphone.hear(SPEECH[FIRST_SENTENCE:])
    user.shows(DINNER_MEANT)
    user.stops()
    assert Dictated(" ".join(DINNER_SAID), DINNER_MEANT) in user.events
    assert not user.microphone.is_open
    assert recovery.undelivered() == []


def test_the_users_own_text_is_never_erased(app):
    user = app(DINNER_SAID)
    user.says(SPEECH[:FIRST_SENTENCE])
    user.shows(DINNER_SAID[0])
    user.desktop.user_types(" MINE")
    user.microphone.hear(SPEECH[FIRST_SENTENCE:])
    user.stops()
    assert user.desktop.text.startswith(f"{DINNER_SAID[0]} MINE")
    assert user.desktop.text.endswith("Saturday. Ask for a quiet table.")


def test_a_tap_toggles_and_a_hold_talks(app, monkeypatch):
    user = app([])
    user.desktop.user_presses("dictate")
    user.desktop.user_releases("dictate")
    assert wait_for(lambda: user.engine.state == "listening")
    user.desktop.user_presses("dictate")
    user.desktop.user_releases("dictate")
    user.rests()
    monkeypatch.setattr("asmeant.engine.hotkeys.HOLD_S", 0)
    user.desktop.user_presses("dictate")
    assert wait_for(lambda: user.engine.state == "listening")
    user.desktop.user_releases("dictate")
    user.rests()
    assert user.desktop.keys == []


def test_a_tap_whose_release_reaches_us_late_is_no_hold(app, monkeypatch):
    monkeypatch.setattr("asmeant.engine.hotkeys.HOLD_S", 0.02)
    user = app([])
    user.desktop.user_presses("dictate")
    assert wait_for(lambda: user.engine.state == "listening")
    time.sleep(0.05)
    user.desktop._on_event(HotkeyReleased("dictate", down_s=0.01))
    user.engine._call(lambda: None).result()
    assert user.engine.state == "listening"


def test_a_hold_that_ends_before_the_engine_has_time_for_it_is_no_tap(app, monkeypatch):
    monkeypatch.setattr("asmeant.engine.hotkeys.HOLD_S", 0.02)
    user, has_time = app([]), threading.Event()
    user.engine._call(has_time.wait)
    user.desktop.user_presses("dictate")
    time.sleep(0.05)
    user.desktop.user_releases("dictate")
    has_time.set()
    user.engine._call(lambda: None).result()
    assert wait_for(lambda: not user.microphone.is_open, 10)


def test_cancel_erases_nothing_and_keeps_the_words(app):
    user = app(DINNER_SAID)
    user.says(SPEECH[:FIRST_SENTENCE])
    user.shows(DINNER_SAID[0])
    user.desktop.modifier = True
    user.microphone.hear(SPEECH[FIRST_SENTENCE:])
    user.engine.cancel().result()
    user.rests()
    user.desktop.modifier = False
    assert user.desktop.text == DINNER_SAID[0]
    user.engine.insert()
    user.shows(f"{DINNER_SAID[0]} Saturday. Ask for a quiet table.")


def test_swap_to_raw_and_undo(app):
    user = app(DINNER_SAID)
    user.desktop.user_types("Note: ")
    user.says(SPEECH)
    user.stops()
    user.desktop.user_presses("raw")
    user.shows("Note: " + " ".join(DINNER_SAID))
    user.desktop.user_presses("undo")
    user.shows("Note: ")


def test_after_a_focus_change_the_text_is_held_until_it_is_asked_for(app):
    user = app(DINNER_SAID)
    user.says(silence(0.1))
    assert wait_for(lambda: any(job.aimed for job in list(user.engine._typist._planner._jobs)))
    user.desktop.user_focuses("2")
    user.microphone.hear(SPEECH)
    user.stops()
    assert user.told("not typed")
    assert user.desktop.text == ""
    assert (recovery.undelivered(), recovery.load_held()) == ([], DINNER_MEANT)
    user.desktop.user_presses("insert")
    user.shows(DINNER_MEANT)
    assert wait_for(lambda: not recovery.load_held())


def test_held_text_is_offered_in_the_next_run_and_no_later():
    recovery.save_held("Left over.")
    user = App([])
    assert user.told("not typed")
    user.engine.close()
    assert recovery.load_held() == ""


def test_with_no_model_a_start_fails_with_the_reason():
    def load(*_):
        raise ModelError("The model cannot be downloaded")

    dictation = engine.Dictation(Settings(), FakeDesktop(), lambda event: None, load, FakeMicrophone())
    assert wait_for(lambda: dictation.state == "idle")
    with pytest.raises(AsmeantError, match="cannot be downloaded"):
        dictation.start().result()
    dictation.close()


def test_words_spoken_while_the_models_load_are_typed(app):
    user = app(DINNER_SAID, loaded=False)
    user.says(SPEECH)
    user.engine.stop().result()
    assert wait_for(lambda: user.microphone.hear(silence(0.01)) or not user.microphone.is_open)
    user.may_load.set()
    user.shows(DINNER_MEANT)


def test_a_password_is_not_kept(app):
    user = app(DINNER_SAID, FakeDesktop(password=True))
    user.says(SPEECH)
    assert wait_for(lambda: not recovery.undelivered())
    user.stops()
    assert not [event for event in user.events if isinstance(event, Dictated)]
    assert recovery.undelivered() == []


def test_sound_left_by_a_crash_is_recognised_at_the_next_start(app, home):
    (home / "recovery").mkdir()
    (home / "recovery" / "1.v1.pcm").write_bytes(to_pcm(SPEECH) + b"\0")
    user = app(DINNER_SAID)
    assert user.told("not typed")
    assert user.desktop.text == ""
    user.engine.insert()
    user.shows(DINNER_MEANT)


def test_sound_that_crashed_the_recogniser_is_handed_to_the_user(app, home):
    (home / "recovery").mkdir()
    (home / "recovery" / "1.v1.pcm").write_bytes(to_pcm(SPEECH))
    (home / "recovery" / "1.v1.trying").write_bytes(b"xx")
    assert app([]).told("1.v1.wav")
    assert [path.name for path in (home / "recovery").iterdir()] == ["1.v1.wav"]


def test_speech_that_a_server_failed_on_is_recognised_once_it_works(app):
    user = app([ServerError("The server is down"), "Hello.", *DINNER_SAID])
    user.says(SPEECH[:FIRST_SENTENCE])
    assert user.told("The server is down")
    user.microphone.hear(SPEECH[FIRST_SENTENCE:])
    user.stops()
    user.says(SPEECH[:FIRST_SENTENCE])
    user.stops()
    assert wait_for(lambda: Dictated(" ".join(DINNER_SAID), DINNER_MEANT) in user.events)
    assert user.desktop.text == "Hello."


def test_no_microphone_is_an_error_and_the_next_start_works(app):
    user = app(DINNER_SAID)
    user.microphone.error = MicrophoneError("No microphone")
    with pytest.raises(MicrophoneError):
        user.engine.start().result()
    user.microphone.error = None
    user.says(SPEECH)
    user.shows(DINNER_MEANT)


def test_an_unplugged_microphone_ends_the_dictation_and_keeps_what_it_heard(app):
    user = app(DINNER_SAID)
    user.says(dinner())
    user.microphone.error, user.microphone.stalled = MicrophoneError("It is gone"), True
    assert user.told("It is gone")
    user.rests()
    assert user.desktop.text == DINNER_MEANT


def test_a_muted_microphone_is_hinted_at(app):
    user = app([])
    user.says(silence(4))
    assert user.told("muted")
    assert user.engine.state == "listening"


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_does_not_stop_dictation(app, monkeypatch):
    monkeypatch.setattr(recovery.Recording, "append", lambda self, audio: Path("/dev/full").write_bytes(b"x"))
    user = app(DINNER_SAID)
    user.says(SPEECH)
    assert user.told("No space")
    user.shows(DINNER_MEANT)


def test_a_storm_of_presses_leaves_it_working(app):
    user = app(DINNER_SAID)
    for _ in range(100):
        user.desktop.user_presses("dictate")
        user.desktop.user_releases("dictate")
    user.stops()
    user.says(SPEECH)
    user.stops()
    assert user.desktop.text == DINNER_MEANT
    assert recovery.undelivered() == []


def test_quitting_while_dictating_types_the_rest():
    user = App(DINNER_SAID)
    user.says(dinner())
    user.engine.close()
    assert user.desktop.text == DINNER_MEANT
