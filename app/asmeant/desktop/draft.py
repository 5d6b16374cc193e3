"""One dictation's words, set against what we have typed of them."""

from collections import deque
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import chain, islice

from asmeant.desktop.fitting import Seam, erasable, fit, identity, pieces
from asmeant.text.diff import Edit, tail_edit

CONTEXT_CHARS = 40
LOOKAHEAD_CHARS = 2000
WAITING_WORDS = 200


class Draft:
    """Settled words leave it as they reach the screen, so no step grows with the dictation."""

    def __init__(self) -> None:
        self._settled: deque[str] = deque()
        self._live: list[str] = []
        self._stuck: set[int] = set()
        """Which live words are on the screen where we may not erase them."""
        self._done: list[str] = []
        """What we typed and will not revise."""
        self._shown = ""
        """What we typed since, which ends at the caret."""
        self._before = ""
        self._seam: Seam = "opening"
        self._edit: Edit | None = None
        self._caret_known = True
        self._line_breaks = False
        self._revises = False
        self.origin = ""
        """What stood before the first word."""
        self.intact = True
        """Whether all that we typed stands just before the caret."""

    @property
    def typed(self) -> str:
        return "".join(self._done) + self._shown

    @property
    def context(self) -> str:
        """What we know to stand before the caret."""
        return (self._before + self._shown)[-CONTEXT_CHARS:] if self._caret_known else ""

    def place(self, before: str, shown: str, line_breaks: bool, revises: bool) -> None:
        """Start after `before`, in place of `shown`."""
        self.origin = self._before = before
        self._shown, self._line_breaks, self._revises = shown, line_breaks, revises

    def show(self, settled: str, live: str) -> None:
        final, fresh = pieces(settled), pieces(live)
        stuck = {new for old, new in _matches(self._live, final + fresh) if old in self._stuck} if self._stuck else ()
        self._settled.extend(piece for index, piece in enumerate(final) if index not in stuck)
        self._live, self._stuck = fresh, {index - len(final) for index in stuck if index >= len(final)}
        self._edit = None

    def finish(self) -> None:
        self._settled.extend(self._loose())
        self._live, self._stuck, self._edit = [], set(), None

    def stop_revising(self) -> None:
        if self._revises:
            self._freeze()
            self._revises = False

    def interrupt(self) -> None:
        """The caret may have moved."""
        self._freeze()
        self._caret_known = False
        self._before = self._before.rstrip(" ")  # the user may have typed after our space
        if not any(self._done):
            self.origin = self._before = ""

    def edit(self) -> Edit:
        """What to do next. It never erases what we may not."""
        if not self._edit:
            if not self.can_revise():
                self._freeze()
            self._edit = self._difference()
        return self._edit

    def can_revise(self) -> bool:
        erase = self._difference().erase
        return not erase or (self._revises and erasable(self._shown[-erase:]))

    def sent(self, part: Edit) -> None:
        """Take note of the start of `edit()`."""
        edit = self.edit()
        self._shown = self._shown[: len(self._shown) - part.erase] + part.insert
        self._edit = Edit(edit.erase - part.erase, edit.insert[len(part.insert) :])
        self._caret_known = True

    def waiting(self) -> str:
        """The last words that are not on the screen."""
        self._retire()
        skipped = max(0, len(self._settled) - WAITING_WORDS)
        owed = [*reversed([*islice(reversed(self._settled), WAITING_WORDS)]), *self._loose()]
        there = self._on_screen()
        return "".join(piece for index, piece in enumerate(owed, skipped) if index not in there).strip(" ")

    def held(self) -> str:
        """All the words that are not on the screen."""
        self._retire()
        there = self._on_screen()
        owed = chain(self._settled, self._loose())
        return "".join(piece for index, piece in enumerate(owed) if index not in there).strip(" ")

    def _loose(self) -> list[str]:
        return [piece for index, piece in enumerate(self._live) if index not in self._stuck]

    def _wanted(self) -> Iterator[str]:
        """The pieces that belong from the start of `_shown` on, as they are typed."""
        before, seam, room = self._before, self._seam, len(self._shown) + LOOKAHEAD_CHARS
        for piece in chain(self._settled, self._loose() if self._revises else ()):
            yield (text := fit(before, piece, seam, self._line_breaks))
            before, seam, room = (before + text)[-CONTEXT_CHARS:], "none", room - len(text)
            if room < 0:
                return

    def _difference(self) -> Edit:
        self._retire()
        wanted = "".join(self._wanted())
        return Edit(0, wanted[len(self._shown) :]) if wanted.startswith(self._shown) else tail_edit(self._shown, wanted)

    def _retire(self) -> None:
        while self._settled and self._shown.startswith(text := next(self._wanted())):
            self._settled.popleft()
            self._let_go(text)
            self._seam = "none"

    def _let_go(self, start: str) -> None:
        self._done.append(start)
        self._before, self._shown = (self._before + start)[-CONTEXT_CHARS:], self._shown[len(start) :]

    def _on_screen(self) -> set[int]:
        """Which of the wanted pieces are in `_shown`. A word that is half typed is not."""
        if not self._shown:
            return set()
        wanted, same, rest = list(self._wanted()), 0, self._shown
        while same < len(wanted) and rest.startswith(wanted[same]):
            same, rest = same + 1, rest[len(wanted[same]) :]
        if same < len(wanted) and wanted[same].startswith(rest):
            wanted = wanted[: same + 1]  # or the "a" of "and" would pass for a later word
        return {*range(same), *(same + new for _, new in _matches(pieces(rest), wanted[same:]))}

    def _freeze(self) -> None:
        """Give up the right to erase. What is on the screen is owed no longer."""
        self._retire()
        there, settled = self._on_screen(), len(self._settled)
        loose = [index for index in range(len(self._live)) if index not in self._stuck]
        self._stuck |= {loose[index - settled] for index in there if index >= settled}
        for index in sorted((index for index in there if index < settled), reverse=True):
            del self._settled[index]
        if self._shown:
            self._let_go(self._shown)
            self._seam = "resumed"
        self.intact, self._edit = not any(self._done), None


def _matches(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    """The positions of the words that two versions share."""
    matcher = SequenceMatcher(None, [*map(identity, old)], [*map(identity, new)], autojunk=False)
    return [(left + step, right + step) for left, right, size in matcher.get_matching_blocks() for step in range(size)]
