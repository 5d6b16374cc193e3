"""A list of pages beside the one that is open. The pages of settings are made from their declaration."""

from collections import defaultdict

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QStackedWidget, QWidget

from asmeant.gui.language import tr
from asmeant.gui.preferences.dictionary import DictionaryPage
from asmeant.gui.preferences.models import ModelsPage
from asmeant.gui.preferences.preview import Preview
from asmeant.gui.preferences.rows import KeyRow, SettingRow
from asmeant.gui.session import Session
from asmeant.gui.widgets import MARGIN, Window, card, column, label, row, rule, scrolling
from asmeant.settings import Settings

_OWN_PAGES = {"Models": ModelsPage, "Dictionary": DictionaryPage}


def declared_pages() -> dict[str, list[str]]:
    pages = defaultdict(list)
    for name, field in Settings.model_fields.items():
        assert isinstance(field.json_schema_extra, dict)
        pages[str(field.json_schema_extra["page"])].append(name)
    return pages


def page_names() -> list[str]:
    names = list(declared_pages())
    names.insert(names.index("Recognition") + 1, "Models")
    names.insert(names.index("Profiles"), "Dictionary")
    return names


class SettingsWindow(Window):
    def __init__(self, session: Session) -> None:
        super().__init__(tr("Settings"), 860, 620)
        self.setMinimumSize(720, 400)
        self._session = session
        self._pages: dict[int, QWidget] = {}
        self.sidebar, self._stack = QListWidget(), QStackedWidget()
        self.sidebar.setProperty("role", "sidebar")
        self.sidebar.setAccessibleName(tr("Pages"))
        self.sidebar.setFixedWidth(160)
        self.sidebar.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.sidebar.ensurePolished()  # or its rows are laid out without their padding
        self.sidebar.addItems([*map(tr, page_names())])
        self.sidebar.currentRowChanged.connect(self._turn_to)
        self.setLayout(row(column(self.sidebar, margin=10), self._stack, spacing=0))
        self.sidebar.setCurrentRow(0)

    def _turn_to(self, index: int) -> None:
        """A page is made as it is first opened: all at once would be felt."""
        if index not in self._pages:
            name = page_names()[index]
            content = _OWN_PAGES[name](self._session) if name in _OWN_PAGES else self._declared(name)
            layout = column(label(tr(name), "title"), content, margin=MARGIN)
            layout.setContentsMargins(4, MARGIN, MARGIN, MARGIN)
            layout.setStretch(1, 1)
            self._pages[index] = scrolling(layout)
            self._stack.addWidget(self._pages[index])
        self._stack.setCurrentWidget(self._pages[index])

    def _declared(self, page: str) -> QWidget:
        rows: list[QWidget] = []
        for name in declared_pages()[page]:
            rows.append(SettingRow(self._session, name))
            if name.endswith("_server"):
                rows.append(KeyRow(self._session, name))
        ruled = [rows[0], *(widget for setting in rows[1:] for widget in (rule(), setting))]
        preview = [card(Preview(self._session))] if page == "Refiner" else []
        content = QWidget()
        content.setLayout(column(card(*ruled), *preview, None))
        return content
