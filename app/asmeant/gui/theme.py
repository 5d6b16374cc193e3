"""Light and dark colours, and our icons."""

from functools import cache
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFontInfo, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from asmeant import paths

_ICONS = paths.RESOURCES / "icons"
# name: (light, dark)
COLOURS = {
    "window": ("#f5f6f8", "#1c1e23"),
    "card": ("#ffffff", "#272a31"),
    "field": ("#ffffff", "#202228"),
    "hover": ("#eceef3", "#343842"),
    "line": ("#dfe2e8", "#383c46"),
    "edge": ("#b4bac6", "#565c6a"),
    "text": ("#1b1e25", "#eceef2"),
    "quiet": ("#5d6472", "#a5acba"),
    "accent": ("#4a55d6", "#5660e0"),
    "on_accent": ("#ffffff", "#ffffff"),
    "focus": ("#2a33a0", "#aab1ff"),
    "chosen": ("#e2e5fb", "#363b68"),
    "good": ("#15703a", "#6fd494"),
    "bad": ("#b9261c", "#ff958c"),
}
_Role = QPalette.ColorRole
_ROLES = {
    "window": [_Role.Window, _Role.AlternateBase],
    "card": [_Role.Button, _Role.ToolTipBase],
    "field": [_Role.Base],
    "text": [_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText],
    "quiet": [_Role.PlaceholderText],
    "accent": [_Role.Highlight, _Role.Accent],
    "on_accent": [_Role.HighlightedText],
    "focus": [_Role.Link],
}
_SCHEMES = {"system": Qt.ColorScheme.Unknown, "light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}
_CHINESE_FONTS = ["Noto Sans CJK SC", "PingFang SC", "Microsoft YaHei UI"]
_dark = False


@cache
def icon(name: str) -> QIcon:
    return QIcon(str(_ICONS / f"{name}.svg"))


def colour(name: str) -> QColor:
    return QColor(COLOURS[name][_dark])


def use_theme(theme: str) -> None:
    """Takes a value of the setting `theme`."""
    global _dark
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    hints = application.styleHints()
    hints.setColorScheme(_SCHEMES[theme])  # for the title bars, where the platform lets us
    _dark = hints.colorScheme() == Qt.ColorScheme.Dark if theme == "system" else theme == "dark"
    palette = QPalette(colour("card"), colour("window"))
    for name, roles in _ROLES.items():
        for role in roles:
            palette.setColor(role, colour(name))
    for role in _ROLES["text"]:
        palette.setColor(QPalette.ColorGroup.Disabled, role, colour("edge"))
    if not application.styleSheet():
        application.setStyle("Fusion")
        font = application.font()
        font.setFamilies(
            [QFontInfo(font).family(), *_CHINESE_FONTS]
        )  # left to itself, Qt may pick Japanese forms of the characters
        application.setFont(font)
    application.setStyleSheet("")  # replacing one sheet by another takes several times as long
    application.setPalette(palette)
    sheet = Template((paths.RESOURCES / "theme.qss").read_text("utf-8"))
    application.setStyleSheet(
        sheet.substitute({name: colour(name).name() for name in COLOURS}, icons=_ICONS.as_posix())
    )
