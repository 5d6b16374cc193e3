"""Dictations: what is heard, what the user does meanwhile, and what the field shows."""

import pytest

from asmeant.desktop import draft
from asmeant.desktop.planner import LOST_TRACK, UNSAFE_TO_ERASE, Delivered, Secret
from asmeant.settings import Profile
from support.dictating import Dictating


def test_a_correction_is_the_smallest_edit_at_the_tail():
    user = Dictating().begin()
    assert user.hear("Meet on Monday.") == "Meet on Monday."
    user.desktop.keys.clear()
    assert user.hear(" Bring wine.", settled="Meet on Friday.") == "Meet on Friday. Bring wine."
    assert user.desktop.keys == ["<backspace>"] * 7 + list("Friday. Bring wine.")
    user.finish()
    assert user.held == [""]


def test_revisions_that_come_faster_than_keys_are_merged():
    user = Dictating().begin()
    user.hear("Meet on Monday", keys=3)
    user.hear("Meet on Tuesday", keys=3)
    user.hear("Meet on Friday")
    assert user.desktop.keys == list("Meet on Friday")


def test_text_waits_in_the_overlay_while_a_modifier_is_down():
    user = Dictating().begin()
    user.desktop.modifier = True
    assert user.hear(" there", settled="Hello") == ""
    assert user.waiting == "Hello there"
    user.desktop.modifier = False
    assert user.type() == "Hello there"
    assert user.waiting == ""


def test_a_dictation_that_begins_while_the_last_one_waits_follows_it():
    user = Dictating()
    user.desktop.modifier = True
    user.dictate("First.")
    user.begin().hear("second.")
    assert user.waiting == "First. second."
    user.desktop.modifier = False
    assert user.finish() == "First. Second."
    assert user.held == ["", ""]


@pytest.mark.parametrize(
    ("heard", "revised", "field"),
    [
        ("Book for Thursday", "Book for Saturday please", "Book for Thursday# Saturday please"),
        ("Book um a table", "Book a table for two", "Book um a table# for two"),
        ("book a table", "Book a table. For two", "book a table# For two"),
        ("Meet Monday at noon", "Meet Friday at noon sharp", "Meet Monday at noon# Friday sharp"),
        ("very very", "very very very good", "very very# very good"),
        ("我们周四见", "我们周六见面", "我们周四见#六面"),
    ],
)
def test_after_the_users_key_only_new_words_are_typed(heard, revised, field):
    user = Dictating().begin()
    user.hear(heard)
    user.desktop.user_types("#")
    assert user.hear(revised) == field
    assert user.hear("", settled=revised) == field


def test_after_a_click_we_go_on_from_the_caret_and_revise_what_is_new():
    user = Dictating()
    user.desktop.user_types("[]")
    user.begin().hear("One")
    user.desktop.user_clicks(caret=1)
    assert user.hear("One two") == "[ two]One"
    assert user.hear("One three") == "[ three]One"


def test_a_word_that_the_user_cuts_in_half_is_typed_whole():
    user = Dictating().begin()
    user.hear("Tea and a bun", keys=5)
    user.desktop.user_types("#")
    assert user.finish() == "Tea a# and a bun"


def test_after_a_change_of_focus_the_text_is_held_and_one_action_inserts_it():
    user = Dictating().begin()
    user.hear("Dear Ann,")
    user.desktop.user_focuses("2")
    assert user.hear("Dear Ann, see you\nsoon.") == ""
    assert user.waiting == "see you\nsoon."
    assert user.finish() == ""
    user.planner.insert(user.held[0])
    assert user.type() == "see you\nsoon."
    assert user.desktop.fields["1"].text() == "Dear Ann,"


def test_typing_goes_on_when_the_focus_comes_back():
    user = Dictating().begin()
    user.hear("One")
    user.desktop.user_focuses("2")
    user.hear("One two")
    user.desktop.user_focuses("1")
    assert user.hear("Won two three") == "One Won two three"


@pytest.mark.parametrize("where", [{"app": "firefox"}, {"app": "code"}, {"app": "winword"}, {"sees_input": False}])
def test_only_settled_text_is_typed_where_revising_is_unsafe(where):
    user = Dictating(**where).begin()
    assert user.hear(" on Monday", settled="Meet") == "Meet"
    assert user.waiting == "on Monday"
    user.hear(" on Friday")
    assert user.finish() == "Meet on Friday"
    assert user.replace_last("") == "Meet on Friday"
    assert user.refusals == [UNSAFE_TO_ERASE]


@pytest.mark.parametrize(("by_user", "keys", "held"), [(True, ["Run it now"], ""), (False, [], "Run it\nnow")])
def test_where_focus_is_hidden_only_the_stop_key_inserts(by_user, keys, held):
    user = Dictating(sees_input=False, shows_focus=False).begin()
    assert user.hear("\nnow", settled="Run it") == ""
    user.finish(by_user)
    assert (user.desktop.keys, user.held) == (keys, [held])


