"""What reaches the app from outside: commands and signals. It works before Qt and the engine are there."""

import signal
import socket
import threading
from concurrent.futures import Future
from contextlib import suppress
from typing import TYPE_CHECKING, Literal

from asmeant.errors import AsmeantError

if TYPE_CHECKING:
    from asmeant.gui.session import Session

_PATIENCE_S = 25  # less than that of the command that waits for us
_METHODS = {
    "start": "start",
    "stop": "stop",
    "cancel": "cancel",
    "undo": "undo",
    "insert": "insert",
    "raw": "swap_to_raw",
}
_SHOW, _QUIT = b"s", b"q"


class Remote:
    """Requests for the interface are bytes in a socket, so they wait for the event loop and then wake it."""

    def __init__(self) -> None:
        self._session: Future[Session] = Future()
        self._inbox, self._outbox = socket.socketpair()
        self._outbox.setblocking(False)
        self._closed = threading.Event()
        self.quitting = False

    def take_signals(self) -> None:
        """Python runs a handler only between bytecodes, but it writes the signal's number at once."""
        signal.set_wakeup_fd(self._outbox.fileno())
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: None)

    def attach(self, session: "Session") -> None:
        self._session.set_result(session)

    def fileno(self) -> int:
        """It is readable while there is a request."""
        return self._inbox.fileno()

    def request(self) -> Literal["show", "quit"]:
        return "show" if self._inbox.recv(1) == _SHOW else "quit"

    def answer(self, command: str) -> str:
        """Called on the channel's threads."""
        if command == "status":
            return self._session.result().dictation.state if self._session.done() else "loading"
        if self.quitting and command != "quit":
            raise AsmeantError("Asmeant is quitting")
        if command == "route":
            return self._session.result().route().model_dump_json()
        if command == "toggle":
            self._session.add_done_callback(lambda ready: ready.exception() or ready.result().dictation.toggle())
        elif command == "show":
            self._outbox.send(_SHOW)
        elif command == "quit":
            self._outbox.send(_QUIT)
            self._closed.wait(_PATIENCE_S)  # so that `asmeant quit; asmeant` starts a new one
        elif command in _METHODS:
            self._perform(_METHODS[command])
        else:
            raise AsmeantError(f"There is no command {command!r}")
        return ""

    def close(self) -> None:
        with suppress(ValueError):  # only the main thread may, and only there were signals taken
            signal.set_wakeup_fd(-1)
        if not self._session.done():
            self._session.set_exception(AsmeantError("Asmeant could not start"))
        self._closed.set()
        self._inbox.close()
        self._outbox.close()

    def _perform(self, method: str) -> None:
        try:
            getattr(self._session.result().dictation, method)().result(_PATIENCE_S)
        except TimeoutError as error:
            raise AsmeantError("Asmeant is running but does not answer") from error
