"""Starts Qt. Where it finds no display it aborts the process, so we look first."""

import os
import sys
from typing import NoReturn

from PySide6.QtCore import QMessageLogContext, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from asmeant.desktop.base import APP_ID
from asmeant.errors import DesktopError
from asmeant.gui.theme import icon


def make_application() -> QApplication:
    arguments = ["asmeant"]
    if sys.platform == "linux":
        _require_display()
        if os.environ.get("DISPLAY") and "QT_QPA_PLATFORM" not in os.environ:
            arguments += ["-platform", "xcb;wayland"]  # only through Xwayland can a window decline the focus
    os.environ["QT_MAC_SET_RAISE_PROCESS"] = "0"
    qInstallMessageHandler(_on_starting_message)
    application = QApplication(arguments)
    qInstallMessageHandler(None)
    application.setApplicationName("Asmeant")
    application.setDesktopFileName(APP_ID)
    application.setWindowIcon(icon("asmeant"))
    application.setQuitOnLastWindowClosed(False)
    return application


def _require_display() -> None:
    if os.environ.get("WAYLAND_DISPLAY"):
        return
    if not os.environ.get("DISPLAY"):
        raise DesktopError("There is no display: neither DISPLAY nor WAYLAND_DISPLAY is set")
    from asmeant.desktop.x11.connection import Connection

    Connection(None).close()


def _on_starting_message(kind: QtMsgType, _context: QMessageLogContext, _message: str) -> None:
    if kind == QtMsgType.QtFatalMsg:
        _give_up()


def _give_up() -> NoReturn:
    """No exception can pass through Qt, which would abort as soon as we return."""
    print("Qt cannot open the display: check that it runs, and that libxcb-cursor0 is installed", file=sys.stderr)
    os._exit(1)
