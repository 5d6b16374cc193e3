import queue
import shutil
import sys
import time
from pathlib import Path

import pytest

if sys.platform != "linux":
    pytest.skip("The portals are for Linux", allow_module_level=True)

from asmeant.desktop.base import HotkeyPressed, HotkeyReleased
from asmeant.desktop.portal import paste, restore_token
from asmeant.desktop.portal.bus import open_portal
from asmeant.desktop.portal.remote_keyboard import RemoteKeyboard
from asmeant.desktop.portal.shortcuts import Shortcuts
from asmeant.errors import DesktopError
from support.portal import TEXT, US, private_portal
from support.sway import eventually

PICTURE = {"image/png": bytes(range(256)) * 1000, "text/html": b"<img>", "application/x-private": b"\0"}


@pytest.fixture
def portal(monkeypatch):
    with private_portal(monkeypatch) as portal:
        yield portal


@pytest.fixture
def bus(portal):
    bus = open_portal()
    yield bus
    bus.close()


@pytest.fixture
def copied():
    return []


@pytest.fixture
def keyboard(portal, bus, copied):
    return RemoteKeyboard(bus, lambda: portal.layout, copied.append)


def test_text_in_the_layout_is_typed_and_the_clipboard_is_untouched(portal, keyboard):
    keyboard.type_text("Hello!!")
    for key in ("backspace", "enter", "shift+enter"):
        keyboard.press(key)
    assert (portal.field, portal.down, portal.offers) == ("Hello!\n⇧\n", set(), [])
    assert (portal.calls[0], portal.app_id) == ("Register", "io.github.asmeant.Asmeant")


def test_other_text_is_pasted_and_every_format_comes_back(portal, keyboard):
    portal.copied = PICTURE
    keyboard.type_text("Café ")
    keyboard.type_text("你好 😀")
    assert (portal.field, portal.down) == ("Café 你好 😀", set())
    assert portal.contents() == PICTURE
    assert "x-kde-passwordManagerHint" in portal.offers[0]


def test_an_empty_clipboard_is_empty_again(portal, keyboard):
    keyboard.type_text("é")
    assert (portal.field, portal.contents()) == ("é", {})


def test_a_copy_from_before_the_session_survives_where_its_formats_are_not_announced(portal, keyboard):
    portal.copied, portal.announces_clipboard = {TEXT: b"mine", "image/png": b"PNG"}, False
    keyboard.type_text("é")
    assert portal.contents() == {TEXT: b"mine", "image/png": b"PNG"}


def test_a_slow_window_still_gets_the_speech(portal, keyboard):
    portal.copied = {TEXT: b"old"}
    portal.before_paste = lambda: time.sleep(4 * paste.QUIET_S)
    keyboard.type_text("é")
    assert (portal.field, portal.contents()) == ("é", {TEXT: b"old"})


def test_what_the_user_copies_during_a_paste_is_kept(portal, keyboard):
    portal.copied = {TEXT: b"old"}
    portal.before_paste = lambda: portal.copy({TEXT: b"new"})
    keyboard.type_text("é")
    assert portal.contents() == {TEXT: b"new"}


def test_a_terminal_that_ignores_the_paste_is_reported(portal, keyboard):
    portal.window_pastes = False
    with pytest.raises(DesktopError, match="on the clipboard"):
        keyboard.type_text("é")
    assert (portal.contents()[TEXT], portal.down) == ("é".encode(), set())


def test_a_layout_with_no_v_can_paste(portal, keyboard):
    portal.layout = {"я": 0x6D1}
    keyboard.type_text("я")
    keyboard.type_text("ok")
    assert portal.field == "яok"


def test_with_no_clipboard_portal_nothing_is_half_typed(portal, keyboard, copied):
    portal.interfaces.remove("Clipboard")
    keyboard.type_text("Café")
    keyboard.press("enter")
    keyboard.type_text("Tea")
    keyboard.close()
    assert (portal.field, copied) == ("", ["Café\nTea"])


