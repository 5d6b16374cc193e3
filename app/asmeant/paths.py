"""Where things are. `ASMEANT_HOME` moves all settings and data.

`asmeant toggle` imports this module and must exit quickly, so it imports little.
"""

import os
from contextlib import suppress
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent
_DRAFT = ".draft"


def _shipped(name: str) -> Path:
    """A wheel carries the folder inside the package; a checkout has it at the top."""
    packaged = _PACKAGE / name
    return packaged if packaged.is_dir() else _PACKAGE.parents[1] / name


RESOURCES = _shipped("resources")
SHIPPED_MODELS = _shipped("models")


def _private(folder: Path) -> Path:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def _moved(default: Path) -> Path:
    home = os.environ.get("ASMEANT_HOME")
    return _private(Path(home).expanduser().absolute() if home else default)


def config_dir() -> Path:
    return _moved(platformdirs.user_config_path("asmeant", appauthor=False))


def data_dir(*parts: str) -> Path:
    """The data folder, or one inside it. Only this user can open it."""
    folder = _moved(platformdirs.user_data_path("asmeant", appauthor=False))
    for part in parts:
        folder = _private(folder / part)
    return folder


def write_atomically(path: Path, content: bytes) -> None:
    """After a crash or on a full disk, the file is the old one or the new one, and only the user's."""
    import tempfile

    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=_DRAFT)
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


def remove_drafts() -> None:
    """A write that was killed leaves one, and it may hold dictated text."""
    with suppress(OSError):
        for folder in (config_dir(), data_dir(), data_dir("recovery")):
            for draft in folder.glob(f".*{_DRAFT}"):
                draft.unlink()


def set_aside(path: Path) -> Path:
    """Rename a damaged file, so that nothing overwrites it. Returns its new path."""
    number = 1
    while (aside := path.with_name(f"{path.name}.damaged-{number}")).exists():
        number += 1
    return path.rename(aside)
