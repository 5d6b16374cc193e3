"""Typing into foot, in a real sway."""

import gc
import queue
import sys
import threading

import pytest

if sys.platform != "linux":
    pytest.skip("Wayland is for Linux", allow_module_level=True)

from asmeant.desktop.base import HotkeyPressed, UserInput
from asmeant.desktop.detect import connect
from asmeant.desktop.typist import Typist
from asmeant.desktop.wayland.compositor import Compositor
from asmeant.desktop.wayland.layout import Layout, shared_keysyms
from asmeant.desktop.wayland.virtual_keyboard import Keymap
from asmeant.errors import DesktopError
from support.portal import private_portal
from support.sway import eventually, headless_sway

CHINESE = "".join(chr(0x4E00 + number) + "，" * (number % 7 == 0) for number in range(200))


@pytest.fixture
def sway(monkeypatch):
    with headless_sway() as sway:
        monkeypatch.setenv("WAYLAND_DISPLAY", sway.env["WAYLAND_DISPLAY"])
        monkeypatch.setenv("XDG_SESSION_TYPE", "wayland")
        monkeypatch.delenv("DBUS_SESSION_BUS_ADDRESS", raising=False)
        yield sway


@pytest.fixture
def desktop(sway):
    desktop = connect(copy=pytest.fail)
    yield desktop
    desktop.close()


def focused_terminal(sway, desktop, app_id):
    received = sway.terminal(app_id)
    eventually(lambda: desktop.focus().app == app_id.lower())
    return received


def hide_wlroots_protocols(monkeypatch):
    monkeypatch.setattr(Compositor, "offers", lambda self, interface: interface.name == "wl_seat")


def test_any_text_arrives_exactly(sway, desktop):
    received = focused_terminal(sway, desktop, "one")
    text = "Hello, “naïve” Straße — Привет 😀 aa!! " + "".join(map(chr, range(0x21, 0x7F))) + CHINESE
    desktop.type_text(text)
    desktop.press("backspace")
    desktop.press("enter")
    desktop.press("shift+enter")
    desktop.type_text("a$")
    eventually(lambda: received().endswith("a$"))
    assert received() == text + "\x7f\r\x1b[27;2;13~a$"


def test_a_dictation_into_a_terminal_is_settled_text_with_no_enter(sway, desktop):
    received = focused_terminal(sway, desktop, "foot")
    typist = Typist(desktop, tuple, lambda event: None)
    typist.begin()
    typist.show("Meet on", " Monday")
    eventually(received)
    typist.show(" Friday.\nThanks.", "")
    typist.finish()
    eventually(lambda: received().endswith("Thanks."))
    typist.close()
    assert received() == "Meet on Friday. Thanks."


def test_only_keys_that_print_are_lent_to_characters():
    printable = {*range(2, 14), *range(16, 28), *range(30, 42), *range(43, 54)}
    assert {code for run in Keymap().runs(CHINESE) for code in run} == printable


def test_focus_is_followed_and_its_changes_are_reported(sway, desktop):
    events = queue.Queue()
    assert desktop.listen({"dictate": "f9"}, events.put) == ["dictate"]
    assert (desktop.sees_input, desktop.focus().app) == (False, "")
    focused_terminal(sway, desktop, "One")
    first = desktop.focus()
    focused_terminal(sway, desktop, "two")
    assert desktop.focus().window != first.window

    events.queue.clear()
    sway.command("kill")
    assert events.get(timeout=20) == UserInput()
    eventually(lambda: desktop.focus() == first)


def test_typing_stops_when_the_focus_moves(sway, desktop):
    focused_terminal(sway, desktop, "other")
    received = focused_terminal(sway, desktop, "target")
    switch = threading.Thread(target=lambda: eventually(received) and sway.command("[app_id=other] focus"))
    switch.start()
    with pytest.raises(DesktopError, match="focus moved"):
        desktop.type_text("a" * 10_000)
    switch.join()


def test_a_compositor_that_has_gone_is_an_error(sway, desktop):
    sway.stop()
    with pytest.raises(DesktopError, match="lost"):
        desktop.type_text("a")


def test_connecting_again_and_again_is_safe(sway, desktop):
    focused_terminal(sway, desktop, "one")
    for _ in range(3):
        again = connect(copy=pytest.fail)
        assert again.focus().app == "one"
        again.close()
        gc.collect()
    assert desktop.focus().app == "one"


def test_the_layout_is_read_from_the_compositor(sway, desktop):
    desktop.type_text("é")
    compositor = Compositor()
    keysyms = Layout(compositor).keysyms()
    compositor.close()
    assert (keysyms["a"], "é" in keysyms, "ü" in keysyms) == (0x61, True, False)


@pytest.mark.parametrize(
    ("layouts", "has", "lacks"),
    [("us", "aZ ~1", "é“中"), ("de", "aü€@", "é^"), ("ru", "яЖ1", "av"), ("ru+us:2", "1 .", "яa")],
)
def test_a_character_is_typed_only_if_every_layout_has_it(layouts, has, lacks):
    parts = {"keycodes": "evdev", "types": "complete", "compat": "complete", "symbols": f"pc+{layouts}"}
    sections = "".join(f'xkb_{part} {{ include "{name}" }};' for part, name in parts.items())
    assert shared_keysyms(f"xkb_keymap {{ {sections} }};".encode()).keys() & set(has + lacks) == set(has)


def test_without_a_virtual_keyboard_the_portals_are_used(sway, monkeypatch):
    hide_wlroots_protocols(monkeypatch)
    with private_portal(monkeypatch) as portal:
        desktop, events = connect(copy=pytest.fail), queue.Queue()
        assert desktop.listen({"dictate": "ctrl+alt+space"}, events.put) == []
        portal.shortcut("Activated", "dictate")
        assert events.get(timeout=20) == HotkeyPressed("dictate")
        desktop.type_text("你好")
        assert (desktop.name, desktop.focus(), portal.field) == ("RemoteDesktop portal", None, "你好")
        desktop.close()


def test_with_no_route_the_text_goes_to_the_clipboard(sway, monkeypatch):
    hide_wlroots_protocols(monkeypatch)
    copied = []
    desktop = connect(copied.append)
    desktop.type_text("Hello")
    assert desktop.focus() is None
    desktop.close()
    assert copied == ["Hello"]
