"""The user's own profiles, each as a small form, and what the shipped ones do."""

from functools import partial

from PySide6.QtWidgets import QFormLayout, QWidget

from asmeant.desktop.profiles import shipped
from asmeant.gui.language import tr
from asmeant.gui.preferences.editors import Commit, plain_editor, value_name
from asmeant.gui.widgets import button, column, empty, label, row, rule
from asmeant.settings import Profile


class ProfilesEditor(QWidget):
    def __init__(self, commit: Commit) -> None:
        super().__init__()
        self._commit = commit
        self._profiles: list[Profile] = []
        self._forms = column()
        self._add = button(tr("Add a profile"), self._append)
        built_in = QFormLayout()
        for profile in shipped():
            built_in.addRow(label(tr(profile.name)), label(value_name(profile.mode), "quiet"))
        built_in.setHorizontalSpacing(24)
        self.setLayout(column(self._forms, row(self._add, None), rule(), label(tr("Built in"), "heading"), built_in))

    def display(self, profiles: tuple[Profile, ...]) -> None:
        """The forms already show an edit, and making them anew would take the focus from the next field."""
        known, self._profiles = len(self._profiles), list(profiles)
        if known != len(profiles):
            empty(self._forms)
            for index in range(len(profiles)):
                self._add_form(index)

    def _add_form(self, index: int) -> None:
        titles = {
            "name": tr("Name"),
            "apps": tr("Apps"),
            "mode": tr("Typing"),
            "newline": tr("Line break"),
            "key_delay_ms": tr("Key delay (ms)"),
        }
        holder = QWidget()
        self._forms.addWidget(holder)
        form = QFormLayout(holder)
        form.setContentsMargins(0, 0, 0, 8)
        for name, field in Profile.model_fields.items():
            editor = plain_editor(field, partial(self._edit, index, name))
            editor.display(getattr(self._profiles[index], name))
            editor.setAccessibleName(titles[name])
            form.addRow(titles[name], editor)
            if field.description:
                form.addRow("", label(tr(field.description), "quiet"))
        form.addRow("", row(button(tr("Remove"), partial(self._remove, index)), None))

    def _edit(self, index: int, name: str, value: object) -> None:
        self._commit([p.model_dump() | ({name: value} if i == index else {}) for i, p in enumerate(self._profiles)])

    def _append(self) -> None:
        self._commit([*self._profiles, Profile(name=tr("New profile"), apps=())])

    def _remove(self, index: int) -> None:
        self._add.setFocus()
        self._commit(self._profiles[:index] + self._profiles[index + 1 :])
