"""A private X display with a window manager, and real apps on it whose text can be read."""

import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import pytest


def wait_for(condition, timeout_s=30):
    """The condition's first true value, or its last false one."""
    deadline = time.monotonic() + timeout_s
    while not (value := condition()) and time.monotonic() < deadline:
        time.sleep(0.02)
    return value


def require(*programs):
    if missing := [program for program in programs if not shutil.which(program)]:
        pytest.skip(f"{', '.join(missing)} is not installed")


@contextmanager
def running(command, **options):
    """A process that is stopped afterwards, with its children."""
    options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL} | options
    with subprocess.Popen(command, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            for stop in (signal.SIGTERM, signal.SIGKILL):
                with suppress(ProcessLookupError, subprocess.TimeoutExpired):
                    os.killpg(process.pid, stop)
                    process.wait(2)


@dataclass
class App:
    window: str
    pid: int
    read: object

    @property
    def text(self):
        return self.read()

    def settles_on(self, expected, timeout_s=15):
        """Its text, as soon as that is the expected one."""
        wait_for(lambda: self.text == expected, timeout_s)
        return self.text


class Screen:
    def __init__(self, name):
        self.name = name
        inherited = {key: value for key, value in os.environ.items() if not key.startswith(("WAYLAND", "DBUS"))}
        self.env = inherited | {
            **{"DISPLAY": name, "QT_QPA_PLATFORM": "xcb", "GDK_BACKEND": "x11", "LC_ALL": "C.UTF-8"},
            **{"DBUS_SESSION_BUS_ADDRESS": "disabled:", "NO_AT_BRIDGE": "1", "XMODIFIERS": "@im=none"},
        }

    def run(self, *command):
        return subprocess.run(command, env=self.env, capture_output=True, text=True, timeout=30).stdout.strip()

    def xdotool(self, *arguments):
        """Act as the user."""
        return self.run("xdotool", *arguments)

    def activate(self, app):
        self.xdotool("windowactivate", "--sync", app.window)

    @contextmanager
    def app(self, command, read, env=None):
        """Start a program, and wait until its window has the focus."""
        require(command[0])
        known = self._windows()
        with running(command, env=self.env | (env or {})) as process:
            assert wait_for(lambda: self.xdotool("getactivewindow") not in ("", *known), 90), "no window opened"
            window = self.xdotool("getactivewindow")
            yield App(window, process.pid, read)
        wait_for(lambda: window not in self._windows())

    def text_box(self, folder, app="textbox", env=None):
        """A Qt text box in another process, with this window class."""
        mirror = Path(folder) / f"{app}.txt"
        command = [sys.executable, str(Path(__file__).with_name("text_box.py")), str(mirror), app]
        return self.app(command, lambda: _read(mirror), env)

    def xterm(self, folder):
        """A terminal whose text is every byte that it was sent."""
        mirror = Path(folder) / "xterm.txt"
        command = ["xterm", "-u8", "-e", "sh", "-c", 'stty raw; exec cat > "$0"', str(mirror)]
        return self.app(command, lambda: _read(mirror))

    def _windows(self):
        return self.xdotool("search", "--onlyvisible", "--name", "").split()


def _read(path):
    return path.read_bytes().decode(errors="replace") if path.exists() else ""


@contextmanager
def x11_screen(*server_options):
    """Xvfb and openbox on a free display."""
    require("Xvfb", "openbox", "xdotool")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp", "-noreset"]
    with ExitStack() as stack:
        server = stack.enter_context(running([*command, *server_options], stdout=subprocess.PIPE, text=True))
        screen = Screen(f":{int(server.stdout.readline())}")
        manager = ["openbox", "--sm-disable", "--startup", "echo ready"]
        stack.enter_context(running(manager, env=screen.env, stdout=subprocess.PIPE)).stdout.readline()
        yield screen
