import os
import subprocess
import sys
import threading
import tracemalloc
from contextlib import closing
from pathlib import Path

import av
import numpy as np
import pytest

from asmeant.engine.meetings import recorder, tasks, transcriber
from asmeant.engine.meetings.events import Drafted, Levels, Progress, Recording
from asmeant.engine.meetings.notebook import Notebook
from asmeant.engine.terms import TermChange
from asmeant.errors import CrashError, InputError, ServerError
from asmeant.settings import Settings
from asmeant.sound import RATE, silence
from asmeant.store.meetings import MeetingStore
from asmeant.store.tapes import Tape
from support.meetings import (
    CHINESE,
    FRIDAY,
    NEW_LINE,
    SHIVON,
    SPEAKERS,
    THURSDAY,
    UM,
    LoudnessVad,
    fake_devices,
    hum,
    notices,
    spoken,
    tone_parts,
    until,
    write_wav,
)


class Room:
    def __init__(self):
        self.parts, self.events, self.played = tone_parts(), [], []
        devices = fake_devices(self.played)
        self.me, self.others = devices.microphone, devices.system_audio
        self.notebook = Notebook(lambda: self.parts, Settings, self.events.append, devices)
        self.store = self.notebook.store

    def record(self, **options):
        self.meeting = self.notebook.record("Planning", SPEAKERS, **options)

    @property
    def lines(self):
        return self.store.contents(self.meeting).lines

    def texts(self):
        """Once all is over."""
        self.notebook.stop()
        until(lambda: not self.store.unfinished())
        return [line.text for line in self.lines if line.text]

    def imported(self, path):
        self.meeting = self.notebook.import_file(path)
        until(lambda: Progress(self.meeting, "importing", None) in self.events)


@pytest.fixture
def open_room(monkeypatch):
    monkeypatch.setattr("asmeant.engine.pipeline.Vad", LoudnessVad)
    monkeypatch.setattr(transcriber, "RETRY_S", 0.05)
    monkeypatch.setattr(recorder, "_RETRY_S", 0.05)
    rooms = []
    yield lambda: rooms.append(Room()) or rooms[-1]
    for room in rooms:
        room.notebook.close()


@pytest.fixture
def room(open_room):
    return open_room()


@pytest.mark.parametrize("track", ["me", "others"])
def test_two_voices_that_disagree_on_one_track_are_both_kept(room, track):
    room.record()
    getattr(room, track).hear(spoken(THURSDAY, FRIDAY))
    assert room.texts() == [THURSDAY, FRIDAY]


def test_two_voices_that_disagree_in_a_file_are_both_kept(room, tmp_path):
    room.imported(write_wav(tmp_path / "Stand-up.wav", spoken(THURSDAY, FRIDAY)))
    assert room.texts() == [THURSDAY, FRIDAY]
    assert room.store.meeting(room.meeting).title == "Stand-up"


def test_a_microphone_of_ones_own_takes_corrections_but_not_from_the_others(room):
    room.record(own_microphone=True)
    room.me.hear(spoken(THURSDAY, FRIDAY, THURSDAY))
    room.others.hear(np.concatenate([hum(9), spoken(FRIDAY, THURSDAY, FRIDAY)]))
    assert room.texts() == ["We ship on Friday.", THURSDAY, FRIDAY, THURSDAY, FRIDAY]
    assert [line.track for line in room.lines] == ["me"] * 3 + ["others"] * 3


def test_lines_are_clean_and_keep_their_raw_text_and_no_command_is_obeyed(room):
    room.record(own_microphone=True)
    room.me.hear(spoken(NEW_LINE))
    assert room.texts() == ["new line is a product."]
    assert room.lines[0].raw == NEW_LINE


def test_a_correction_neither_overwrites_an_edit_nor_is_lost_in_it(room):
    room.record(own_microphone=True)
    room.me.hear(spoken(THURSDAY, pause_s=3))
    room.notebook.edit(room.meeting, until(lambda: room.lines)[0].id, "We release on Thursday.")
    room.me.hear(spoken(FRIDAY, SHIVON))
    assert room.texts() == ["We release on Thursday.", FRIDAY, SHIVON]


def test_words_show_as_a_draft_while_they_are_spoken(room):
    room.record()
    room.others.hear(spoken(THURSDAY, THURSDAY, pause_s=0))
    drafts = until(lambda: [event for event in room.events if isinstance(event, Drafted) and event.line])
    assert (drafts[0].track, drafts[0].line.text, room.lines) == ("others", "We", [])


