"""Text with the Refiner's edits marked."""

from PySide6.QtGui import QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit
from rapidfuzz.distance import LCSseq

from asmeant.gui.theme import colour
from asmeant.text.words import join, split

LONGEST_MARKED_CHARS = 20_000
"""The comparison takes quadratic time, so longer text is shown unmarked."""


def runs(text: str, other: str) -> list[tuple[str, bool]]:
    """The text in pieces, each with whether the other text lacks it. Case and punctuation do not count."""
    if max(len(text), len(other)) > LONGEST_MARKED_CHARS:
        return [(text.strip(), False)]
    words = split(text)
    steps = LCSseq.opcodes([word.key for word in words], [word.key for word in split(other)])
    pieces = []
    for step in steps:
        if span := words[step.src_start : step.src_end]:
            gap = span[0].gap
            pieces += [(gap, False), (join(span).removeprefix(gap), step.tag != "equal")]
    return pieces


class MarkedText(QPlainTextEdit):
    """Marks are lines as well as colours, for those who cannot tell red from green."""

    def __init__(self, name: str) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self.setAccessibleName(name)

    def show_raw(self, raw: str, clean: str) -> None:
        mark = QTextCharFormat()
        mark.setForeground(colour("bad"))
        mark.setFontStrikeOut(True)
        self._show(runs(raw, clean), mark)

    def show_clean(self, raw: str, clean: str) -> None:
        mark = QTextCharFormat()
        mark.setForeground(colour("good"))
        mark.setFontUnderline(True)
        self._show(runs(clean, raw), mark)

    def _show(self, pieces: list[tuple[str, bool]], mark: QTextCharFormat) -> None:
        self.clear()
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        for text, marked in pieces:
            cursor.insertText(text, mark if marked else QTextCharFormat())
        cursor.endEditBlock()
        self.moveCursor(QTextCursor.MoveOperation.Start)
