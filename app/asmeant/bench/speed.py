"""Speed beside stock faster-whisper and a streaming peer: one model, one run, the same cores."""

import time
from collections.abc import Iterator, Sequence

import numpy as np
from tqdm import tqdm

from asmeant.bench.rates import error_rate, rate_name
from asmeant.bench.speed_clips import Clip, Clips
from asmeant.bench.stock import Stock
from asmeant.bench.timeline import Peer, Timeline
from asmeant.engine.live import play
from asmeant.engine.parts import Parts
from asmeant.engine.pipeline import transcribe
from asmeant.engine.transcript import raw_of, text_of
from asmeant.text.window import Update

Row = tuple[str, str]


class SpeedBench:
    def __init__(self, parts: Parts, stock: Stock, clips: Clips, peer: Peer | None, limit: int) -> None:
        self._parts, self._stock, self._clips, self._peer, self._limit = parts, stock, clips, peer, limit
        for warm_up in (stock.greedy, stock.batched):  # the second loads a VAD
            warm_up(clips.speech[0].audio, clips.speech[0].language)

    def latency(self) -> Iterator[Row]:
        for name, clips in (("5 s", self._clips.short()), ("20 s and more", self._clips.long())):
            step = max(1, len(clips) // self._limit)
            yield from self._latency(name, clips[::step][: self._limit])

    def accuracy(self) -> Iterator[Row]:
        """Whole clips with no previews. We detect the language; stock is told it."""
        for language, measure in (("en", "WER"), ("zh", "CER")):
            if clips := [clip for clip in self._clips.speech if clip.language == language]:
                texts = [clip.text for clip in clips]
                ours = [raw_of(transcribe(clip.audio, self._parts)) for clip in _progress(clips, measure)]
                stock = [self._stock.greedy(clip.audio, language) for clip in _progress(clips, f"Stock {measure}")]
                yield f"{measure} of {len(clips)} clips, {language}", _rates(texts, ours=ours, stock=stock)

    def noise(self) -> Iterator[Row]:
        typed = [clip.name for clip in self._clips.noise if text_of(transcribe(clip.audio, self._parts))]
        yield "Noise clips that give text", " ".join([f"{len(typed)} of {len(self._clips.noise)}", *typed])

    def files(self) -> Iterator[Row]:
        for clip in self._clips.recordings[: self._limit]:
            began = time.perf_counter()
            ours = raw_of(transcribe(clip.audio, self._parts))
            middle = time.perf_counter()
            stock = self._stock.batched(clip.audio, clip.language)
            times = f"ours {middle - began:.1f} s, batched {time.perf_counter() - middle:.1f} s"
            rates = _rates([clip.text], ours=[ours], stock=[stock])
            yield f"File of {clip.seconds:.0f} s", f"{times}; {rate_name(clip.text).upper()} {rates}"

    def _latency(self, name: str, clips: Sequence[Clip]) -> Iterator[Row]:
        waits: dict[str, list[float]] = {"ours": [], "stock": [], "peer": []}
        lags: dict[str, list[float]] = {"ours": [], "peer": []}
        texts: dict[str, list[str]] = {"ours": [], "stock": [], "peer": []}
        erased = kept = 0
        for clip in _progress(clips, name):
            began = time.perf_counter()
            texts["stock"].append(self._stock.greedy(clip.audio, clip.language))
            waits["stock"].append(time.perf_counter() - began)
            spoken = self._stock.word_ends(clip.audio, clip.language)
            timeline, raw = self._live(clip)
            erased, kept = erased + timeline.erased(), kept + len(timeline.text)
            timelines = {"ours": timeline} | ({"peer": self._peer(clip.audio, clip.language)} if self._peer else {})
            for system, shown in timelines.items():
                waits[system].append(shown.wait_s(clip.seconds))
                lags[system] += shown.lags_s(spoken)
                texts[system].append(raw if system == "ours" else shown.text)
        if clips:
            yield f"Stop to final text, {len(clips)} clips of {name}", _compared(waits)
            yield "  word to screen", _compared(lags)
            yield "  erased for each character kept", f"{erased / max(1, kept):.2f}"
            yield "  error rate, live", _rates([clip.text for clip in clips], **texts)

    def _live(self, clip: Clip) -> tuple[Timeline, str]:
        shown: list[tuple[float, str]] = []
        settled = []

        def on_update(time_s: float, update: Update) -> None:
            settled.extend(update.settled)
            shown.append((time_s, text_of(settled + update.live)))

        play(clip.audio, self._parts, on_update)
        return Timeline(shown), raw_of(settled)


def _progress(clips: Sequence[Clip], name: str) -> "tqdm[Clip]":
    return tqdm(clips, name, disable=None, leave=False)


def _rates(references: Sequence[str], **heard: Sequence[str]) -> str:
    return ", ".join(f"{system} {error_rate(references, texts):.1f}" for system, texts in heard.items() if texts)


def _compared(times_s: dict[str, list[float]]) -> str:
    """Median and 90th percentile, and how many times sooner our median is."""
    ours = max(float(np.median(times_s["ours"] or [0])), 1e-3)
    return "; ".join(
        f"{system} {np.median(values):.2f} s, p90 {np.percentile(values, 90):.2f}"
        + ("" if system == "ours" else f" ({np.median(values) / ours:.1f}x)")
        for system, values in times_s.items()
        if values
    )
