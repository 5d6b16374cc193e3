"""A Qt text box that mirrors its text to a file. Run as `text_box.py FILE CLASS`."""

import sys
from pathlib import Path

from PySide6.QtWidgets import QApplication, QPlainTextEdit

if __name__ == "__main__":
    mirror = Path(sys.argv[1])
    QApplication.setApplicationName(sys.argv[2])
    app = QApplication([])
    box = QPlainTextEdit()

    def save():
        draft = mirror.with_suffix(".draft")
        draft.write_text(box.toPlainText(), encoding="utf-8")
        draft.replace(mirror)

    box.textChanged.connect(save)
    box.show()
    app.exec()