@pytest.mark.parametrize(
    ("app", "keys"),
    [
        *((app, "a b") for app in ("xterm", "org.gnome.terminal", "code", "never-heard-of", "")),
        *((app, "a<shift+enter><shift+enter>b") for app in ("slack", "chromium")),
        *((app, "a<enter><enter>b") for app in ("gedit", "libreoffice-writer")),
    ],
)
def test_line_breaks_follow_the_profile(app, keys):
    user = Dictating(app=app)
    user.dictate("a\r\n\u2029 b")
    assert "".join(user.desktop.keys) == keys


def test_the_users_profile_can_allow_enter_in_a_terminal():
    user = Dictating([Profile(name="Mine", apps=("XTerm",), newline="enter")], app="xterm")
    assert user.dictate("ls\n") == "ls\n"


def test_text_is_composed_and_holds_no_control_character():
    assert Dictating().dictate("cafe\u0301\tau\x1b\x08\x7f\x9b\ud800 lait") == "café au lait"


@pytest.mark.parametrize("sign", ["👍", "👩‍👩‍👧", "❤️", "🇫🇷", "q\u0303", "कि"])
def test_what_backspace_may_count_otherwise_is_never_erased(sign):
    user = Dictating().begin()
    user.hear(f"Fine {sign} Monday")
    assert user.hear(f"Fine {sign} Friday") == f"Fine {sign} Friday"
    assert user.hear("Fine Friday then") == f"Fine {sign} Friday then"


def test_a_password_is_neither_revised_nor_shown_nor_remembered():
    user = Dictating(password=True).begin()
    user.hear("hunter to")
    user.hear("hunter2")
    user.finish()
    assert user.desktop.keys == list("hunter2")
    assert user.events == [Secret(), Delivered("", secret=True)]


def test_cancel_stops_at_once_and_erases_nothing():
    user = Dictating().begin()
    user.hear("Send it on Monday")
    user.hear("Send it on Friday instead", keys=0)
    user.planner.cancel()
    assert user.hear("too late") == "Send it on Monday"
    assert user.held == ["Friday instead"]


@pytest.mark.parametrize("nothing", ["", "  ", "\x00"])
def test_an_empty_dictation_sends_no_keys(nothing):
    user = Dictating()
    user.dictate("Hello.")
    user.dictate(nothing)
    assert user.desktop.keys == list("Hello.")
    assert user.replace_last("") == ""


@pytest.mark.parametrize(
    ("first", "second", "field"),
    [
        ("It works.", "try it.", "It works. Try it."),
        ("I think", "That's right.", "I think that's right."),
        ("I flew to", "Paris.", "I flew to Paris."),
        ("Then", "I left.", "Then I left."),
        ("Done.", "iPhone next.", "Done. iPhone next."),
        ("Hello", ", you", "Hello, you"),
        ("Dear Ann,\n", " thanks.", "Dear Ann,\nThanks."),
        ("你好。", " 再见。", "你好。再见。"),
        ("你好。", "see you.", "你好。See you."),
        ("我们用", "Python", "我们用Python"),
    ],
)
def test_spacing_and_capitals_fit_the_dictation_before(first, second, field):
    user = Dictating()
    user.dictate(first)
    assert user.dictate(second) == field


def test_nothing_is_fitted_once_the_user_has_typed():
    user = Dictating()
    user.dictate("One.")
    user.begin()
    user.desktop.user_types("\n")
    assert user.hear(" two") == "One.\ntwo"


def test_swap_to_raw_and_undo_touch_only_the_last_dictation():
    user = Dictating()
    user.dictate("Hello.")
    user.dictate("Meet on Friday.")
    assert user.replace_last("meet on Monday no Friday") == "Hello. Meet on Monday no Friday"
    assert user.replace_last("") == "Hello."
    assert user.replace_last("") == "Hello."
    assert user.dictate("bye.") == "Hello. Bye."


@pytest.mark.parametrize("keys_before", [None, 2])
def test_undo_is_refused_after_the_users_key(keys_before):
    user = Dictating()
    user.dictate("Hello.")
    user.planner.replace_last("")
    if keys_before:
        user.type(keys_before)
    user.desktop.user_types("#")
    assert user.type() == ("Hell#" if keys_before else "Hello.#")
    assert user.refusals == [LOST_TRACK]


def test_undo_is_refused_whole_if_it_would_cross_an_emoji():
    user = Dictating()
    user.dictate("Good 👍 job")
    assert user.replace_last("") == "Good 👍 job"
    assert user.refusals == [UNSAFE_TO_ERASE]


def test_undo_does_not_reach_past_a_dictation_that_was_held():
    user = Dictating()
    user.dictate("Keep this.")
    user.begin().hear("Not this.", keys=0)
    user.planner.cancel()
    assert user.replace_last("") == "Keep this."


@pytest.mark.parametrize("modifier", [False, True])
def test_the_work_of_an_update_does_not_grow_with_the_dictation(monkeypatch, modifier):
    fitted, fit = [], draft.fit
    monkeypatch.setattr(draft, "fit", lambda *arguments: fitted.append(1) or fit(*arguments))
    user = Dictating().begin()
    user.desktop.modifier = modifier
    work = []
    for _ in range(200):
        fitted.clear()
        user.hear(" still changing", settled=" another thoroughly settled sentence.")
        work.append(len(fitted))
    assert max(work[100:]) <= max(work[:100])
    assert len(user.waiting) < 2000
