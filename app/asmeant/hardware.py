"""How many cores and how much memory to use, and whether a GPU really works."""

import ctypes
import os
import platform
import sys
from collections.abc import Callable
from contextlib import closing

from asmeant.child import Child, explained
from asmeant.errors import AsmeantError, CrashError

_MOST_THREADS = 8


def threads() -> int:
    """Whisper and the Refiner take these in turn. Beyond four, every other one is taken to share a core."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(_MOST_THREADS, max(min(usable, 4), usable // 2))


def release_memory() -> None:
    """glibc keeps what was freed: after a model has loaded, that is hundreds of megabytes."""
    if sys.platform == "linux" and platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def fault_in_child(trial: Callable[[str], object], argument: str) -> str | None:
    """Why a trial fails, if it does. A missing CUDA library kills the process, so it runs in another."""
    try:
        with closing(Child()) as child:
            child.call(explained, trial, argument)
    except CrashError:
        return "the trial crashed"
    except AsmeantError as error:
        return str(error).split("\n")[0]
    return None
