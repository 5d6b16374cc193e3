"""What the app is doing, in words and as an icon."""

from PySide6.QtWidgets import QProgressBar, QWidget

from asmeant.engine.events import Downloading
from asmeant.gui.language import tr
from asmeant.gui.session import Session
from asmeant.gui.widgets import Message, chord_text, column, label, size_text


def state_icon(session: Session) -> str:
    return "asmeant" if session.state == "idle" else session.state


def state_text(session: Session) -> str:
    if session.state == "listening":
        return tr("Listening")
    if session.download:
        return download_text(session.download)
    if session.state == "idle":
        return tr("Ready") if session.dictation.parts else tr("The speech model is not loaded")
    return tr("Loading the models…") if session.state == "loading" else tr("Finishing…")


def download_text(download: Downloading) -> str:
    done, total = size_text(download.done_bytes), size_text(download.total_bytes)
    return tr("Downloading {name}: {done} of {total}").format(name=download.name, done=done, total=total)


def hotkey_hint(session: Session) -> str:
    if not session.settings.hotkey:
        return tr("No hotkey is set. Choose one in Settings.")
    return tr("Press {hotkey} in any text field, and speak.").format(hotkey=chord_text(session.settings.hotkey))


class DownloadBar(QProgressBar):
    def __init__(self) -> None:
        super().__init__(textVisible=False, maximum=1000)
        self.setAccessibleName(tr("Download progress"))
        self.hide()

    def follow(self, download: Downloading | None) -> None:
        self.setVisible(download is not None)
        if download:
            self.setValue(self.maximum() * download.done_bytes // max(1, download.total_bytes))


class Status(QWidget):
    """The state, any download, and the latest notice."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.state, self.bar, self.notice = label(role="heading"), DownloadBar(), Message()
        self.setLayout(column(self.state, self.bar, self.notice, spacing=6))
        for signal in (session.state_changed, session.downloading, session.noticed):
            signal.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        self.state.setText(state_text(self._session))
        self.bar.follow(self._session.download)
        self.notice.say(self._session.notice)
