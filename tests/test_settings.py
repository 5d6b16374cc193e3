import json
from pathlib import Path

import pytest

from asmeant import settings
from asmeant.errors import SettingsError
from asmeant.settings import Profile, Settings

STORED = (Path(__file__).parent / "fixtures" / "settings" / "format-1.toml").read_text(encoding="utf-8")
MEANT = Settings(
    languages=("zh", "en"),
    chinese_script="traditional",
    hotkey="f9",
    model="base",
    window_chunks=4,
    save_history=True,
    profiles=(Profile(name="Notes", apps=("notes*",), mode="append", newline="enter", key_delay_ms=10),),
)


def test_every_default_is_valid():
    assert Settings().changed() == Settings() == settings.load()


@pytest.mark.parametrize("content", [STORED.encode(), STORED.replace("\n", "\r\n").encode("utf-8-sig")])
def test_format_1_opens_whole_however_an_editor_saved_it(content):
    settings.settings_path().write_bytes(content)
    assert settings.load() == MEANT


def test_what_is_saved_comes_back():
    settings.save(MEANT)
    assert settings.load() == MEANT


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (STORED.encode("utf-16"), "UTF-8"),
        (b"window_chunks = 0", "window_chunks"),
        (b"hotkye = 'f9'", "hotkye"),
        (b"hotkey = 'a'", "needs ctrl"),
        (b"model = ", "settings.toml"),
        ("model = “base”".encode(), "line 1.*curly"),
        ('model\xa0= "base"'.encode(), "no-break"),
        (rb'model = "C:\Users\ann"', "single quotes"),
        (rb'refiner = "C:\temp\new.gguf"', "refiner.*single quotes"),
    ],
)
def test_a_damaged_file_names_its_fault_and_is_set_aside_by_a_save(content, cause, home):
    settings.settings_path().write_bytes(content)
    with pytest.raises(SettingsError, match=cause):
        settings.load()
    settings.save(MEANT)
    assert (home / "settings.toml.damaged-1").read_bytes() == content


def test_a_newer_format_is_refused_untouched():
    settings.settings_path().write_text("format = 2\n")
    with pytest.raises(SettingsError, match="upgrade"):
        settings.save(MEANT)
    assert settings.settings_path().read_text() == "format = 2\n"


def test_hotkeys_are_read_as_people_write_them():
    assert Settings().changed(hotkey=" Alt + Ctrl + D ").hotkey == "ctrl+alt+d"


def test_the_manual_lists_every_setting_as_it_is_declared():
    manual = (Path(__file__).parents[1] / "docs" / "commands.md").read_text(encoding="utf-8")
    defaults = Settings().model_dump(mode="json")
    for name, field in Settings.model_fields.items():
        assert f"| `{name}` | `{json.dumps(defaults[name])}` | {field.description} |" in manual
