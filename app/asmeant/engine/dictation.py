"""Dictation: hotkeys and commands in, keys and events out.

One thread owns the state, and everything reaches it through one queue. It never waits for a model, so a
cancel is immediate.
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
from asmeant.desktop.typist import Delivered, Refused, Secret, Slept, Typist, TypistEvent, Waiting
from asmeant.engine.events import Event, Notice, Pending, State, StateChanged
from asmeant.engine.hotkeys import Hotkeys
from asmeant.engine.parts import Parts, load_parts
from asmeant.engine.past import Past, not_typed
from asmeant.engine.take import OpenMicrophone, Take, keep_unheard
from asmeant.engine.transcript import text_of
from asmeant.engine.worker import LoadParts, Worker
from asmeant.errors import AsmeantError, MicrophoneError
from asmeant.progress import Cancelled
from asmeant.settings import Settings
from asmeant.sound import Audio
from asmeant.text.window import Passage, Update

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
    unheard: list[Audio] = field(default_factory=list)
    """The stretches that crashed the recogniser."""
    slept: bool = False
    recognised: bool = False
    failed: bool = False
    delivered: Delivered | None = None
    shown: str = ""
    """What the typist had been given, as the user cancelled."""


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
        self._queue: SimpleQueue[Callable[[], object] | None] = SimpleQueue()
        self._worker = Worker(load, publish, lambda *found: self._queue.put(partial(self._recovered, *found)))
        self._sessions: deque[_Session] = deque()
        self._on_delivery: deque[Callable[[Delivered], object]] = deque()
        self._loads = 0
        self._closing = False
        self._past = Past(publish, lambda: self._settings.insert_hotkey)
        self._load_error: BaseException | None = None
        self.hotkeys = Hotkeys(desktop, self._on_desktop, publish)
        self._thread = threading.Thread(target=self._run, name="dictation", daemon=True)
        self.begun = self.apply(settings)
        """Done once the hotkeys are taken, and the models have begun to load."""
        self._queue.put(self._past.offer)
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
        return self._call(lambda: self._replace_last(self._past.last.raw))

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
        self._past.close()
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
        self._load()
        self.hotkeys.take(settings)

    def _load(self) -> None:
        self._loads += 1
        self._when_done(self._worker.load(self._settings), self._loaded)

    def _loaded(self, error: BaseException | None) -> None:
        self._loads -= 1
        if error and not isinstance(error, Cancelled) and str(error) != str(self._load_error):
            self._report(error)
        self._load_error = error
        self._worker.recover()

    def _start(self) -> _Session:
        if session := self._listening():
            return session
        if self._closing:
            raise AsmeantError("Asmeant is quitting")
        if self.parts is None and not self._loads:
            self._load()
            raise AsmeantError(str(self._load_error))
        session = _Session(Take(self._settings.microphone, self._open_microphone, self._queue.put, self._publish))
        self._sessions.append(session)
        if all(earlier.recognised for earlier in list(self._sessions)[:-1]):
            self._begin(session)
        job = self._worker.recognise(
            session.take.feed, lambda new: self._queue.put(partial(self._show, session, new)), session.unheard.append
        )
        self._when_done(job, partial(self._recognised, session))
        return session

    def _begin(self, session: _Session) -> None:
        if session.begun or session.take.cancelled:
            return
        session.begun = True
        self._on_delivery.append(partial(self._delivered, session))
        self._typist.begin(held=session.slept)

    def _stop(self, by_user: bool = True) -> None:
        if session := self._listening():
            session.by_user = by_user
            session.take.feed.stop()
            if session.failed:
                self._recognised(session, None)

    def _toggle(self) -> None:
        self._stop() if self._listening() else self._start()

    def _cancel(self) -> None:
        if any(session.begun and not session.delivered for session in self._sessions):
            self._typist.cancel()
        for session in self._sessions:
            if not session.take.cancelled:
                session.shown = text_of(session.passages + session.live) if session.begun else ""
                self._past.forget_cancelled()
            session.take.cancelled = True
            self._stop(by_user=False)
            session.take.close()

    def _slept(self) -> None:
        for session in self._sessions:
            session.slept = True
        self._stop(by_user=False)
        for session in self._sessions:
            session.take.close()

    def _watch_microphone(self) -> None:
        if session := self._listening():
            try:
                session.take.check_microphone()
            except MicrophoneError as error:
                self._stop(by_user=False)
                session.take.close(error)
                raise

    def _show(self, session: _Session, update: Update) -> None:
        session.passages += update.settled
        session.live = update.live
        self._begin(session)
        if not session.take.cancelled:
            self._typist.show(text_of(update.settled), text_of(update.live))

    def _recognised(self, session: _Session, error: BaseException | None) -> None:
        if error:
            session.failed = True
            if not isinstance(error, Cancelled):
                self._report(error)
                self._publish(Notice("What you say is kept, and is recognised as soon as that works again"))
            if session is self._listening():
                return  # it goes on recording until the user stops
        session.take.close()
        self._show(session, Update(session.live, []))
        session.recognised = True
        if not session.take.cancelled:
            self._typist.finish(session.by_user)
        self._conclude()

    def _delivered(self, session: _Session, delivered: Delivered) -> None:
        session.delivered = delivered
        self._conclude()

    def _conclude(self) -> None:
        while self._sessions and (first := self._sessions[0]).recognised and (first.delivered or not first.begun):
            session = self._sessions.popleft()
            delivered, take = session.delivered or Delivered("", False), session.take
            text = "" if delivered.secret else text_of(session.passages)
            if text:
                rest = not_typed(text, session.shown, delivered.held) if take.cancelled else None
                self._past.remember(session.passages, rest)
            if session.failed and take.recovery_file and not delivered.secret:
                self._worker.try_later(take.recovery_file)
                continue
            text_is_safe = take.cancelled or not text or not delivered.held or self._past.hold(delivered.held)
            if (delivered.secret or keep_unheard(session.unheard, self._publish)) and text_is_safe:
                take.forget()
            self._worker.recover()

    def _recovered(self, passages: list[Passage], unheard: list[Audio], file: Path) -> None:
        if text := text_of(passages):
            self._past.remember(passages)
        text_is_safe = not text or self._past.hold(text)
        if keep_unheard(unheard, self._publish) and text_is_safe:
            file.unlink(missing_ok=True)

    def _insert(self, text: str) -> None:
        self._require_rest()
        text, was_held = (text, False) if text else self._past.take()
        self._on_delivery.append(lambda delivered: was_held and self._past.hold(delivered.held))
        self._typist.insert(text)

    def _forget_sound(self) -> None:
        for session in self._sessions:
            if session.begun and not session.delivered:
                session.take.forget()

    def _replace_last(self, text: str) -> None:
        self._require_rest()
        self._typist.replace_last(text)

    def _require_rest(self) -> None:
        if self._sessions:
            raise AsmeantError("Stop the dictation first")

    def _hotkey(self, action: str, at: float) -> None:
        if action == "dictate":
            self.hotkeys.pressed(at, starting=not self._listening())
            self._toggle()
        else:
            {"cancel": self.cancel, "undo": self.undo, "insert": self.insert, "raw": self.swap_to_raw}[action]()

    def _let_go(self, at: float, down_s: float | None) -> None:
        if self.hotkeys.was_held(at, down_s):
            self._stop()

    # On other threads.

    def _on_desktop(self, event: DesktopEvent) -> None:
        match event:
            case HotkeyPressed(action):
                self._queue.put(partial(self._hotkey, action, time.monotonic()))
            case HotkeyReleased("dictate", down_s):
                self._queue.put(partial(self._let_go, time.monotonic(), down_s))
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
            case Secret():
                self._queue.put(self._forget_sound)
            case Slept():
                self._queue.put(self._slept)
            case Delivered():
                self._queue.put(lambda: self._on_delivery.popleft()(event))

    def _when_done(self, job: Future[None], then: Callable[[BaseException | None], None]) -> None:
        job.add_done_callback(lambda done: self._queue.put(partial(then, done.exception())))


def _settle(future: Future[None], error: BaseException | None) -> None:
    future.set_exception(error) if error else future.set_result(None)
