"""Remembers slow results on disk, so that a stage goes on where it stopped."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from asmeant import paths
from asmeant.errors import InputError

FORMAT = 1


class Journal:
    """A line with the format, then one [key, text] a line."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._texts: dict[str, str] = {}
        if not path.exists():
            paths.write_atomically(path, json.dumps({"format": FORMAT}).encode())
        header, _, rest = path.read_text(encoding="utf-8-sig", errors="replace").partition("\n")
        try:
            found = json.loads(header)["format"]
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"{path} is not a record of a training run: move it away") from error
        if found != FORMAT:
            raise InputError(f"{path} has format {found}, and this release reads format {FORMAT}: upgrade Asmeant")
        for line in rest.split("\n"):
            with suppress(ValueError, TypeError):  # an interrupted run may leave half a line
                key, text = json.loads(line)
                self._texts[key] = text

    def recall(self, key: str, compute: Callable[[], str]) -> str:
        if key not in self._texts:
            self._texts[key] = compute()
            with self._path.open("a", encoding="utf-8", errors="backslashreplace") as file:
                file.write("\n" + json.dumps([key, self._texts[key]], ensure_ascii=False))
        return self._texts[key]
