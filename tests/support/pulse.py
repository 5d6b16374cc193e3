"""A private PulseAudio server, with a microphone and speakers that tests can play into."""

import os
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import pytest

# Without norewinds a null sink works in blocks of up to two seconds.
_SCRIPT = """
load-module module-native-protocol-unix auth-anonymous=1 socket={folder}/socket
load-module module-null-sink sink_name=mic norewinds=1
load-module module-null-sink sink_name=speakers norewinds=1
set-default-source mic.monitor
set-default-sink speakers
"""
_ALSA = "pcm.!default { type pulse }\nctl.!default { type pulse }\n"


@dataclass
class Pulse:
    env: dict
    """For a child process. Sound libraries choose their server as they load, so this one is too late."""
    folder: Path
    players: list = field(default_factory=list)
    server: subprocess.Popen | None = None

    def start(self):
        options = ["--exit-idle-time=-1", "--use-pid-file=no", "--realtime=no", "--high-priority=no"]
        self.server = subprocess.Popen(
            ["pulseaudio", "-n", "-F", self.folder / "start.pa", *options],
            env=self.env | {"HOME": str(self.folder), "DBUS_SESSION_BUS_ADDRESS": "disabled:"},
            stderr=subprocess.DEVNULL,
        )
        while "Default Sink: speakers" not in self.pactl("info"):
            assert self.server.poll() is None, "PulseAudio did not start"
            time.sleep(0.05)

    def kill(self):
        for process in filter(None, [*self.players, self.server]):
            process.kill()
            process.wait()

    def restart(self):
        self.kill()
        self.start()

    def unplug(self):
        """With no source left, since the server would move a recording to any other."""
        self.pactl("unload-module", "module-null-sink")

    def plug_in(self):
        for sink in ("mic", "speakers"):
            self.pactl("load-module", "module-null-sink", f"sink_name={sink}", "norewinds=1")
        self.pactl("set-default-source", "mic.monitor")
        self.pactl("set-default-sink", "speakers")

    def play(self, path, sink="mic", *, volume=1.0, wait=True):
        """Plays a WAV or FLAC file into `mic` or `speakers`. Returns the player's process."""
        command = ["paplay", "--latency-msec=100", f"--volume={round(65536 * volume ** (1 / 3))}", "-d", sink, path]
        self.players.append(player := subprocess.Popen(command, env=self.env))
        if wait:
            assert player.wait() == 0
        return player

    def pactl(self, *command):
        return subprocess.run(
            ["pactl", *command], env=self.env | {"LC_ALL": "C"}, capture_output=True, text=True
        ).stdout


@contextmanager
def private_pulse():
    """`mic` is the default source and `speakers` the default sink. Skips the test where PulseAudio is missing."""
    if not all(map(shutil.which, ["pulseaudio", "pactl", "paplay"])):
        pytest.skip("needs pulseaudio, pulseaudio-utils and libasound2-plugins")
    with tempfile.TemporaryDirectory(prefix="pulse") as name:  # pytest's own folders are too long for a socket
        folder = Path(name)
        (folder / "start.pa").write_text(_SCRIPT.format(folder=folder))
        (folder / "alsa.conf").write_text(_ALSA)
        private = {
            "PULSE_SERVER": f"unix:{folder}/socket",
            "PULSE_RUNTIME_PATH": name,
            "PULSE_STATE_PATH": name,
            "PULSE_COOKIE": str(folder / "cookie"),
            "ALSA_CONFIG_PATH": str(folder / "alsa.conf"),
        }
        pulse = Pulse(dict(os.environ) | private, folder)
        try:
            pulse.start()
            yield pulse
        finally:
            pulse.kill()
