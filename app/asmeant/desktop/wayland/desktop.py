"""No Wayland compositor shows us the user's keys and clicks, so nothing is ever erased there."""

from collections.abc import Callable, Mapping

from asmeant.desktop.base import DesktopEvent, Focus, Key, UserInput
from asmeant.desktop.clipboard import ClipboardDesktop
from asmeant.desktop.portal import remote_keyboard, shortcuts
from asmeant.desktop.portal.bus import open_portal
from asmeant.desktop.portal.remote_keyboard import RemoteKeyboard
from asmeant.desktop.wayland.compositor import Compositor
from asmeant.desktop.wayland.layout import Layout
from asmeant.desktop.wayland.protocols import KEYBOARD_MANAGER, TOPLEVEL_MANAGER
from asmeant.desktop.wayland.toplevels import Toplevels
from asmeant.desktop.wayland.virtual_keyboard import VirtualKeyboard


class WaylandDesktop:
    sees_input = False

    def __init__(self, copy: Callable[[str], None]) -> None:
        self._compositor = compositor = Compositor()
        self._portal = portal = open_portal()
        self._shortcuts = shortcuts.Shortcuts(portal) if portal and portal.offers(shortcuts.INTERFACE) else None
        self._toplevels: Toplevels | None = None
        self._keyboard: VirtualKeyboard | RemoteKeyboard | ClipboardDesktop
        if compositor.seat and compositor.offers(KEYBOARD_MANAGER):
            self._toplevels = Toplevels(compositor) if compositor.offers(TOPLEVEL_MANAGER) else None
            self._keyboard = VirtualKeyboard(compositor, self._toplevels)
        elif portal and portal.offers(remote_keyboard.INTERFACE):
            self._keyboard = RemoteKeyboard(portal, Layout(compositor).keysyms, copy)
        else:
            self._keyboard = ClipboardDesktop(copy, "This desktop has no virtual keyboard and no RemoteDesktop portal")
        self.name = self._keyboard.name
        self.only_copies = isinstance(self._keyboard, ClipboardDesktop)

    def listen(self, hotkeys: Mapping[str, str], on_event: Callable[[DesktopEvent], None]) -> list[str]:
        if self._toplevels:
            self._toplevels.on_change = lambda: on_event(UserInput())
        if isinstance(self._keyboard, RemoteKeyboard):
            # A dialog at the end of the first dictation would take the focus from the user's window.
            self._keyboard.ask_permission()
        return self._shortcuts.listen(hotkeys, on_event) if self._shortcuts else list(hotkeys)

    def focus(self) -> Focus | None:
        self.settle()
        return self._toplevels.focus if self._toplevels else None

    def modifier_down(self) -> bool:
        return self._shortcuts is not None and self._shortcuts.may_be_held()

    def settle(self) -> None:
        self._compositor.sync()

    def type_text(self, text: str) -> None:
        self._keyboard.type_text(text)

    def press(self, key: Key) -> None:
        self._keyboard.press(key)

    def close(self) -> None:
        self._keyboard.close()
        if self._portal:
            self._portal.close()
        self._compositor.close()
