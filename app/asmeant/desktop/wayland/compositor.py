"""Our connection to the compositor, shared between threads."""

import select
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from pywayland.client.display import Display
from pywayland.protocol.wayland import WlSeat
from pywayland.protocol_core.interface import Interface

from asmeant.errors import DesktopError

LOST = "The connection to the Wayland compositor is lost"


class Compositor:
    def __init__(self) -> None:
        self._display = Display()
        try:
            self._display.connect()
        except ValueError as error:
            raise DesktopError("There is no display to type into: nothing answers at WAYLAND_DISPLAY") from error
        self._lock = threading.RLock()
        self._globals: dict[str, int] = {}
        self._registry = self._display.get_registry()
        self._registry.dispatcher["global"] = self._on_global
        self.sync()
        self.seat = self.bind(WlSeat) if self.offers(WlSeat) else None
        self._stop, self._stopped = socket.socketpair()
        self._reader = threading.Thread(target=self._read, name="wayland", daemon=True)
        self._reader.start()

    def offers(self, interface: type[Interface]) -> bool:
        return interface.name in self._globals

    def bind(self, interface: type[Interface]) -> Any:
        """Call this within `exchange`, and set the handlers there too, or the first events are missed."""
        return self._registry.bind(self._globals[interface.name], interface, 1)

    def adopt(self, proxy: Any) -> None:
        """pywayland gives an object made by an event to the oldest connection. Freed after ours, it would crash."""
        proxy._display._children.discard(proxy)
        proxy._display = self._display
        self._display._children.add(proxy)

    @contextmanager
    def exchange(self) -> Iterator[None]:
        """Make requests within this. By its end the compositor has acted on them, and its events are handled."""
        with self._lock:
            if self._display.destroyed:
                raise DesktopError(LOST)
            yield
            if self._display.roundtrip() < 0:
                raise DesktopError(LOST)

    def sync(self) -> None:
        with self.exchange():
            pass

    def close(self) -> None:
        self._stop.close()
        self._reader.join()
        self._stopped.close()
        with self._lock:
            self._display.disconnect()

    def _on_global(self, _registry: object, number: int, name: str, _version: int) -> None:
        self._globals.setdefault(name, number)

    def _read(self) -> None:
        """A compositor drops a client that lets events pile up, so they are read while we are idle too."""
        stopped = self._stopped.fileno()
        with suppress(DesktopError):
            while stopped not in select.select([self._display.get_fd(), stopped], [], [])[0]:
                self.sync()
