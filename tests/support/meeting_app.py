"""Run as a program: the notes window, with real devices and Whisper. It records until its input closes.

Then it plays the first line, and prints the lines as JSON. The arguments are the model and a screenshot's path.
"""

import json
import sys
import threading
import time

from PySide6.QtWidgets import QApplication

from asmeant.engine.parts import load_parts
from asmeant.gui.meetings import MeetingsWindow
from asmeant.gui.theme import use_theme
from asmeant.settings import Settings


def run_until(condition):
    while not condition():
        QApplication.processEvents()
        time.sleep(0.01)


def main(model, screenshot):
    use_theme("light")
    settings = Settings(model=model, refiner="off", languages=("en",), device="cpu")
    parts = load_parts(settings, lambda *_: None, lambda _: None)
    window = MeetingsWindow(lambda: parts, lambda: settings, settings.changed)
    window.show()
    window.bar.record.click()
    run_until(lambda: window.trouble.text() or window.bar.clock.text() >= "00:02")
    print(window.trouble.text() or "recording", flush=True)
    (reading := threading.Thread(target=sys.stdin.read)).start()
    run_until(lambda: not reading.is_alive())
    window.grab().save(screenshot)
    window.bar.record.click()
    run_until(lambda: not window.recording and not window.page.progress.isVisible())
    print(json.dumps([(line.track, line.text) for line in window.page.lines.rows if line.text]), flush=True)
    window.page.transcript.play_wanted.emit(window.page.lines.rows[0])
    over = time.monotonic() + 3
    run_until(lambda: time.monotonic() > over)
    window.shutdown()


if __name__ == "__main__":
    application = QApplication([])
    main(*sys.argv[1:])
