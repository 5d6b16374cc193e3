"""From sound devices to tapes that keep in step with each other."""

import threading
import time
from collections.abc import Callable, Mapping
from queue import SimpleQueue

import numpy as np

from asmeant.audio.microphone import MUTED, MuteWatch
from asmeant.audio.system import Source
from asmeant.desktop.sleep import Sleep
from asmeant.engine.events import Notice
from asmeant.engine.meetings.events import Levels, Publish
from asmeant.errors import MicrophoneError, StoreError
from asmeant.sound import RATE, Audio, silence
from asmeant.store.meeting_records import Track
from asmeant.store.tapes import Tape

OpenSource = Callable[[Callable[[Audio], None]], Source]

_TICK_S = 0.1
_RETRY_S = 2
_MENDED_S = 10  # a device that fails after working this long has a new fault, which is told and retried at once
_GAP_AT_A_PAUSE_S = 0.8  # long enough to end a stretch of speech
_MOST_DRIFT_S = 0.1
_DRIFT_WATCH_S = 2
_QUIET_PEAK = 0.003
_LONGEST_SLEEP_S = 120  # after more, the computer may be in another room, among people who have not agreed


class InStep:
    """Holds a tape to the clock, though its device starts late, drops sound, or runs fast or slow."""

    def __init__(self, tape: Tape) -> None:
        self._tape = tape
        self._watched_since_s: float | None = None
        self._least_lag_s = np.inf

    def restart(self) -> None:
        self._watched_since_s = None

    def write(self, audio: Audio, arrived_s: float) -> None:
        lag_s = arrived_s - self._tape.length_s - len(audio) / RATE
        self._least_lag_s = min(self._least_lag_s, lag_s)
        gap_s = 0.0
        if self._watched_since_s is None:
            gap_s, self._watched_since_s = max(0, lag_s), arrived_s
        elif arrived_s > self._watched_since_s + _DRIFT_WATCH_S:  # a late block is soon made up for; a lost one is not
            gap_s = self._least_lag_s if self._least_lag_s > _MOST_DRIFT_S else 0
            self._watched_since_s, self._least_lag_s = arrived_s, np.inf
        if lag_s > -_MOST_DRIFT_S or np.abs(audio).max() > _QUIET_PEAK:
            self._tape.append(audio, round(gap_s * RATE))


class Recorder:
    """Adds to the tapes until it is closed. A device that fails is tried again while the other goes on."""

    def __init__(
        self, tracks: Mapping[Track, tuple[Tape, OpenSource]], publish: Publish, on_pause: Callable[[], None]
    ) -> None:
        self._publish, self._on_pause = publish, on_pause
        self._tapes = {track: tape for track, (tape, _) in tracks.items()}
        self._writers = {track: InStep(tape) for track, tape in self._tapes.items()}
        length_s = max(tape.length_s for tape in self._tapes.values())
        self._origin = time.monotonic() - (length_s + _GAP_AT_A_PAUSE_S if length_s else 0)
        self._awake_at_s = self._now_s()
        self._sleep, self._mute = Sleep(), MuteWatch()
        self._blocks: SimpleQueue[tuple[Track, Audio, float]] = SimpleQueue()
        self._closed = threading.Event()
        self._threads = [threading.Thread(target=self._write, name="meeting tapes", daemon=True)] + [
            threading.Thread(target=self._listen, args=(track, source), name=f"meeting {track}", daemon=True)
            for track, (_, source) in tracks.items()
        ]
        for thread in self._threads:
            thread.start()

    @property
    def running(self) -> bool:
        return not self._closed.is_set()

    def close(self) -> None:
        """Returns once all that was heard is on the disk."""
        self._closed.set()
        for thread in self._threads:
            thread.join()

    def _now_s(self) -> float:
        return time.monotonic() - self._origin

    def _listen(self, track: Track, open_source: OpenSource) -> None:
        told = ""
        while not self._closed.is_set():
            try:
                self._writers[track].restart()
                source = open_source(lambda audio: self._blocks.put((track, audio, self._now_s())))
            except MicrophoneError as error:
                trouble = str(error)
            else:
                opened_at = time.monotonic()
                while not self._closed.wait(_TICK_S) and not source.stalled:
                    pass
                source.close()
                if time.monotonic() - opened_at >= _MENDED_S:
                    told = ""
                trouble = "A sound device stopped and is being opened again: some words may be missing"
            if trouble == told:
                self._closed.wait(_RETRY_S)
            elif not self._closed.is_set():
                self._publish(Notice(told := trouble))

    def _write(self) -> None:
        trouble = ""
        try:
            for tape in self._tapes.values():
                tape.append(silence(_GAP_AT_A_PAUSE_S if tape.samples else 0))
            while not self._closed.wait(_TICK_S):
                now_s, slept_s = self._now_s(), self._sleep.length_s(watching=True)
                if slept_s > _LONGEST_SLEEP_S:
                    trouble = "Recording is paused, because the computer slept"
                    break
                if slept_s:
                    self._publish(Notice("The computer slept for a moment, and recording goes on"))
                self._awake_at_s = now_s
                self._publish(Levels(self._drain(), now_s))
            self._drain()
            for tape in self._tapes.values():
                tape.sync()
        except StoreError as error:
            trouble = f"Recording is paused. {error}"
        if trouble:
            self._closed.set()
            self._publish(Notice(trouble))
            self._on_pause()

    def _drain(self) -> dict[Track, float]:
        peaks = dict.fromkeys(self._tapes, 0.0)
        while not self._blocks.empty():
            track, audio, arrived_s = self._blocks.get()
            if arrived_s > self._awake_at_s + _LONGEST_SLEEP_S:  # it would follow hours of silence on the tape
                continue
            self._writers[track].write(audio, arrived_s)
            peaks[track] = max(peaks[track], float(np.abs(audio).max()))
            if track == "me" and self._mute.seems_muted(audio):
                self._publish(Notice(MUTED))
        return peaks
