"""Drives a pipeline with sound that arrives at speaking pace."""

import threading
import time
from collections.abc import Callable
from queue import Empty, SimpleQueue

import numpy as np

from asmeant.engine.parts import Parts
from asmeant.engine.pipeline import Pipeline
from asmeant.sound import RATE, Audio, silence
from asmeant.text.window import Update

_REST_AFTER_PREVIEW = 1.0  # times as long as it took: the cores are the user's too, and a stop finds them free
_TAIL_S = 0.4
_FILE_BLOCK_S = 0.02


class Feed:
    """Sound on its way to a pipeline. The queue has no limit, so a machine that falls behind loses none."""

    def __init__(self) -> None:
        self._blocks: SimpleQueue[Audio] = SimpleQueue()
        self._stopped = threading.Event()
        self._ended = threading.Event()
        self._stopped_at = 0.0

    def put(self, audio: Audio) -> None:
        if self.wants_sound():
            self._blocks.put(audio)

    def wants_sound(self) -> bool:
        return not self._ended.is_set() and not (self.stopped() and self._tail_left_s() <= 0)

    def stop(self) -> None:
        """The user has pressed stop. A word that is still being spoken may finish."""
        self._stopped_at = time.monotonic()
        self._stopped.set()
        self._blocks.put(silence(0))

    def end(self) -> None:
        """No more sound will come."""
        self._ended.set()
        self.stop()

    def stopped(self) -> bool:
        return self._stopped.is_set()

    def run(self, pipeline: Pipeline) -> None:
        """Returns once the feed has stopped and all text is final."""
        rested_at = 0.0
        while not self.stopped():
            pipeline.feed(self._take(None))
            if self.stopped() or not self._blocks.empty() or pipeline.anticipate():
                continue
            if (began := time.monotonic()) >= rested_at and pipeline.preview(self.stopped):
                rested_at = time.monotonic() + _REST_AFTER_PREVIEW * (time.monotonic() - began)
        pipeline.feed(self._take(0))
        if not self._ended.is_set():
            pipeline.anticipate(now=True)
            pipeline.feed(self._take(0))
            while pipeline.voice_is_on and not self._ended.is_set() and (left_s := self._tail_left_s()) > 0:
                pipeline.feed(self._take(left_s))
        self._ended.set()
        pipeline.feed(self._take(0))  # what came while the pipeline was behind
        pipeline.finish()

    def _tail_left_s(self) -> float:
        return self._stopped_at + _TAIL_S - time.monotonic()

    def _take(self, timeout_s: float | None) -> Audio:
        try:
            blocks = [self._blocks.get(timeout=timeout_s)]
        except Empty:
            return silence(0)
        while not self._blocks.empty():
            blocks.append(self._blocks.get())
        return np.concatenate(blocks)


def play(audio: Audio, parts: Parts, on_update: Callable[[float, Update], None]) -> None:
    """Feed a recording at speaking pace, with its end as the stop key. Times count from its first sample."""
    feed, size = Feed(), round(_FILE_BLOCK_S * RATE)
    pipeline = Pipeline(parts, lambda update: on_update(time.monotonic() - began, update))

    def speak() -> None:
        for start in range(0, len(audio), size):
            block = audio[start : start + size]
            time.sleep(max(0, began + (start + len(block)) / RATE - time.monotonic()))
            feed.put(block)
        feed.end()

    began = time.monotonic()
    threading.Thread(target=speak, name="playback", daemon=True).start()
    feed.run(pipeline)
