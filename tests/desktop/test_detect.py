import queue
import sys

import pytest

from asmeant.desktop.clipboard import ClipboardDesktop
from asmeant.desktop.detect import connect
from asmeant.errors import DesktopError

linux = pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")


@pytest.fixture(autouse=True)
def no_session(monkeypatch, tmp_path):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET", "XDG_SESSION_TYPE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))


@linux
def test_no_display_is_one_line():
    with pytest.raises(DesktopError, match=r"^There is no display[^\n]*$"):
        connect(print)


@linux
@pytest.mark.parametrize("sign", [("XDG_SESSION_TYPE", "wayland"), ("WAYLAND_DISPLAY", "wayland-9")])
def test_xwayland_is_never_taken_for_the_desktop(monkeypatch, sign):
    monkeypatch.setattr("asmeant.desktop.x11.X11Desktop", lambda: "X11")
    monkeypatch.setenv("DISPLAY", "xwayland")
    assert connect(print) == "X11"
    monkeypatch.setenv(*sign)
    with pytest.raises(DesktopError, match="nothing answers at WAYLAND_DISPLAY"):
        connect(print)


def test_the_clipboard_gets_each_dictation_whole():
    copied = queue.Queue()
    desktop = ClipboardDesktop(copied.put, "Nothing types")
    assert (desktop.listen({"dictate": "f9"}, print), desktop.focus()) == (["dictate"], None)
    desktop.type_text("Dear Ann,")
    desktop.press("enter")
    desktop.press("shift+enter")
    desktop.type_text("Thanks.")
    assert copied.get(timeout=20) == "Dear Ann,\n\nThanks."
    desktop.type_text("Next")
    desktop.close()
    assert list(copied.queue) == ["Next"]
