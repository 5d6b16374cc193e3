import os

import platformdirs
import pytest
from hypothesis import settings

from asmeant.cli import share_cores

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
share_cores()


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Each test has its own settings and data."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("ASMEANT_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def whisper_folder():
    """Fetches a Whisper model as the app does, into a cache that outlives the test run."""
    from asmeant.recognizer.models import fetch

    def folder(name):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("ASMEANT_HOME", str(platformdirs.user_cache_path("asmeant-tests")))
            return fetch(name, lambda *_: None)

    return folder
