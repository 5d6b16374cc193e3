import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QWidget

from asmeant import settings
from asmeant.gui.preferences.window import page_names
from asmeant.gui.session import Session
from support.running_app import click, control, running_app, shown


def choose(menu, *path):
    action = next(action for action in menu.actions() if action.text() == path[0])
    choose(action.menu(), *path[1:]) if path[1:] else action.trigger()


def test_the_tray_dictates_and_its_icon_follows(app):
    tray = app.shell.tray
    idle = tray.icon().cacheKey()
    choose(tray.menu, "Dictate")
    app.wait(lambda: app.session.state == "listening")
    assert tray.icon().cacheKey() != idle and tray.toolTip() == "Asmeant: Listening"
    app.say("Send, um, it.")
    choose(tray.menu, "Stop")
    app.wait(lambda: app.session.state == "idle")
    assert (app.desktop.text, tray.icon().cacheKey()) == ("Send, it.", idle)


def test_the_last_dictation_is_copied_and_inserted_again(app):
    app.dictate("Send, um, it.")
    for item, copied in [("Copy", "Send, it."), ("Copy raw", "Send, um, it.")]:
        choose(app.shell.tray.menu, "Last dictation", item)
        assert QApplication.clipboard().text() == copied
    app.desktop.user_focuses("another")
    choose(app.shell.tray.menu, "Last dictation", "Insert again")
    app.wait(lambda: app.desktop.text == "Send, it.")


def test_the_menu_changes_the_language_that_is_listened_for(app):
    choose(app.shell.tray.menu, "Language", "Chinese")
    app.dictate("你好。")
    assert app.hints[-1].languages == ["zh"]


@pytest.mark.parametrize("name", ["Meetings", "History", "Settings"])
def test_the_main_window_reaches_the_others(app, name):
    click(app.open("home"), name)
    assert app.shell.windows[name.lower()].isVisible()


def test_the_main_window_steps_aside_to_dictate(app):
    home = app.open("home")
    click(home, "Dictate")
    app.wait(lambda: app.session.state == "listening")
    assert home.isMinimized()


def test_dictated_keys_press_none_of_our_buttons(app):
    settings_button = control(app.open("home"), "Settings")
    settings_button.setFocus()
    QTest.keyClicks(settings_button, "inserted again")
    app.listen()
    QTest.keyClicks(settings_button, " hello")
    QTest.keyClick(settings_button, Qt.Key.Key_Return)
    assert "settings" not in app.shell.windows


def test_where_no_key_can_be_sent_the_text_goes_to_the_clipboard(app):
    app.copy("Hello.")
    app.wait(lambda: app.notices)
    assert QApplication.clipboard().text() == "Hello." and "clipboard" in app.notices[0]


def test_a_damaged_settings_file_is_set_aside_with_a_notice(qtbot, home):
    settings.settings_path().write_text("hotkey = ")
    with running_app(qtbot) as app:
        assert "settings.toml.damaged-1" in shown(app.open("home"))
        assert app.dictate("Hello.") == "Hello."
    assert (home / "settings.toml.damaged-1").read_text() == "hotkey = "


def test_newer_settings_are_refused_untouched(qapp):
    settings.settings_path().write_text("format = 99")
    with pytest.raises(settings.NewerFormatError):
        Session()
    assert settings.settings_path().read_text() == "format = 99"


def test_tab_reaches_every_control_and_each_has_a_name(app):
    app.dictate("Hello.")
    for place in ["home", "history", "welcome", *page_names()]:
        window = app.page(place) if place in page_names() else app.open(place)
        controls = {
            widget
            for widget in window.findChildren(QWidget)
            if widget.isVisible() and widget.isEnabled() and not widget.focusProxy()
            if widget.focusPolicy() & Qt.FocusPolicy.TabFocus
        }
        reached = set()
        for _ in controls:
            QTest.keyClick(window.focusWidget() or window, Qt.Key.Key_Tab)
            reached.add(window.focusWidget())
        assert reached == controls, place
        for widget in controls:
            spoken = QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)
            assert widget.accessibleName() if isinstance(widget, QComboBox) else spoken, (place, widget)
