"""Dictation: hotkeys and commands in, keys and events out.

One thread owns the state, and everything reaches it through one queue. Models load and run on a
second thread, so that a cancel is immediate.
"""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue

from asmeant.audio.microphone import Microphone
from asmeant.desktop.base import Desktop, DesktopEvent, HotkeyPressed, HotkeyReleased
from asmeant.desktop.typist import Delivered, Refused, Typist, TypistEvent, Waiting
from asmeant.engine.events import Dictated, Event, Notice, Pending, State, StateChanged
from asmeant.engine.parts import Parts, load_parts
from asmeant.engine.take import OpenMicrophone, Take
from asmeant.engine.transcript import raw_of, text_of
from asmeant.engine.worker import LoadParts, Worker
from asmeant.errors import AsmeantError, MicrophoneError
from asmeant.recognizer.models import Cancelled
from asmeant.settings import Settings
from asmeant.text.window import Passage, Update

HOLD_S = 0.6
"""A hotkey that is down for longer than this stops the dictation as it is let go."""
_WATCH_S = 0.5

_log = logging.getLogger(__name__)


@dataclass
class _Session:
    take: Take
    by_user: bool = True
    begun: bool = False
    """Whether the typist has taken it up."""
    passages: list[Passage] = field(default_factory=list)
    live: list[Passage] = field(default_factory=list)
    recognised: bool = False
    failed: bool = False
    delivered: Delivered | None = None


