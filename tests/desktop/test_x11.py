"""Real apps on a private X display. xdotool plays the user."""

import os
import queue
import select
import signal
import subprocess
import threading
import time
import unicodedata
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest

pytest.importorskip("Xlib")

from Xlib import X
from Xlib.display import Display

from asmeant.desktop.base import HotkeyPressed, HotkeyReleased, UserInput
from asmeant.desktop.typist import Delivered, Typist
from asmeant.desktop.x11 import X11Desktop, windows
from asmeant.desktop.x11.connection import read_keymap
from asmeant.errors import DesktopError
from support.x11 import require, running, wait_for, x11_screen

SAMPLE = "Lazy quay, 42 (@home)? Été ^ß Жук 你好。👍"
CHINESE = "".join(map(chr, range(0x4E00, 0x4E00 + 60)))
HOTKEYS = {"dictate": "ctrl+alt+space", "undo": "ctrl+alt+shift+z", "hold": "f9", "unused": ""}


@pytest.fixture(scope="module")
def screen():
    require("setxkbmap")
    with x11_screen() as screen:
        yield screen


@pytest.fixture(scope="module")
def shared_box(screen, tmp_path_factory):
    with screen.text_box(tmp_path_factory.mktemp("box")) as box:
        yield box


@pytest.fixture
def box(screen, shared_box):
    screen.activate(shared_box)
    screen.xdotool("key", "ctrl+a", "BackSpace")
    assert shared_box.settles_on("") == ""
    return shared_box


@pytest.fixture
def server(screen):
    with closing(Display(screen.name)) as display:
        yield display


@pytest.fixture
def events():
    return []


@pytest.fixture
def desktop(screen, box, events):
    with closing(X11Desktop(screen.name)) as desktop:
        assert desktop.listen(HOTKEYS, events.append) == []
        yield desktop
    screen.run("setxkbmap", "-option", "", "us")


@pytest.fixture
def delivered():
    return queue.Queue()


@pytest.fixture
def typist(desktop, delivered):
    with closing(Typist(desktop, tuple, lambda event: isinstance(event, Delivered) and delivered.put(event))) as typist:
        desktop.listen(HOTKEYS, lambda event: isinstance(event, UserInput) and typist.interrupted())
        yield typist


def type_with_a_correction(desktop, text):
    desktop.type_text(text + "é错")
    desktop.press("backspace")
    desktop.press("backspace")
    desktop.type_text("!")
    return text + "!"


@pytest.mark.parametrize("layout", ["us", "fr", "de", "us(dvorak)", "ru"])
def test_any_layout_types_any_text_and_our_keys_are_not_the_users(screen, desktop, box, events, layout):
    screen.run("setxkbmap", layout)
    expected = type_with_a_correction(desktop, SAMPLE)
    assert box.settles_on(expected) == expected
    assert events == []


def test_each_group_of_a_layout_and_a_switch_of_layout(screen, desktop, box, server):
    screen.run("setxkbmap", "-option", "grp:caps_toggle", "us,de,ru")
    expected = ""
    for group in range(3):
        assert server.screen().root.query_pointer().mask >> 13 == group
        expected += type_with_a_correction(desktop, "Lazy? Жß")
        for motion in (X.KeyPress, X.KeyRelease):
            server.xtest_fake_input(motion, 66)
        server.sync()
    assert box.settles_on(expected) == expected
    screen.run("setxkbmap", "-option", "", "fr")
    expected += type_with_a_correction(desktop, "Lazy? Жß")
    assert box.settles_on(expected) == expected


def test_caps_lock_changes_nothing_and_stays_on(screen, desktop, box, server, events):
    screen.xdotool("key", "Caps_Lock")
    expected = type_with_a_correction(desktop, SAMPLE)
    screen.xdotool("key", "ctrl+alt+space")
    locked = server.screen().root.query_pointer().mask
    screen.xdotool("key", "Caps_Lock")
    desktop.settle()
    assert box.settles_on(expected) == expected
    assert locked == X.LockMask
    assert events == [HotkeyPressed("dictate"), HotkeyReleased("dictate")]


def test_long_chinese_reaches_an_app_that_stalls_and_leaves_no_trace(desktop, box, server):
    keymap = {code: row[:2] for code, row in read_keymap(server).items()}
    os.kill(box.pid, signal.SIGSTOP)
    threading.Timer(1, os.kill, (box.pid, signal.SIGCONT)).start()
    desktop.type_text(CHINESE)
    desktop.close()
    assert box.settles_on(CHINESE) == CHINESE
    assert {code: row[:2] for code, row in read_keymap(server).items()} == keymap
    assert not any(server.query_keymap())


@pytest.mark.parametrize("action", [("key", "a"), ("key", "ctrl+alt+Left"), ("mousemove", "640", "400", "click", "1")])
def test_the_users_input_is_reported_by_the_time_we_settle(screen, desktop, events, action):
    desktop.type_text("a")
    screen.xdotool(*action)
    desktop.settle()
    assert set(events) == {UserInput()}


