import errno
import json
import stat
import sys
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client

import pytest

from asmeant.engine import control
from asmeant.errors import AsmeantError, MicrophoneError, NotRunningError
from support.x11 import wait_for


def answer(command):
    if command == "start":
        raise MicrophoneError("No microphone")
    return command.upper()


def test_answers_and_refusals_come_back():
    with control.serve(answer):
        assert control.send("status") == "STATUS"
        with pytest.raises(AsmeantError, match="No microphone"):
            control.send("start")
    with pytest.raises(NotRunningError):
        control.send("status")


@pytest.mark.skipif(sys.platform == "win32", reason="file modes")
def test_only_a_holder_of_the_private_key_gets_in(home):
    with control.serve(answer):
        card = home / "control.json"
        assert stat.S_IMODE(card.stat().st_mode) == 0o600
        with pytest.raises(AuthenticationError):
            Client(json.loads(card.read_text())["address"], authkey=b"wrong")
        assert control.send("status") == "STATUS"


@pytest.mark.parametrize("write", ["os.fsync", "asmeant.engine.control.Listener"], ids=["data", "temporary"])
def test_commands_work_once_a_disk_that_was_full_at_the_start_has_room(home, monkeypatch, capsys, write):
    refusals = []

    def full(*_, **__):
        refusals.append(write)
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(control, "_RETRY_S", 0.01)
    with pytest.MonkeyPatch.context() as disk:
        disk.setattr(write, full)
        with control.serve(answer):
            assert wait_for(lambda: len(refusals) > 2, 5)
            with pytest.raises(NotRunningError):
                control.send("status")
            disk.undo()
            assert wait_for((home / "control.json").exists)
            assert control.send("status") == "STATUS"
    assert capsys.readouterr().err.count("No space") == 1
    assert not list(home.iterdir())


def test_there_is_one_instance():
    with control.single_instance(), pytest.raises(control.AlreadyRunningError), control.single_instance():
        pass
