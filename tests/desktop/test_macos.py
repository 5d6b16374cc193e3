"""Our logic for macOS, against a fake of its calls."""

import importlib
import sys
from types import SimpleNamespace

import pytest

from asmeant.desktop import detect
from asmeant.desktop.base import HotkeyPressed, HotkeyReleased, UserInput
from asmeant.errors import DesktopError
from support.quartz import Event, FakeMac

SPACE, US_Z, US_Y = 0x31, 0x06, 0x10
CAPS_LOCK, SHIFT, CONTROL, OPTION = 1 << 16, 1 << 17, 1 << 18, 1 << 19


@pytest.fixture
def mac(monkeypatch):
    mac = FakeMac()
    for name in ("AppKit", "ApplicationServices", "CoreFoundation", "Quartz"):
        monkeypatch.setitem(sys.modules, name, mac)
    module = importlib.import_module("asmeant.desktop.macos.desktop")
    monkeypatch.setattr(module, "ctypes", SimpleNamespace(CDLL=lambda path: mac, c_bool=bool))
    monkeypatch.setattr(detect, "sys", SimpleNamespace(platform="darwin"))
    yield mac
    for name in [name for name in sys.modules if name.startswith("asmeant.desktop.macos")]:
        del sys.modules[name]


@pytest.fixture
def events():
    return []


@pytest.fixture
def desktop(mac, events):
    desktop = detect.connect(copy=pytest.fail)
    hotkeys = {"dictate": "ctrl+alt+space", "undo": "ctrl+alt+z", "raw": "pause", "insert": "ctrl+m"}
    assert desktop.listen(hotkeys, events.append) == ["raw"]
    yield desktop
    desktop.close()


def test_text_is_whole_unmodified_and_not_taken_for_the_users(mac, desktop, events):
    mac.held = CONTROL
    desktop.type_text("a 😀")
    desktop.press("shift+enter")
    keys = [(event.fields[9], event.text, event.flags) for event in mac.received[::2]]
    assert keys == [(0, "a", 0), (SPACE, " ", 0), (0, "😀", 0), (0x24, "", SHIFT)]
    assert ([event.kind for event in mac.received], mac.received[-1].flags, events) == ([10, 11] * 4, 0, [])


def test_the_hotkey_and_its_repeats_are_hidden(mac, desktop, events):
    mac.key(SPACE, flags=CONTROL | OPTION | CAPS_LOCK)
    mac.key(SPACE, repeat=True)
    mac.key(SPACE, down=False)
    assert (mac.received, events) == ([], [HotkeyPressed("dictate"), HotkeyReleased("dictate")])


def test_a_hidden_release_does_not_swallow_the_next_space(mac, desktop):
    mac.key(SPACE, flags=CONTROL | OPTION)
    mac.key(SPACE)
    assert len(mac.received) == 1


@pytest.mark.parametrize(("layout", "z"), [("zy", US_Z), ("yz", US_Y), ("ян", US_Z)])
def test_a_hotkeys_letter_follows_the_layout(mac, desktop, events, layout, z):
    mac.layout = dict(zip((US_Z, US_Y), layout, strict=True))
    mac.key(z, flags=CONTROL | OPTION)
    mac.key(US_Z + US_Y - z, flags=CONTROL | OPTION)
    assert events == [HotkeyPressed("undo"), UserInput()]


def test_letters_are_where_apple_numbers_them(mac):
    from asmeant.desktop.macos.keyboard import US_LETTERS

    assert len(set(US_LETTERS.values())) == 26
    assert "".join(US_LETTERS[code] for code in (0x00, 0x0B, 0x11, 0x1F, 0x22, 0x25, 0x28, 0x2D, 0x2E)) == "abtoilknm"


def test_clicks_and_changes_of_app_are_input(mac, desktop, events):
    mac.CGEventPost(1, Event(mac.kCGEventLeftMouseDown))
    mac.activate_app()
    assert (len(mac.received), events) == (1, [UserInput(), UserInput()])


def test_caps_lock_is_not_a_held_modifier(mac, desktop):
    mac.held = CAPS_LOCK
    assert not desktop.modifier_down()
    mac.held = OPTION
    assert desktop.modifier_down()


def test_a_tap_that_was_switched_off_is_switched_on_and_erasing_ends(mac, desktop, events):
    for notice in (desktop.settle, lambda: mac.callback(None, mac.kCGEventTapDisabledByTimeout, None, None)):
        mac.tap_on = False
        notice()
        assert mac.tap_on
    assert events == [UserInput(), UserInput()]


@pytest.mark.parametrize("notice", ["wake", "session"])
def test_the_hotkey_works_after_a_sleep_that_switched_the_tap_off_unsaid(mac, desktop, events, notice):
    mac.tap_on = False
    mac.announce(notice)
    mac.key(SPACE, flags=CONTROL | OPTION)
    assert events == [UserInput(), HotkeyPressed("dictate")]


def test_nothing_is_erased_under_secure_input(mac, desktop, events):
    mac.IsSecureEventInputEnabled.return_value = True
    desktop.settle()
    desktop.settle()
    with pytest.raises(DesktopError, match="secure input"):
        desktop.press("backspace")
    assert not desktop.focus().password
    mac.attributes["field", "AXSubrole"] = "AXSecureTextField"
    assert desktop.focus().password
    mac.IsSecureEventInputEnabled.return_value = False
    desktop.settle()
    assert (mac.received, events) == ([], [UserInput(), UserInput()])


def test_windows_of_one_app_differ(mac, desktop):
    first = desktop.focus()
    assert (first.app, first) == ("com.apple.textedit", desktop.focus())
    mac.attributes["app", "AXFocusedWindow"] = "second"
    assert desktop.focus().window != first.window


def test_spotlight_is_not_taken_for_the_app_behind_it(mac, desktop):
    mac.attributes["system", "AXFocusedApplication"] = "spotlight"
    assert desktop.focus().app == "com.apple.spotlight"


@pytest.mark.parametrize(("denied", "remedy"), [("trusted", "Accessibility"), ("tap_allowed", "Input Monitoring")])
def test_without_permission_text_is_copied_and_the_remedy_is_named(mac, denied, remedy):
    setattr(mac, denied, False)
    copied = []
    desktop = detect.connect(copied.append)
    desktop.type_text("Hello")
    desktop.close()
    assert copied == ["Hello"]
    assert f"Privacy & Security > {remedy}" in desktop.name
