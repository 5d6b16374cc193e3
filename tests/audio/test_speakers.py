import subprocess
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import numpy as np
import pytest

from asmeant.audio.speakers import play
from asmeant.sound import RATE, from_pcm
from support.pulse import private_pulse

LISTEN = ["parec", "-d", "speakers.monitor", "--format=s16le", f"--rate={RATE}", "--channels=1", "--latency-msec=50"]


def tone(seconds):
    return (0.5 * np.sin(np.arange(seconds * RATE) / 5)).astype(np.float32)


@pytest.fixture
def hear(monkeypatch):
    """Returns whether the speakers' next tenth of a second is loud."""
    with private_pulse() as pulse:
        for name, value in pulse.env.items():
            monkeypatch.setenv(name, value)
        with subprocess.Popen(LISTEN, stdout=subprocess.PIPE) as listener:
            yield lambda: bool(from_pcm(listener.stdout.read(RATE // 5)).max() > 0.1)
            listener.kill()


def test_a_line_is_played_to_its_end(hear):
    with ThreadPoolExecutor() as pool:
        playing = pool.submit(play, tone(2), lambda: False)
        assert any(hear() for _ in range(200))
        assert all(hear() for _ in range(18))
        playing.result()


def test_a_line_that_is_stopped_falls_silent(hear):
    stop = Event()
    with ThreadPoolExecutor() as pool:
        playing = pool.submit(play, tone(60), stop.is_set)
        assert any(hear() for _ in range(200))
        stop.set()
        playing.result()
        assert not all(hear() for _ in range(100))
