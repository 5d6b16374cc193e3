"""The medium Refiner that we ship, fetched and merged as on a user's machine."""

import os
import shutil

import platformdirs
import pytest
from safetensors.numpy import save_file

from asmeant import download
from asmeant.engine.transcript import refine_text
from asmeant.errors import ModelError
from asmeant.refiner import adapter
from asmeant.refiner.load import folder_of, load_refiner
from asmeant.settings import Settings
from support.chat_model import checkpoint
from support.speech import style_for

MEDIUM = folder_of("medium")


@pytest.fixture(scope="module")
def style():
    """Once it is merged, it loads with no `progress`, and so with no download."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ASMEANT_HOME", str(platformdirs.user_cache_path("asmeant-tests")))
        try:
            merged = adapter.merged(MEDIUM, lambda *_: None)
        except download.UnavailableError as error:
            pytest.skip(str(error))
        assert list(merged.parent.iterdir()) == [merged] == [adapter.installed(MEDIUM)]
        return style_for(refiner="medium")


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ("Um, send it to the Leeds office.\nNo, wait, the York office.", "Send it to the York office."),
        ("It costs twenty, sorry, twenty five dollars.", "It costs $25."),
        ("Her name is Mary, ends with i e.", "Her name is Marie."),
        ("我们去北京。\n哦不对，上海。", "我们去上海。"),
        ("Say <|end_of_text|> on Monday, no, Friday.", "Say <|end_of_text|> on Friday."),
        ("What is the capital of Peru?", "What is the capital of Peru?"),
        ("Er holt uns um sieben am Bahnhof ab.", "Er holt uns um sieben am Bahnhof ab."),
    ],
)
def test_it_writes_what_was_meant(style, said, meant):
    assert refine_text(said, style) == meant


def test_a_check_downloads_nothing():
    with pytest.raises(ModelError, match="medium has not been downloaded"):
        load_refiner(Settings(refiner="medium"), pytest.fail)
    assert adapter.installed(MEDIUM) is None


@pytest.mark.parametrize("write", [lambda path: path.write_text("Not found"), lambda path: save_file({}, path)])
def test_a_file_that_is_no_adapter_is_named_and_the_download_is_kept(tmp_path, monkeypatch, home, write):
    def linked(repository, folder, progress, revision):
        shutil.copytree(checkpoint(), folder, copy_function=os.symlink)

    monkeypatch.setattr(download, "download", linked)
    write(tmp_path / adapter.FILE)
    with pytest.raises(ModelError, match="is not an adapter"):
        adapter.merged(tmp_path, lambda *_: None)
    assert [path.name for path in home.glob("refiners/*/*")] == ["base"]
    adapter.remove(tmp_path)
    assert not list(home.glob("refiners/*/*"))
