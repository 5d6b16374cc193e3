"""The bar that starts, pauses and stops a recording, with a level for each track."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QLabel, QMenu, QPushButton, QWidget

from asmeant.audio.microphone import microphones
from asmeant.engine.meetings.events import Levels, Recording
from asmeant.engine.meetings.notebook import Notebook
from asmeant.gui.background import in_background
from asmeant.gui.language import tr
from asmeant.gui.meetings.link import Link
from asmeant.gui.meetings.naming import named
from asmeant.gui.widgets import Meter, button, row
from asmeant.settings import Settings
from asmeant.store.exports import clock
from asmeant.store.meeting_records import Track

_METER_BARS = 16
_PUSHES_A_BAR = 3


class RecordingBar(QWidget):
    started = Signal(object)

    def __init__(self, link: Link, settings: Callable[[], Settings], change: Callable[..., None]) -> None:
        super().__init__()
        self._link, self._settings, self._change = link, settings, change
        self.state = Recording(None)
        self._starting = False
        self._with_others = True
        self.record = button(tr("Record"), self.toggle, "primary")
        self.pause = button(tr("Pause"), self.toggle_pause)
        self.sources = QPushButton(tr("Sources") + "    ", autoDefault=True)
        self.sources.setMenu(self._sources_menu())
        self.clock = named(QLabel(), tr("Time recorded"))
        self.clock.setProperty("role", "heading")
        self.meters: dict[Track, Meter] = {"me": Meter(_METER_BARS), "others": Meter(_METER_BARS)}
        self.meters["others"].setAccessibleName(tr("Level of the others"))
        self._levels = QWidget()
        self._others = QLabel(tr("Others"))
        me, others = row(QLabel(tr("Me")), self.meters["me"]), row(self._others, self.meters["others"])
        self._levels.setLayout(row(self.clock, me, others, margin=4, spacing=20))
        self.setLayout(row(self.record, self.pause, self.sources, self._levels, None))
        self.show_state(self.state)

    def toggle(self) -> None:
        if self.state.meeting:
            self._link.call(Notebook.stop)
        elif not self._starting:
            speakers: dict[Track, str] = {"me": tr("Me"), "others": tr("Others")}
            settings = self._settings()
            self._with_others = settings.record_others
            if not settings.record_others:
                del speakers["others"]
            values = tr("Untitled meeting"), speakers, settings.own_microphone, settings.others_input
            self._starting = True
            self._link.call(lambda notebook: notebook.record(*values), self.started.emit, self._not_started)

    def toggle_pause(self) -> None:
        self._link.call(Notebook.resume if self.state.paused else Notebook.pause)

    def show_state(self, state: Recording) -> None:
        self.state, recording = state, state.meeting is not None
        self._starting = False
        self.record.setText(tr("Stop") if recording else tr("Record"))
        self.pause.setText(tr("Resume") if state.paused else tr("Pause"))
        self.sources.setVisible(not recording)
        for widget in (self.pause, self._levels):
            widget.setVisible(recording)
        for widget in (self._others, self.meters["others"]):
            widget.setVisible(self._with_others)
        for meter in self.meters.values():
            meter.clear()
        if not recording:
            self.clock.setText(clock(0))

    def show_levels(self, levels: Levels) -> None:
        self.clock.setText(clock(levels.length_s))
        for track, peak in levels.peaks.items():
            for _ in range(_PUSHES_A_BAR):
                self.meters[track].push(peak)

    def _not_started(self, message: str) -> None:
        self._starting = False
        self._link.failed.emit(message)

    def _sources_menu(self) -> QMenu:
        menu = QMenu(self)
        self.own_microphone = QAction(tr("Only I speak into the microphone"), menu, checkable=True)
        self.own_microphone.triggered.connect(lambda: self._change(own_microphone=self.own_microphone.isChecked()))
        menu.addAction(self.own_microphone)
        menu.addSeparator()
        self._choices = QActionGroup(menu)
        self._choices.triggered.connect(self._choose)
        self._add_choice(menu, tr("The others are in this computer's sound"), "")
        self._add_choice(menu, tr("Record only the microphone"), None)
        inputs = menu.addMenu(tr("The others are on an input"))
        menu.aboutToShow.connect(self._tick_sources)
        menu.aboutToShow.connect(
            lambda: in_background(self, microphones, partial(self._add_inputs, inputs), failed=self._link.failed.emit)
        )
        return menu

    def _add_inputs(self, menu: QMenu, names: list[str]) -> None:
        menu.clear()
        for name in names:
            self._add_choice(menu, name.replace("&", "&&"), name)
        self._tick_sources()

    def _add_choice(self, menu: QMenu, text: str, device: str | None) -> None:
        """The device is empty for the computer's own sound, and None for no second track."""
        action = QAction(text, menu, checkable=True)
        action.setData(device)
        menu.addAction(self._choices.addAction(action))

    def _tick_sources(self) -> None:
        settings = self._settings()
        self.own_microphone.setChecked(settings.own_microphone)
        for action in self._choices.actions():
            action.setChecked(action.data() == (settings.others_input if settings.record_others else None))

    def _choose(self, action: QAction) -> None:
        self._change(record_others=action.data() is not None, others_input=action.data() or "")
