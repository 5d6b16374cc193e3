import os
import subprocess
import sys

import pytest

from asmeant import hardware
from asmeant.errors import ModelError, ServerError
from asmeant.recognizer import models
from asmeant.recognizer.base import Heard, Hint
from asmeant.recognizer.load import load_recognizer
from asmeant.recognizer.server import ServerRecognizer
from asmeant.settings import Settings
from support.mock_server import mock_server, reply
from support.speech import DINNER, dinner


def ignore(*_):
    pass


@pytest.fixture
def installed_base(home, whisper_folder):
    (home / "models").mkdir()
    (home / "models" / "base").symlink_to(whisper_folder("base"))


@pytest.mark.parametrize("name", ["huge", "..", "/no/such/folder", "./missing"])
def test_a_name_that_is_no_model_is_named(name):
    with pytest.raises(ModelError, match=name.strip("./") or "model"):
        models.fetch(name, ignore)


def test_a_folder_that_is_no_model_is_named(tmp_path):
    for name in ("model.bin", "tokenizer.json"):
        (tmp_path / name).write_text("not a model")
    with pytest.raises(ModelError, match=str(tmp_path)):
        load_recognizer(Settings(model=str(tmp_path)), ignore, ignore)


def test_an_installed_model_is_listed_and_can_be_removed(installed_base):
    assert [model.name for model in models.installed()] == ["base"]
    models.remove("base")
    assert models.installed() == []


def test_defaults_use_no_network_once_the_model_is_there(installed_base, home):
    (home / "models" / "automatic.txt").write_text("base")
    program = """
import sys
sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo") and sys.exit(event))
from asmeant.cli import main
try:
    main()
finally:
    assert "torch" not in sys.modules
"""
    result = subprocess.run([sys.executable, "-c", program, "transcribe", DINNER], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
    assert "quiet table" in result.stdout


def test_cuda_that_is_not_there_falls_back_and_says_why(installed_base, monkeypatch):
    monkeypatch.setattr("ctranslate2.get_cuda_device_count", lambda: 0)
    notices = []
    recognizer = load_recognizer(Settings(model="base", device="cuda"), ignore, notices.append)
    assert notices == ["Whisper runs on the CPU: no CUDA device was found"]
    assert "dinner" in recognizer.recognize(dinner(), Hint(["en"])).text


def test_a_trial_that_kills_its_process_does_not_kill_ours():
    assert hardware.fault_in_child(os._exit, 1) == "the trial crashed"
    assert "invalid literal" in hardware.fault_in_child(int, "x")
    assert hardware.fault_in_child(int, "1") is None


def test_a_server_gets_a_wav_file_and_its_text_is_used():
    with mock_server(lambda request: reply({"text": " 你好，\n世界 "})) as server:
        heard = ServerRecognizer(server.address, "qwen").recognize(dinner(), Hint(["en", "zh"], ["Oyelaran"]))
    (request,) = server.requests
    assert heard == Heard("你好， 世界", "zh")
    assert request.path == "/v1/audio/transcriptions"
    assert all(part in request.body for part in (b"RIFF", b"qwen", b"Oyelaran"))


@pytest.mark.parametrize("answer", [reply({"words": []}), reply(b"<html>"), reply(status=500), reply(status=429), b""])
def test_a_server_that_fails_is_an_error_and_not_silence(answer):
    with mock_server(lambda request: answer) as server, pytest.raises(ServerError):
        ServerRecognizer(server.address, "qwen").recognize(dinner(), Hint(["en"]))
