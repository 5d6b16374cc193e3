import threading

import pytest

from asmeant import download, paths
from asmeant.gui.preferences.models import ModelRow
from asmeant.progress import Cancelled
from asmeant.recognizer import models
from support.running_app import answer, click, control, give_path, shown


def write_model(folder):
    folder.mkdir(exist_ok=True)
    (folder / "model.bin").write_bytes(bytes(3_000_000))
    (folder / "tokenizer.json").write_text("{}")


@pytest.fixture
def network(monkeypatch):
    """A download stays at a third until this is set."""
    flowing = threading.Event()

    def fetch(name, progress):
        while not flowing.wait(0.01):
            progress(name, 1_000_000, 3_000_000)
        write_model(paths.data_dir("models", name))

    monkeypatch.setattr(models, "fetch", fetch)
    yield flowing
    flowing.set()


def test_a_model_is_downloaded_with_a_break_used_and_removed(app, network):
    window = app.page("Models")
    click(window, "Download tiny")
    app.wait(lambda: "Downloading tiny: 1 MB of 3 MB" in shown(window))
    click(window, "Cancel tiny")
    app.wait(lambda: "Downloading" not in shown(window))
    network.set()
    click(window, "Resume tiny")
    app.wait(lambda: "3 MB on disk" in shown(window))

    click(window, "Use tiny")
    app.settle()
    assert app.session.dictation.parts.style.settings.model == "tiny"
    assert not control(window, "Remove tiny").isEnabled()

    app.session.change(model="auto")
    click(window, "Remove tiny")
    answer(window, "Remove")
    app.wait(lambda: "on disk" not in shown(window))
    assert models.installed() == []


def test_the_engines_own_download_shows_and_can_be_cancelled(app, network):
    window, home = app.page("Models"), app.open("home")
    app.before_loading = lambda settings, progress: models.fetch(settings.model, progress)
    app.session.change(model="small")
    app.wait(lambda: "Downloading small" in shown(window) and "Downloading small" in shown(home))
    click(window, "Cancel small")
    app.settle()
    assert "download was stopped" in app.notices[-1]
    assert control(window, "Resume small")


def test_a_folder_is_used_only_if_it_holds_a_model(app, tmp_path):
    window = app.page("Models")
    click(window, "Use a folder…")
    give_path(window, tmp_path)
    app.wait(lambda: "is not a Whisper model" in shown(window))
    assert app.session.settings.model == "auto"
    write_model(tmp_path)
    click(window, "Use a folder…")
    give_path(window, tmp_path)
    app.wait(lambda: app.session.settings.model == str(tmp_path))


def test_a_download_that_an_earlier_run_left_can_be_resumed_or_removed(app, monkeypatch):
    def cut(repository, folder, progress):
        folder.mkdir(parents=True)
        raise Cancelled

    monkeypatch.setattr(download, "download", cut)
    with pytest.raises(Cancelled):
        models.fetch("large-v3", print)
    window = app.page("Models")
    app.wait(lambda: any(row.fetch.accessibleName() == "Resume large-v3" for row in window.findChildren(ModelRow)))
    click(window, "Remove large-v3")
    answer(window, "Remove")
    app.wait(lambda: not any(path.is_dir() for path in paths.data_dir("models").iterdir()))
