"""A process and its children, as Linux shows them."""

import os
from contextlib import suppress
from pathlib import Path


def _stat(pid):
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()


def alive(pid):
    with suppress(OSError):
        return _stat(pid)[0] != "Z"
    return False


def family(pid):
    members = [pid]
    for entry in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if int(_stat(entry.name)[1]) == pid and alive(entry.name):
                members.append(int(entry.name))
    return members


def models_process(pid):
    """The app's one child that runs models."""
    (child,) = (p for p in family(pid) if b"--multiprocessing-fork" in Path(f"/proc/{p}/cmdline").read_bytes())
    return child


def cpu_s(pids):
    return sum(int(ticks) for pid in pids for ticks in _stat(pid)[11:13]) / os.sysconf("SC_CLK_TCK")


def resident_mb(pids):
    """A library that several of them use counts several times."""
    return sum(int(_stat(pid)[21]) for pid in pids) * os.sysconf("SC_PAGE_SIZE") / 1e6


def count(pids, kind):
    """Of threads ("task") or handles ("fd")."""
    return sum(len(list(Path(f"/proc/{pid}/{kind}").iterdir())) for pid in pids)
