"""The token by which the desktop remembers that we may type. Without it, the user is only asked again."""

import json
import logging
from pathlib import Path
from typing import Any

from asmeant import paths

FORMAT = 1

log = logging.getLogger(__name__)


def _path() -> Path:
    return paths.data_dir() / "portal.json"


def _stored() -> dict[str, Any]:
    try:
        return {"format": FORMAT, **json.loads(_path().read_bytes())}
    except (OSError, TypeError, ValueError):
        return {"format": FORMAT}


def load() -> str:
    stored = _stored()
    return str(stored.get("restore_token", "")) if stored["format"] == FORMAT else ""


def save(token: str) -> None:
    if _stored()["format"] != FORMAT:
        log.warning("%s is from a later release, and is left as it is", _path())
        return
    try:
        paths.write_atomically(_path(), json.dumps({"format": FORMAT, "restore_token": token}).encode())
    except OSError as error:
        log.warning("Cannot save %s: %s", _path(), error.strerror)
