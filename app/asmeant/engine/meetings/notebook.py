"""All that the notes window can do. One thread calls it; slow work runs on others, and is reported as events."""

import logging
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import CancelledError
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from asmeant.audio import system
from asmeant.audio.microphone import Microphone
from asmeant.audio.speakers import play
from asmeant.engine.events import Notice
from asmeant.engine.hosted import load_chat
from asmeant.engine.meetings import tasks
from asmeant.engine.meetings.events import Changed, Progress, Publish, Recording, Revised, Task
from asmeant.engine.meetings.recorder import OpenSource, Recorder
from asmeant.engine.meetings.summary import summarise
from asmeant.engine.meetings.transcriber import Transcriber
from asmeant.engine.parts import Parts
from asmeant.errors import AsmeantError, InputError, ModelError
from asmeant.progress import Notify
from asmeant.settings import Settings
from asmeant.sound import Audio
from asmeant.store.meeting_records import Line, Track
from asmeant.store.meetings import MeetingStore, has_meetings

OpenDevice = Callable[[str, Callable[[Audio], None]], system.Source]
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Devices:
    microphone: OpenDevice = Microphone
    system_audio: OpenDevice = system.open_system_audio
    play: Callable[[Audio, Callable[[], bool]], None] = play


def has_work_left(notify: Notify) -> bool:
    """Whether the last run left sound untranscribed, which a new `Notebook` takes up."""
    if not has_meetings():
        return False
    with closing(MeetingStore()) as store:
        _tell_of_damage(store, notify)
        return bool(store.unfinished())


def _tell_of_damage(store: MeetingStore, notify: Notify) -> None:
    if aside := store.database.set_aside:
        notify(f"The meetings were damaged and are kept as {aside}. Their sound is transcribed again.")


