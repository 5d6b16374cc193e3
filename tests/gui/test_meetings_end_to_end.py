import json
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

from asmeant.sound import from_pcm
from asmeant.text.words import keys
from support.meetings import ami, write_wav
from support.pulse import private_pulse

APP = Path(__file__).parents[1] / "support/meeting_app.py"


def test_a_call_on_speakers(tmp_path, whisper_folder):
    far, own = write_wav(tmp_path / "far.wav", ami(8, 20)), write_wav(tmp_path / "own.wav", ami(50, 56))
    command = [sys.executable, APP, whisper_folder("tiny"), tmp_path / "window.png"]
    with (
        private_pulse() as pulse,
        subprocess.Popen(command, env=pulse.env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as app,
    ):
        try:
            assert app.stdout.readline() == "recording\n"
            pulse.play(far, "speakers", wait=False)
            pulse.play(far, "mic", volume=0.3)
            time.sleep(1)
            pulse.play(own, "mic")
            app.stdin.close()
            lines = json.loads(app.stdout.readline())
            listen = ["parec", "-d", "speakers.monitor", "--format=s16le", "--latency-msec=50"]
            with subprocess.Popen(listen, env=pulse.env, stdout=subprocess.PIPE) as listener:
                played = from_pcm(listener.stdout.read(400_000))
                listener.kill()
            assert app.wait() == 0
        finally:
            app.kill()
    mine, theirs = (set(keys(" ".join(text for t, text in lines if t == track))) for track in ("me", "others"))
    assert {"fashionable", "plastic"} <= theirs
    assert {"company", "website"} <= mine - theirs
    assert not mine & {"fashionable", "stylish", "lightweight", "plastic", "implications"}
    assert np.abs(played).max() > 0.001
