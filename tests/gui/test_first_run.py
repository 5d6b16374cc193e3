import numpy as np
from PySide6.QtWidgets import QApplication

from asmeant import settings
from support.fake_desktop import FakeDesktop
from support.running_app import click, control, running_app, shown


class HotkeysTaken(FakeDesktop):
    def listen(self, hotkeys, on_event):
        super().listen(hotkeys, on_event)
        return [chord for chord in hotkeys.values() if chord == "ctrl+alt+space"]


def test_the_welcome_opens_once_and_asks_nothing(qtbot):
    with running_app(qtbot) as app:
        app.shell.greet()
        assert app.shell.windows["welcome"].isVisible() and app.microphones == []
        assert app.dictate("Hello.") == "Hello."
    with running_app(qtbot) as app:
        app.shell.greet()
        assert list(app.shell.windows) == ["home"]


def test_the_meter_moves_and_the_microphone_closes_with_the_window(app):
    window = app.open("welcome")
    click(window, "Test the microphone")
    app.wait(lambda: app.microphones)
    for _ in range(6):
        app.microphones[0].deliver(np.full(320, 0.5, np.float32))
    app.wait(lambda: max(control(window, "Microphone level").heights) > 0.8)
    click(window, "Done")
    app.wait(lambda: app.microphones[0].closed)


def test_it_offers_to_save_history(app):
    click(app.open("welcome"), "Save history")
    app.settle()
    assert settings.load().save_history


def test_it_says_when_the_hotkey_is_taken(qtbot):
    with running_app(qtbot, HotkeysTaken()) as app:
        window = app.open("welcome")
        assert "Another program has the hotkey" in shown(window)
        app.session.change(hotkey="f9")
        app.settle()
        assert "Another program has the hotkey" not in shown(window) and "Press F9" in shown(window)


def test_the_doctor_shows_each_failure_with_its_fix(app):
    app.session.change(refiner="off", device="cpu")
    window = app.open("doctor")
    app.wait(lambda: "Something needs fixing." in shown(window))
    assert [check.name for check in window.results if not check.ok] == ["Speech model"]
    assert "Download it in Settings > Models" in shown(window)
    click(window, "Copy report")
    assert "FAIL Speech model" in QApplication.clipboard().text()
