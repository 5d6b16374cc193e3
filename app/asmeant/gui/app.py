"""The app's process. The control channel opens first, and only then are Qt and the engine imported."""

import sys
import time
from contextlib import ExitStack, closing, suppress

from asmeant import paths
from asmeant.engine import control
from asmeant.errors import AsmeantError
from asmeant.gui.remote import Remote

_OTHER_INSTANCE_S = 30


def run() -> int:
    """Runs until the user quits. If the app runs already, that one opens its window."""
    with closing(Remote()) as remote, ExitStack() as held:
        if not _become_the_instance(held):
            print("Asmeant is already running", file=sys.stderr)
            return 0
        remote.take_signals()
        paths.remove_drafts()
        held.enter_context(control.serve(remote.answer))
        _run_interface(remote)
    return 0


def _become_the_instance(held: ExitStack) -> bool:
    """One that holds the lock and does not answer is just starting or just quitting."""
    deadline = time.monotonic() + _OTHER_INSTANCE_S
    while True:
        try:
            held.enter_context(control.single_instance())
            return True
        except control.AlreadyRunningError:
            if time.monotonic() > deadline:
                raise
        with suppress(AsmeantError):
            control.send("show")
            return False
        time.sleep(0.1)


def _run_interface(remote: Remote) -> None:
    from asmeant.gui.application import make_application

    application = make_application()

    from asmeant.gui.session import Session
    from asmeant.gui.shell import Shell

    session = Session()
    try:
        remote.attach(session)
        shell = Shell(session)
        shell.obey(remote)
        shell.greet()
        shell.finish_meetings()
        application.exec()
        remote.quitting = True
        shell.close()
    finally:
        session.close()
