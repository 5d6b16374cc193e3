"""Controls whose choices come from the machine: microphones, languages and models."""

from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QGridLayout, QWidget

from asmeant.audio.microphone import microphones
from asmeant.gui.actions import language_name
from asmeant.gui.background import in_background
from asmeant.gui.language import tr
from asmeant.gui.preferences.editors import Choice, Commit
from asmeant.gui.widgets import button, choose_path, column, empty
from asmeant.recognizer.models import KNOWN

_FOLDER, _FILE = "\0folder", "\0file"
WHISPER_LANGUAGES = (
    "af am ar as az ba be bg bn bo br bs ca cs cy da de el en es et eu fa fi fo fr gl gu ha haw he hi hr ht hu hy id "
    "is it ja jw ka kk km kn ko la lb ln lo lt lv mg mi mk ml mn mr ms mt my ne nl nn no oc pa pl ps pt ro ru sa sd "
    "si sk sl sn so sq sr su sv sw ta te tg th tk tl tr tt uk ur uz vi yi yo yue zh"
)
"""faster-whisper lists them too, but importing it would load CTranslate2 into the interface's process."""


class MicrophonePicker(Choice):
    def __init__(self, commit: Commit, unnamed: str) -> None:
        super().__init__([("", unnamed)], commit)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        in_background(self, microphones, self._found, failed=self.setToolTip)

    def _found(self, names: list[str]) -> None:
        self.offer((name, name) for name in names)


class ModelPicker(Choice):
    """Takes a hub name or a folder too, typed in."""

    def __init__(self, commit: Commit) -> None:
        super().__init__([(name, name) for name in ("auto", *KNOWN)], lambda _: commit(self.currentText()))
        self.setEditable(True)
        self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        if typed := self.lineEdit():
            typed.setCompleter(None)  # type: ignore[arg-type]
            typed.editingFinished.connect(lambda: commit(self.currentText()))


class RefinerPicker(Choice):
    def __init__(self, commit: Commit) -> None:
        options = {
            "small": tr("Small (built in)"),
            "medium": tr("Medium (slower, and a download)"),
            "off": tr("Off"),
            "server": tr("The chat server"),
            _FILE: tr("A GGUF file…"),
            _FOLDER: tr("A folder that you trained…"),
        }
        super().__init__(options.items(), self._chosen)
        self._commit, self._value = commit, ""

    def display(self, value: str) -> None:
        self._value = value
        super().display(value)

    def _chosen(self, value: str) -> None:
        if value in (_FILE, _FOLDER):
            self.display(self._value)
            choose_path(self, lambda path: self._commit(str(path)), "gguf" if value == _FILE else None)
        else:
            self._commit(value)


class LanguagePicker(QWidget):
    _A_ROW = 2

    def __init__(self, commit: Commit) -> None:
        super().__init__()
        self._commit = commit
        self._codes: tuple[str, ...] = ()
        self._chips = QGridLayout()
        self._chips.setSpacing(6)
        offered = [(code, language_name(code)) for code in sorted(WHISPER_LANGUAGES.split(), key=language_name)]
        self.more = Choice([("", tr("Add a language")), *offered], self._add)
        self.more.setAccessibleName(tr("Add a language"))
        self.setLayout(column(self._chips, self.more, spacing=6))

    def display(self, codes: tuple[str, ...]) -> None:
        self._codes = codes
        empty(self._chips)
        for index, code in enumerate(codes):
            chip = button(f"{language_name(code)}  ×", partial(self._remove, code))
            chip.setAccessibleName(tr("Remove {name}").format(name=language_name(code)))
            chip.setEnabled(len(codes) > 1)
            self._chips.addWidget(chip, *divmod(index, self._A_ROW))
            self.setTabOrder(self.more.previousInFocusChain() or self, chip)

    def _add(self, code: str) -> None:
        self.more.display("")
        if code and code not in self._codes:
            self._commit((*self._codes, code))

    def _remove(self, code: str) -> None:
        self.more.setFocus()
        self._commit(tuple(other for other in self._codes if other != code))
