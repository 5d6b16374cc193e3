"""The typist's thread: what it checks before a key, and what it does when the desktop fails."""

import queue
import threading
import time
from contextlib import closing
from types import SimpleNamespace

import pytest

from asmeant.desktop import sleep
from asmeant.desktop import typist as module
from asmeant.desktop.base import Focus
from asmeant.desktop.clipboard import ClipboardDesktop
from asmeant.desktop.typist import Delivered, Refused, Typist, Waiting
from asmeant.errors import DesktopError
from asmeant.settings import Profile
from support.fake_desktop import FakeDesktop


@pytest.fixture
def desktop():
    return FakeDesktop()


@pytest.fixture
def events():
    return queue.Queue()


class Clock:
    def __init__(self):
        self.wall_s = self.running_s = 0
        self.sleep = time.sleep

    def time(self):
        return self.wall_s

    def monotonic(self):
        return self.running_s

    def stall(self, seconds):
        self.wall_s += seconds
        self.running_s += seconds


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(sleep, "time", clock)
    monkeypatch.setattr(module, "time", clock)
    return clock


def after_the_next_settle(desktop, happen):
    due, settle = [happen], desktop.settle
    desktop.settle = lambda: settle() or (due and due.pop()())


def held(events):
    while not isinstance(event := events.get(timeout=10), Delivered):
        pass
    return event.held


@pytest.fixture
def typist(desktop, events, clock):
    typist = Typist(desktop, lambda: [Profile(name="Slow", apps=("slow",), key_delay_ms=40)], events.put)
    desktop.listen({}, lambda event: typist.interrupted())
    yield typist
    typist.close()


def test_keys_wait_until_the_modifier_lifts(typist, desktop, events):
    desktop.modifier = True
    typist.insert("Hello")
    assert events.get(timeout=10) == Waiting("Hello")
    desktop.modifier = False
    assert events.get(timeout=10) == Delivered("", secret=False)
    assert desktop.text == "Hello"


def test_a_key_that_the_desktop_has_yet_to_report_stops_the_backspace(typist, desktop, events):
    typist.insert("Hello")
    events.get(timeout=10)
    late = ["#"]
    desktop.settle = lambda: late and desktop.user_types(late.pop())
    typist.replace_last("")
    assert isinstance(events.get(timeout=10), Refused)
    assert desktop.text == "Hello#"


@pytest.mark.parametrize(
    ("platform", "stall_s", "sleep_s", "typed"),
    [("linux", 40, 0, "Hello"), ("linux", 3600, 0, ""), ("linux", 0, 20, ""), ("win32", 20, 0, "")],
)
def test_a_stall_is_no_sleep_where_the_clocks_tell_them_apart(
    typist, desktop, events, clock, monkeypatch, platform, stall_s, sleep_s, typed
):
    def miss():
        clock.stall(stall_s)
        clock.wall_s += sleep_s

    monkeypatch.setattr(sleep, "sys", SimpleNamespace(platform=platform))
    after_the_next_settle(desktop, miss)
    typist.insert("Hello")
    assert (held(events), desktop.text) == ("Hello".removeprefix(typed), typed)


def test_a_key_that_the_user_presses_while_we_stall_stops_the_backspace(typist, desktop, events, clock):
    def stall():
        clock.stall(4)
        after_the_next_settle(desktop, typist.interrupted)
        desktop.field.insert("#", "user")

    typist.insert("Hello")
    held(events)
    after_the_next_settle(desktop, stall)
    typist.replace_last("")
    assert isinstance(events.get(timeout=10), Refused)
    assert desktop.text == "Hello#"


def test_a_window_that_takes_the_focus_while_we_stall_gets_nothing(typist, desktop, events, clock):
    def stall():
        clock.stall(4)
        desktop.focused = Focus("2", "xterm")

    desktop.modifier = True
    typist.insert("Hello")
    assert events.get(timeout=10) == Waiting("Hello")
    after_the_next_settle(desktop, lambda: stall() or setattr(desktop, "modifier", False))
    assert (held(events), desktop.text) == ("Hello", "")


def test_a_desktop_that_is_always_slow_still_gets_its_keys(typist, desktop, events, clock):
    desktop.settle = lambda: clock.stall(2)
    typist.insert("Hello")
    assert (held(events), desktop.text) == ("", "Hello")


def test_when_the_desktop_fails_the_text_is_held_and_the_next_dictation_tries_again(typist, desktop, events):
    desktop.error = DesktopError("The display is gone")
    typist.begin()
    typist.show("One", " two")
    assert events.get(timeout=10) == Refused("The display is gone")
    assert events.get(timeout=10) == Waiting("One two")
    desktop.error = None
    typist.finish()
    assert events.get(timeout=10) == Delivered("One two", secret=False)
    assert events.get(timeout=10) == Waiting("")
    typist.insert("One two")
    assert events.get(timeout=10) == Delivered("", secret=False)
    assert desktop.text == "One two"


def test_keys_are_paced_as_the_profile_says(typist, desktop, events, monkeypatch):
    pauses = []
    monkeypatch.setattr(module.time, "sleep", pauses.append)
    desktop.user_focuses("2", "slow")
    typist.insert("all")
    events.get(timeout=10)
    assert pauses == [0.04] * 3


def test_a_silent_dictation_does_not_poll(typist, desktop, events):
    desktop.modifier = True
    desktop.user_focuses("2", "xterm")
    typist.begin()
    typist.show("", "unsettled")
    assert events.get(timeout=10) == Waiting("unsettled")
    polled = threading.Event()
    desktop.settle = polled.set
    assert not polled.wait(10 * module.MODIFIER_POLL_S)


def test_the_clipboard_keeps_line_breaks():
    copied = queue.Queue()
    with closing(Typist(ClipboardDesktop(copied.put, ""), list, lambda event: None)) as typist:
        typist.insert("Dear Ann,\n\nThanks.")
        assert copied.get(timeout=10) == "Dear Ann,\n\nThanks."


def test_closing_hands_back_what_waits(typist, desktop, events):
    desktop.modifier = True
    typist.insert("Hello")
    typist.close()
    assert Delivered("Hello", secret=False) in events.queue
