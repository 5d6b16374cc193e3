"""Which key to send next. It has no thread, clock or keyboard."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from asmeant.desktop.base import Desktop, Focus, Key
from asmeant.desktop.draft import Draft
from asmeant.desktop.profiles import UNKNOWN, profile_for
from asmeant.settings import Mode, Profile
from asmeant.text.diff import Edit

LOST_TRACK = "The last dictation cannot be changed: the caret may have moved since it was typed"
UNSAFE_TO_ERASE = "The last dictation cannot be changed: this app may count Backspace differently"
SLEPT = "The computer slept, so the dictation has ended"


@dataclass(frozen=True)
class Waiting:
    text: str
    """The end of the text that is not typed yet. Empty when there is none."""


@dataclass(frozen=True)
class Delivered:
    """Comes once for each `begin` and `insert`, in their order."""

    held: str
    """What never reached the target."""
    secret: bool
    """Whether it was spoken into a password field."""


@dataclass(frozen=True)
class Refused:
    reason: str


@dataclass(frozen=True)
class Secret:
    """The dictation under way goes into a password field."""


@dataclass(frozen=True)
class Slept:
    """The computer slept with text under way. What is left of it is held."""


TypistEvent = Waiting | Delivered | Refused | Secret | Slept


@dataclass(frozen=True)
class Stroke:
    edit: Edit
    key: Key | None
    """None for plain text."""
    delay_ms: int

    def send(self, desktop: Desktop) -> None:
        if self.key:
            desktop.press(self.key)
        else:
            desktop.type_text(self.edit.insert)


@dataclass
class _Job:
    draft: Draft = field(default_factory=Draft)
    replaces: bool = False
    finished: bool = False
    by_user: bool = True
    aimed: bool = False
    placed: bool = False
    stopped: bool = False
    """Whether it may send no more keys."""
    secret: bool = False
    window: str | None = None
    profile: Profile = UNKNOWN
    mode: Mode = "once"


class Planner:
    """Dictations, insertions and replacements are typed one after another, in the order that they came."""

    def __init__(
        self,
        sees_input: bool,
        profiles: Callable[[], Sequence[Profile]],
        emit: Callable[[TypistEvent], None],
        unknown: Profile = UNKNOWN,
    ) -> None:
        """`unknown` is for when the focus is hidden."""
        self._sees_input, self._profiles, self._emit, self._unknown = sees_input, profiles, emit, unknown
        self._jobs: deque[_Job] = deque()
        self._open: _Job | None = None
        self._last: _Job | None = None
        """The job whose text stands, whole, just before the caret."""
        self._context = ""
        self._window: str | None = None
        self._waiting = ""

    @property
    def busy(self) -> bool:
        return bool(self._jobs)

    def begin(self, held: bool = False) -> None:
        self.finish(by_user=False)
        self._open = _Job(stopped=held, profile=self._unknown)
        self._jobs.append(self._open)

    def show(self, settled: str, live: str) -> None:
        if self._open:
            self._open.draft.show(settled, live)

    def finish(self, by_user: bool = True) -> None:
        if job := self._open:
            job.draft.finish()
            job.finished, job.by_user, self._open = True, by_user, None

    def cancel(self) -> None:
        self._open = None
        while self._jobs:
            self._deliver()
        self.announce()

    def insert(self, text: str, replaces: bool = False) -> None:
        job = _Job(replaces=replaces, finished=True, profile=self._unknown)
        job.draft.show(text, "")
        self._jobs.append(job)

    def replace_last(self, text: str) -> None:
        if self._open:
            self._emit(Refused("The last dictation cannot be changed while another is under way"))
        else:
            self.insert(text, replaces=True)

    def interrupted(self) -> None:
        self._context, self._last = "", None
        if self._jobs and (job := self._jobs[0]).placed:
            job.draft.interrupt()
            if job.replaces:
                self._refuse(job, LOST_TRACK)

    def failed(self, reason: str) -> None:
        """The desktop let us down, so all that is queued is held."""
        if not all(job.stopped for job in self._jobs):
            self._emit(Refused(reason))
        for job in self._jobs:
            job.stopped = True
        self.interrupted()
        while self._jobs and self._jobs[0].finished:
            self._deliver()
        self.announce()

    def slept(self) -> None:
        """Hours may have passed, and the keys would go to a lock screen or to whatever has the focus now."""
        if self._jobs:
            self._emit(Slept())
        self.failed(SLEPT)

    def next(self, focus: Focus | None) -> Stroke | None:
        """The key that is due, if any. Once it is sent, `sent` must be told before anything else."""
        window = focus.window if focus else None
        if window != self._window:
            self._window = window
            self.interrupted()
        for job in self._jobs:
            self._aim(job, focus)
        while self._jobs:
            job = self._jobs[0]
            if not job.placed:
                self._place(job)
            if self._may_type(job) and (edit := job.draft.edit()):
                return self._stroke(edit, job.profile)
            if not job.finished:
                break
            self._deliver()
        return None

    def sent(self, stroke: Stroke) -> None:
        self._jobs[0].draft.sent(stroke.edit)

    def announce(self) -> None:
        """Tell what waits. This is for when keys pause: text that is being typed would only flicker."""
        parts = (job.draft.waiting() for job in self._jobs if not job.secret and not job.replaces)
        if (text := " ".join(filter(None, parts))) != self._waiting:
            self._waiting = text
            self._emit(Waiting(text))

    def _aim(self, job: _Job, focus: Focus | None) -> None:
        if not job.aimed and focus:
            job.window, job.profile = focus.window, profile_for(focus.app, self._profiles())
            job.mode = "append" if job.profile.mode == "revise" and not self._sees_input else job.profile.mode
        job.aimed = True
        if focus and focus.password and focus.window == job.window:
            if not job.secret and job is self._open:
                self._emit(Secret())
            job.secret = True
            job.mode = "append" if job.mode == "revise" else job.mode
            job.draft.stop_revising()

    def _place(self, job: _Job) -> None:
        job.placed = True
        before, shown = self._context if job.window == self._window else "", ""
        if job.replaces and self._last:
            before, shown = self._last.draft.origin, self._last.draft.typed
        job.draft.place(before, shown, job.profile.newline != "space", job.mode == "revise")
        if job.replaces and job.mode != "revise":
            self._refuse(job, UNSAFE_TO_ERASE)
        elif job.replaces and not (self._last and job.window == self._window):
            self._refuse(job, LOST_TRACK)
        elif job.replaces and not job.draft.can_revise():
            self._refuse(job, UNSAFE_TO_ERASE)

    def _may_type(self, job: _Job) -> bool:
        if job.stopped or job.window != self._window:
            return False
        # With the focus hidden, only the user's stop key says that the caret is where the text belongs.
        return job.mode != "once" or (job.finished and (job.by_user or job.window is not None))

    def _stroke(self, edit: Edit, profile: Profile) -> Stroke:
        if edit.erase:
            return Stroke(Edit(1, ""), "backspace", profile.key_delay_ms)
        if edit.insert[0] == "\n":
            return Stroke(Edit(0, "\n"), "enter" if profile.newline == "enter" else "shift+enter", profile.key_delay_ms)
        text = edit.insert[0] if self._sees_input else edit.insert.partition("\n")[0]
        return Stroke(Edit(0, text), None, profile.key_delay_ms)

    def _refuse(self, job: _Job, reason: str) -> None:
        if not job.stopped:
            job.stopped = True
            self._emit(Refused(reason))

    def _deliver(self) -> None:
        job = self._jobs.popleft()
        held = job.draft.held()
        if job.placed and self._sees_input and not job.stopped and job.window == self._window:
            self._context = "" if job.secret else job.draft.context
            if job.draft.typed or job.replaces:
                self._last = job if job.draft.intact and not job.secret else None
        if not job.replaces:
            if held and self._last is not job:
                self._last = None  # undo would erase the dictation before this one
            self._emit(Delivered(held, job.secret))
