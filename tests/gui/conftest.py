import pytest

from support.running_app import running_app


@pytest.fixture
def app(qtbot):
    with running_app(qtbot) as running:
        yield running
