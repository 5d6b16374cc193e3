"""Audio and video files."""

from pathlib import Path

import av
import numpy as np
from faster_whisper import decode_audio

from asmeant.errors import InputError
from asmeant.sound import RATE, Audio

LONGEST_HOURS = 12


def read_audio(path: Path) -> Audio:
    try:
        with path.open("rb") as file:  # a name such as "http:x" must not be taken for an address
            with av.open(file, mode="r", metadata_errors="ignore") as container:
                if not container.streams.audio:
                    raise InputError(f"{path} has no sound track")
                if (container.duration or 0) / av.time_base > LONGEST_HOURS * 3600:
                    raise InputError(f"{path} is longer than the limit of {LONGEST_HOURS} hours")
            file.seek(0)
            return np.asarray(decode_audio(file, RATE), np.float32)
    except av.FFmpegError as error:
        raise InputError(f"{path} is not audio or video that can be read") from error
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}") from error
