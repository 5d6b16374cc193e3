"""What a desktop must do for us, and what it tells us."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal, Protocol

APP_ID = "io.github.asmeant.Asmeant"

Key = Literal["backspace", "enter", "shift+enter"]


@dataclass(frozen=True)
class Focus:
    window: str
    """Differs between windows, and stays the same for one."""
    app: str
    """The window class, app id or program name, in lower case. Empty if unknown."""
    password: bool = False
    """True only where we know that a password field has the focus."""


@dataclass(frozen=True)
class HotkeyPressed:
    action: str


@dataclass(frozen=True)
class HotkeyReleased:
    action: str
    down_s: float | None = field(default=None, compare=False)
    """How long the key was down, where the desktop times its keys. On a busy machine we hear of them late."""


@dataclass(frozen=True)
class UserInput:
    """A key or click that is not ours, not a hotkey and not a modifier; or a change of focus."""


DesktopEvent = HotkeyPressed | HotkeyReleased | UserInput


class Desktop(Protocol):
    """Methods raise `DesktopError`. One thread at a time sends keys, and none is ever left down."""

    name: str
    """The route that text takes, for `asmeant doctor`."""
    sees_input: bool
    """Whether every key and click of the user's reaches us as `UserInput`."""
    only_copies: bool
    """Whether all text goes to the clipboard, and no key to any window."""

    def listen(self, hotkeys: Mapping[str, str], on_event: Callable[[DesktopEvent], None]) -> list[str]:
        """Watch these chords, by action, in place of any earlier ones. Returns those that cannot be had.

        `on_event` is called on another thread and only enqueues. Auto-repeat gives no events.
        """

    def focus(self) -> Focus | None:
        """None where the desktop hides it."""

    def modifier_down(self) -> bool:
        """Whether the user holds a key that would alter ours."""

    def settle(self) -> None:
        """Return once all input so far has been passed to `on_event`."""

    def type_text(self, text: str) -> None:
        """Insert text that holds no control character. Where input is seen, it is one character at a time."""

    def press(self, key: Key) -> None: ...

    def close(self) -> None: ...
