"""Calls, requests and signals of xdg-desktop-portal, on a connection that carries our app id."""

import itertools
import logging
import queue
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from jeepney import DBusAddress, DBusErrorResponse, HeaderFields, MatchRule, message_bus, new_method_call
from jeepney.io.common import RouterClosed
from jeepney.io.threading import DBusRouter, open_dbus_connection
from jeepney.wrappers import unwrap_msg

from asmeant.desktop.base import APP_ID
from asmeant.errors import DesktopError

BUS_NAME, PATH = "org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop"
REGISTRY = "org.freedesktop.host.portal.Registry"
REQUEST, SESSION = "org.freedesktop.portal.Request", "org.freedesktop.portal.Session"
TIMEOUT_S = 5
ENDED = 2
"""The status of a request that neither succeeded nor was cancelled by the user."""

Options = dict[str, tuple[str, Any]]
"""A D-Bus `a{sv}`: each value comes after its signature."""

log = logging.getLogger(__name__)


class Portal:
    def __init__(self, connection: Any) -> None:
        self._router = DBusRouter(connection)
        self._tokens = (f"asmeant{number}" for number in itertools.count())
        self._lock = threading.Lock()
        self._handlers: dict[tuple[str, str, str], Callable[..., None]] = {}
        self._signals: queue.Queue[Any] = queue.Queue()
        self._router.filter(MatchRule(type="signal"), queue=self._signals)
        self._router.send(message_bus.AddMatch(MatchRule(type="signal", sender=BUS_NAME)))
        owner = MatchRule(type="signal", sender=message_bus.bus_name, member="NameOwnerChanged")
        owner.add_arg_condition(0, BUS_NAME)
        self._router.send(message_bus.AddMatch(owner))
        self.on(message_bus.interface, "NameOwnerChanged", self._on_owner_changed, message_bus.object_path)
        threading.Thread(target=self._dispatch, name="portal", daemon=True).start()
        self._register()

    def offers(self, interface: str) -> bool:
        try:
            self.call("org.freedesktop.DBus.Properties", "Get", "ss", interface, "version")
        except DesktopError:
            return False
        return True

    def call(
        self,
        interface: str,
        method: str,
        signature: str,
        *arguments: object,
        path: str = PATH,
        timeout_s: float = TIMEOUT_S,
    ) -> Any:
        message = new_method_call(DBusAddress(path, BUS_NAME, interface), method, signature, arguments)
        try:
            with self._lock:
                return unwrap_msg(self._router.send_and_get_reply(message, timeout=timeout_s))
        except (DBusErrorResponse, OSError, RouterClosed) as error:
            raise DesktopError(f"The desktop portal failed at {method}: {str(error) or 'no answer'}") from error

    def request(self, interface: str, method: str, signature: str, *arguments: object, options: Options) -> Any:
        """A call whose results come later, perhaps after a dialog: it waits for as long as the user takes."""
        token = self._token()
        sender = self._router.unique_name.lstrip(":").replace(".", "_")
        key = (f"{PATH}/request/{sender}/{token}", REQUEST, "Response")
        responses: queue.Queue[tuple[int, Options]] = queue.Queue()
        self._handlers[key] = lambda status, results: responses.put((status, results))
        try:
            self.call(interface, method, signature + "a{sv}", *arguments, options | {"handle_token": ("s", token)})
            status, results = responses.get()
        finally:
            del self._handlers[key]
        if status != 0:
            raise DesktopError(f"The desktop did not allow {interface.rpartition('.')[2]}")
        return {name: value for name, (_, value) in results.items()}

    def create_session(self, interface: str) -> str:
        results = self.request(interface, "CreateSession", "", options={"session_handle_token": ("s", self._token())})
        return str(results["session_handle"])

    def when_closed(self, session: str, then: Callable[[], None]) -> None:
        """Once, if the desktop ends the session."""

        def closed(*_: object) -> None:
            if self._handlers.pop((session, SESSION, "Closed"), None):
                then()

        self.on(SESSION, "Closed", closed, session)

    def close_session(self, session: str) -> None:
        self._handlers.pop((session, SESSION, "Closed"), None)
        with suppress(DesktopError):
            self.call(SESSION, "Close", "", path=session)

    def on(self, interface: str, signal: str, handler: Callable[..., None], path: str = PATH) -> None:
        """Handlers run on one thread, in the order of the signals and responses."""
        self._handlers[path, interface, signal] = handler

    def close(self) -> None:
        """The portal ends our sessions when we leave the bus."""
        with self._lock:  # jeepney's router must not be closed under a call
            self._router.close()
            self._router.conn.close()
        self._signals.put(None)

    def _register(self) -> None:
        """It must be the first call that a portal gets. Those before 1.19.4 have no registry, and need none."""
        try:
            self.call(REGISTRY, "Register", "sa{sv}", APP_ID, {})
        except DesktopError as error:
            log.info("%s", error)

    def _on_owner_changed(self, _name: str, old_owner: str, _new_owner: str) -> None:
        """A portal that dies says nothing of its sessions and requests. A call has the bus start the next."""
        if old_owner:
            self._register()
            for (_, interface, _), handler in list(self._handlers.items()):
                if interface == REQUEST:
                    handler(ENDED, {})
                elif interface == SESSION:
                    handler({})

    def _token(self) -> str:
        with self._lock:
            return next(self._tokens)

    def _dispatch(self) -> None:
        while (signal := self._signals.get()) is not None:
            fields = signal.header.fields
            key = (fields[HeaderFields.path], fields[HeaderFields.interface], fields[HeaderFields.member])
            if handler := self._handlers.get(key):
                handler(*signal.body)


def open_portal() -> Portal | None:
    """None where there is no session bus."""
    try:
        return Portal(open_dbus_connection(enable_fds=True))
    except (KeyError, OSError, RuntimeError, ValueError) as error:
        log.info("There is no session bus: %r", error)
        return None