def test_each_track_has_a_level(room):
    room.record()
    room.others.hear(spoken(THURSDAY))
    levels = until(lambda: [event for event in room.events if isinstance(event, Levels) and event.peaks["others"]])
    assert levels[0].peaks == pytest.approx({"me": 0, "others": 0.5})


def test_a_pause_closes_the_devices_and_ends_the_sentence(room):
    room.record()
    room.me.hear(spoken(THURSDAY, pause_s=0))
    room.notebook.pause()
    assert (room.me.deliver, room.others.deliver) == (None, None)
    room.notebook.resume()
    room.me.hear(spoken(CHINESE))
    assert room.texts() == [THURSDAY, CHINESE]


def test_it_records_while_the_models_load(room):
    room.parts = None
    room.record()
    room.me.hear(spoken(THURSDAY))
    room.notebook.stop()
    until(lambda: Progress(room.meeting, "waiting", 0) in room.events)
    room.parts = tone_parts()
    assert room.texts() == [THURSDAY]


def test_a_recogniser_that_fails_is_told_and_tried_again(room):
    room.parts.recognizer.failure = ServerError("The server is away")
    room.record()
    room.me.hear(spoken(THURSDAY, SHIVON))
    until(lambda: notices(room.events))
    room.parts.recognizer.failure = None
    assert room.texts() == [THURSDAY, SHIVON]
    assert notices(room.events) == ["Transcription is held up, and the sound is kept. The server is away"]


def test_a_missing_device_is_told_once_and_used_when_it_comes(room):
    room.others.missing = True
    room.record()
    room.me.hear(spoken(THURSDAY))
    until(lambda: room.lines)
    room.others.missing = False
    room.others.hear(np.concatenate([hum(3), spoken(FRIDAY)]))
    assert (room.texts(), notices(room.events)) == ([THURSDAY, FRIDAY], ["No such device"])


def test_a_device_that_stops_is_opened_again(room):
    room.record()
    room.me.hear(hum(1))
    room.me.stalled = True
    until(lambda: room.me.openings == 2)
    assert "some words may be missing" in notices(room.events)[0]


def test_a_full_disk_pauses_the_recording_and_loses_nothing_saved(room):
    resource = pytest.importorskip("resource")
    room.record()
    room.me.hear(spoken(THURSDAY, pause_s=30))
    until(lambda: room.lines)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room.store.tape(room.meeting, "me").path.stat().st_size + 1, limits[1]))
    try:
        room.me.hear(spoken(FRIDAY))
        until(lambda: Recording(room.meeting, paused=True) in room.events)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert notices(room.events)[0].startswith("Recording is paused. Cannot save the sound")
    room.notebook.resume()
    until(lambda: room.me.openings == 2)
    room.me.hear(spoken(SHIVON))
    assert room.texts() == [THURSDAY, SHIVON]


_RECORD_UNTIL_KILLED = """
import threading, time
from asmeant.engine import pipeline
from asmeant.engine.meetings.notebook import Notebook
from support.meetings import *

pipeline.Vad = LoudnessVad
parts, devices = tone_parts(), fake_devices()
notebook = Notebook(lambda: parts, Settings, lambda event: None, devices)
meeting = notebook.record("Planning", SPEAKERS)
devices.microphone.hear(spoken(THURSDAY, pause_s=3))
until(lambda: notebook.store.contents(meeting).lines)
parts.recognizer.recognize = lambda *_: threading.Event().wait()
devices.microphone.hear(spoken(FRIDAY, SHIVON, pause_s=1))
for tenths in range(81, 1000):
    devices.microphone.hear(hum(0.1))
    print(tenths / 10, flush=True)
    time.sleep(0.1)
"""


def test_after_kill_9_the_sound_is_there_and_the_rest_is_transcribed(open_room):
    env = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])}
    with subprocess.Popen([sys.executable, "-c", _RECORD_UNTIL_KILLED], env=env, stdout=subprocess.PIPE) as app:
        heard_s = [float(app.stdout.readline()) for _ in range(22)]
        app.kill()
        heard_s += map(float, app.stdout)
    room = open_room()
    (meeting,) = room.store.meetings()
    room.meeting = meeting.id
    assert meeting.length_s >= heard_s[-1] - 2
    assert room.texts() == [THURSDAY, FRIDAY, SHIVON]


