"""Times the running app under Xvfb, with a virtual microphone. Linux only, and outside CI.

python tests/time_app.py [COMMAND]    # the asmeant command to time; ASMEANT_HOME chooses its settings
"""

import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress

from asmeant.engine.control import send
from asmeant.errors import NotRunningError
from support.processes import cpu_s, family, resident_mb
from support.pulse import private_pulse
from support.speech import DINNER, DINNER_MEANT
from support.x11 import running, wait_for, x11_screen

ROUNDS = 10


def becomes(state):
    while True:
        with suppress(NotRunningError):
            if send("status") == state:
                return
        time.sleep(0.004)


def timed(*steps):
    began = time.perf_counter()
    for step in steps:
        step()
    return time.perf_counter() - began


def report(name, times_s):
    print(f"{name}: median {1000 * statistics.median(times_s):.0f} ms, most {1000 * max(times_s):.0f} ms")


def measure(command, screen, pulse, box):
    env = pulse.env | screen.env

    def hotkey():
        screen.xdotool("key", "ctrl+alt+space")

    with running([command], env=env, cwd="/") as app:
        print(f"Start to ready: {timed(lambda: becomes('idle')):.1f} s")
        to_microphone, toggles, stops = [], [], []
        for _ in range(ROUNDS):
            to_microphone.append(timed(hotkey, lambda: becomes("listening")))
            toggles.append(timed(lambda: subprocess.run([command, "toggle"], env=env, check=True)))
            becomes("idle")
        for _ in range(3):
            send("start")
            pulse.play(DINNER)
            stops.append(
                timed(hotkey, lambda: wait_for(lambda: box.text.endswith(DINNER_MEANT)), lambda: becomes("idle"))
            )
        report("Hotkey to microphone", to_microphone)
        report("asmeant toggle", toggles)
        report("Hotkey to final text, as the recording ends", stops)
        time.sleep(4)
        before_s = cpu_s(pids := family(app.pid))
        time.sleep(10)
        print(
            f"Idle for 10 s: {cpu_s(pids) - before_s:.2f} s of CPU, {resident_mb(pids):.0f} MB in {len(pids)} processes"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, x11_screen() as screen, private_pulse() as pulse:  # noqa: SIM117
        with screen.text_box(folder) as box:
            measure(sys.argv[1] if len(sys.argv) > 1 else "asmeant", screen, pulse, box)
