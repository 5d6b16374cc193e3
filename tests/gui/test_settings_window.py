import sys

import keyring
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from asmeant import servers, settings
from asmeant.gui.preferences.pickers import WHISPER_LANGUAGES
from asmeant.gui.preferences.window import declared_pages
from support.running_app import click, control, enter, pick, shown

CORRECTION = ["Book it for Thursday.", "No, sorry, Saturday."]
CTRL_ALT = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier


def test_every_setting_has_a_control(app):
    for page, names in declared_pages().items():
        window = app.page(page)
        for name in names:
            assert control(window, settings.Settings.model_fields[name].title).isEnabled()


def test_turning_the_refiner_off_types_the_words_as_heard(app):
    assert app.dictate(*CORRECTION) == "Book it for Saturday."
    pick(control(app.page("Refiner"), "Refiner"), "Off")
    assert app.dictate(*CORRECTION) == "Book it for Thursday. No, sorry, Saturday."
    assert settings.load().refiner == "off"


def test_k_changes_the_preview_and_the_dictation(app):
    window = app.page("Refiner")
    control(window, "Your sample").setPlainText("\n".join(CORRECTION))
    app.wait(lambda: control(window, "Cleaned").toPlainText() == "Book it for Saturday.")
    assert "ms on this computer" in shown(window)
    enter(control(window, "Window size K"), "1")
    app.wait(lambda: control(window, "Cleaned").toPlainText() == " ".join(CORRECTION))
    assert app.dictate(*CORRECTION) == " ".join(CORRECTION)


def test_the_chinese_script_changes_the_dictation(app):
    pick(control(app.page("Dictation"), "Chinese script"), "Traditional")
    assert app.dictate("我们开会。") == "我們開會。"


def test_the_chosen_microphone_and_languages_are_used(app):
    window = app.page("Dictation")
    microphone, more = control(window, "Microphone"), control(window, "Add a language")
    app.wait(lambda: microphone.count() > 1)
    pick(microphone, "Headset")
    pick(more, "German")
    click(window, "Remove Chinese")
    app.dictate("Hello.")
    assert (app.microphones[-1].name, app.hints[-1].languages) == ("Headset", ["en", "de"])


def test_the_languages_on_offer_are_whispers():
    from faster_whisper.tokenizer import _LANGUAGE_CODES

    assert WHISPER_LANGUAGES.split() == sorted(_LANGUAGE_CODES)


def test_an_arrow_key_opens_a_list_and_chooses_nothing(app):
    model = control(app.page("Recognition"), "Whisper model")
    QTest.keyClick(model, Qt.Key.Key_Down)
    assert model.view().isVisible() and app.session.settings.model == "auto"
    pick(model, "base")
    assert app.session.settings.model == "base"


def test_a_hotkey_is_recorded_while_ours_are_let_go(app):
    window = app.page("Hotkeys")
    click(window, "Dictate")
    app.wait(lambda: app.desktop.hotkeys == {})
    QTest.keyClick(control(window, "Dictate"), Qt.Key.Key_PageUp, CTRL_ALT)
    app.settle()
    assert app.desktop.hotkeys["dictate"].endswith("+page_up")
    assert control(window, "Dictate").text().endswith("+Page Up")


@pytest.mark.parametrize(
    ("key", "held", "reason"),
    [
        (Qt.Key.Key_A, Qt.KeyboardModifier.NoModifier, "types a character"),
        (Qt.Key.Key_Z, CTRL_ALT | Qt.KeyboardModifier.ShiftModifier, "has that hotkey"),
        (Qt.Key.Key_Escape, Qt.KeyboardModifier.NoModifier, ""),
    ],
)
def test_a_refused_or_abandoned_hotkey_leaves_the_old_one(app, key, held, reason):
    window = app.page("Hotkeys")
    click(window, "Dictate")
    QTest.keyClick(control(window, "Dictate"), key, held)
    app.settle()
    assert window.isVisible() and reason in shown(window)
    assert app.desktop.hotkeys["dictate"] == "ctrl+alt+space"


def test_a_profile_changes_how_its_app_is_typed_into(app):
    window = app.page("Profiles")
    click(window, "Add a profile")
    enter(control(window, "Apps"), "mail, gedit")
    pick(control(window, "Typing"), "Insert at the end")
    app.settle()
    app.listen()
    app.say("Held back.")
    app.wait(lambda: "Held back." in shown(app.shell.overlay))
    assert app.desktop.text == ""
    click(window, "Remove")
    app.settle()
    app.listen()
    app.say("At once.")
    app.wait(lambda: app.desktop.text == "Held back. At once.")


def test_a_bad_address_is_explained_and_not_applied(app):
    window = app.page("Chat model")
    enter(control(window, "Chat server"), "localhost")
    assert "starts with http" in shown(window)
    assert app.session.settings.chat_server == ""


def test_a_key_goes_to_the_keyring_and_not_to_the_settings(app, monkeypatch):
    ring = {}
    monkeypatch.setattr(keyring, "get_password", lambda _, owner: ring.get(owner))
    monkeypatch.setattr(keyring, "set_password", lambda _, owner, key: ring.update({owner: key}))
    monkeypatch.setattr(keyring, "delete_password", lambda _, owner: ring.pop(owner))
    window = app.page("Chat model")
    enter(control(window, "Chat server"), "http://chat.invalid/v1")
    box = control(window, "Server key").findChild(QLineEdit)
    enter(box, "secret")
    app.wait(lambda: box.placeholderText() == "A key is set")
    app.settle()
    assert servers.server_key("http://chat.invalid/v1") == "secret"
    assert "secret" not in settings.settings_path().read_text() + box.text()
    click(window, "Remove")
    app.wait(lambda: box.placeholderText() == "No key")
    assert ring == {}


def test_the_theme_and_the_language_change_at_once(app):
    window = app.page("General")
    pick(control(window, "Theme"), "Dark")
    app.wait(lambda: QApplication.palette().window().color().lightness() < 64)
    pick(control(window, "Interface language"), "中文")
    app.wait(lambda: app.shell.windows["settings"].windowTitle() == "设置")
    assert "界面语言" in shown(app.shell.windows["settings"])
    assert "退出" in [action.text() for action in app.shell.tray.menu.actions()]


@pytest.mark.skipif(sys.platform != "linux", reason="it would change the real login items")
def test_start_at_login(app, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    for entries in (1, 0):
        click(app.page("General"), "Start at login")
        app.settle()
        assert len(list(tmp_path.glob("autostart/*.desktop"))) == entries


def test_sounds_play_only_once_they_are_turned_on(app, monkeypatch):
    played = []
    monkeypatch.setattr("asmeant.gui.session.play_chime", played.append)
    app.dictate("Hello.")
    click(app.page("Dictation"), "Sounds")
    app.dictate("Hello.")
    app.wait(lambda: played == [True, False])
