"""The wlroots protocols that pywayland does not ship, at version 1. A message's place in its list is its opcode."""

from typing import Any

from pywayland.protocol.wayland import WlOutput, WlSeat, WlSurface
from pywayland.protocol_core.argument import Argument
from pywayland.protocol_core.interface import Interface
from pywayland.protocol_core.message import Message
from pywayland.protocol_core.proxy import Proxy
from pywayland.scanner.argument import ArgumentType

Messages = dict[str, list[Argument]]

INT, UINT = Argument(ArgumentType.Int), Argument(ArgumentType.Uint)
STRING, ARRAY, FD = Argument(ArgumentType.String), Argument(ArgumentType.Array), Argument(ArgumentType.FileDescriptor)


def _object(interface: type[Interface]) -> Argument:
    return Argument(ArgumentType.Object, interface=interface)


def _new(interface: type[Interface]) -> Argument:
    return Argument(ArgumentType.NewId, interface=interface)


def _message(name: str, arguments: list[Argument]) -> Message:
    message = Message(_message, tuple(arguments), None)
    message.name = name
    return message


def _interface(name: str, requests: Messages, events: Messages) -> type[Interface]:
    interface: Any = type(name, (Interface,), {"name": name, "version": 1})
    interface.requests = [_message(*request) for request in requests.items()]
    interface.events = [_message(*event) for event in events.items()]
    interface.proxy_class = type(f"{name}_proxy", (Proxy,), {"interface": interface})
    interface._gen_c()
    return interface  # type: ignore[no-any-return]


def send(proxy: Any, request: str, *arguments: object) -> Any:
    """Queue a request. Returns the object that it creates, if any."""
    opcode, message = next(pair for pair in enumerate(proxy.interface.requests) if pair[1].name == request)
    for argument in message.arguments:
        if argument.argument_type is ArgumentType.NewId:
            return proxy._marshal_constructor(opcode, argument.interface, *arguments)
    return proxy._marshal(opcode, *arguments)


KEYBOARD = _interface(
    "zwp_virtual_keyboard_v1",
    requests={"keymap": [UINT, FD, UINT], "key": [UINT] * 3, "modifiers": [UINT] * 4, "destroy": []},
    events={},
)
KEYBOARD_MANAGER = _interface(
    "zwp_virtual_keyboard_manager_v1",
    requests={"create_virtual_keyboard": [_object(WlSeat), _new(KEYBOARD)]},
    events={},
)
TOPLEVEL = _interface(
    "zwlr_foreign_toplevel_handle_v1",
    requests={
        "set_maximized": [],
        "unset_maximized": [],
        "set_minimized": [],
        "unset_minimized": [],
        "activate": [_object(WlSeat)],
        "close": [],
        "set_rectangle": [_object(WlSurface), INT, INT, INT, INT],
        "destroy": [],
    },
    events={
        "title": [STRING],
        "app_id": [STRING],
        "output_enter": [_object(WlOutput)],
        "output_leave": [_object(WlOutput)],
        "state": [ARRAY],
        "done": [],
        "closed": [],
    },
)
TOPLEVEL_MANAGER = _interface(
    "zwlr_foreign_toplevel_manager_v1",
    requests={"stop": []},
    events={"toplevel": [_new(TOPLEVEL)], "finished": []},
)
