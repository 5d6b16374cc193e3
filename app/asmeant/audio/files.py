"""Audio and video files. faster-whisper's own reader drops all that follows a damaged packet."""

from collections.abc import Iterator
from io import BufferedReader
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer

from asmeant.errors import InputError
from asmeant.sound import RATE, Audio, silence

LONGEST_HOURS = 12
_BLOCK = 5 * RATE


def read_audio(path: Path) -> Audio:
    return np.concatenate([silence(0), *(block for block, _ in stream_audio(path))])


def stream_audio(path: Path) -> Iterator[tuple[Audio, float]]:
    """Each block, with the share of the file that is done."""
    try:
        # A name such as "http:x" must not be taken for an address, nor may a playlist name other files.
        with (
            path.open("rb") as file,
            av.open(
                _not_empty(file, path), mode="r", metadata_errors="ignore", options={"protocol_whitelist": "none"}
            ) as container,
        ):
            if not container.streams.audio:
                raise InputError(f"{path} has no sound track")
            stated_s, done_s = (container.duration or 0) / av.time_base, 0.0
            for block in _blocks(container):
                done_s += len(block) / RATE
                if max(stated_s, done_s) > LONGEST_HOURS * 3600:
                    raise InputError(f"{path} is longer than the limit of {LONGEST_HOURS} hours")
                yield block, min(1, done_s / stated_s) if stated_s else 0
    except av.FFmpegError as error:
        raise InputError(f"{path} is not audio or video that can be read") from error
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}") from error


def _not_empty(file: BufferedReader, path: Path) -> BufferedReader:
    """PyAV would seek before its start, and print a traceback."""
    if not file.peek(1):
        raise InputError(f"{path} is empty")
    return file


def _blocks(container: InputContainer) -> Iterator[Audio]:
    form, resampler = None, av.AudioResampler()
    for frame in _frames(container):
        if form != (form := (frame.format.name, frame.layout.name, frame.rate)):  # joined recordings change it
            yield from _resampled(resampler, None)
            resampler = av.AudioResampler("s16", "mono", RATE, _BLOCK)
        frame.pts = None
        yield from _resampled(resampler, frame)
    yield from _resampled(resampler, None)


def _frames(container: InputContainer) -> Iterator[av.AudioFrame]:
    for packet in container.demux(container.streams.audio[0]):
        try:
            yield from packet.decode()
        except av.InvalidDataError:  # a recording that was cut off ends in half a packet
            continue


def _resampled(resampler: av.AudioResampler, frame: av.AudioFrame | None) -> Iterator[Audio]:
    return (block.to_ndarray()[0].astype(np.float32) / np.float32(32767) for block in resampler.resample(frame))
