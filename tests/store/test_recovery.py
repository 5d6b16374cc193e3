import shutil
from pathlib import Path

import pytest

from asmeant.store import recovery


@pytest.fixture
def left_behind(home):
    """The sound ends in half a sample, as a crash may leave it."""
    return shutil.copytree(Path(__file__).parents[1] / "fixtures" / "recovery-1", home / "recovery")


def test_format_1_is_read(left_behind):
    (file,) = recovery.undelivered()
    with recovery.opened(file) as audio:
        assert list(audio) == pytest.approx([0, 0.5, -0.5, -1], abs=1e-4)
    assert recovery.load_held() == "Meet on Friday. 晚餐订在周六。"


def test_files_of_a_later_release_are_left_alone(left_behind):
    for file in list(left_behind.iterdir()):
        file.rename(file.with_name(file.name.replace(".v1.", ".v2.")))
    assert recovery.undelivered() == [] and recovery.load_held() == ""
    recovery.save_held("")
    assert len(list(left_behind.iterdir())) == 2
