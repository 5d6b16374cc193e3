"""One setting as a row: its title and description from the declaration, and a control that applies it at once."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from PySide6.QtWidgets import QLineEdit, QWidget

from asmeant import servers
from asmeant.errors import SettingsError
from asmeant.gui.background import in_background
from asmeant.gui.language import tr
from asmeant.gui.preferences.editors import Commit, Switch, plain_editor
from asmeant.gui.preferences.hotkey import HotkeyButton
from asmeant.gui.preferences.pickers import LanguagePicker, MicrophonePicker, ModelPicker, RefinerPicker
from asmeant.gui.preferences.profiles import ProfilesEditor
from asmeant.gui.session import HOTKEYS, Session
from asmeant.gui.widgets import Message, button, column, label, row
from asmeant.settings import Settings

_CONTROL_WIDTH = 250
_keyring = ThreadPoolExecutor(1, "keyring")  # in order, and apart from our files: a locked one waits for the user
_SPECIAL: dict[str, Callable[[Commit], QWidget]] = {
    "microphone": lambda commit: MicrophonePicker(commit, tr("The system's default")),
    "others_input": lambda commit: MicrophonePicker(commit, tr("This computer's sound")),
    "languages": LanguagePicker,
    "model": ModelPicker,
    "refiner": RefinerPicker,
    "profiles": ProfilesEditor,
}


def _editor(session: Session, name: str, commit: Commit) -> Any:
    if name in HOTKEYS:
        return HotkeyButton(session, commit)
    return _SPECIAL[name](commit) if name in _SPECIAL else plain_editor(Settings.model_fields[name], commit)


class _Row(QWidget):
    def _arrange(self, title: str, description: str, control: QWidget) -> None:
        self.fault = Message()
        control.setAccessibleName(title)
        control.setAccessibleDescription(description)
        if isinstance(control, ProfilesEditor):  # it fills a page, whose title is its own
            self.setLayout(column(label(description, "quiet"), control, self.fault))
            return
        if not isinstance(control, Switch):
            control.setFixedWidth(_CONTROL_WIDTH)
        text = column(None, label(title, "heading"), label(description, "quiet"), None, spacing=2)
        self.setLayout(column(row(text, control, spacing=20), self.fault, spacing=4))


class SettingRow(_Row):
    def __init__(self, session: Session, name: str) -> None:
        super().__init__()
        self._session, self._name = session, name
        field = Settings.model_fields[name]
        self.editor = _editor(session, name, self._commit)
        self._arrange(tr(field.title or name), tr(field.description or ""), self.editor)
        session.settings_changed.connect(self._display)
        self._display({name})

    def _commit(self, value: object) -> None:
        try:
            self._session.change(**{self._name: value})
            self.fault.say("")
        except SettingsError as error:
            self.fault.say(tr(str(error).removeprefix(f"{self._name}: ")))

    def _display(self, changed: set[str]) -> None:
        if self._name in changed:
            self.editor.display(getattr(self._session.settings, self._name))


class KeyRow(_Row):
    """The key of the server that a setting names. It goes to the keyring, and is never shown again."""

    def __init__(self, session: Session, server: str) -> None:
        super().__init__()
        self._session, self._server = session, server
        self.key = QLineEdit(echoMode=QLineEdit.EchoMode.Password)
        self.key.setAccessibleName(tr("Server key"))
        self.key.editingFinished.connect(self._entered)
        self._controls = QWidget()
        self._controls.setLayout(row(self.key, button(tr("Remove"), partial(self._store, ""))))
        self._arrange(tr("Server key"), tr("It is kept in the system keyring."), self._controls)
        session.settings_changed.connect(self._follow_server)
        self._follow_server({server})

    def _follow_server(self, changed: set[str]) -> None:
        if self._server in changed:
            address = getattr(self._session.settings, self._server)
            self._controls.setEnabled(bool(address))
            self._show_stored(False)
            if address:
                in_background(
                    self,
                    lambda: bool(servers.server_key(address)),
                    self._show_stored,
                    failed=self.fault.say,
                    queue=_keyring,
                )

    def _entered(self) -> None:
        if self.key.text():
            self._store(self.key.text())

    def _store(self, key: str) -> None:
        self.key.clear()
        self.fault.say("")
        store = partial(servers.set_server_key, getattr(self._session.settings, self._server), key)
        in_background(self, store, lambda _: self._follow_server({self._server}), failed=self.fault.say, queue=_keyring)

    def _show_stored(self, stored: bool) -> None:
        self.key.setPlaceholderText(tr("A key is set") if stored else tr("No key"))
