"""A desktop portal on a private bus. It holds callers to the specification, and drops keysyms as GNOME does."""

import itertools
import os
import shutil
import subprocess
import tempfile
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from jeepney import DBusAddress, HeaderFields, MessageType, message_bus, new_error, new_method_return, new_signal
from jeepney.io.threading import ReceiveStopped, open_dbus_connection

PATH, PREFIX = "/org/freedesktop/portal/desktop", "org.freedesktop.portal."
TEXT = "text/plain;charset=utf-8"
US = {chr(code): code for code in range(0x20, 0x7F)}
SHIFT, CONTROL = 0xFFE1, 0xFFE3
SIGNATURES = {
    "Register": "sa{sv}", "Get": "ss", "Close": "", "CreateSession": "a{sv}", "SelectDevices": "oa{sv}",
    "Start": "osa{sv}", "NotifyKeyboardKeysym": "oa{sv}iu", "NotifyKeyboardKeycode": "oa{sv}iu",
    "BindShortcuts": "oa(sa{sv})sa{sv}", "RequestClipboard": "oa{sv}", "SetSelection": "oa{sv}",
    "SelectionRead": "os", "SelectionWrite": "ou", "SelectionWriteDone": "oub",
}  # fmt: skip
CONFIG = """<busconfig><listen>unix:dir={folder}</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>"""


