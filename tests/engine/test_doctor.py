from types import SimpleNamespace

import pytest

from asmeant.desktop import detect
from asmeant.desktop.clipboard import ClipboardDesktop
from asmeant.engine import control
from asmeant.engine.doctor import Route, checks
from asmeant.errors import MicrophoneError
from asmeant.settings import Settings
from asmeant.sound import silence
from support.fake_desktop import FakeDesktop


def microphone(name, on_audio):
    on_audio(silence(1))
    return SimpleNamespace(stalled=False, substituted=bool(name), close=lambda: None)


def no_microphone(name, on_audio):
    raise MicrophoneError("No microphone was found")


@pytest.fixture
def desktop(monkeypatch):
    fake = FakeDesktop()
    monkeypatch.setattr(detect, "connect", lambda copy: fake)
    return fake


def failures(open_microphone=microphone, **values):
    settings = Settings(refiner="off", device="cpu").changed(**values)
    found = list(checks(settings, open_microphone=open_microphone))
    assert [check.name for check in found] == ["Microphone", "Hotkey", "Typing", "Speech model", "Refiner", "GPU"]
    assert all(check.ok or check.fix for check in found)
    return {check.name: check.detail for check in found if not check.ok}


def test_a_sound_machine_passes(desktop, whisper_folder):
    assert failures(model=str(whisper_folder("tiny")), refiner="small") == {}


def test_each_fault_is_named_and_nothing_is_downloaded(desktop, home):
    found = failures(no_microphone, model="base", refiner="large")
    assert found.keys() == {"Microphone", "Speech model", "Refiner"}
    assert found["Speech model"] == "base is not on this disk." and list((home / "models").iterdir()) == []


def test_a_damaged_model_and_an_unplugged_headset_fail(desktop, tmp_path):
    for name in ("model.bin", "tokenizer.json"):
        (tmp_path / name).write_text("damaged")
    assert failures(model=str(tmp_path), microphone="Headset").keys() == {"Microphone", "Speech model"}


def test_a_desktop_that_takes_no_keys_fails(monkeypatch):
    monkeypatch.setattr(detect, "connect", lambda copy: ClipboardDesktop(copy, "No permission"))
    assert {"Hotkey", "Typing"} <= failures().keys()


@pytest.mark.parametrize("lost", [[], ["ctrl+alt+space"]])
def test_the_running_app_says_whether_it_has_the_hotkey(desktop, lost):
    desktop.listen = lambda hotkeys, on_event: list(hotkeys)
    with control.serve(lambda command: Route.of(desktop, lost).model_dump_json()):
        assert ("Hotkey" in failures()) == bool(lost)
