import os

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Each test has its own settings and data."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("ASMEANT_HOME", str(folder))
    return folder