class Dictation:
    """Public methods may be called from any thread. They return at once, with a future for the outcome."""

    def __init__(
        self,
        settings: Settings,
        desktop: Desktop,
        publish: Callable[[Event], None],
        load: LoadParts = load_parts,
        open_microphone: OpenMicrophone = Microphone,
    ) -> None:
        self.state: State = "loading"
        self._settings, self._desktop, self._publish = settings, desktop, publish
        self._open_microphone = open_microphone
        self._typist = Typist(desktop, lambda: self._settings.profiles, self._on_typist)
        self._queue: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self._worker = Worker(load, publish, self._on_recovered)
        self._sessions: deque[_Session] = deque()
        self._on_delivery: deque[Callable[[Delivered], None]] = deque()
        self._loads = 0
        self._closing = False
        self._pressed_at: float | None = None
        self._last = Dictated("", "")
        self._held = ""
        self._held_files: list[Path] = []
        self._thread = threading.Thread(target=self._run, name="dictation", daemon=True)
        self.apply(settings)
        self._thread.start()

    @property
    def parts(self) -> Parts | None:
        """None until the models have loaded."""
        return self._worker.parts

    def start(self) -> Future[None]:
        """The future is done once the microphone delivers."""
        outcome: Future[None] = Future()

        def begin() -> None:
            try:
                delivering = self._start().take.delivering
            except AsmeantError as error:
                outcome.set_exception(error)
                raise
            delivering.add_done_callback(lambda done: _settle(outcome, done.exception()))

        self._queue.put(begin)
        return outcome

    def stop(self) -> Future[None]:
        return self._call(self._stop)

    def toggle(self) -> Future[None]:
        return self._call(self._toggle)

    def cancel(self) -> Future[None]:
        """Nothing more is typed or erased. The words can still be inserted."""
        return self._call(self._cancel)

    def insert(self, text: str = "") -> Future[None]:
        """Type this text; or else what is held; or else the last dictation again."""
        return self._call(partial(self._insert, text))

    def undo(self) -> Future[None]:
        return self._call(partial(self._replace_last, ""))

    def swap_to_raw(self) -> Future[None]:
        return self._call(lambda: self._replace_last(self._last.raw))

    def apply(self, settings: Settings) -> Future[None]:
        """Use these settings, and the dictionary as it is stored now, from the next dictation on."""
        return self._call(partial(self._apply, settings))

    def close(self) -> None:
        """Blocks until a dictation in progress has been recognised. What is not typed by then is recovered later."""
        self._closing = True
        self._call(partial(self._stop, by_user=False)).result()
        self._worker.close()
        deadline = time.monotonic() + 3
        while self._sessions and time.monotonic() < deadline:
            time.sleep(0.02)
        self._queue.put(None)
        self._thread.join()
        self._typist.close()
        self._desktop.close()

    # On the thread that owns the state.

    def _run(self) -> None:
        while True:
            try:
                task = self._queue.get(timeout=_WATCH_S if self._listening() else None)
            except Empty:
                task = self._watch_microphone
            if task is None:
                return
            try:
                task()
            except Exception as error:
                self._report(error)
            self._update_state()

    def _call(self, task: Callable[[], object]) -> Future[None]:
        outcome: Future[None] = Future()

        def run() -> None:
            try:
                task()
            except Exception as error:
                outcome.set_exception(error)
                raise
            self._update_state()
            outcome.set_result(None)

        self._queue.put(run)
        return outcome

    def _report(self, error: BaseException) -> None:
        if not isinstance(error, AsmeantError):
            _log.error("Unexpected failure", exc_info=error)
        self._publish(Notice(str(error) or type(error).__name__))

    def _listening(self) -> _Session | None:
        return self._sessions[-1] if self._sessions and not self._sessions[-1].take.feed.stopped() else None

    def _update_state(self) -> None:
        session = self._listening()
        state: State = "loading" if self._loads else "idle"
        if session and session.take.delivering.done():
            state = "listening"
        elif len(self._sessions) > bool(session):
            state = "finishing"
        if state != self.state:
            self.state = state
            self._publish(StateChanged(state))

    def _apply(self, settings: Settings) -> None:
        self._settings = settings
        self._loads += 1
        self._when_done(self._worker.load(settings), self._loaded)
        chords = {action: getattr(settings, name) for action, name in _HOTKEYS.items() if getattr(settings, name)}
        if lost := self._desktop.listen(chords, self._on_desktop):
            names = ", ".join(chords.get(action, action) for action in lost)
            self._publish(Notice(f"These hotkeys cannot be had: {names}. Choose others, or bind `asmeant toggle`"))

    def _loaded(self, error: BaseException | None) -> None:
        self._loads -= 1
        if error:
            self._report(error)
        self._worker.recover()

    def _start(self) -> _Session:
        if session := self._listening():
            return session
        if self._closing:
            raise AsmeantError("Asmeant is quitting")
        session = _Session(Take(self._settings.microphone, self._open_microphone, self._queue.put, self._publish))
        self._sessions.append(session)
        if all(earlier.recognised for earlier in list(self._sessions)[:-1]):
            self._begin(session)
        job = self._worker.recognise(session.take.feed, lambda new: self._queue.put(partial(self._show, session, new)))
        self._when_done(job, partial(self._recognised, session))
        return session

    def _begin(self, session: _Session) -> None:
        if session.begun or session.take.cancelled:
            return
        session.begun = True
        self._on_delivery.append(partial(self._delivered, session))
        self._typist.begin()

    def _stop(self, by_user: bool = True) -> None:
        if session := self._listening():
            session.by_user = by_user
            session.take.feed.stop()

    def _toggle(self) -> None:
        self._stop() if self._listening() else self._start()

    def _cancel(self) -> None:
        if any(session.begun and not session.delivered for session in self._sessions):
            self._typist.cancel()
        for session in self._sessions:
            session.take.cancelled = True
            session.take.close()

    def _watch_microphone(self) -> None:
        if session := self._listening():
            try:
                session.take.check_microphone()
            except MicrophoneError as error:
                session.by_user = False
                session.take.close(error)
                raise

    def _show(self, session: _Session, update: Update) -> None:
        session.passages += update.settled
        session.live = update.live
        self._begin(session)
        if not session.take.cancelled:
            self._typist.show(text_of(update.settled), text_of(update.live))

    def _recognised(self, session: _Session, error: BaseException | None) -> None:
        session.take.close()
        self._show(session, Update(session.live, []))
        session.recognised, session.failed = True, error is not None
        if not session.take.cancelled:
            self._typist.finish(session.by_user and error is None)
        if error and not isinstance(error, Cancelled):
            self._report(error)
            self._publish(Notice("What you said is kept, and is recognised as soon as that works again"))
        self._conclude()

    def _delivered(self, session: _Session, delivered: Delivered) -> None:
        session.delivered = delivered
        self._conclude()

    def _conclude(self) -> None:
        while self._sessions and (session := self._sessions[0]).recognised and (session.delivered or not session.begun):
            self._sessions.popleft()
            dictated, file = Dictated(raw_of(session.passages), text_of(session.passages)), session.take.recovery_file
            delivered = session.delivered or Delivered("", False)
            if dictated.text and not delivered.secret:
                self._last = dictated
                self._publish(dictated)
            if session.failed and file and not delivered.secret:
                self._worker.try_later(file)
            elif delivered.held and not delivered.secret and not session.take.cancelled:
                self._hold(delivered.held, file)
            elif file:
                file.unlink(missing_ok=True)
            if not session.failed:
                self._worker.recover()

    def _recovered(self, passages: list[Passage], file: Path) -> None:
        if not (text := text_of(passages)):
            file.unlink(missing_ok=True)
            return
        self._last = Dictated(raw_of(passages), text)
        self._publish(self._last)
        self._hold(text, file)

    def _hold(self, text: str, file: Path | None) -> None:
        self._held = f"{self._held} {text.lstrip(' ')}" if self._held else text
        self._held_files += [file] if file else []
        how = self._settings.insert_hotkey or "`asmeant insert`"
        self._publish(Notice(f"Some text was not typed. Put the caret where it belongs, and use {how}"))

    def _insert(self, text: str) -> None:
        self._require_rest()
        files: list[Path] = []
        was_held = bool(self._held) and not text
        if was_held:
            text, files, self._held, self._held_files = self._held, self._held_files, "", []
        if not (text := text or self._last.text):
            raise AsmeantError("There is no dictation to insert")

        def inserted(delivered: Delivered) -> None:
            if delivered.held and was_held:
                self._held_files += files
                self._hold(delivered.held, None)
            else:
                for file in files:
                    file.unlink(missing_ok=True)

        self._on_delivery.append(inserted)
        self._typist.insert(text)

    def _replace_last(self, text: str) -> None:
        self._require_rest()
        self._typist.replace_last(text)

    def _require_rest(self) -> None:
        if self._sessions:
            raise AsmeantError("Stop the dictation first")

    def _hotkey(self, action: str) -> None:
        if action == "dictate":
            self._pressed_at = None if self._listening() else time.monotonic()
            self._toggle()
        else:
            {"cancel": self.cancel, "undo": self.undo, "insert": self.insert, "raw": self.swap_to_raw}[action]()

    def _let_go(self, at: float) -> None:
        if self._pressed_at is not None and at - self._pressed_at > HOLD_S:
            self._stop()
        self._pressed_at = None

    # On other threads.

    def _on_desktop(self, event: DesktopEvent) -> None:
        match event:
            case HotkeyPressed(action):
                self._queue.put(partial(self._hotkey, action))
            case HotkeyReleased("dictate"):
                self._queue.put(partial(self._let_go, time.monotonic()))
            case HotkeyReleased():
                pass
            case _:
                self._typist.interrupted()

    def _on_typist(self, event: TypistEvent) -> None:
        match event:
            case Waiting(text):
                self._publish(Pending(text))
            case Refused(reason):
                self._publish(Notice(reason))
            case Delivered():
                self._queue.put(lambda: self._on_delivery.popleft()(event))

    def _on_recovered(self, passages: list[Passage], file: Path) -> None:
        self._queue.put(partial(self._recovered, passages, file))

    def _when_done(self, job: Future[None], then: Callable[[BaseException | None], None]) -> None:
        job.add_done_callback(lambda done: self._queue.put(partial(then, done.exception())))


_HOTKEYS = {
    "dictate": "hotkey",
    "cancel": "cancel_hotkey",
    "undo": "undo_hotkey",
    "insert": "insert_hotkey",
    "raw": "raw_hotkey",
}


def _settle(future: Future[None], error: BaseException | None) -> None:
    future.set_exception(error) if error else future.set_result(None)
