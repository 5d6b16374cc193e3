"""Daily life's faults, made for real. The user is told, their words are kept, and the next dictation works."""

import shutil
import subprocess
import sys

import pytest

from asmeant import paths, settings
from asmeant.errors import AsmeantError
from asmeant.store import recovery
from support.faulty_app import faulty_app
from support.meetings import FRIDAY, SHIVON, THURSDAY, until
from support.pulse import private_pulse

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs PulseAudio and signals")
HOURS_S = 3 * 3600


@pytest.fixture
def pulse():
    with private_pulse() as pulse:
        yield pulse


@pytest.fixture
def user(pulse, tmp_path):
    with faulty_app(pulse, tmp_path) as user:
        yield user


def test_the_sound_server_restarts_at_rest_and_in_a_dictation(user, pulse):
    user.do("start")
    user.say(THURSDAY, pause_s=1)
    pulse.restart()
    assert user.is_told("opened again")
    user.say(SHIVON)
    user.do("stop")
    user.rests()
    assert user.text() == f"{THURSDAY} {SHIVON}"
    pulse.restart()
    assert user.dictate(FRIDAY) == FRIDAY


def test_the_sound_server_restarts_in_a_meeting(user, pulse):
    user.record()
    user.hears_both_tracks()
    user.say(THURSDAY, "speakers")
    pulse.kill()
    assert user.is_told("no PulseAudio")
    pulse.start()
    user.hears_both_tracks()
    user.say(SHIVON)
    user.say(FRIDAY, "speakers")
    user.notes("stop")
    assert until(lambda: len(user.lines()) == 3)
    assert user.lines() == [["others", THURSDAY], ["me", SHIVON], ["others", FRIDAY]]
    assert max(user.lengths_s()) - min(user.lengths_s()) < 1


def test_the_microphone_is_unplugged_and_comes_back_muted(user, pulse):
    user.do("start")
    user.say(THURSDAY)
    pulse.unplug()
    assert user.is_told("microphone")
    user.rests()
    assert user.text() == THURSDAY
    with pytest.raises(AsmeantError, match="microphone"):
        user.do("start")

    pulse.plug_in()
    pulse.pactl("set-source-mute", "mic.monitor", "1")
    user.new_field()
    user.do("start")
    assert user.is_told("muted")
    pulse.pactl("set-source-mute", "mic.monitor", "0")
    user.say(FRIDAY)
    assert until(lambda: user.text() == FRIDAY)


def test_a_busy_microphone_and_then_a_storm_of_presses(user, pulse):
    pulse.pactl("suspend-sink", "mic", "1")
    with pytest.raises(AsmeantError, match="no sound"):
        user.do("start")
    pulse.pactl("suspend-sink", "mic", "0")
    for _ in range(30):
        user.press_hotkey()
    user.do("stop")
    user.rests()
    assert user.dictate(FRIDAY) == FRIDAY


def test_a_sleep_at_rest_ends_the_right_to_erase(user):
    user.do("insert", THURSDAY)
    until(lambda: user.text() == THURSDAY)
    with user.asleep(HOURS_S):
        pass
    user.do("undo")
    assert user.is_told("cannot be changed")
    assert user.text() == THURSDAY


@pytest.mark.parametrize(("stopped", "as_on_windows"), [(False, False), (True, True)])
def test_a_sleep_ends_a_dictation_and_holds_what_is_not_typed(user, pulse, stopped, as_on_windows):
    user.hold_modifier(True)
    user.do("start")
    user.say(THURSDAY)
    if stopped:
        user.do("stop")
    with user.asleep(HOURS_S, as_on_windows):
        pulse.restart()
    user.hold_modifier(False)
    assert user.is_told("slept") and user.is_told("not typed")
    user.rests()
    assert user.text() == ""
    user.do("insert")
    assert until(lambda: user.text() == THURSDAY)
    assert user.dictate(FRIDAY) == FRIDAY


def test_a_meeting_goes_on_after_a_short_sleep_and_pauses_after_a_long_one(user, pulse):
    user.record()
    user.hears_both_tracks()
    user.say(THURSDAY)
    with user.asleep(30):
        pass
    assert user.is_told("recording goes on")
    user.hears_both_tracks()
    with user.asleep(HOURS_S, as_on_windows=True):
        pulse.restart()
    assert user.is_told("paused")
    user.notes("resume")
    user.hears_both_tracks()
    user.say(FRIDAY, "speakers")
    user.notes("stop")
    assert until(lambda: user.lines() == [["me", THURSDAY], ["others", FRIDAY]])
    assert max(user.lengths_s()) < 600


def test_a_quit_while_finishing_keeps_what_could_not_be_typed(user):
    user.hold_modifier(True)
    user.do("start")
    user.say(THURSDAY)
    user.do("stop")
    user.process.stdin.close()
    assert user.process.wait(60) == 0
    assert recovery.load_held() == THURSDAY or recovery.undelivered()


@pytest.mark.parametrize(
    ("mount", "cause"),
    [("-o ro", "Read-only"), ('-o size=4k && head -c 4096 /dev/zero > "$ASMEANT_HOME/film"', "No space")],
    ids=["read-only", "full"],
)
def test_on_a_disk_that_takes_nothing_dictation_works_and_a_meeting_says_why_not(pulse, tmp_path, mount, cause):
    own_mounts = ["unshare", "--map-root-user", "--mount"]
    if not shutil.which("unshare") or subprocess.run([*own_mounts, "true"]).returncode:
        pytest.skip("needs user namespaces")
    script = f'mount -t tmpfs tmpfs "$ASMEANT_HOME" {mount} && exec "$@"'
    with faulty_app(pulse, tmp_path, [*own_mounts, "sh", "-c", script, "sh"]) as user:
        assert user.dictate(THURSDAY) == THURSDAY
        assert user.is_told(cause)
        with pytest.raises(AsmeantError, match=f"{cause}|disk is full"):
            user.record()


_DIE_IN_A_SAVE = """
import os, signal
from asmeant import paths, settings

os.fsync = lambda _: os.kill(os.getpid(), signal.SIGKILL)
settings.save(settings.Settings(model="base"))
"""


def test_kill_9_in_a_settings_save_leaves_the_old_ones(home):
    settings.save(old := settings.Settings(model="tiny"))
    assert subprocess.run([sys.executable, "-c", _DIE_IN_A_SAVE]).returncode == -9
    assert settings.load() == old and len(list(home.glob(".settings.toml.*"))) == 1
    paths.remove_drafts()
    assert settings.load() == old and not list(home.glob(".settings.toml.*"))
    settings.save(new := old.changed(model="medium"))
    assert settings.load() == new
