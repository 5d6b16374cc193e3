"""No fakes: an X server, a window manager, a virtual microphone, real models, and a text box in another process."""

import subprocess
import sys
from contextlib import contextmanager

import pytest

from asmeant import settings
from asmeant.store import recovery
from support.pulse import private_pulse
from support.speech import DINNER, DINNER_MEANT
from support.x11 import running, wait_for, x11_screen


@pytest.fixture
def desk(tmp_path, whisper_folder):
    settings.save(settings.Settings(model=str(whisper_folder("small"))))
    with x11_screen() as screen, private_pulse() as pulse, screen.text_box(tmp_path) as box:
        yield screen, pulse, box, pulse.env | screen.env


def asmeant(command, env):
    return subprocess.run([sys.executable, "-m", "asmeant", command], env=env, capture_output=True, text=True)


def becomes(state, env):
    return wait_for(lambda: asmeant("status", env).stdout == f"{state}\n", 120)


@contextmanager
def tray_app(env):
    with running([sys.executable, "-m", "asmeant"], env=env, stderr=None) as app:
        assert becomes("idle", env)
        yield app


def test_a_spoken_correction_is_made_in_another_programs_text_box(desk):
    screen, pulse, box, env = desk
    with tray_app(env) as app:
        screen.xdotool("key", "ctrl+alt+space")
        assert becomes("listening", env)
        pulse.play(DINNER, wait=False)
        assert wait_for(lambda: "Thursday" in box.text)
        assert box.settles_on(DINNER_MEANT, 60) == DINNER_MEANT
        assert asmeant("status", env).stdout == "listening\n"
        screen.xdotool("key", "ctrl+alt+space")
        assert becomes("idle", env)
        assert box.text == DINNER_MEANT

        screen.xdotool("key", "ctrl+alt+shift+z")
        assert box.settles_on("") == ""
        assert asmeant("quit", env).returncode == 0
        assert app.wait(30) == 0
    assert recovery.undelivered() == []


def test_what_was_said_before_a_kill_can_be_inserted_at_the_next_start(desk):
    screen, pulse, box, env = desk
    with tray_app(env) as app:
        screen.xdotool("keydown", "shift")  # so that nothing is typed yet
        assert asmeant("start", env).returncode == 0
        pulse.play(DINNER)
        assert wait_for(lambda: recovery.undelivered()[0].stat().st_size > 8 * 32000)
        app.kill()
        screen.xdotool("keyup", "shift")
    with tray_app(env):
        assert wait_for(lambda: asmeant("insert", env).returncode == 0, 60)
        assert box.settles_on(DINNER_MEANT) == DINNER_MEANT


def test_no_microphone_is_one_line(desk):
    *_, env = desk
    with tray_app(env := env | {"PULSE_SERVER": "unix:/nonexistent"}):
        result = asmeant("start", env)
    assert result.returncode != 0
    assert len(result.stderr.splitlines()) == 1
    assert "microphone" in result.stderr
