"""Our logic for Windows, against a fake of its calls."""

import ctypes

import pytest

from asmeant.desktop.base import Focus, HotkeyPressed, HotkeyReleased, UserInput
from asmeant.desktop.windows import WindowsDesktop, win32
from asmeant.errors import DesktopError
from support.win32 import FakeWindows

SPACE, LSHIFT, LCTRL, LALT, RALT = 0x20, 0xA0, 0xA2, 0xA4, 0xA5
UP, UNICODE = 2, 4


@pytest.fixture
def windows(monkeypatch):
    windows = FakeWindows()
    monkeypatch.setattr(win32, "load", windows.load)
    return windows


@pytest.fixture
def events():
    return []


@pytest.fixture
def desktop(windows, events):
    desktop = WindowsDesktop()
    assert desktop.listen({"dictate": "ctrl+alt+space", "undo": "ctrl+alt+shift+z"}, events.append) == []
    yield desktop
    desktop.close()
    assert (windows.hooks, windows.open_handles) == ({}, 0)


def test_structures_have_the_sizes_of_64_bit_windows():
    sizes = {"INPUT": 40, "KEYBDINPUT": 24, "KBDLLHOOKSTRUCT": 24, "MSLLHOOKSTRUCT": 32, "MSG": 48, "GUITHREADINFO": 72}
    assert {name: ctypes.sizeof(getattr(win32, name)) for name in sizes} == sizes
    assert (win32.INPUT.ki.offset, win32.MSLLHOOKSTRUCT.time.offset) == (8, 16)


def test_text_goes_as_utf_16_units(windows, desktop):
    desktop.type_text("a中😀")
    assert windows.sent == [(0, unit, UNICODE | up) for unit in (0x61, 0x4E2D, 0xD83D, 0xDE00) for up in (0, UP)]


def test_shift_is_released_even_if_windows_takes_only_some_keys(windows, desktop):
    windows.accepts = 2
    with pytest.raises(DesktopError, match="refused"):
        desktop.press("shift+enter")
    assert windows.sent == [(0x10, 0x2A, 0), (0x0D, 0x1C, 0), (0x0D, 0x1C, UP), (0x10, 0x2A, UP)]


def test_our_keys_are_not_the_users_but_another_programs_are(windows, desktop, events):
    desktop.press("backspace")
    assert windows.key(0x08, extra=windows.extra)
    assert events == []
    assert windows.key(0x08, extra=7)
    assert events == [UserInput()]


def test_the_hotkey_is_hidden_and_opens_no_menu(windows, desktop, events):
    assert [windows.key(code) for code in (LCTRL, LALT, SPACE, SPACE)] == [True, True, False, False]
    assert desktop.modifier_down()
    assert [windows.key(code, up=True) for code in (LCTRL, LALT, SPACE)] == [True, True, False]
    assert not desktop.modifier_down()
    assert events == [HotkeyPressed("dictate"), HotkeyReleased("dictate")]
    assert windows.sent[:2] == [(0xE8, 0, 0), (0xE8, 0, UP)]


def test_altgr_is_not_ctrl_and_alt(windows, desktop, events):
    assert all(windows.key(code) for code in (LCTRL, RALT, LSHIFT, ord("Z")))
    assert events == [UserInput()]


def test_clicks_and_changes_of_window_are_input_but_motion_is_not(windows, desktop, events):
    assert all(windows.mouse(message) for message in (0x0200, 0x0201, 0x0202))
    windows.switch_to(0x20)
    assert events == [UserInput(), UserInput()]


def test_hooks_are_set_again_after_a_late_answer(windows, desktop, events):
    before = set(windows.hooks)
    windows.key(LSHIFT, age_ms=1000)
    windows.mouse(0x0200)
    assert (len(windows.hooks), before & set(windows.hooks), events) == (2, set(), [UserInput()])


def test_after_a_sleep_the_hotkey_works_though_its_release_went_unseen(windows, desktop, events):
    for key in (LCTRL, LALT, SPACE):
        windows.key(key)
    windows.wake()
    assert events[-1] == UserInput()
    assert not windows.key(SPACE)
    assert events[-1] == HotkeyPressed("dictate")


def test_the_focus_names_the_program_and_native_password_fields(windows, desktop):
    assert desktop.focus() == Focus("10", "notepad.exe")
    windows.style = 0x20
    assert desktop.focus().password
    windows.control = "Button"
    assert not desktop.focus().password
    windows.window = None
    assert desktop.focus() == Focus("0", "")


def test_an_administrators_window_is_refused_with_the_remedy(windows, desktop):
    windows.elevated = {"window"}
    with pytest.raises(DesktopError, match="run Asmeant as administrator"):
        desktop.type_text("a")
    windows.elevated = {"window", "us"}
    desktop.type_text("a")
    assert len(windows.sent) == 2