def test_a_modifier_is_not_input_and_a_chord_that_shares_it_is_no_hotkey(screen, desktop, events):
    screen.xdotool("keydown", "ctrl")
    desktop.settle()
    assert (desktop.modifier_down(), events) == (True, [])
    screen.xdotool("key", "space", "keyup", "ctrl")
    desktop.settle()
    assert (desktop.modifier_down(), events) == (False, [UserInput()])


def test_text_flows_while_a_single_key_is_held_and_its_repeats_are_silent(screen, desktop, box, events):
    screen.xdotool("keydown", "F9", "sleep", "0.9")
    desktop.settle()
    assert not desktop.modifier_down()
    expected = type_with_a_correction(desktop, "while it is held")
    screen.xdotool("keyup", "F9")
    desktop.settle()
    assert box.settles_on(expected) == expected
    assert events == [HotkeyPressed("hold"), HotkeyReleased("hold")]


def test_a_chord_never_reaches_the_app_even_if_its_modifiers_lift_first(screen, desktop, box, events):
    screen.xdotool("keydown", "ctrl+alt+space", "keyup", "ctrl+alt", "sleep", "0.9")
    assert desktop.modifier_down()
    screen.xdotool("keyup", "space")
    desktop.settle()
    desktop.type_text("x")
    assert box.settles_on("x") == "x"
    assert events == [HotkeyPressed("dictate"), HotkeyReleased("dictate")]


@pytest.mark.parametrize(("layout", "code"), [("de", "29"), ("fr", "25"), ("ru", "52")])
def test_a_hotkey_follows_its_letter(screen, desktop, events, layout, code):
    screen.run("setxkbmap", layout)
    desktop.settle()
    screen.xdotool("key", f"ctrl+alt+shift+{code}")
    desktop.settle()
    assert events == [HotkeyPressed("undo"), HotkeyReleased("undo")]


def test_a_hotkey_that_another_program_has_is_reported(screen, desktop):
    with closing(X11Desktop(screen.name)) as second:
        assert second.listen({"a": "f9", "b": "ctrl+page_up", "c": "scroll_lock"}, print) == ["f9"]


def test_a_dictation_is_corrected_in_place_but_not_past_the_users_key(screen, typist, box):
    typist.begin()
    typist.show("", "Dinner on Thursday")
    assert box.settles_on("Dinner on Thursday") == "Dinner on Thursday"
    typist.show("", "Dinner on Saturday")
    assert box.settles_on("Dinner on Saturday") == "Dinner on Saturday"
    screen.xdotool("key", "slash")
    typist.show("", "Dinner on Sunday")
    assert box.settles_on("Dinner on Saturday/ Sunday") == "Dinner on Saturday/ Sunday"


def test_a_listener_that_is_starved_for_seconds_holds_no_text(screen, desktop, typist, box, delivered):
    desktop.listen(HOTKEYS, lambda event: isinstance(event, HotkeyPressed) and time.sleep(6))
    screen.xdotool("key", "ctrl+alt+space")
    typist.insert("Dinner")
    assert delivered.get(timeout=30).held == ""
    assert box.settles_on("Dinner") == "Dinner"


def test_how_long_a_hotkey_was_down_does_not_depend_on_when_we_read_it(screen, desktop, events):
    may_read = threading.Event()
    desktop.listen(HOTKEYS, lambda event: may_read.wait() and events.append(event))
    screen.xdotool("keydown", "F9", "sleep", "0.2", "keyup", "F9")
    may_read.set()
    desktop.settle()
    assert events[1].down_s >= 0.19


def test_an_answer_to_a_ping_counts_though_we_read_it_late(desktop, box, monkeypatch):
    def starved(readers, *_):
        os.kill(box.pid, signal.SIGCONT)
        select.select(readers, [], [], 30)
        time.sleep(windows.PING_TIMEOUT_S)

    os.kill(box.pid, signal.SIGSTOP)
    with monkeypatch.context() as patch:
        patch.setattr(windows, "PING_TIMEOUT_S", 0.5)
        patch.setattr(windows, "select", SimpleNamespace(select=starved))
        desktop.type_text("é")
    assert box.settles_on("é") == "é"


def test_a_terminal_that_takes_the_focus_gets_nothing_and_then_no_enter(screen, typist, box, delivered, tmp_path):
    typist.begin()
    typist.show("Dear Ann,", "")
    assert box.settles_on("Dear Ann,") == "Dear Ann,"
    with screen.xterm(tmp_path) as terminal:
        typist.show(" reboot\n" + SAMPLE, "")
        typist.finish()
        typist.insert(delivered.get(timeout=30).held)
        assert terminal.settles_on("reboot " + SAMPLE) == "reboot " + SAMPLE


