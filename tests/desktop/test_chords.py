import pytest

from asmeant.desktop.base import HotkeyPressed, HotkeyReleased, UserInput
from asmeant.desktop.chords import Chords

SPACE, T = 1, 2
CTRL_ALT = {"ctrl", "alt"}


@pytest.fixture
def events():
    return []


@pytest.fixture
def chords(events):
    chords = Chords({"space", "t", "f9"})
    chords.listen({"dictate": "ctrl+alt+space"}, events.append)
    return chords


def test_a_held_hotkey_stays_hidden_and_silent_after_its_modifiers_lift(chords, events):
    hidden = [chords.pressed(SPACE, "space", CTRL_ALT), chords.pressed(SPACE, "space", ()), chords.released(SPACE)]
    assert hidden == ["dictate"] * 3
    assert events == [HotkeyPressed("dictate"), HotkeyReleased("dictate")]


@pytest.mark.parametrize(
    "key", [(T, "t", CTRL_ALT), (SPACE, "space", {"ctrl"}), (SPACE, "space", {"shift", *CTRL_ALT})]
)
def test_a_chord_that_only_shares_keys_is_the_users(chords, events, key):
    assert (chords.pressed(*key), chords.released(key[0]), events) == (None, None, [UserInput()])


def test_a_repeating_key_does_not_become_a_hotkey(chords, events):
    chords.pressed(SPACE, "space", ())
    chords.pressed(SPACE, "space", CTRL_ALT)
    assert events == [UserInput(), UserInput()]


def test_a_release_that_went_unseen_does_not_block_the_hotkey(chords):
    chords.pressed(SPACE, "space", ())
    chords.lost_sight()
    assert chords.pressed(SPACE, "space", CTRL_ALT) == "dictate"


def test_new_hotkeys_replace_the_old_and_impossible_ones_are_returned(chords, events):
    assert chords.listen({"dictate": "f9", "undo": "f9", "raw": "pause", "insert": ""}, events.append) == [
        "undo",
        "raw",
    ]
    assert chords.pressed(SPACE, "space", CTRL_ALT) is None