_START_AND_CRASH = """
import os, sys
from asmeant.engine import pipeline
from asmeant.engine.meetings.notebook import Notebook
from support.meetings import *

pipeline.Vad = LoudnessVad
parts = tone_parts()
hear = parts.recognizer.recognize
parts.recognizer.recognize = lambda *sound: os._exit(9) if hear(*sound).text == FRIDAY else hear(*sound)
notebook = Notebook(lambda: parts, Settings, lambda event: None, fake_devices())
until(lambda: not notebook.store.unfinished())
"""


def left_by_a_crash(audio):
    with closing(MeetingStore()) as store:
        meeting = store.create("Planning", {"file": ""})
        store.tape(meeting, "file").append(audio)
        return store.tape(meeting, "file").path.parent


def test_sound_that_kills_the_app_twice_is_passed_over_and_can_be_played(open_room):
    folder = left_by_a_crash(spoken(THURSDAY, FRIDAY, SHIVON, pause_s=6))
    env = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])}
    assert [subprocess.run([sys.executable, "-c", _START_AND_CRASH], env=env).returncode for _ in range(2)] == [9, 9]
    room = open_room()
    room.meeting = int(folder.name)
    assert room.texts() == [THURSDAY, "[not recognised]", SHIVON]
    assert "could not be recognised" in notices(room.events)[0]
    room.notebook.play(room.meeting, room.lines[1])
    assert room.lines[1].start_s <= 7 and room.lines[1].end_s >= 8 and until(lambda: room.played)
    assert until(lambda: [path.name for path in folder.iterdir()] == ["file.v1.pcm"])


def test_a_meeting_that_kills_the_app_wherever_it_is_read_is_left_alone(open_room):
    folder = left_by_a_crash(spoken(THURSDAY, FRIDAY, SHIVON, pause_s=6))
    for seconds in (5, 10):
        (folder / f"file.{seconds * RATE}.trying").write_bytes(b"xx")
    room = open_room()
    assert until(lambda: [notice for notice in notices(room.events) if "not transcribed" in notice])
    assert room.store.unfinished() == [int(folder.name)]
    room.record()
    room.me.hear(spoken(THURSDAY))
    assert until(lambda: room.lines)


def test_a_stretch_that_crashes_the_models_process_is_marked(room):
    room.parts.recognizer.failure = CrashError("It crashed")
    room.record()
    room.me.hear(spoken(THURSDAY, pause_s=3))
    until(lambda: room.lines)
    room.parts.recognizer.failure = None
    room.me.hear(spoken(SHIVON))
    assert room.texts() == ["[not recognised]", SHIVON]


def test_a_muted_microphone_is_hinted_at_but_quiet_speakers_are_not(room):
    room.record()
    room.others.hear(silence(4))
    room.me.hear(silence(4))
    room.texts()
    assert notices(room.events) == ["The microphone gives pure silence: it may be muted"]


def test_a_line_plays_its_own_sound_but_not_into_a_recording(room):
    room.record()
    room.others.hear(spoken(THURSDAY, CHINESE))
    with pytest.raises(InputError, match="Pause"):
        room.notebook.play(room.meeting, until(lambda: room.lines)[0])
    room.texts()
    room.notebook.play(room.meeting, room.lines[1])
    assert room.parts.recognizer.recognize(until(lambda: room.played)[0], None).text == CHINESE


def test_a_meeting_is_deleted_as_it_is_recorded(room):
    room.record()
    room.me.hear(spoken(THURSDAY, FRIDAY))
    room.notebook.delete(room.meeting)
    assert (room.store.meetings(), room.me.deliver) == ([], None)
    assert [path.name for path in room.store.folder.iterdir()] == ["meetings.sqlite"]


def test_an_import_at_another_rate_reports_progress(room, tmp_path):
    room.imported(write_wav(tmp_path / "a.wav", np.repeat(spoken(THURSDAY, CHINESE, pause_s=6), 3), 3 * RATE))
    assert room.texts() == [THURSDAY, CHINESE]
    assert [line.start_s for line in room.lines] == pytest.approx([0, 7], abs=0.05)
    for task in ("importing", "transcribing"):
        assert [e for e in room.events if isinstance(e, Progress) and e.task == task and 0 < (e.done or 0) < 1]


