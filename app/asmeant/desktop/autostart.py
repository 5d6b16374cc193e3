"""Start at login: a desktop entry, a launch agent or a registry value."""

import os
import plistlib
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import platformdirs

from asmeant import paths
from asmeant.desktop.base import APP_ID
from asmeant.errors import DesktopError

_RUN_KEY = r"Software\Microsoft\Windows\CurrentVersion\Run"


def set_start_at_login(wanted: bool) -> None:
    try:
        if sys.platform == "win32":
            _register(subprocess.list2cmdline(command()) if wanted else None)
        elif sys.platform == "darwin":
            file = Path.home() / "Library" / "LaunchAgents" / f"{APP_ID}.plist"
            _keep(file, launch_agent(command()) if wanted else None)
        else:
            file = platformdirs.user_config_path() / "autostart" / f"{APP_ID}.desktop"
            _keep(file, desktop_entry(command()) if wanted else None)
    except OSError as error:
        raise DesktopError(f"Start at login cannot be changed: {error.strerror}") from error


def command() -> list[str]:
    """What starts this same installation, with the same data."""
    if getattr(sys, "frozen", False):
        program = [sys.executable]
    else:
        windowless = Path(sys.executable).with_name("pythonw.exe")
        program = [str(windowless) if windowless.exists() else sys.executable, "-m", "asmeant"]
    if os.environ.get("ASMEANT_HOME") and os.name == "posix":
        return ["env", f"ASMEANT_HOME={paths.data_dir()}", *program]
    return program


def desktop_entry(arguments: list[str]) -> bytes:
    """An argument is escaped once as part of a command line, and again as a value in the file."""
    quoted = " ".join('"' + re.sub(r'["`$\\]', r"\\\g<0>", argument) + '"' for argument in arguments)
    line = quoted.replace("\\", "\\\\").replace("\n", "\\n").replace("%", "%%")
    return f"[Desktop Entry]\nType=Application\nName=Asmeant\nIcon={APP_ID}\nExec={line}\n".encode()


def launch_agent(arguments: list[str]) -> bytes:
    return plistlib.dumps({"Label": APP_ID, "ProgramArguments": arguments, "RunAtLoad": True})


def _keep(file: Path, content: bytes | None) -> None:
    if content is None:
        file.unlink(missing_ok=True)
    else:
        file.parent.mkdir(parents=True, exist_ok=True)
        paths.write_atomically(file, content)


if sys.platform == "win32":
    import winreg

    def _register(command_line: str | None) -> None:
        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, _RUN_KEY) as key:
            if command_line:
                winreg.SetValueEx(key, "Asmeant", 0, winreg.REG_SZ, command_line)
            else:
                with suppress(FileNotFoundError):
                    winreg.DeleteValue(key, "Asmeant")
