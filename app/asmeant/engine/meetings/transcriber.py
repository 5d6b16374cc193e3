"""The one thread that transcribes meetings. The disk is its queue, so falling behind costs no memory."""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from asmeant.engine.events import Notice
from asmeant.engine.meetings.events import Progress, Publish
from asmeant.engine.meetings.reader import TrackReader
from asmeant.engine.parts import Parts
from asmeant.errors import AsmeantError
from asmeant.store.meetings import MeetingStore
from asmeant.store.recovery import CrashedError

RETRY_S = 10.0
_IDLE_S = 0.1
_log = logging.getLogger(__name__)


@dataclass
class _Job:
    meeting: int
    growing: bool
    readers: list[TrackReader] = field(default_factory=list)
    not_before: float = 0
    trouble: str = ""
    waiting: bool = False


class Transcriber:
    def __init__(self, store: MeetingStore, parts: Callable[[], Parts | None], publish: Publish) -> None:
        self._store, self._parts, self._publish = store, parts, publish
        self._jobs: dict[int, _Job] = {}
        self._wakeup = threading.Condition()
        self._closed = False
        self._thread = threading.Thread(target=self._run, name="meeting transcriber", daemon=True)
        self._thread.start()

    def follow(self, meeting: int, growing: bool) -> None:
        """Transcribes what the tapes hold and, while they are `growing`, what is added."""
        if parts := self._parts():
            parts.forgive()
        with self._wakeup:
            job = self._jobs[meeting] = self._jobs.get(meeting) or _Job(meeting, growing)
            job.growing = growing
            self._publish(Progress(meeting, "waiting" if job.waiting else "transcribing", 0))
            self._wakeup.notify()

    def has(self, meeting: int) -> bool:
        return meeting in self._jobs

    def drop(self, meeting: int) -> None:
        with self._wakeup:
            if job := self._jobs.pop(meeting, None):
                self._publish(Progress(meeting, "waiting" if job.waiting else "transcribing", None))

    def close(self) -> None:
        """What is left is transcribed at the next start."""
        with self._wakeup:
            self._closed = True
            self._jobs.clear()
            self._wakeup.notify()
        self._thread.join()

    def _run(self) -> None:
        while not self._closed:
            with self._wakeup:
                self._wakeup.wait_for(lambda: self._jobs or self._closed)
                jobs = sorted(self._jobs.values(), key=lambda job: (not job.growing, -job.meeting))
            if not any(self._try(job) for job in jobs):
                time.sleep(_IDLE_S)

    def _try(self, job: _Job) -> bool:
        """After a failure the meeting goes on, a little later, from its last stored line."""
        try:
            return time.monotonic() >= job.not_before and self._step(job)
        except CrashedError as error:
            self.drop(job.meeting)
            self._publish(Notice(f"The rest of a meeting is not transcribed. {error}"))
            return False
        except Exception as error:
            trouble = str(error) if isinstance(error, AsmeantError) else type(error).__name__
            if trouble != job.trouble and self.has(job.meeting):
                _log.warning("Transcription failed", exc_info=not isinstance(error, AsmeantError))
                self._publish(Notice(f"Transcription is held up, and the sound is kept. {trouble}"))
            job.readers, job.trouble, job.not_before = [], trouble, time.monotonic() + RETRY_S
            return False

    def _step(self, job: _Job) -> bool:
        """Returns whether there was work."""
        if not job.readers and not self._begin(job):
            return False
        growing = job.growing
        if behind := [reader for reader in job.readers if reader.has_more(growing)]:
            min(behind, key=lambda reader: reader.position).read(growing)
            self._report(job, sum(r.position for r in job.readers) / max(1, sum(r.tape.samples for r in job.readers)))
            return True
        if growing:
            for reader in job.readers:
                reader.draft(lambda: self._closed or not job.growing)
            return False
        for reader in job.readers:
            reader.finish()
        with self._wakeup:
            if not job.growing and not any(reader.has_more(growing=False) for reader in job.readers):
                self.drop(job.meeting)
        job.readers = []
        return True

    def _begin(self, job: _Job) -> bool:
        parts = self._parts()
        with self._wakeup:
            if job.waiting != (parts is None):
                self._report(job, None)
                job.waiting = parts is None
                self._report(job, 0)
        if parts:
            meeting = self._store.meeting(job.meeting)
            job.readers = [TrackReader(self._store, meeting, track, parts, self._publish) for track in meeting.speakers]
        return parts is not None

    def _report(self, job: _Job, done: float | None) -> None:
        with self._wakeup:
            if self.has(job.meeting):
                self._publish(Progress(job.meeting, "waiting" if job.waiting else "transcribing", done))
