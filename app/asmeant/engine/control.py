"""The channel by which commands reach the running app, and which only this user can open.

It is a socket in a private folder, or a named pipe, and both ends must prove that they know a key
that lies in the user's data folder. `asmeant toggle` imports this, so it imports little.
"""

import json
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client, Connection, Listener, answer_challenge, deliver_challenge
from pathlib import Path

from asmeant import paths
from asmeant.errors import AsmeantError, NotRunningError

_ANSWER_S = 30
_RETRY_S = 2
_LONGEST_COMMAND = 100


def _card() -> Path:
    return paths.data_dir() / "control.json"


def send(command: str) -> str:
    """The app's answer. Its refusal is raised here."""
    try:
        card = json.loads(_card().read_bytes())
        with Client(card["address"]) as connection:
            key = bytes.fromhex(card["key"])
            answer_challenge(_ready(connection), key)
            deliver_challenge(connection, key)
            connection.send_bytes(command.encode())
            reply = json.loads(_ready(connection).recv_bytes())
    except (OSError, EOFError, ValueError, AuthenticationError) as error:
        raise NotRunningError("Asmeant is not running: start it with `asmeant`") from error
    if "error" in reply:
        raise AsmeantError(reply["error"])
    return str(reply["answer"])


def _ready(connection: Connection) -> Connection:
    if not connection.poll(_ANSWER_S):
        raise AsmeantError("Asmeant is running but does not answer")
    return connection


class AlreadyRunningError(AsmeantError):
    pass


@contextmanager
def single_instance() -> Iterator[None]:
    from filelock import FileLock, Timeout

    with ExitStack() as held:
        try:
            held.enter_context(FileLock(paths.data_dir() / "app.lock", mode=0o600).acquire(blocking=False))
        except Timeout as error:
            raise AlreadyRunningError("Asmeant is already running") from error
        except OSError as error:  # dictation needs no disk
            _warn("A second Asmeant could start beside this one", error)
        yield


def _warn(loss: str, error: OSError) -> None:
    print(f"{loss}: cannot write in {paths.data_dir()}: {error.strerror}", file=sys.stderr)


@contextmanager
def serve(answer: Callable[[str], str]) -> Iterator[None]:
    """Each command is answered on a thread of its own. On a full disk, the channel opens once there is room."""
    key, closed, opened = os.urandom(32), threading.Event(), ExitStack()

    def accept(listener: Listener) -> None:
        while not closed.is_set():
            with suppress(OSError):
                connection = listener.accept()
                threading.Thread(target=_reply, args=[connection, key, answer], name="command", daemon=True).start()

    def open_channel() -> None:
        with ExitStack() as unless_written:
            listener = unless_written.enter_context(Listener(backlog=32))
            paths.write_atomically(_card(), json.dumps({"address": listener.address, "key": key.hex()}).encode())
            opened.push(unless_written.pop_all())
        threading.Thread(target=accept, args=[listener], name="control", daemon=True).start()

    def keep_trying() -> None:
        while not closed.wait(_RETRY_S):
            with suppress(OSError):
                return open_channel()

    retries = threading.Thread(target=keep_trying, name="control-retries", daemon=True)
    try:
        open_channel()
    except OSError as error:
        _warn("The hotkeys and the menu work, but commands such as `asmeant toggle` do not yet", error)
        retries.start()
    with opened:
        try:
            yield
        finally:
            closed.set()
            if retries.is_alive():
                retries.join()  # or it could write the card after its removal
            with suppress(OSError):
                _card().unlink()


def _reply(connection: Connection, key: bytes, answer: Callable[[str], str]) -> None:
    def respond(command: str) -> None:
        try:
            result = {"answer": answer(command)}
        except Exception as error:
            result = {"error": str(error) or type(error).__name__}
        with suppress(OSError):
            connection.send_bytes(json.dumps(result).encode())

    with connection, suppress(OSError, EOFError, UnicodeError, AuthenticationError):
        deliver_challenge(connection, key)  # here, so that a client that stalls holds up no other
        answer_challenge(connection, key)
        command = connection.recv_bytes(_LONGEST_COMMAND).decode()
        # The process waits for this thread, so that `quit` gets its answer.
        responder = threading.Thread(target=respond, args=[command], name="answer", daemon=False)
        responder.start()
        responder.join()
