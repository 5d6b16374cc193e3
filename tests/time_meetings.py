"""Times the windows, an import and a live meeting. Linux only, and outside CI.

    python tests/time_meetings.py windows                         # large stores, under Xvfb, with no models
    python tests/time_meetings.py import FILE... [--model NAME]   # in the notes window, under Xvfb
    python tests/time_meetings.py live MANIFEST [--minutes 30] [--model NAME]

ASMEANT_HOME chooses the settings and the models. Meetings go to a temporary folder. The memory that `live` prints
includes the clips and this script's imports, so its growth counts and its level does not.
"""

# ruff: noqa: E402  (the cores are shared out before numpy loads)

import argparse
import os
import random
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import closing, contextmanager
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median

from asmeant.cli import share_cores

share_cores()

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest

from asmeant import paths, settings
from asmeant.audio.files import read_audio
from asmeant.bench.manifest import load_manifest
from asmeant.engine.events import Notice
from asmeant.engine.meetings.events import Levels, Progress, Revised
from asmeant.engine.meetings.notebook import Notebook
from asmeant.engine.parts import load_parts
from asmeant.errors import AsmeantError
from asmeant.gui.application import make_application
from asmeant.gui.meetings import MeetingsWindow
from asmeant.gui.meetings.lines import TEXT
from asmeant.gui.preferences.dictionary import DictionaryPage
from asmeant.gui.preferences.window import page_names
from asmeant.gui.theme import use_theme
from asmeant.sound import RATE, silence
from asmeant.store import dictionary
from asmeant.store.exports import FORMATS, clock
from asmeant.store.history import History
from asmeant.store.meeting_records import Line
from asmeant.store.meetings import MeetingStore
from asmeant.text.dictionary import Entry
from support import processes
from support.meetings import CHINESE, SPEAKERS, fake_devices, until
from support.running_app import enter, running_app
from support.speech import DINNER_MEANT
from support.x11 import x11_screen

PATIENCE_S = 7200
LINE_S = 4
RARE = "Siobhan"  # said last, so that a search reads everything
LONG_CLIP_S, TURN_S, OVERLAP_S, BLOCK_S, PERIOD_S = 60, 20, 2, 0.1, 300


class Stopwatch:
    """Runs the event loop while it waits. A stall is the time between two ticks of a 5 ms timer."""

    def __init__(self, application):
        self._application, self._ticks = application, []
        self._timer = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(lambda: self._ticks.append(time.perf_counter()))
        self._timer.start()

    def waitUntil(self, condition, timeout=1000 * PATIENCE_S):
        """As qtbot's, for which it stands."""
        deadline = time.monotonic() + timeout / 1000
        while not condition():
            assert time.monotonic() < deadline, "waited in vain"
            self._application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    def drain(self, call):
        """Until a queue is empty and its answers are painted. One answer may ask for more, hence the rounds."""
        for _ in range(3):
            done = []
            call(lambda *_: None, done.append)
            self.waitUntil(done.__len__)
            self._application.processEvents()

    def time(self, name, steps, settle):
        """Prints the median and the worst of the steps. CPU time is this process's, without X and the models."""
        walls_s, cpus_s, stalls_s = [], [], []
        for step in steps:
            self._ticks, cpu_s = [began := time.perf_counter()], time.process_time()
            step()
            settle()
            walls_s.append(time.perf_counter() - began)
            cpus_s.append(time.process_time() - cpu_s)
            stalls_s.append(np.diff([*self._ticks, began + walls_s[-1]]).max())
        wall, cpu = (f"{1000 * median(s):6.0f} ms (most {1000 * max(s):5.0f})" for s in (walls_s, cpus_s))
        print(f"{name:<42} wall {wall}   CPU {cpu}   longest stall {1000 * max(stalls_s):4.0f} ms", flush=True)


@contextmanager
def on_screen():
    with x11_screen() as screen:
        os.environ.update(screen.env)
        application = make_application()
        try:
            yield Stopwatch(application)
        finally:
            application.shutdown()


def sentences(number, chance):
    """One in four is Chinese."""
    english = DINNER_MEANT.split()
    for index in range(number):
        words, gap = (english, " ") if index % 4 else (CHINESE, "")
        yield gap.join(chance.choices(words, k=chance.randint(3, 30)))


