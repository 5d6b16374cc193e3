"""Makes the recogniser that the settings ask for, on the best device that works."""

import time
from collections.abc import Callable
from pathlib import Path

import ctranslate2

from asmeant import hardware, paths
from asmeant.errors import ModelError
from asmeant.progress import Progress
from asmeant.recognizer.base import Hint, Recognizer
from asmeant.recognizer.models import fetch
from asmeant.recognizer.server import ServerRecognizer
from asmeant.recognizer.whisper import Whisper
from asmeant.settings import Settings
from asmeant.sound import silence

_TRIAL_SPEECH_S = 5
_SMALL_OVER_BASE = 3.5
_KEEPS_UP = 0.5  # of the time that the speech took


def load_recognizer(settings: Settings, progress: Progress, notify: Callable[[str], None]) -> Recognizer:
    if settings.transcription_server:
        return ServerRecognizer(settings.transcription_server, settings.transcription_model)
    folder = fetch(automatic_model(progress) if settings.model == "auto" else settings.model, progress)
    fault = gpu_fault(folder) if settings.device != "cpu" else ""
    if fault and (settings.device == "cuda" or ctranslate2.get_cuda_device_count()):
        notify(f"Whisper runs on the CPU: {fault}")
    return Whisper(folder, "cuda" if fault is None else "cpu", hardware.threads())


def gpu_fault(folder: Path) -> str | None:
    """Why this model cannot run on CUDA, or None if it can."""
    if not ctranslate2.get_cuda_device_count():
        return "no CUDA device was found"
    return hardware.fault_in_child(_try_gpu, str(folder))


def _try_gpu(folder: str) -> None:
    Whisper(Path(folder), "cuda", 1)


def automatic_model(progress: Progress) -> str:
    """small if it keeps up with speech here, going by a trial of base. The choice is remembered."""
    record = paths.data_dir("models") / "automatic.txt"
    if record.exists() and (name := record.read_text().strip()) in ("base", "small"):
        return name
    folder = fetch("base", progress)
    if gpu_fault(folder) is None:
        name = "small"
    else:
        base = Whisper(folder, "cpu", hardware.threads())
        cost_s = min(_trial_s(base) for _ in range(3)) * _SMALL_OVER_BASE
        name = "small" if cost_s < _KEEPS_UP * _TRIAL_SPEECH_S else "base"
    try:
        paths.write_atomically(record, name.encode())
    except OSError as error:
        raise ModelError(f"Cannot write {record}: {error.strerror}") from error
    return name


def _trial_s(whisper: Whisper) -> float:
    start = time.perf_counter()
    whisper.preview(silence(_TRIAL_SPEECH_S), Hint(["en"]), lambda: False)
    return time.perf_counter() - start
