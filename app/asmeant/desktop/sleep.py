"""Noticing that the computer has slept, from its clocks alone."""

import sys
import time

LEAST_S = 15
"""Longer than the steps by which a clock is usually set right."""
LONGEST_STALL_S = 60
"""A machine that is short of memory can stand still for long. After this the user has given up on it."""


class Sleep:
    """For one thread."""

    def __init__(self) -> None:
        self._wall_s, self._running_s = time.time(), time.monotonic()

    def length_s(self, watching: bool) -> float:
        """How long it slept since the last call, or 0. A caller who is `watching` calls every second or sooner.

        On Linux and macOS the monotonic clock stands still in a sleep, so it shows however late we look. On
        Windows, and in a process that is frozen, both clocks run on, and only one who is watching can tell.
        """
        wall_s, running_s = time.time(), time.monotonic()
        passed_s, ran_s = wall_s - self._wall_s, running_s - self._running_s
        self._wall_s, self._running_s = wall_s, running_s
        if watching and max(passed_s, ran_s) >= (LEAST_S if sys.platform == "win32" else LONGEST_STALL_S):
            return max(passed_s, ran_s)
        return passed_s - ran_s if passed_s - ran_s >= LEAST_S else 0
