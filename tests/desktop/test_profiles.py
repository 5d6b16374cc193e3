import pytest

from asmeant.desktop.profiles import profile_for, shipped
from asmeant.settings import Profile


@pytest.mark.parametrize(
    ("app", "name"),
    [
        ("Gnome-terminal", "Terminals"),
        ("WindowsTerminal.exe", "Terminals"),
        ("com.apple.Terminal", "Terminals"),
        ("jetbrains-pycharm", "Code editors"),
        ("org.mozilla.firefox", "Browsers and address bars"),
        ("libreoffice-calc", "Spreadsheets"),
        ("libreoffice-writer", "Word processors"),
        ("Slack", "Chat apps"),
        ("mousepad", "Plain text editors"),
    ],
)
def test_apps_find_their_profile(app, name):
    assert profile_for(app).name == name


def test_no_shipped_name_is_hidden_by_an_earlier_profile():
    for profile in shipped():
        assert {profile_for(app.replace("*", "x")).name for app in profile.apps} == {profile.name}


def test_an_unknown_app_is_revised_and_gets_no_line_break():
    assert (profile_for("novel").mode, profile_for("novel").newline) == ("revise", "space")


def test_the_users_profiles_go_first():
    mine = Profile(name="Mine", apps=("Fire*",))
    assert profile_for("firefox", [mine]) is mine