def test_a_user_who_refuses_is_asked_once_and_gets_the_text(portal, keyboard, copied):
    portal.allows = False
    keyboard.type_text("One")
    eventually(lambda: copied)
    keyboard.type_text("Two")
    keyboard.close()
    assert (portal.dialogs, copied) == (1, ["One", "Two"])


def test_permission_is_remembered_from_start_to_start(portal):
    for word in "abc":
        bus = open_portal()
        RemoteKeyboard(bus, lambda: US, pytest.fail).type_text(word)
        bus.close()
    assert (portal.field, portal.dialogs) == ("abc", 1)


def test_typing_goes_on_after_the_screen_was_locked(portal, keyboard):
    keyboard.type_text("a")
    first = keyboard.ask_permission()
    portal.lock_screen()
    eventually(lambda: keyboard.ask_permission() is not first)
    keyboard.type_text("é")
    assert (portal.field, portal.dialogs) == ("aé", 1)


def test_text_that_meets_a_locked_screen_does_not_end_typing_for_good(portal, keyboard, copied):
    keyboard.type_text("a")
    portal.allows = False
    portal.lock_screen()
    eventually(lambda: not keyboard._session)
    keyboard.type_text("b")
    eventually(lambda: copied)
    portal.allows = True
    keyboard.type_text("c")
    assert (portal.field, copied) == ("ac", ["b"])


@pytest.mark.parametrize("fault", ["end_shortcuts", "restart"])
def test_hotkeys_and_typing_outlive_their_sessions(portal, bus, keyboard, fault):
    events = queue.Queue()
    Shortcuts(bus).listen({"dictate": "f9"}, events.put)
    keyboard.type_text("a")
    getattr(portal, fault)()
    eventually(lambda: portal.triggers)
    portal.shortcut("Activated", "dictate")
    assert events.get(timeout=20) == HotkeyPressed("dictate")
    keyboard.type_text("b")
    assert portal.field == "ab"


def test_a_stored_token_is_read(home):
    shutil.copy(Path(__file__).parents[1] / "fixtures/portal-1.json", home / "portal.json")
    assert restore_token.load() == "token-from-format-1"


def test_a_token_in_a_newer_format_is_left_alone(home):
    (home / "portal.json").write_text(newer := '{"format": 2, "restore_token": "later"}')
    restore_token.save("ours")
    assert (restore_token.load(), (home / "portal.json").read_text()) == ("", newer)


def test_hotkeys_are_bound_again_and_refusals_are_returned(portal, bus):
    shortcuts = Shortcuts(bus)
    assert shortcuts.listen({"dictate": "ctrl+alt+space"}, print) == []
    assert portal.triggers == {"dictate": "CTRL+ALT+space"}
    assert shortcuts.listen({"dictate": "f1", "undo": "shift+super+z", "raw": "page_up", "off": ""}, print) == [
        "dictate"
    ]
    assert portal.triggers == {"dictate": "F1", "undo": "SHIFT+LOGO+z", "raw": "Page_Up"}


def test_repeats_are_dropped_and_a_lost_release_does_not_kill_the_hotkey(portal, bus):
    now_s, events = [0], queue.Queue()
    shortcuts = Shortcuts(bus, clock=lambda: now_s[0])
    shortcuts.listen({"dictate": "ctrl+alt+space"}, events.put)
    for signal in ("Activated", "Activated", "Deactivated", "Activated"):
        portal.shortcut(signal, "dictate")
    pressed, released = HotkeyPressed("dictate"), HotkeyReleased("dictate")
    assert [events.get(timeout=20) for _ in range(3)] == [pressed, released, pressed]
    assert shortcuts.may_be_held()

    now_s[0] = 5
    assert not shortcuts.may_be_held()
    portal.shortcut("Activated", "dictate")
    assert events.get(timeout=20) == pressed
