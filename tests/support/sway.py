"""A headless sway of our own, with terminals whose input we can read."""

import os
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

NOBODY = 65534


def eventually(check, timeout_s=20):
    deadline = time.monotonic() + timeout_s
    while not (result := check()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


class Sway:
    def __init__(self, folder):
        self.folder = folder
        self.processes = []
        self.env = {"PATH": os.environ["PATH"], "HOME": str(folder), "XDG_RUNTIME_DIR": str(folder), "LANG": "C.UTF-8"}

    def start(self):
        (self.folder / "config").write_text("xwayland disable\nswaybg_command -\noutput * resolution 400x300\n")
        headless = {"WLR_BACKENDS": "headless", "WLR_RENDERER": "pixman", "WLR_LIBINPUT_NO_DEVICES": "1"}
        self._spawn("sway", "-c", str(self.folder / "config"), **headless)
        self.env["SWAYSOCK"] = str(eventually(lambda: list(self.folder.glob("sway-ipc.*")))[0])
        self.env["WAYLAND_DISPLAY"] = str(eventually(lambda: list(self.folder.glob("wayland-?")))[0])

    def terminal(self, app_id):
        """Opens foot. Returns a function that gives all that it has received."""
        received = self.folder / f"{app_id}.txt"
        self._spawn("foot", f"--app-id={app_id}", "sh", "-c", 'stty raw -echo; exec cat > "$0"', str(received))
        eventually(received.exists)
        return lambda: received.read_bytes().decode(errors="replace")

    def command(self, words):
        subprocess.run(["swaymsg", "-q", words], env=self.env, check=True)

    def stop(self):
        for process in reversed(self.processes):
            process.terminate()
            process.wait()

    def _spawn(self, *command, **env):
        user = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.getuid() == 0 else {}  # sway refuses root
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self.processes.append(subprocess.Popen(command, env=self.env | env, cwd=self.folder, **user, **quiet))


@contextmanager
def headless_sway():
    if not (shutil.which("sway") and shutil.which("foot")):
        pytest.skip("needs sway and foot")
    with tempfile.TemporaryDirectory() as folder:
        if os.getuid() == 0:
            os.chown(folder, NOBODY, NOBODY)
        sway = Sway(Path(folder))
        try:
            sway.start()
            yield sway
        finally:
            sway.stop()
