"""Whisper models: what is on disk, downloads, removal, and a folder of the user's."""

import threading
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from asmeant.engine.events import Downloading
from asmeant.gui.background import in_background, post
from asmeant.gui.language import tr
from asmeant.gui.session import Session
from asmeant.gui.status import DownloadBar, download_text
from asmeant.gui.widgets import Message, button, card, choose_path, column, confirm, label, row, rule, size_text
from asmeant.progress import Cancelled
from asmeant.recognizer import models


class ModelRow(QWidget):
    disk_changed = Signal()

    def __init__(self, session: Session, name: str) -> None:
        super().__init__()
        self._session, self._name = session, name
        self._size_bytes: int | None = None
        self._own: Downloading | None = None
        """A download that this row began. The engine begins those of the model in use."""
        self._begun = False
        self._cancelled = cancelled = threading.Event()
        self.destroyed.connect(lambda: cancelled.set())
        self.note, self.bar, self.fault = label(role="quiet"), DownloadBar(), Message()
        self.use = button(tr("Use"), lambda: session.change(model=name))
        self.fetch, self.remove = button("", self._fetch_or_cancel), button(tr("Remove"), self._confirm_removal)
        text = column(label(name, "heading"), self.note, spacing=2)
        self.setLayout(column(row(text, self.fetch, self.use, self.remove), self.bar, self.fault, spacing=6))
        session.downloading.connect(self._refresh)
        session.settings_changed.connect(self._refresh)

    def show_size(self, size_bytes: int | None, begun: bool) -> None:
        self._size_bytes = size_bytes
        self._begun |= begun
        self._refresh()

    def _download(self) -> Downloading | None:
        engines = self._session.download
        return self._own or (engines if engines and engines.name == self._name else None)

    def _refresh(self) -> None:
        download, present = self._download(), self._size_bytes is not None
        in_use = self._session.settings.model == self._name
        self._begun = (self._begun or download is not None) and not present
        self.bar.follow(download)
        self.note.setText(download_text(download) if download else self._size_note())
        self.fetch.setText(tr("Cancel") if download else tr("Resume") if self._begun else tr("Download"))
        self.fetch.setVisible(not present)
        self.use.setText(tr("In use") if in_use else tr("Use"))
        self.use.setVisible(present)
        self.use.setEnabled(not in_use)
        self.remove.setVisible((present or self._begun) and not download)
        self.remove.setEnabled(not (in_use and present))
        for control in (self.fetch, self.use, self.remove):
            control.setAccessibleName(f"{control.text()} {self._name}")

    def _size_note(self) -> str:
        if self._size_bytes is not None:
            return tr("{size} on disk").format(size=size_text(self._size_bytes))
        known = models.KNOWN.get(self._name)
        return tr("About {size} to download").format(size=size_text(known[2] * 10**6)) if known else ""

    def _fetch_or_cancel(self) -> None:
        if self._download():
            self._cancelled.set()
            if not self._own:
                self._session.cancel_download()
            return
        self._cancelled.clear()
        self.fault.say("")
        self._advance(Downloading(self._name, 0, 0))
        in_background(self, partial(models.fetch, self._name, self._progress), self._fetched, failed=self._ended)

    def _progress(self, name: str, done_bytes: int, total_bytes: int) -> None:
        if self._cancelled.is_set():
            raise Cancelled
        post(self, self._advance, Downloading(name, done_bytes, total_bytes))

    def _advance(self, download: Downloading | None) -> None:
        self._own = download
        self._refresh()

    def _fetched(self, _: Path) -> None:
        self._ended("")
        self._session.reload()

    def _ended(self, fault: str) -> None:
        self.fault.say("" if self._cancelled.is_set() else fault)
        self._advance(None)
        self.disk_changed.emit()

    def _confirm_removal(self) -> None:
        confirm(self, tr("Remove {name} from this computer?").format(name=self._name), tr("Remove"), self._remove)

    def _remove(self) -> None:
        self._begun = False
        self._cancelled.clear()
        self._session.on_disk(self, partial(models.remove, self._name), lambda _: self._ended(""), self._ended)


class ModelsPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.rows: dict[str, ModelRow] = {}
        self._list, self._chosen, self.fault = column(), label(role="quiet"), Message()
        folder = button(tr("Use a folder…"), lambda: choose_path(self, self._check_folder))
        self.setLayout(column(row(self._chosen, folder), self.fault, card(self._list), None))
        self._show([], [])
        session.state_changed.connect(self._look)
        session.settings_changed.connect(self._look)

    def showEvent(self, event: QShowEvent) -> None:
        self._look()

    def _look(self) -> None:
        if self.isVisible():
            self._session.on_disk(
                self,
                lambda: (models.installed(), models.unfinished()),
                lambda found: self._show(*found),
                self.fault.say,
            )

    def _show(self, installed: list[models.Installed], cut: list[str]) -> None:
        model = self._session.settings.model
        automatic = tr("Asmeant picks base or small, whichever keeps up on this computer.")
        self._chosen.setText(automatic if model == "auto" else tr("In use: {name}").format(name=model))
        sizes = {model.name: model.size_bytes for model in installed}
        for name in [*models.KNOWN, *sizes, *cut]:
            if name not in self.rows:
                if self.rows:
                    self._list.addWidget(rule())
                self.rows[name] = ModelRow(self._session, name)
                self.rows[name].disk_changed.connect(self._look)
                self._list.addWidget(self.rows[name])
        for name, model_row in self.rows.items():
            model_row.show_size(sizes.get(name), name in cut)

    def _check_folder(self, folder: Path) -> None:
        """One that holds no model must not replace a setting that works."""
        self.fault.say("")
        check = partial(models.fetch, str(folder), lambda *_: None)
        in_background(self, check, lambda _: self._session.change(model=str(folder)), failed=self.fault.say)
