"""The small panel at the foot of the screen. It takes neither the focus nor clicks."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QCursor, QGuiApplication, QPainterPath, QRegion, QResizeEvent
from PySide6.QtWidgets import QWidget

from asmeant.gui.session import Session
from asmeant.gui.status import state_icon, state_text
from asmeant.gui.theme import icon
from asmeant.gui.widgets import Message, Meter, card, column, label, picture, row

SHOWN_CHARS = 160
_NOTICE_MS = 4000
_READING_MS_A_CHAR = 50
_NARROW, _WIDE, _ABOVE_EDGE, _ICON = 250, 440, 48, 20
_CORNER = 10
_Flag = Qt.WindowType


def can_decline_focus() -> bool:
    """A native Wayland window gets the focus as it opens, whatever it asks for."""
    return not QGuiApplication.platformName().startswith("wayland")


class Overlay(QWidget):
    def __init__(self, session: Session) -> None:
        flags = _Flag.Tool | _Flag.FramelessWindowHint | _Flag.WindowStaysOnTopHint | _Flag.X11BypassWindowManagerHint
        super().__init__(None, flags | _Flag.WindowDoesNotAcceptFocus | _Flag.WindowTransparentForInput)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setAttribute(Qt.WidgetAttribute.WA_MacAlwaysShowToolWindow)
        self.setAttribute(Qt.WidgetAttribute.WA_TranslucentBackground)
        self.setWindowTitle("Asmeant overlay")
        self._session = session
        self._icon, self.state, self.meter = picture("listening", _ICON), label(role="heading"), Meter(18)
        self.pending, self.notice = Message(""), Message()
        self._card = card(row(self._icon, self.state, self.meter), self.pending, self.notice)
        self._layout = column(self._card)
        self.setLayout(self._layout)
        self.expiry = QTimer(self, singleShot=True)
        self.expiry.timeout.connect(self._expire)
        session.level.connect(self.meter.push)
        session.pending.connect(self._show_pending)
        session.noticed.connect(self._show_notice)
        session.state_changed.connect(self._on_state)
        session.downloading.connect(self._refresh)
        session.settings_changed.connect(self._refresh)

    @property
    def available(self) -> bool:
        return self._session.settings.overlay and can_decline_focus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """With no compositor, X11 paints translucent corners black."""
        if QGuiApplication.platformName() == "xcb":
            outline = QPainterPath()
            outline.addRoundedRect(self.rect(), _CORNER, _CORNER)
            self.setMask(QRegion(outline.toFillPolygon().toPolygon()))

    def _on_state(self) -> None:
        self.meter.clear()
        if not self._busy() and not self.notice.text():
            self.pending.say("")
        self._refresh()

    def _show_pending(self, text: str) -> None:
        tail = " ".join(text[-SHOWN_CHARS:].split())
        self.pending.say(f"…{tail}" if len(text) > SHOWN_CHARS else tail)
        self._refresh()

    def _show_notice(self, message: str) -> None:
        """A cause is often followed at once by its consequence, so the one before stays."""
        earlier = [line for line in self.notice.text().splitlines()[-1:] if line != message]
        self.notice.say("\n".join([*earlier, message]))
        self.expiry.start(_NOTICE_MS + _READING_MS_A_CHAR * len(self.notice.text()))
        self._refresh()

    def _expire(self) -> None:
        self.notice.say("")
        self._on_state()

    def _busy(self) -> bool:
        return self._session.state in ("listening", "finishing")

    def _refresh(self) -> None:
        if not (self.available and (self._busy() or self.notice.text())):
            self.hide()
            return
        self._icon.setPixmap(icon(state_icon(self._session)).pixmap(_ICON))
        self.state.setText("Asmeant" if self._session.state == "idle" else state_text(self._session))
        self.meter.setVisible(self._session.state == "listening")
        width = _WIDE if self.pending.text() or self.notice.text() or self._session.download else _NARROW
        self.ensurePolished()
        self._card.updateGeometry()  # or its height is still that of the earlier text
        self.setFixedSize(width, self._layout.totalHeightForWidth(width))
        screen = self.screen() if self.isVisible() else QGuiApplication.screenAt(QCursor.pos()) or self.screen()
        area = screen.availableGeometry()
        self.move(area.center().x() - width // 2, area.bottom() - self.height() - _ABOVE_EDGE)
        self.show()
