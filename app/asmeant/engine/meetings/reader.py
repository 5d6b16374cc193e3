"""Reads a meeting's tapes into lines. A live call, an import and the rest after a crash are all the same to it."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from asmeant.engine.events import Notice
from asmeant.engine.meetings import echo
from asmeant.engine.meetings.events import Drafted, Publish, Revised
from asmeant.engine.parts import Parts
from asmeant.engine.pipeline import UNHEARD, Pipeline
from asmeant.sound import RATE
from asmeant.store import recovery
from asmeant.store.meeting_records import Line, Meeting, Track
from asmeant.store.meetings import MeetingStore
from asmeant.text.window import Passage, Update

_LEAST_BLOCK = RATE // 2
_MOST_BLOCK = 5 * RATE
_REST_AFTER_DRAFT = 3  # times as long as it took: the call needs the cores too
_LONGEST_GAP_S = 25  # a block, and the longest stretch of speech that it can end


class TrackReader:
    def __init__(self, store: MeetingStore, meeting: Meeting, track: Track, parts: Parts, publish: Publish) -> None:
        self._store, self._meeting, self._track, self._publish = store, meeting.id, track, publish
        self.tape = store.tape(meeting.id, track)
        self._far_side = store.tape(meeting.id, "others") if track == "me" and "others" in meeting.speakers else None
        self.position = store.transcribed_samples(meeting.id, track)
        style = parts.style.changed(spoken_commands=False)
        if not (track == "me" and meeting.own_microphone):  # one person's "no" must not erase another's words
            style = style.changed(window_chunks=1)
        self._updates: list[Update] = []
        self._parts = replace(parts, style=style)
        self._rested_at = 0.0
        self._begin()

    def has_more(self, growing: bool) -> bool:
        return self._end(growing) - self.position >= (_LEAST_BLOCK if growing else 1)

    def read(self, growing: bool) -> None:
        start = self.position
        # Each try after a crash starts from a later line, but its blocks end at the same places, and so are counted.
        stop = min(self._end(growing), start + _MOST_BLOCK - (0 if growing else start % _MOST_BLOCK))
        far = self._far_side
        audio = echo.read_without_echo(self.tape, far, start, stop) if far else self.tape.read(start, stop)
        self.position = stop
        self._recognise(partial(self._pipeline.feed, audio), str(stop))

    def draft(self, abandon: Callable[[], bool]) -> None:
        """Spends spare time on the words that are being spoken."""
        if (began := time.monotonic()) >= self._rested_at and self._pipeline.preview(abandon):
            self._rested_at = time.monotonic() + _REST_AFTER_DRAFT * (time.monotonic() - began)
        if self._updates and (live := self._updates.pop().live) and live[-1].serial >= self._stored_count:
            self._publish(Drafted(self._meeting, self._track, self._line(live[-1])))

    def finish(self) -> None:
        self._recognise(self._pipeline.finish, "end")
        self._store.mark_transcribed(self._meeting, self._track, self.position)
        for marker in self.tape.path.parent.glob(f"{self._track}.*.trying"):
            marker.unlink()

    def _begin(self) -> None:
        self._pipeline = Pipeline(self._parts, self._updates.append)
        self._origin_s, self._stored_count = self.position / RATE, 0

    def _recognise(self, work: Callable[[], None], place: str) -> None:
        """Sound that has killed the app twice is passed over. Raises CrashedError if the next sound does so too."""
        try:
            with recovery.counted(self.tape.path.with_name(f"{self._track}.{place}.trying")):
                work()
        except recovery.CrashedError:
            earlier = [line for line in self._store.contents(self._meeting).lines if line.track == self._track]
            if earlier and earlier[-1].raw == UNHEARD.text:
                raise
            end_s = self.position / RATE
            start_s = max(end_s - _LONGEST_GAP_S, earlier[-1].end_s if earlier else 0)
            gap = self._store.revise(self._meeting, [Line(self._track, start_s, end_s, UNHEARD.text, UNHEARD.text)])
            self._publish(Revised(self._meeting, gap))
            self._publish(Notice("Part of a meeting could not be recognised. Click its line to hear it"))
            self._begin()
        self._store_updates()

    def _end(self, growing: bool) -> int:
        return self.tape.samples - (echo.LOOK_AHEAD if growing and self._far_side else 0)

    def _line(self, passage: Passage) -> Line:
        start_s, end_s = self._origin_s + passage.start_s, self._origin_s + passage.end_s
        return Line(self._track, start_s, end_s, passage.raw.strip(), passage.text.strip())

    def _store_updates(self) -> None:
        while self._updates:
            update = self._updates.pop(0)
            self._publish(Drafted(self._meeting, self._track, None))
            if passages := update.settled + update.live:
                self._stored_count = passages[-1].serial + 1
                lines = self._store.revise(self._meeting, [self._line(passage) for passage in passages])
                latest = {line.id: line for line in lines + self._hide_echoes(lines[0].start_s, lines[-1].end_s)}
                self._publish(Revised(self._meeting, list(latest.values())))

    def _hide_echoes(self, start_s: float, end_s: float) -> list[Line]:
        hidden: list[Line] = []
        for line in self._store.lines_during(self._meeting, start_s, end_s):
            if line.track == "me" and not line.echo:
                around = self._store.lines_during(self._meeting, line.start_s - 1, line.end_s + 1)
                if echo.repeats_far_side(line, [far for far in around if far.track == "others"]):
                    hidden += self._store.mark_echo(self._meeting, line.id)
        return hidden
