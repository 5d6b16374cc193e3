"""The pieces that every window is built from."""

import math
from collections import deque
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QLocale, QRectF, QSize, Qt
from PySide6.QtGui import QKeySequence, QPainter, QPaintEvent, QShortcut
from PySide6.QtWidgets import (
    QBoxLayout,
    QFileDialog,
    QFrame,
    QLabel,
    QLayout,
    QMessageBox,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QWidget,
)

from asmeant.gui.language import tr
from asmeant.gui.theme import colour, icon

Item = QWidget | QLayout | None
"""None is a stretch."""
MARGIN = 20


def _box(direction: QBoxLayout.Direction, items: tuple[Item, ...], margin: int, spacing: int) -> QBoxLayout:
    layout = QBoxLayout(direction)
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QWidget):
            layout.addWidget(item)
        else:
            layout.addLayout(item)
    return layout


def row(*items: Item, margin: int = 0, spacing: int = 8) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, items, margin, spacing)


def column(*items: Item, margin: int = 0, spacing: int = 10) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, margin, spacing)


def empty(layout: QLayout) -> None:
    while (item := layout.takeAt(0)) and (widget := item.widget()):
        widget.hide()
        widget.deleteLater()


def label(text: str = "", role: str = "") -> QLabel:
    """Always plain text: left to itself, Qt would render what looks like HTML."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=True)
    widget.setProperty("role", role)
    widget.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
    return widget


def picture(name: str, size: int) -> QLabel:
    widget = QLabel()
    widget.setPixmap(icon(name).pixmap(size))
    widget.setFixedSize(size, size)
    return widget


def button(text: str, action: Callable[[], object], role: str = "") -> QPushButton:
    widget = QPushButton(text, autoDefault=True)
    widget.setProperty("role", role)
    widget.clicked.connect(lambda: action())
    return widget


def card(*items: Item) -> QFrame:
    frame = QFrame()
    frame.setProperty("role", "card")
    frame.setLayout(column(*items, margin=14, spacing=12))
    return frame


def rule() -> QFrame:
    frame = QFrame()
    frame.setProperty("role", "rule")
    return frame


def scrolling(layout: QLayout) -> QScrollArea:
    content, area = QWidget(), QScrollArea(widgetResizable=True)
    content.setLayout(layout)
    area.setWidget(content)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return area


def confirm(parent: QWidget, question: str, verb: str, action: Callable[[], object]) -> None:
    box = QMessageBox(QMessageBox.Icon.NoIcon, "Asmeant", question, parent=parent, textFormat=Qt.TextFormat.PlainText)
    box.addButton(verb, QMessageBox.ButtonRole.DestructiveRole).clicked.connect(lambda: action())
    box.setDefaultButton(box.addButton(tr("Cancel"), QMessageBox.ButtonRole.RejectRole))
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


def choose_path(
    parent: QWidget, chosen: Callable[[Path], object], suffix: str | None = None, saving: bool = False
) -> None:
    """Asks for a file with this suffix or, with none, for a folder."""
    dialog = QFileDialog(parent)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    if suffix:
        dialog.setNameFilters([f"*.{suffix}", "*"])
        dialog.setDefaultSuffix(suffix if saving else "")
        dialog.setFileMode(QFileDialog.FileMode.AnyFile if saving else QFileDialog.FileMode.ExistingFile)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave if saving else QFileDialog.AcceptMode.AcceptOpen)
    else:
        dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.fileSelected.connect(lambda name: chosen(Path(name)))
    dialog.open()


def size_text(size_bytes: int) -> str:
    return QLocale.c().formattedDataSize(size_bytes, int(size_bytes >= 10**9), QLocale.DataSizeFormat.DataSizeSIFormat)


def chord_text(chord: str) -> str:
    return chord.replace("_", " ").title()


class Window(QWidget):
    def __init__(self, title: str, width: int, height: int) -> None:
        super().__init__()
        self.setWindowTitle(title)
        self.resize(QSize(width, height).boundedTo(self.screen().availableSize() * 0.92))
        for key in (QKeySequence.StandardKey.Close, QKeySequence.StandardKey.Cancel):
            QShortcut(key, self).activated.connect(self.close)

    def event(self, event: QEvent) -> bool:
        """Qt leaves the lines that a label wraps onto out of a window's minimum size."""
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Show):
            self.resize(self.width(), max(self.height(), self._needed_height()))
        return super().event(event)

    def _needed_height(self) -> int:
        layout = self.layout()
        return layout.minimumHeightForWidth(self.width()) if layout else 0


class Message(QLabel):
    """A line that takes no room while it has nothing to say."""

    def __init__(self, role: str = "bad") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setProperty("role", role)
        self.hide()

    def say(self, text: str) -> None:
        self.setText(text)
        self.setVisible(bool(text))


class Meter(QWidget):
    """The last moments of sound, as bars. It is redrawn only as sound comes."""

    _PITCH = 5
    _BLOCKS_A_BAR = 3
    _RANGE_DB = 50

    def __init__(self, bars: int) -> None:
        super().__init__()
        self.setAccessibleName(tr("Microphone level"))
        self.setFixedSize(bars * self._PITCH, 22)
        self.heights = deque([0.0] * bars, maxlen=bars)
        self._peaks: list[float] = []

    def push(self, peak: float) -> None:
        self._peaks.append(peak)
        if len(self._peaks) == self._BLOCKS_A_BAR:
            self.heights.append(max(0, 1 + 20 * math.log10(max(1e-9, *self._peaks)) / self._RANGE_DB))
            self._peaks.clear()
            self.update()

    def clear(self) -> None:
        self.heights.extend([0.0] * len(self.heights))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for index, share in enumerate(self.heights):
                height = max(3, share * self.height())
                painter.setBrush(colour("focus" if share else "edge"))
                painter.drawRoundedRect(QRectF(index * self._PITCH, (self.height() - height) / 2, 3, height), 1.5, 1.5)