class FakePortal:
    """The focused window's text is `field`, and `contents()` is what a paste of each format would give."""

    def __init__(self, address):
        self.interfaces = {"RemoteDesktop", "GlobalShortcuts", "Clipboard"}
        self.layout, self.allows, self.window_pastes, self.announces_clipboard = US, True, True, True
        self.before_paste = lambda: None
        self.field, self.down, self.calls, self.dialogs, self.triggers = "", set(), [], 0, {}
        self.copied, self.offered, self.offers = {}, None, []
        self._app_ids, self._sessions, self._tokens, self._transfers = {}, {}, set(), {}
        self._serials = itertools.count()
        self._bus = open_dbus_connection(address, enable_fds=True)
        self._bus.send(message_bus.RequestName("org.freedesktop.portal.Desktop"))
        while self._bus.receive(timeout=10).header.message_type is not MessageType.method_return:
            pass
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def stop(self):
        self._bus.interrupt()
        self._thread.join()
        self._bus.close()

    def shortcut(self, signal, action):
        self._signal("GlobalShortcuts", signal, "osta{sv}", (self._shortcuts, action, 0, {}))

    def lock_screen(self):
        del self._sessions[self._remote]
        self._signal("Session", "Closed", "a{sv}", ({},), self._remote)

    def end_shortcuts(self):
        del self._sessions[self._shortcuts]
        self.triggers = {}
        self._signal("Session", "Closed", "a{sv}", ({},), self._shortcuts)

    def restart(self):
        """It forgets its callers and their sessions, and tells them nothing."""
        self._app_ids, self._sessions, self.triggers = {}, {}, {}
        self._bus.send(message_bus.ReleaseName(PREFIX + "Desktop"))
        self._bus.send(message_bus.RequestName(PREFIX + "Desktop"))

    def copy(self, contents):
        self.copied, self.offered = contents, None
        self._announce()

    def contents(self):
        return self.copied if self.offered is None else {kind: self._fetch(kind) for kind in self.offered}

    def _fetch(self, kind):
        serial = next(self._serials)
        reading, self._transfers[serial] = os.pipe()
        self._signal("Clipboard", "SelectionTransfer", "osu", (self._remote, kind, serial))
        with os.fdopen(reading, "rb") as pipe:
            return pipe.read()

    def _announce(self):
        formats = list(self.copied) if self.offered is None else self.offered
        options = {"mime_types": ("as", formats), "session_is_owner": ("b", self.offered is not None)}
        self._signal("Clipboard", "SelectionOwnerChanged", "oa{sv}", (self._remote, options))

    def _signal(self, interface, name, signature, body, path=PATH):
        signal = new_signal(DBusAddress(path, interface=PREFIX + interface), name, signature, body)
        signal.header.fields[HeaderFields.destination] = self._caller
        self._bus.send(signal)

    def _serve(self):
        with suppress(ReceiveStopped):
            while True:
                self._call = call = self._bus.receive()
                if call.header.message_type is not MessageType.method_call:
                    continue
                fields = call.header.fields
                self._caller, method = fields[HeaderFields.sender], fields[HeaderFields.member]
                self.calls.append(method)
                try:
                    assert fields.get(HeaderFields.signature, "") == SIGNATURES[method]
                    reply = getattr(self, method)(*call.body)
                    self._app_ids.setdefault(self._caller, "")
                    self._bus.send(new_method_return(call, *reply or ()))
                    if reply and reply[0] == "h":
                        os.close(reply[1][0])
                except (AssertionError, KeyError) as error:
                    self._bus.send(new_error(call, PREFIX + "Error.Failed", "s", (repr(error),)))

    def _handle(self, kind, token):
        return f"{PATH}/{kind}/{self._caller[1:].replace('.', '_')}/{token[1]}"

    def _respond(self, options, status=0, **results):
        """The response goes out before the reply, which catches a caller who subscribes late."""
        request = self._handle("request", options["handle_token"])
        self._signal("Request", "Response", "ua{sv}", (status, results), request)
        return "o", (request,)

    def Register(self, app_id, options):
        assert self._caller not in self._app_ids
        self._app_ids[self._caller] = self.app_id = app_id

    def Get(self, interface, name):
        assert interface.removeprefix(PREFIX) in self.interfaces
        return "v", (("u", 2),)

    def Close(self):
        del self._sessions[self._call.header.fields[HeaderFields.path]]

    def CreateSession(self, options):
        assert self._app_ids[self._caller]
        session = self._handle("session", options["session_handle_token"])
        self._sessions[session] = {}
        return self._respond(options, session_handle=("s", session))

    def BindShortcuts(self, session, shortcuts, parent, options):
        assert "bound" not in self._sessions[session]
        self._sessions[session]["bound"], self._shortcuts = True, session
        self.triggers = {name: about["preferred_trigger"][1] for name, about in shortcuts}
        free = [(name, {"trigger_description": ("s", keys)}) for name, keys in self.triggers.items() if keys != "F1"]
        return self._respond(options, shortcuts=("a(sa{sv})", free))

    def SelectDevices(self, session, options):
        assert options["types"] == ("u", 1)
        self._sessions[session] |= {name: value for name, (_, value) in options.items()}
        return self._respond(options)

    def RequestClipboard(self, session, options):
        assert "started" not in self._sessions[session]
        self._sessions[session]["clipboard"] = True

    def Start(self, session, parent, options):
        state = self._sessions[session]
        self.dialogs += state.get("restore_token") not in self._tokens
        self._tokens.discard(state.get("restore_token"))
        if not self.allows:
            return self._respond(options, status=1)
        state["started"], self._remote = True, session
        results = {"devices": ("u", 1), "clipboard_enabled": ("b", "clipboard" in state)}
        if state.get("persist_mode") == 2:
            self._tokens.add(token := f"token-{len(self.calls)}")
            results["restore_token"] = ("s", token)
        if self.copied and self.announces_clipboard:
            self._announce()
        return self._respond(options, **results)

    def NotifyKeyboardKeysym(self, session, options, keysym, pressed):
        assert self._sessions[session]["started"]
        (self.down.add if pressed else self.down.discard)(keysym)
        char = {code: char for char, code in self.layout.items()}.get(keysym, "")
        if pressed and CONTROL in self.down:
            self._shortcut_in_window(char)
        elif pressed and keysym == 0xFF0D:
            self.field += "⇧\n" if SHIFT in self.down else "\n"
        elif pressed:
            self.field = self.field[:-1] if keysym == 0xFF08 else self.field + char

    def NotifyKeyboardKeycode(self, session, options, keycode, pressed):
        if pressed and CONTROL in self.down:
            self._shortcut_in_window("v" if keycode == 47 else "")

    def _shortcut_in_window(self, char):
        if char == "v" and self.window_pastes:
            threading.Thread(target=self._paste, daemon=True).start()

    def _paste(self):
        self.before_paste()
        text = self._fetch(TEXT).decode()
        self.field += text

    def SetSelection(self, session, options):
        assert self._sessions[session]["clipboard"]
        self.copied, self.offered = {}, options.get("mime_types", (None, None))[1]
        assert self.offered != []
        self.offers.append(self.offered)
        self._announce()
        if TEXT in (self.offered or ()):  # as a clipboard manager does
            threading.Thread(target=self._fetch, args=(TEXT,), daemon=True).start()

    def SelectionRead(self, session, kind):
        assert self.offered is None
        content = self.copied[kind]
        reading, writing = os.pipe()

        def write():
            with os.fdopen(writing, "wb") as pipe:
                pipe.write(content)

        threading.Thread(target=write, daemon=True).start()
        os.set_blocking(reading, False)
        return "h", (reading,)

    def SelectionWrite(self, session, serial):
        os.set_blocking(self._transfers[serial], False)
        return "h", (self._transfers[serial],)

    def SelectionWriteDone(self, session, serial, success):
        assert serial in self._transfers


@contextmanager
def private_portal(monkeypatch):
    if not shutil.which("dbus-daemon"):
        pytest.skip("needs dbus-daemon")
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "bus.conf")
        config.write_text(CONFIG.format(folder=folder))
        command = ["dbus-daemon", f"--config-file={config}", "--print-address"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as daemon:
            try:
                address = daemon.stdout.readline().strip()
                monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", address)
                portal = FakePortal(address)
                yield portal
                portal.stop()
            finally:
                daemon.terminate()
