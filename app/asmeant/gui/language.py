"""The interface's language. English is written in the code, and resources/locale/ holds the rest."""

import tomllib
from functools import cache

from PySide6.QtCore import QLocale

from asmeant import paths

_chosen = "en"


@cache
def translations(language: str) -> dict[str, str]:
    files = sorted((paths.RESOURCES / "locale" / language).glob("*.toml"))
    return {english: text for file in files for english, text in tomllib.loads(file.read_text("utf-8")).items()}


def use_language(language: str) -> None:
    """Takes a value of the setting `interface_language`. Windows that are built later show it."""
    global _chosen
    _chosen = QLocale.system().uiLanguages()[0].split("-")[0] if language == "system" else language


def chosen_language() -> str:
    return _chosen


def tr(english: str) -> str:
    """Give it a literal, and fill in values afterwards: `tr("{count} words").format(count=3)`."""
    return translations(_chosen).get(english, english)
