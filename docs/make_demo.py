"""Records docs/demo.gif: the real app makes a spoken correction in another program's text box.

    python docs/make_demo.py [--model base] [--output docs/demo.gif]

It needs Xvfb, openbox, xdotool and PulseAudio, as the end-to-end tests do. The film runs at the speed that it
was recorded at, so use a quiet machine.
"""

import argparse
import os
import sys
import tempfile
import time
from contextlib import ExitStack, closing, suppress
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from Xlib import X
from Xlib.display import Display

from asmeant import paths, settings
from asmeant.engine import control
from asmeant.errors import NotRunningError
from asmeant.recognizer.models import fetch

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.pulse import private_pulse
from support.speech import DINNER, DINNER_MEANT
from support.x11 import running, wait_for, x11_screen

WIDTH, HEIGHT = 720, 280
FRAMES_PER_S = 10
LARGEST_KB = 400
_CENTISECOND = Fraction(1, 100)  # a GIF's unit of time


class Camera:
    def __init__(self, display):
        self._root = display.screen().root
        self.shots = []

    def film(self, until=bool, most_s=60.0):
        deadline = time.monotonic() + most_s
        while (now := time.monotonic()) < deadline and not until():
            self.shots.append((now, self._root.get_image(0, 0, WIDTH, HEIGHT, X.ZPixmap, 0xFFFFFFFF).data))
            time.sleep(max(0, now + 1 / FRAMES_PER_S - time.monotonic()))


def state():
    with suppress(NotRunningError):
        return control.send("status")


def record(model, folder):
    settings.save(settings.Settings(model=str(model), theme="light", interface_language="en"))
    (paths.data_dir() / "welcomed").touch()
    with ExitStack() as stack:
        screen = stack.enter_context(x11_screen("-screen", "0", f"{WIDTH}x{HEIGHT}x24"))
        pulse = stack.enter_context(private_pulse())
        stack.enter_context(running([sys.executable, "-m", "asmeant"], env=pulse.env | screen.env, stderr=None))
        if not wait_for(lambda: state() == "idle", 120):
            sys.exit("The app did not become ready")
        box = stack.enter_context(screen.text_box(folder, "Notes", {"QT_SCALE_FACTOR": "2.5"}))
        screen.xdotool("windowmove", box.window, "0", "0", "windowsize", box.window, str(WIDTH - 2), str(HEIGHT))
        time.sleep(1)
        camera = Camera(stack.enter_context(closing(Display(screen.name))))
        camera.film(most_s=0.5)
        control.send("start")
        player = pulse.play(DINNER, wait=False)
        camera.film(until=lambda: player.poll() is not None)
        camera.film(until=lambda: box.text == DINNER_MEANT, most_s=15)
        camera.film(most_s=1)
        control.send("stop")
        camera.film(until=lambda: state() == "idle")
        camera.film(most_s=2)
        return camera.shots, box.text


def write_gif(shots, path):
    """With one palette and no dithering, a frame holds only what has changed."""
    graph = av.filter.Graph()
    source = graph.add_buffer(width=WIDTH, height=HEIGHT, format="bgra", time_base=_CENTISECOND)
    opaque, split = graph.add("format", "rgb24"), graph.add("split")
    choose, use = graph.add("palettegen", "max_colors=128"), graph.add("paletteuse", "dither=none")
    graph.link_nodes(source, opaque, split, use, graph.add("buffersink"))
    split.link_to(choose, 1)
    choose.link_to(use, 0, 1)
    graph.configure()
    for at_s, pixels in shots:
        frame = av.VideoFrame.from_ndarray(np.frombuffer(pixels, np.uint8).reshape(HEIGHT, WIDTH, 4), "bgra")
        frame.pts, frame.time_base = round((at_s - shots[0][0]) / _CENTISECOND), _CENTISECOND
        graph.push(frame)
    graph.push(None)
    with av.open(path, "w", format="gif") as gif:
        stream = gif.add_stream("gif", rate=1 / _CENTISECOND, width=WIDTH, height=HEIGHT, pix_fmt="pal8")
        for _ in shots:
            gif.mux(stream.encode(graph.pull()))
        gif.mux(stream.encode())


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", default="base", help="a Whisper model's name or folder")
    parser.add_argument("--output", type=Path, default=Path(__file__).with_name("demo.gif"))
    options = parser.parse_args()
    model = fetch(options.model, lambda *_: None).resolve()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["ASMEANT_HOME"] = folder
        shots, text = record(model, folder)
    write_gif(shots, options.output)
    size_kb = options.output.stat().st_size / 1000
    print(f"{options.output}: {shots[-1][0] - shots[0][0]:.1f} s, {size_kb:.0f} kB, ending on {text!r}")
    if text != DINNER_MEANT or size_kb > LARGEST_KB:
        sys.exit(f"It should end on {DINNER_MEANT!r}, and stay under {LARGEST_KB} kB")


if __name__ == "__main__":
    main()
