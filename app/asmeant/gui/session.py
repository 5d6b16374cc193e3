"""The running app without its windows: the settings, the engine and the history, as Qt signals."""

import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QEventLoop, QObject, Signal
from PySide6.QtGui import QGuiApplication

from asmeant import paths, settings
from asmeant.audio.chime import play_chime
from asmeant.audio.microphone import Microphone
from asmeant.desktop import autostart, detect
from asmeant.desktop.base import Desktop
from asmeant.engine.dictation import Dictation
from asmeant.engine.doctor import Route
from asmeant.engine.events import Dictated, Downloading, Event, Level, Notice, Pending, State, StateChanged
from asmeant.engine.hotkeys import SETTING_OF
from asmeant.engine.parts import Parts, load_parts
from asmeant.engine.take import OpenMicrophone
from asmeant.engine.worker import LoadParts
from asmeant.errors import SettingsError
from asmeant.gui.background import in_background, post
from asmeant.gui.language import tr, use_language
from asmeant.progress import Cancelled, Notify, Progress
from asmeant.settings import NewerFormatError, Settings
from asmeant.store.history import History

T = TypeVar("T")
HOTKEYS = list(SETTING_OF.values())
_NOT_THE_ENGINES = {
    "interface_language",
    "theme",
    "start_at_login",
    "sounds",
    "overlay",
    "save_history",
    "history_days",
    "record_others",
    "others_input",
    "own_microphone",
}


