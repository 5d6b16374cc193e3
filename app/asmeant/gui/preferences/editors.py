"""A control for each kind of value. It tells `commit` what the user chose, and is told what to display."""

from collections.abc import Callable, Iterable
from typing import Any, get_args

from annotated_types import Ge, Le
from pydantic.fields import FieldInfo
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QWheelEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QSpinBox

from asmeant.gui.language import tr

Commit = Callable[[Any], object]
_STEPS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)
_ENDS = (Qt.Key.Key_Home, Qt.Key.Key_End)


def value_name(value: str) -> str:
    names = {
        "system": tr("As the system"),
        "en": "English",
        "zh": "中文",
        "light": tr("Light"),
        "dark": tr("Dark"),
        "simplified": tr("Simplified"),
        "traditional": tr("Traditional"),
        "auto": tr("Automatic"),
        "cpu": "CPU",
        "cuda": "GPU (CUDA)",
        "revise": tr("Type at once, then correct"),
        "append": tr("Type only settled text"),
        "once": tr("Insert at the end"),
        "enter": "Enter",
        "shift+enter": "Shift+Enter",
        "space": tr("A space"),
    }
    return names.get(value, value)


class Switch(QCheckBox):
    def __init__(self, commit: Commit) -> None:
        super().__init__()
        self.clicked.connect(lambda: commit(self.isChecked()))

    def display(self, value: bool) -> None:
        self.setChecked(value)


class Number(QSpinBox):
    def __init__(self, field: FieldInfo, commit: Commit) -> None:
        super().__init__()
        self.setKeyboardTracking(False)  # on the way to 365 days, 3 must not apply
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimum(next(int(str(limit.ge)) for limit in field.metadata if isinstance(limit, Ge)))
        self.setMaximum(next(int(str(limit.le)) for limit in field.metadata if isinstance(limit, Le)))
        self.valueChanged.connect(commit)

    def display(self, value: int) -> None:
        self.blockSignals(True)
        self.setValue(value)
        self.blockSignals(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # it scrolls the page


class Text(QLineEdit):
    def __init__(self, commit: Commit) -> None:
        super().__init__()
        self.editingFinished.connect(lambda: commit(self.text()))

    def display(self, value: str) -> None:
        self.setText(value)


class Words(QLineEdit):
    def __init__(self, commit: Commit) -> None:
        super().__init__()
        self.editingFinished.connect(
            lambda: commit(tuple(filter(None, map(str.strip, self.text().replace("，", ",").split(",")))))
        )

    def display(self, value: tuple[str, ...]) -> None:
        self.setText(", ".join(value))


class Choice(QComboBox):
    """A value that is not on offer, as from an edited file, is added."""

    def __init__(self, options: Iterable[tuple[str, str]], commit: Commit) -> None:
        super().__init__(maxVisibleItems=16, minimumContentsLength=8)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.offer(options)
        self.activated.connect(lambda: commit(self.currentData()))

    def offer(self, options: Iterable[tuple[str, str]]) -> None:
        for value, name in options:
            if self.findData(value) < 0:
                self.addItem(name, value)

    def display(self, value: str) -> None:
        self.offer([(value, value)])
        self.setCurrentIndex(self.findData(value))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Stepping through a closed list would apply each value on the way, and some begin a download."""
        if event.key() in _STEPS or (not self.isEditable() and (event.key() in _ENDS or event.text().isalnum())):
            self.showPopup()
        else:
            super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


def plain_editor(field: FieldInfo, commit: Commit) -> Switch | Number | Text | Words | Choice:
    if field.annotation is bool:
        return Switch(commit)
    if field.annotation is int:
        return Number(field, commit)
    if field.annotation is str:
        return Text(commit)
    values = get_args(field.annotation)
    return Words(commit) if ... in values else Choice([(value, value_name(value)) for value in values], commit)