def fill_stores():
    """Returns the ids of the two meetings that are timed. The 200 others last half an hour each."""
    chance, meetings = random.Random(0), {}
    with closing(MeetingStore()) as store:
        for title, minutes in [("3 hours", 180), ("10 minutes", 10), *((f"Weekly {n}", 30) for n in range(200))]:
            texts = [*sentences(60 * minutes // LINE_S - 1, chance), "Bye." if minutes == 30 else f"Ask {RARE}."]
            lines = [Line([*SPEAKERS][n % 2], n * LINE_S, n * LINE_S + 3, f"Um, {t}", t) for n, t in enumerate(texts)]
            store.revise(meetings.setdefault(title, store.create(title, SPEAKERS)), lines)
    with closing(History()) as history:
        history.configure(saving=True, days=float("inf"))
        with history._database() as database:  # or each of them waits for the disk
            database.execute("PRAGMA synchronous = OFF")
        for text in [f"Ask {RARE}.", *sentences(9_999, chance)]:
            history.add(f"Um, {text}", text)
    names = ["".join(chance.choices(["ka", "lor", "min", "te", "su", "ber", "dan", "vi"], k=4)) for _ in range(2_000)]
    dictionary.save(Entry(f"{name.title()}{n}", "" if n % 4 else f"the {name}") for n, name in enumerate(names))
    settings.save(settings.Settings(save_history=True))
    return {title: meetings[title] for title in ("10 minutes", "3 hours")}


def scroll_steps(view):
    return [partial(QTest.keyClick, view.verticalScrollBar(), Qt.Key.Key_PageDown)] * 10


def letters(field, then=lambda: None):
    return [lambda letter=letter: (QTest.keyClick(field, letter), then()) for letter in RARE]


def time_notes(watch, app, meetings):
    def settle():
        watch.waitUntil(app.shell.windows["meetings"].isActiveWindow)
        watch.drain(app.shell.windows["meetings"].link.call)

    def edit(row):
        table.setCurrentIndex(page.lines.index(row, TEXT))
        QTest.keyClick(table, Qt.Key.Key_Return)
        enter(table.indexWidget(table.currentIndex()), "Mine.")
        watch.waitUntil(lambda: page.lines.rows[row].text == "Mine.")

    def search_at_once():
        sidebar._typing.stop()
        sidebar.refresh()

    watch.time("Notes window, 202 meetings: open", [partial(app.shell.open, "meetings")], settle)
    window = app.shell.windows["meetings"]
    page, table, sidebar = window.page, window.page.transcript, window.sidebar
    for title, meeting in meetings.items():
        watch.time(f"{title}: open", [partial(sidebar.chosen.emit, meeting)], settle)
        sidebar.choose(meeting)
        settle()
        assert page.meeting.title == title
        watch.time(f"{title}: scroll a page", scroll_steps(table), settle)
        watch.time(f"{title}: edit a line", [partial(edit, row) for row in range(100, 105)], settle)
        watch.time(f"{title}: search, a letter", letters(sidebar.search, search_at_once), settle)
        assert table.currentIndex().data() == f"Ask {RARE}."
        watch.time(f"{title}: clear the search", [lambda: (sidebar.search.clear(), search_at_once())], settle)
        for format in FORMATS:
            path = paths.data_dir() / f"{title}.{format}"
            watch.time(f"{title}: export {format}", [partial(page.export, meeting, format, path)] * 3, settle)
            assert RARE.encode() in path.read_bytes() or format == "docx"
    window.close()


def time_history_and_dictionary(watch, app):
    def settle(name):
        watch.waitUntil(app.shell.windows[name].isActiveWindow)
        watch.drain(partial(app.session.on_disk, app.session))

    shown = partial(settle, "history")
    watch.time("History, 10,000 dictations: open", [partial(app.shell.open, "history")], shown)
    history = app.shell.windows["history"]
    watch.time("History: scroll a page", scroll_steps(history.list), shown)
    watch.time("History: search, a letter", letters(history.search), shown)
    assert history.list.count() == 1
    history.close()
    shown = partial(settle, "settings")
    watch.time("Settings: open", [partial(app.shell.open, "settings")], shown)
    window = app.shell.windows["settings"]
    turn = partial(window.sidebar.setCurrentRow, page_names().index("Dictionary"))
    watch.time("Dictionary, 2,000 entries: open", [turn], shown)
    page = window.findChild(DictionaryPage)
    watch.time("Dictionary: scroll a page", scroll_steps(page.table), shown)
    adding = [partial(enter, page.written, f"{RARE}{n}") for n in range(3)]
    watch.time("Dictionary: add, until the engine has it", adding, app.settle)
    assert page.table.model().rowCount() == 2_003


def time_windows():
    meetings = fill_stores()
    with on_screen() as watch, running_app(watch) as app:
        time_notes(watch, app, meetings)
        time_history_and_dictionary(watch, app)


def time_import(watch, window, file):
    ended = []

    def note(event):
        if isinstance(event, Progress) and (event.task, event.done) == ("transcribing", None):
            ended.append(event)

    def settle():
        watch.waitUntil(lambda: ended or window.trouble.text())
        if trouble := window.trouble.text():
            raise AsmeantError(trouble)
        watch.drain(window.link.call)

    window.link.happened.connect(note)
    watch.time(f"{file.name}: start to last line", [partial(window.import_file, file)], settle)
    print(f"  {clock(window.page.meeting.length_s)} of sound, {len(window.page.lines.rows)} lines")


def time_imports(parts, files):
    with on_screen() as watch:
        use_theme("light")
        window = MeetingsWindow(lambda: parts, lambda: parts.style.settings, print, fake_devices())
        window.show()
        watch.waitUntil(window.isActiveWindow)
        watch.drain(window.link.call)
        try:
            for file in files:
                time_import(watch, window, file)
        finally:
            window.shutdown()


def blocks(speech, delay_s):
    """One track: a turn of speech and a turn of faint noise, each overlapping the other track's by a little."""
    noise, size, position = np.random.default_rng(delay_s), round(BLOCK_S * RATE), 0
    for index in count():
        block = noise.normal(0, 1e-4, size).astype(np.float32)
        if (at_s := index * BLOCK_S - delay_s) >= 0 and at_s % (2 * TURN_S) < TURN_S + OVERLAP_S:
            block += speech.take(range(position, position := position + size), mode="wrap")
        yield block


class Lags:
    """When each line last changed, on the meeting's clock."""

    def __init__(self):
        self.origin, self.lines = float("inf"), {}

    def on_event(self, event):
        match event:
            case Levels():
                self.origin = min(self.origin, time.monotonic() - event.length_s)
            case Revised():
                for line in event.lines:
                    if line.id not in self.lines or self.lines[line.id][0].text != line.text:
                        self.lines[line.id] = line, time.monotonic()
            case Notice():
                print(f"Notice: {event.message}", flush=True)

    def report(self, memory_mb, length_s):
        periods = defaultdict(list)
        for line, shown_at in self.lines.values():
            if line.text:
                periods[min(line.end_s // PERIOD_S, len(memory_mb) - 1)].append(shown_at - self.origin - line.end_s)
        for period, megabytes in enumerate(memory_mb):
            lags_s = periods[period]
            lag = f"lag median {median(lags_s):.1f} s, worst {max(lags_s):.1f} s" if lags_s else "no lag to tell"
            print(f"To {clock(min(length_s, (period + 1) * PERIOD_S))}: {len(lags_s)} lines, {lag}, {megabytes:.0f} MB")


def time_live(parts, manifest, minutes):
    """The tracks have different clips, or one would be taken for the other's echo."""
    clips = [audio for row in load_manifest(manifest) if len(audio := read_audio(row.path)) >= LONG_CLIP_S * RATE]
    if len(clips) < 2:
        raise AsmeantError(f"{manifest} needs two clips of at least {LONG_CLIP_S} s")
    tracks = [blocks(np.concatenate(clips[n::2]), n * TURN_S) for n in range(2)]
    del clips
    lags, devices, memory_mb, last = Lags(), fake_devices(), [], round(60 * minutes / BLOCK_S)
    with closing(Notebook(lambda: parts, lambda: parts.style.settings, lags.on_event, devices)) as notebook:
        notebook.record("Timing", SPEAKERS)
        began = time.monotonic()
        for index in range(1, last + round(3 / BLOCK_S)):  # a pause ends the last line, as it does the others
            time.sleep(max(0, began + index * BLOCK_S - time.monotonic()))
            for device, track in zip((devices.microphone, devices.system_audio), tracks, strict=True):
                device.hear(next(track) if index <= last else silence(BLOCK_S))
            if index == last or (index < last and index % round(PERIOD_S / BLOCK_S) == 0):
                memory_mb.append(processes.resident_mb(processes.family(os.getpid())))
        notebook.stop()
        until(lambda: not notebook.store.unfinished(), PATIENCE_S)
    lags.report(memory_mb, 60 * minutes)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(dest="part", required=True)
    _, importing, live = map(commands.add_parser, ["windows", "import", "live"])
    importing.add_argument("files", type=Path, nargs="+")
    live.add_argument("manifest", type=Path)
    live.add_argument("--minutes", type=float, default=30)
    for command in (importing, live):
        command.add_argument("--model", help="in place of the settings' Whisper model")
    options = parser.parse_args()
    if options.part != "windows":
        chosen = settings.load()
        parts = load_parts(chosen.changed(model=options.model or chosen.model), lambda *_: None, print)
    with tempfile.TemporaryDirectory() as os.environ["ASMEANT_HOME"]:
        if options.part == "windows":
            time_windows()
        elif options.part == "import":
            time_imports(parts, options.files)
        else:
            time_live(parts, options.manifest, options.minutes)


if __name__ == "__main__":
    try:
        main()
    except AsmeantError as error:
        sys.exit(str(error))
