"""The real process, on a real X display."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress

import pytest

from asmeant import settings
from asmeant.engine import control
from asmeant.engine.doctor import Route
from asmeant.errors import AsmeantError, NotRunningError
from support.processes import alive, family, models_process
from support.pulse import private_pulse
from support.speech import DINNER
from support.x11 import running, wait_for, x11_screen

ASMEANT = [sys.executable, "-m", "asmeant"]
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs X11")


@pytest.fixture
def screen():
    with x11_screen() as screen:
        yield screen


def status():
    with suppress(NotRunningError):
        return control.send("status")


@contextmanager
def started(screen):
    settings.save(settings.Settings(transcription_server="http://speech.invalid/v1", refiner="off"))
    with running(ASMEANT, env=screen.env, stderr=subprocess.PIPE, text=True) as process:
        assert wait_for(status) == "loading"
        yield process


def test_a_first_start_leaves_the_focus_and_a_second_opens_the_main_window(screen, tmp_path):
    with screen.text_box(tmp_path) as box, started(screen) as process:
        assert wait_for(lambda: status() == "idle", 120)
        assert wait_for(lambda: screen.xdotool("search", "--onlyvisible", "--name", "Welcome to Asmeant"))
        screen.xdotool("type", "still mine")
        assert box.settles_on("still mine") == "still mine"
        assert Route.model_validate_json(control.send("route")).lost == []
        with pytest.raises(AsmeantError, match="no dictation"):
            control.send("insert")

        assert subprocess.run(ASMEANT, env=screen.env, capture_output=True).returncode == 0
        assert wait_for(lambda: screen.xdotool("getactivewindow", "getwindowname") == "Asmeant")

        assert control.send("quit") == "" and status() is None
        assert process.wait(30) == 0 and "Traceback" not in process.stderr.read()


def test_of_two_starts_at_once_after_a_kill_one_stays(screen):
    with started(screen) as killed:
        killed.kill()
    options = {"env": screen.env, "stderr": subprocess.PIPE, "text": True}
    with running(ASMEANT, **options) as one, running(ASMEANT, **options) as other:
        (left,) = wait_for(lambda: [process for process in (one, other) if process.poll() is not None])
        assert left.returncode == 0 and "already running" in left.stderr.read()
        assert status()


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_quits_cleanly_even_while_loading(screen, home, number):
    with started(screen) as process:
        process.send_signal(number)
        assert process.wait(120) == 0 and "Traceback" not in process.stderr.read()
    assert not (home / "control.json").exists()


def test_the_app_outlives_a_crash_of_its_models_and_they_do_not_outlive_it(screen, tmp_path, whisper_folder):
    settings.save(settings.Settings(model=str(whisper_folder("tiny")), languages=("en",)))
    with private_pulse() as pulse, screen.text_box(tmp_path) as box:  # noqa: SIM117
        with running(ASMEANT, env=pulse.env | screen.env, stderr=subprocess.PIPE, text=True) as app:
            assert wait_for(lambda: status() == "idle", 120)
            control.send("start")
            pulse.play(DINNER, wait=False)
            assert wait_for(lambda: box.text, 60)
            os.kill(models_process(app.pid), signal.SIGSEGV)
            assert wait_for(lambda: "table" in box.text, 120) and "book" in box.text

            processes = family(app.pid)
            app.kill()
            assert wait_for(lambda: not any(map(alive, processes)))
            assert "crashed (Segmentation fault)" in (log := app.stderr.read()) and "dinner" not in log


@pytest.mark.parametrize("display", [{}, {"DISPLAY": "nonsense"}])
def test_no_display_is_one_line(display):
    env = {name: value for name, value in os.environ.items() if not name.endswith(("DISPLAY", "QPA_PLATFORM"))}
    outcome = subprocess.run(ASMEANT, env=env | display, capture_output=True, text=True)
    assert outcome.returncode == 1 and len(outcome.stderr.splitlines()) == 1 and "display" in outcome.stderr