class Session(QObject):
    """For the interface's thread only, where every signal is emitted."""

    state_changed = Signal()
    level = Signal(float)
    pending = Signal(str)
    noticed = Signal(str)
    downloading = Signal()
    history_changed = Signal()
    hotkeys_taken = Signal()
    settings_changed = Signal(set)
    """Gives the names of those that changed."""

    def __init__(
        self,
        connect: Callable[[Callable[[str], None]], Desktop] = detect.connect,
        load: LoadParts = load_parts,
        open_microphone: OpenMicrophone = Microphone,
    ) -> None:
        super().__init__()
        self.state: State = "loading"
        self.download: Downloading | None = None
        self.last: Dictated | None = None
        self.notice = ""
        """The latest, until the next dictation or change of settings."""
        self.open_microphone = open_microphone
        self.settings = self._stored_settings()
        use_language(self.settings.interface_language)
        self._load_parts = load
        self._download_cancelled = threading.Event()
        self._disk = ThreadPoolExecutor(1, "disk")
        self._history = History()
        self._desktop = connect(partial(post, self, self._deliver_by_clipboard))
        publish = partial(post, self, self._on_event)
        self.dictation = Dictation(self.settings, self._desktop, publish, self._load, open_microphone)
        self.dictation.begun.add_done_callback(self._on_applied)
        self.with_history(History.load)
        self._configure_history()

    def change(self, **values: object) -> None:
        """Apply and save settings. Raises SettingsError for a bad value, and then changes nothing."""
        new = self.settings.changed(**values)
        changed = {name for name in values if getattr(new, name) != getattr(self.settings, name)}
        if not changed:
            return
        chords = [getattr(new, name) for name in HOTKEYS]
        if any(values.get(name) and chords.count(getattr(new, name)) > 1 for name in HOTKEYS):
            raise SettingsError(tr("Another of Asmeant's actions has that hotkey"))
        self.settings = new
        use_language(new.interface_language)
        self.on_disk(self, partial(settings.save, new))
        if changed - _NOT_THE_ENGINES:
            self.reload()
        if changed & {"save_history", "history_days"}:
            self._configure_history()
        if "start_at_login" in changed:
            self.on_disk(self, partial(autostart.set_start_at_login, new.start_at_login))
        self.settings_changed.emit(changed)

    def reload(self) -> None:
        """Have the engine take up the settings, the dictionary and the models as they are now."""
        self.notice = ""
        self.dictation.apply(self.settings).add_done_callback(self._on_applied)

    def release_hotkeys(self) -> None:
        """Let them through to our own windows, until the next `reload`."""
        self.dictation.apply(self.settings.changed(**dict.fromkeys(HOTKEYS, "")))

    def route(self) -> Route:
        """May be called on any thread."""
        return Route.of(self._desktop, self.dictation.hotkeys.lost)

    def cancel_download(self) -> None:
        self._download_cancelled.set()
        self.notify("The download was stopped. It resumes from Settings > Models")

    def notify(self, message: str) -> None:
        print(message, file=sys.stderr, flush=True)
        self.notice = tr(message)
        self.noticed.emit(self.notice)

    def on_disk(
        self,
        owner: QObject,
        work: Callable[[], T],
        done: Callable[[T], object] = lambda _: None,
        failed: Callable[[str], object] | None = None,
    ) -> None:
        """Reads and writes of our files happen in the order that they were asked for."""
        in_background(owner, work, done, failed=failed or self.notify, queue=self._disk)

    def with_history(self, change: Callable[[History], object]) -> None:
        self.on_disk(self, lambda: change(self._history))
        self.on_disk(self, lambda: None, lambda _: self.history_changed.emit())

    def read_history(self, owner: QObject, read: Callable[[History], T], done: Callable[[T], object]) -> None:
        self.on_disk(owner, lambda: read(self._history), done)

    def close(self) -> None:
        """Events flow meanwhile, so that a dictation in progress still reaches the clipboard and the history."""
        loop = QEventLoop()
        in_background(self, self.dictation.close, lambda _: loop.quit(), failed=lambda _: loop.quit())
        loop.exec()
        QGuiApplication.sendPostedEvents()
        self._disk.shutdown()
        self._history.close()

    def _stored_settings(self) -> Settings:
        try:
            return settings.load()
        except NewerFormatError:
            raise
        except SettingsError as error:
            try:
                aside = paths.set_aside(settings.settings_path())
            except OSError:
                raise error from None
            post(self, self.notify, f"The default settings are in use, and yours are kept as {aside.name}: {error}")
            return Settings()

    def _configure_history(self) -> None:
        self.with_history(
            partial(History.configure, saving=self.settings.save_history, days=self.settings.history_days)
        )

    def _load(self, wanted: Settings, progress: Progress, notify: Notify, earlier: Parts | None) -> Parts:
        """On the engine's thread."""

        def report(name: str, done_bytes: int, total_bytes: int) -> None:
            if self._download_cancelled.is_set() or (wanted.model, wanted.refiner) != (
                self.settings.model,
                self.settings.refiner,
            ):
                raise Cancelled("The download was stopped")
            progress(name, done_bytes, total_bytes)

        self._download_cancelled.clear()
        try:
            return self._load_parts(wanted, report, notify, earlier)
        finally:
            post(self, self._show_download, None)

    def _on_applied(self, _: object) -> None:
        post(self, self.hotkeys_taken.emit)

    def _show_download(self, download: Downloading | None) -> None:
        self.download = download
        self.downloading.emit()

    def _deliver_by_clipboard(self, text: str) -> None:
        QGuiApplication.clipboard().setText(text)
        self.notify("The dictation is on the clipboard: paste it where it belongs")

    def _on_event(self, event: Event) -> None:
        match event:
            case StateChanged(state):
                self._enter(state)
            case Level(peak):
                self.level.emit(peak)
            case Pending(text):
                self.pending.emit(text)
            case Notice(message):
                self.notify(message)
            case Downloading():
                self._show_download(event)
            case Dictated(raw, text):
                self.last = event
                self.with_history(lambda history: history.add(raw, text))

    def _enter(self, state: State) -> None:
        if self.settings.sounds and "listening" in (state, self.state):
            in_background(self, partial(play_chime, state == "listening"), failed=self.notify)
        if state == "listening":
            self.notice = ""
        self.state = state
        self.state_changed.emit()
