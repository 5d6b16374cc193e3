"""Another live transcriber, run by its own Python, to time beside us."""

import base64
import json
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from subprocess import PIPE, Popen
from tempfile import TemporaryFile
from typing import IO

from asmeant import hardware
from asmeant.bench.speed_clips import Clip
from asmeant.bench.timeline import Peer, Timeline
from asmeant.errors import InputError, ModelError
from asmeant.recognizer.models import KNOWN
from asmeant.sound import RATE, Audio, to_pcm

_DRIVER = Path(__file__).with_name("peer_driver.py")
_WARM_UP_S = 3


@contextmanager
def running_peer(name: str, python: Path, folder: Path, warm_up: Clip) -> Iterator[Peer]:
    """The peer stays loaded. It polls even when idle, so it is suspended between clips."""
    if sys.platform == "win32":
        raise InputError("A peer can be timed only on Linux and macOS")
    with TemporaryFile("w+", errors="replace") as log:
        process = _start(python, _setup(name, folder), log)

        def play(audio: Audio, language: str) -> Timeline:
            _signal(process, signal.SIGCONT)
            answer = _ask(process, json.dumps({"pcm": base64.b64encode(to_pcm(audio)).decode(), "language": language}))
            if not answer:
                log.seek(0)
                cause = log.read().strip().rpartition("\n")[2] or "it gave no reason"
                raise ModelError(f"{name} stopped in {python}: {cause}")
            _signal(process, signal.SIGSTOP)
            return Timeline([(time_s, text) for time_s, text in json.loads(answer)])

        try:
            play(warm_up.audio[: _WARM_UP_S * RATE], warm_up.language)
            yield play
        finally:
            _signal(process, signal.SIGKILL)
            process.communicate()


def _setup(name: str, folder: Path) -> dict[str, str]:
    setup = {"name": name, "folder": str(folder)}
    if name != "whisperlivekit":
        return setup
    if folder.name not in KNOWN:
        raise InputError(f"{name} needs a model, or a folder, named one of {', '.join(KNOWN)}: not {folder.name}")
    return setup | {"size": folder.name, "checkpoint": KNOWN[folder.name][1]}


def _start(python: Path, setup: dict[str, str], log: IO[str]) -> Popen[str]:
    same_cores = os.environ | {"OMP_NUM_THREADS": str(hardware.threads()), "CUDA_VISIBLE_DEVICES": ""}
    command = [str(python), "-P", str(_DRIVER), json.dumps(setup)]
    try:
        return Popen(command, stdin=PIPE, stdout=PIPE, stderr=log, env=same_cores, text=True, process_group=0)
    except OSError as error:
        raise InputError(f"Cannot run {python}: {error.strerror}") from error


def _ask(process: Popen[str], request: str) -> str:
    """Empty if the process has ended."""
    assert process.stdin and process.stdout
    with suppress(BrokenPipeError):
        print(request, file=process.stdin, flush=True)
    return process.stdout.readline()


def _signal(process: Popen[str], number: int) -> None:
    with suppress(ProcessLookupError, PermissionError):  # macOS gives the second for a group that has just died
        os.killpg(process.pid, number)
