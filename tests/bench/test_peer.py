"""The driver runs for real, in its own process, against stand-ins that count the samples they are given."""

import subprocess
import sys
from pathlib import Path

import pytest

from asmeant.bench.peer import running_peer
from asmeant.bench.speed_clips import Clip
from asmeant.errors import AsmeantError
from asmeant.sound import silence

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="peers are suspended with POSIX signals")

WHISPERLIVEKIT = """
import asyncio
from types import SimpleNamespace as Plain

def TranscriptionEngine(**options):
    print("chatter on stdout")
    return Plain(asr=Plain(cfg=Plain()))

class AudioProcessor:
    def __init__(self, transcription_engine):
        self.language, self.blocks = transcription_engine.asr.cfg.language, asyncio.Queue()
        self.process_audio = self.blocks.put

    async def create_tasks(self):
        return self.results()

    async def results(self):
        count = 0
        while block := await self.blocks.get():
            count += len(block) // 2
            yield Plain(lines=[Plain(text=None)], buffer_transcription=" hearing")
        yield Plain(lines=[Plain(text=self.language), Plain(text=f" {count}")], buffer_transcription="")

    async def cleanup(self):
        pass
"""

REALTIMESTT = """
from queue import Queue

class AudioToTextRecorder:
    def __init__(self, on_recording_start, on_realtime_transcription_update, **options):
        self.started, self.preview = on_recording_start, on_realtime_transcription_update
        self.is_recording, self.finals = False, Queue()
        self.clear_audio_queue = self.flush_audio_input = self.drain_audio_input = lambda: None

    def feed_audio(self, block):
        if not self.is_recording:
            self.is_recording, self.count = True, 0
            self.started()
        self.count += len(block) // 2
        self.preview("hearing")
        if self.count == 8000:
            self.stop()

    def stop(self):
        self.is_recording = False
        self.finals.put(self.count)

    def text(self):
        count = self.finals.get()
        if self.language == "xx":
            raise ValueError("no such language")
        return f"{self.language} {count}"
"""


@pytest.fixture(autouse=True)
def packages(tmp_path, monkeypatch):
    (tmp_path / "whisperlivekit").mkdir()
    (tmp_path / "whisperlivekit/__init__.py").write_text(WHISPERLIVEKIT)
    (tmp_path / "whisperlivekit/whisper.py").write_text("_ALIGNMENT_HEADS = {'base': b''}")
    (tmp_path / "RealtimeSTT.py").write_text(REALTIMESTT)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    return tmp_path


def start(name, python=sys.executable, folder="base"):
    return running_peer(name, Path(python), Path(folder), Clip("warm-up", "en", "", silence(0.05)))


def driver_states(folder):
    listing = subprocess.run(["ps", "-Aww", "-o", "stat=,args="], capture_output=True, text=True, check=True).stdout
    return [line.split()[0][0] for line in listing.splitlines() if "peer_driver" in line and str(folder) in line]


@pytest.mark.parametrize("name", ["whisperlivekit", "realtimestt"])
def test_each_clip_arrives_whole_and_no_faster_than_speech(name):
    with start(name) as play:
        english, chinese = play(silence(0.25), "en"), play(silence(0.11), "zh")
    assert [text for _, text in english.shown] == ["hearing", "en 4000", "en 4000"]
    assert english.shown[-1][0] >= 0.25
    assert chinese.text == "zh 1760"


def test_the_recordings_of_one_clip_are_joined():
    with start("realtimestt") as play:
        assert play(silence(0.6), "en").text == "en 8000 en 1600"


def test_a_peer_is_suspended_between_clips_and_gone_afterwards(tmp_path):
    with start("realtimestt", folder=tmp_path):
        while (states := driver_states(tmp_path)) in (["R"], ["S"]):
            pass
        assert states == ["T"]
    assert driver_states(tmp_path) == []


def test_a_failure_in_one_of_its_threads_is_named():
    with start("realtimestt") as play, pytest.raises(AsmeantError, match="no such language"):
        play(silence(0.1), "xx")


def test_a_python_without_the_peer_is_named(packages):
    (packages / "RealtimeSTT.py").unlink()
    with pytest.raises(AsmeantError, match="No module named 'RealtimeSTT'"), start("realtimestt"):
        pass


def test_a_python_that_does_not_exist_is_named(tmp_path):
    with pytest.raises(AsmeantError, match=r"Cannot run .*absent"), start("realtimestt", tmp_path / "absent"):
        pass


def test_whisperlivekit_must_know_the_size_of_the_model():
    with pytest.raises(AsmeantError, match="not mine"), start("whisperlivekit", folder="mine"):
        pass
