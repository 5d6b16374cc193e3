"""Gathers the licences of all that a bundle holds."""

import os
import re
import sys
import sysconfig
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

_TEXTS = Path(__file__).with_name("licences")
_LICENCE_FILE = re.compile(r"(LICEN[CS]E|COPYING|NOTICE|ThirdPartyNotices)(?!.*\.(py|pyc|pyi)$)", re.IGNORECASE)


def licences(bundled_files: Iterable[str]) -> str:
    """One section for each package that owns any of these files, after our notices and before the common texts."""
    bundled = {os.path.normpath(file) for file in bundled_files}
    packages = [package for package in metadata.distributions() if not bundled.isdisjoint(_files(package))]
    return "\n".join(
        [
            _read(_TEXTS / "notices.txt"),
            _section(f"Python {sys.version.split()[0]}", _python_licence()),
            *(_describe(package) for package in sorted(packages, key=lambda package: package.name.lower())),
            _section("Apache-2.0", _read(Path(__file__).parents[1] / "LICENSE")),
            *(_section(text.stem, _read(text)) for text in sorted(_TEXTS.iterdir()) if text.stem != "notices"),
        ]
    )


def _files(package: metadata.Distribution) -> list[str]:
    return [os.path.normpath(str(file.locate())) for file in package.files or []]


def _describe(package: metadata.Distribution) -> str:
    def fields(*names: str) -> list[str]:
        return [value for name in names for value in package.metadata.get_all(name) or []]

    classified = [line.split(" :: ")[-1] for line in fields("Classifier") if line.startswith("License ::")]
    named = fields("License-Expression") or classified or fields("License")
    texts = [_read(Path(file)) for file in _files(package) if _LICENCE_FILE.match(Path(file).name)]
    if not (named or texts):
        sys.exit(f"{package.name} states no licence, so it cannot be bundled")
    heading = [
        f"Licence: {'; '.join(named) or 'see below'}",
        *fields("Author", "Author-email", "Home-page", "Project-URL"),
    ]
    return _section(f"{package.name} {package.version}", "\n\n".join(["\n".join(heading), *dict.fromkeys(texts)]))


def _python_licence() -> str:
    library = Path(sysconfig.get_path("stdlib"))
    return _read((library.parent if sys.platform == "win32" else library) / "LICENSE.txt")


def _section(title: str, text: str) -> str:
    return f"{'=' * 79}\n{title}\n{'=' * 79}\n\n{text.rstrip()}\n"


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")
