from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from support.running_app import click, shown


def test_it_shows_the_level_and_what_waits_to_be_typed(app):
    overlay = app.shell.overlay
    assert not overlay.isVisible()
    app.listen()
    app.desktop.modifier = True
    app.say("Hello <i>there</i>.")
    app.wait(lambda: "Hello <i>there</i>." in shown(overlay))
    assert "Listening" in shown(overlay) and overlay.pending.textFormat() == Qt.TextFormat.PlainText
    for _ in range(3):
        app.session.level.emit(0.5)
    assert max(overlay.meter.heights) > 0.8
    app.desktop.modifier = False
    app.settle()
    assert not overlay.isVisible()


def test_a_notice_shows_for_a_while_and_goes_to_stderr(app, capsys):
    app.session.dictation.insert()
    app.wait(lambda: "There is no dictation to insert" in shown(app.shell.overlay))
    assert "There is no dictation to insert" in capsys.readouterr().err
    app.shell.overlay.expiry.start(0)
    app.wait(lambda: not app.shell.overlay.isVisible())


def test_it_can_be_turned_off(app):
    click(app.page("Dictation"), "Overlay")
    app.listen()
    assert not app.shell.overlay.isVisible()


def test_no_timer_runs_while_idle(app):
    app.open("home")
    app.dictate("Hello.")
    timers = [timer for window in QApplication.topLevelWidgets() for timer in window.findChildren(QTimer)]
    assert timers and not any(timer.isActive() for timer in timers)