class Notebook:
    def __init__(
        self,
        parts: Callable[[], Parts | None],
        settings: Callable[[], Settings],
        publish: Publish,
        devices: Devices | None = None,
    ) -> None:
        self._parts, self._settings, self._publish, self._devices = parts, settings, publish, devices or Devices()
        self.store = MeetingStore()
        self._recording: int | None = None
        self._system_device = ""
        self._recorder: Recorder | None = None
        self._cancels: dict[int, threading.Event] = {}
        self._silenced = threading.Event()
        _tell_of_damage(self.store, lambda message: publish(Notice(message)))
        tasks.discard_half_imports(self.store)
        self._transcriber = Transcriber(self.store, parts, publish)
        for meeting in self.store.unfinished():
            self._transcriber.follow(meeting, growing=False)

    def close(self) -> None:
        self.stop()
        self.stop_playing()
        for cancel in list(self._cancels.values()):
            cancel.set()
        self._transcriber.close()
        self.store.close()

    def record(
        self, title: str, speakers: Mapping[Track, str], own_microphone: bool = False, system_device: str = ""
    ) -> int:
        """Begins a meeting with a track for each of the speakers. The models need not be loaded."""
        self.stop()
        self._recording = meeting = self.store.create(title, speakers, own_microphone)
        self._system_device = system_device
        self._publish(Changed(meeting))
        self.resume()
        return meeting

    def pause(self) -> None:
        """The devices are closed, and the meeting's clock stands still."""
        if self._recorder and self._recording:
            self._recorder.close()
            self._recorder = None
            self._paused(self._recording)

    def resume(self) -> None:
        if (meeting := self._recording) is None:
            return
        self.pause()
        self.stop_playing()
        sources: dict[Track, OpenSource] = {
            "me": partial(self._devices.microphone, self._settings().microphone),
            "others": partial(self._devices.system_audio, self._system_device),
        }
        tracks = {t: (self.store.tape(meeting, t), sources[t]) for t in self.store.meeting(meeting).speakers}
        self._transcriber.follow(meeting, growing=True)
        self._publish(Recording(meeting))
        self._recorder = Recorder(tracks, self._publish, partial(self._paused, meeting))

    def stop(self) -> None:
        if meeting := self._recording:
            self.pause()
            self._recording = None
            self._publish(Recording(None))
            self._publish(Changed(meeting))

    def import_file(self, path: Path) -> int:
        meeting = self.store.create(path.stem.encode(errors="replace").decode(), {"file": ""})
        self._publish(Changed(meeting))

        def work(on_progress: Callable[[float], None]) -> None:
            try:
                tasks.copy_sound(path, self.store.tape(meeting, "file"), on_progress)
            except (AsmeantError, CancelledError):
                tasks.discard_import(self.store, meeting)
                raise
            self._transcriber.follow(meeting, growing=False)

        self._start(meeting, "importing", work)
        return meeting

    def summarise(self, meeting: int) -> None:
        def work(on_progress: Callable[[float], None]) -> None:
            if (chat := load_chat(self._settings())) is None:
                raise ModelError("A summary needs a chat model: choose one in the settings")
            points = summarise(self.store.contents(meeting), chat, on_progress)
            on_progress(1)
            self.store.save_summary(meeting, points)

        self._start(meeting, "summarising", work)

    def repair_terms(self, meeting: int) -> None:
        if (parts := self._parts()) is None or meeting == self._recording or self._transcriber.has(meeting):
            raise InputError("Terms can be repaired once the whole meeting is transcribed")

        def work(on_progress: Callable[[float], None]) -> None:
            if not tasks.repair(self.store, meeting, parts, load_chat(self._settings()), on_progress):
                self._publish(Notice("No term needed repair"))

        self._start(meeting, "repairing", work)

    def cancel(self, meeting: int) -> None:
        """Ends a summary or a repair. An import is removed as well, unless the user has written in it."""
        if cancel := self._cancels.get(meeting):
            cancel.set()
        elif self._transcriber.has(meeting) and "file" in self.store.meeting(meeting).speakers:
            self._transcriber.drop(meeting)
            tasks.discard_import(self.store, meeting)
            self._publish(Changed(meeting))

    def delete(self, meeting: int) -> None:
        if meeting == self._recording:
            self.stop()
        if cancel := self._cancels.get(meeting):
            cancel.set()
        self.stop_playing()
        self._transcriber.drop(meeting)
        self.store.delete(meeting)
        self._publish(Changed(meeting))

    def edit(self, meeting: int, line: int, text: str | None) -> None:
        self._publish(Revised(meeting, self.store.edit(meeting, line, text)))

    def undo_change(self, meeting: int, change: int) -> None:
        self.store.undo_change(meeting, change)
        self._publish(Changed(meeting))

    def play(self, meeting: int, line: Line) -> None:
        if self._recorder and self._recorder.running:
            raise InputError("Pause the recording to play a line, or it would be recorded again")
        self.stop_playing()
        self._silenced = threading.Event()
        playing = partial(self._devices.play, tasks.sound_of(self.store, meeting, line), self._silenced.is_set)
        threading.Thread(target=self._telling_failure, args=[playing], name="meeting playback", daemon=True).start()

    def stop_playing(self) -> None:
        self._silenced.set()

    def _paused(self, meeting: int) -> None:
        self._transcriber.follow(meeting, growing=False)
        self._publish(Recording(meeting, paused=True))

    def _start(self, meeting: int, task: Task, work: Callable[[Callable[[float], None]], None]) -> None:
        if meeting in self._cancels:
            raise InputError("This meeting is busy: wait, or cancel what it is doing")
        cancel = self._cancels[meeting] = threading.Event()

        def on_progress(done: float) -> None:
            if cancel.is_set():
                raise CancelledError
            self._publish(Progress(meeting, task, done))

        def run() -> None:
            self._telling_failure(partial(work, on_progress), unless=cancel.is_set)
            del self._cancels[meeting]
            self._publish(Changed(meeting))
            self._publish(Progress(meeting, task, None))

        on_progress(0)
        threading.Thread(target=run, name=f"meeting {task}", daemon=True).start()

    def _telling_failure(self, work: Callable[[], None], unless: Callable[[], bool] = bool) -> None:
        try:
            work()
        except Exception as error:
            if unless():
                return
            if not isinstance(error, AsmeantError):
                _log.exception("A task of the notes window failed")
            self._publish(Notice(str(error) or type(error).__name__))
