"""The command line. Results go to stdout, progress to stderr, and a failure is one line."""

import io
import os
import sys

from asmeant.errors import AsmeantError

REMOTE_COMMANDS = {
    "start": "Start dictating. Returns once the microphone delivers.",
    "stop": "Stop dictating.",
    "toggle": "Start or stop dictating.",
    "cancel": "Stop at once and erase nothing. `insert` types the words.",
    "undo": "Erase the last dictation.",
    "insert": "Type the text that is held, or the last dictation again.",
    "raw": "Replace the last dictation by the words as they were heard.",
    "status": "Print loading, idle, listening or finishing.",
    "quit": "Quit the running app.",
}


def remote(command: str) -> None:
    from asmeant.engine.control import send

    if answer := send(command):
        print(answer)


def share_cores() -> None:
    """Keep native libraries from spinning as they wait. It must run before they load.

    numpy's idle threads would take the cores that Whisper needs. And OpenMP's wait for each other:
    while another program has one of the cores, that makes the Refiner a hundred times slower.
    """
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("GOMP_SPINCOUNT", "1000")


def main() -> None:
    share_cores()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        if len(sys.argv) == 2 and sys.argv[1] in REMOTE_COMMANDS:
            remote(sys.argv[1])  # bound to keys, so they do not wait for the parser to load
        else:
            from asmeant.cli.commands import run

            run()
    except (AsmeantError, OSError) as error:
        sys.exit(f"asmeant: {' '.join(str(error).split())}")
    except Exception as error:
        if os.environ.get("ASMEANT_DEBUG"):
            raise
        sys.exit(f"asmeant: {type(error).__name__}: {' '.join(str(error).split())} (set ASMEANT_DEBUG=1 for more)")
