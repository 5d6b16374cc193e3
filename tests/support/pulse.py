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
    players: list = field(default_factory=list)

    def play(self, path, sink="mic", *, volume=1.0, wait=True):
        """Plays a WAV or FLAC file into `mic` or `speakers`. Returns the player's process."""
        command = ["paplay", "--latency-msec=100", f"--volume={round(65536 * volume ** (1 / 3))}", "-d", sink, path]
        self.players.append(player := subprocess.Popen(command, env=self.env))
        if wait:
            assert player.wait() == 0
        return player

    def answers(self):
        info = subprocess.run(["pactl", "info"], env=self.env | {"LC_ALL": "C"}, capture_output=True, text=True)
        return "Default Sink: speakers" in info.stdout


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
        pulse = Pulse(dict(os.environ) | private)
        options = ["--exit-idle-time=-1", "--use-pid-file=no", "--realtime=no", "--high-priority=no"]
        server = subprocess.Popen(
            ["pulseaudio", "-n", "-F", folder / "start.pa", *options],
            env=pulse.env | {"HOME": name, "DBUS_SESSION_BUS_ADDRESS": "disabled:"},
            stderr=subprocess.DEVNULL,
        )
        try:
            while not pulse.answers():
                assert server.poll() is None, "PulseAudio did not start"
                time.sleep(0.05)
            yield pulse
        finally:
            for process in [*pulse.players, server]:
                process.kill()
                process.wait()