def test_a_video_is_imported(room, tmp_path):
    with av.open(path := str(tmp_path / "talk.mp4"), "w") as video:
        picture, sound = video.add_stream("mpeg4", width=16, height=16), video.add_stream("aac", 44_100)
        frame = av.AudioFrame.from_ndarray(spoken(THURSDAY, CHINESE)[None], "flt", "mono")
        frame.sample_rate = RATE
        video.mux(picture.encode(av.VideoFrame(16, 16, "yuv420p")) + picture.encode())
        video.mux(sound.encode(frame) + sound.encode())
    room.imported(Path(path))
    assert room.texts() == [THURSDAY, CHINESE]


def test_term_repair_hears_each_line_and_leaves_edited_ones_alone(room, monkeypatch):
    def repair_terms(texts, audio_of, recognizer, *, context, **_):
        assert "Planning" in context
        heard = [recognizer.recognize(audio_of(index), None).text for index in range(len(texts))]
        return [TermChange(n, 4, 10, "Shivon", "Siobhan", "Why") for n, text in enumerate(heard) if text == SHIVON]

    monkeypatch.setattr(tasks, "repair_terms", repair_terms)
    room.record()
    room.me.hear(spoken(UM, SHIVON, THURSDAY, SHIVON))
    with pytest.raises(InputError, match="whole meeting"):
        room.notebook.repair_terms(room.meeting)
    room.texts()
    until(lambda: Progress(room.meeting, "transcribing", None) in room.events)
    room.notebook.edit(room.meeting, room.lines[-1].id, "Ask Shivon now.")
    room.notebook.repair_terms(room.meeting)
    until(lambda: Progress(room.meeting, "repairing", None) in room.events)
    assert room.texts() == ["Ask Siobhan.", THURSDAY, "Ask Shivon now."]


@pytest.mark.parametrize("content", [b"", b"not sound", b"ffconcat version 1.0\nfile a.wav\n", None])
def test_a_file_that_is_no_sound_is_named_and_leaves_nothing(room, tmp_path, content):
    write_wav(tmp_path / "a.wav", spoken(THURSDAY))
    if content is not None:
        (tmp_path / "talk.mp4").write_bytes(content)
    room.imported(tmp_path / "talk.mp4")
    assert "talk.mp4" in notices(room.events)[0]
    assert room.store.meetings() == []


def test_cancel_while_the_file_is_read_leaves_nothing(room, monkeypatch):
    cancelled = threading.Event()
    monkeypatch.setattr(tasks, "stream_audio", lambda path: ((hum(1), 0) for _ in iter(cancelled.wait, False)))
    room.notebook.cancel(meeting := room.notebook.import_file(Path("endless.wav")))
    cancelled.set()
    until(lambda: Progress(meeting, "importing", None) in room.events)
    assert (room.store.meetings(), notices(room.events)) == ([], [])


@pytest.mark.parametrize("notes", ["", "Mine"])
def test_cancel_removes_an_import_unless_the_user_has_written_in_it(room, tmp_path, notes):
    room.parts = None
    room.imported(write_wav(tmp_path / "a.wav", spoken(THURSDAY)))
    room.store.save_notes(room.meeting, notes)
    room.notebook.cancel(room.meeting)
    assert (len(room.store.meetings()), room.store.unfinished()) == (bool(notes), [])


def test_a_long_recording_is_never_held_in_memory(room, tmp_path):
    path = write_wav(tmp_path / "a.wav", np.tile(spoken(THURSDAY, pause_s=29), 40))
    room.imported(write_wav(tmp_path / "warm-up.wav", spoken(THURSDAY)))
    room.texts()
    tracemalloc.start()
    try:
        room.imported(path)
        assert len(room.texts()) == 40
        assert tracemalloc.get_traced_memory()[1] < path.stat().st_size / 8
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("speed", [0.99, 1, 1.01])
def test_a_tape_keeps_to_the_clock_though_its_device_starts_late_and_drifts(tmp_path, speed):
    writer = recorder.InStep(tape := Tape(tmp_path / "tape"))
    for tenth in range(30, 601):
        writer.write(silence(0.1 * speed), tenth / 10)
    assert tape.length_s == pytest.approx(60, abs=0.15)


def test_blocks_that_come_late_in_a_burst_leave_no_gap(tmp_path):
    writer = recorder.InStep(tape := Tape(tmp_path / "tape"))
    for tenth in range(1, 101):
        writer.write(hum(0.1), 5 if 20 < tenth < 50 else tenth / 10)
    assert tape.length_s == pytest.approx(10)