def test_a_change_of_focus_is_input(screen, desktop, events, tmp_path):
    with screen.xterm(tmp_path):
        desktop.settle()
        assert (desktop.focus().app, set(events)) == ("xterm", {UserInput()})


def gtk_entry(screen, folder, env=None):
    """Its text can be read once Enter has closed it."""
    require("zenity")
    answer = folder / "answer"
    return screen.app(["sh", "-c", 'exec zenity --entry > "$0"', str(answer)], answer.read_text, env)


def test_a_gtk_field(screen, desktop, tmp_path):
    with gtk_entry(screen, tmp_path) as entry:
        expected = type_with_a_correction(desktop, SAMPLE + CHINESE) + "\n"
        desktop.press("enter")
        assert entry.settles_on(expected) == expected


@pytest.fixture
def pinyin(screen, server, tmp_path):
    """The environment of an app under Fcitx 5, on a bus of its own."""
    require("fcitx5", "dbus-daemon")
    if not all(any(Path("/usr/lib").glob(f"*/{name}")) for name in ("fcitx5/libpinyin.so", "gtk-3.0/*/*/im-fcitx5.so")):
        pytest.skip("fcitx5-pinyin or fcitx5-frontend-gtk3 is not installed")
    (tmp_path / "fcitx5").mkdir()
    (tmp_path / "fcitx5/config").write_text("[Behavior]\nActiveByDefault=True\n")
    (tmp_path / "fcitx5/profile").write_text(
        "[Groups/0]\nName=Default\nDefault Layout=us\nDefaultIM=pinyin\n"
        "[Groups/0/Items/0]\nName=keyboard-us\n[Groups/0/Items/1]\nName=pinyin\n[GroupOrder]\n0=Default\n"
    )
    env = screen.env | dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(tmp_path))
    addons = "--enable=xcb,dbus,dbusfrontend,keyboard,pinyin,punctuation,pinyinhelper,quickphrase,spell"
    with running(["dbus-daemon", "--session", "--nofork", "--print-address"], env=env, stdout=subprocess.PIPE) as bus:
        env |= {"DBUS_SESSION_BUS_ADDRESS": bus.stdout.readline().decode().strip(), "GTK_IM_MODULE": "fcitx"}
        with running(["fcitx5", "--disable=all", addons], env=env):
            assert wait_for(lambda: server.get_selection_owner(server.get_atom("_FCITX_SERVER")))
            yield env


def test_an_active_input_method_takes_no_letters_for_pinyin(screen, desktop, pinyin, tmp_path):
    def engine():
        return subprocess.run(["fcitx5-remote", "-n"], env=pinyin, capture_output=True).stdout.strip()

    with gtk_entry(screen, tmp_path, pinyin) as entry:
        assert wait_for(lambda: engine() == b"pinyin")
        expected = type_with_a_correction(desktop, "ni hao; the quick brown fox jumps 12 " + CHINESE) + "\n"
        desktop.press("enter")
        assert unicodedata.normalize("NFKC", wait_for(entry.read)) == expected  # it widens the punctuation


def test_a_password_prompt_is_known_by_its_class(screen, desktop, tmp_path):
    assert not desktop.focus().password
    with screen.text_box(tmp_path, app="pinentry-qt"):
        assert desktop.focus().password


def test_a_chromium_field(screen, desktop, tmp_path):
    page = tmp_path / "page.html"
    page.write_text(
        '<textarea autofocus onfocus="document.title = `ready`" oninput="document.title = '
        '`[${this.value.replace(/\\n/g, `|`)}]`"></textarea>'
    )
    command = ["chromium", f"--app={page.as_uri()}", f"--user-data-dir={tmp_path}", "--no-first-run", "--disable-gpu"]
    command += ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server"]
    command += ["--no-sandbox"] * (os.getuid() == 0)  # it does not start as root otherwise
    with screen.app(command, lambda: screen.xdotool("getactivewindow", "getwindowname")) as field:
        assert field.settles_on("ready", timeout_s=60) == "ready"
        assert desktop.focus().app == "chromium"
        expected = type_with_a_correction(desktop, SAMPLE + CHINESE)
        desktop.press("shift+enter")
        assert field.settles_on(f"[{expected}|]") == f"[{expected}|]"


def test_no_display_is_one_line(monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    with pytest.raises(DesktopError, match="DISPLAY is not set"):
        X11Desktop()


def test_a_display_that_cannot_be_recorded_is_one_line():
    with x11_screen("-extension", "RECORD") as screen, pytest.raises(DesktopError, match="lacks the RECORD extension"):
        X11Desktop(screen.name)


def test_a_display_that_goes_away_is_one_line():
    with x11_screen() as screen:
        desktop = X11Desktop(screen.name)
    with closing(desktop), pytest.raises(DesktopError, match="lost"):
        desktop.type_text("a")
