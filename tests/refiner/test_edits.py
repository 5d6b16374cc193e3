"""From tags to text, with the tags taken from marked-up lines."""

from dataclasses import replace

import pytest

from asmeant.refiner.edits import apply_tags
from asmeant.refiner.labels import Mark, Role
from asmeant.refiner.tagger import Tag
from asmeant.text.words import join, split
from asmeant.training.markup import parse

MARKS = {"": Mark.NONE, ",": Mark.COMMA, "，": Mark.COMMA, ".": Mark.STOP, "。": Mark.STOP, "?": Mark.QUESTION}


def applied(line, sure=1.0, roles=None):
    spoken = parse(line).spoken
    tags = [
        Tag(
            (roles or {}).get(item.role, item.role),
            sure * (item.role != Role.KEEP),
            MARKS.get(item.clean_punct, Mark.SAME),
        )
        for item in spoken
    ]
    return join(apply_tags([item.word for item in spoken], tags).words)


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("<Um,> we need <the, the> the copy<, you know,> by noon.", "We need the copy by noon."),
        ("Put it in [the garage.] {No.} The spare room.", "Put it in the spare room."),
        (
            "It is on [1:Monday]. Leave it. {Sorry, (1:Friday), not Monday.}",
            "It is on Friday. Leave it.",
        ),
        ("Ask [1:Jon]{, spelled J O H N (1=John),} to call.", "Ask John to call."),
        ("<呃，>用[map。]{不对，}filter来处理。", "用filter来处理。"),
        ("我姓[1:章]{，弓长张(1=张)}。", "我姓张。"),
    ],
)
def test_repairs(line, meant):
    assert applied(line) == meant


def test_an_unsure_repair_is_not_made_in_part():
    assert applied("Call [my sister,] {no,} my husband.", sure=0.5) == "Call my sister, no, my husband."


def test_a_value_with_nothing_to_replace_stays():
    line = "It is on [1:Monday]. {Sorry, (1:Friday), not Monday.}"
    assert applied(line, roles={Role.TARGET: Role.KEEP}) == "It is on Monday. Sorry, Friday, not Monday."


def test_a_spelling_that_cannot_be_worked_out_stays():
    assert applied("Ask [1:Pear]{, like the old king (1=Lear),} now.") == "Ask Pear, like the old king, now."


def test_last_words_are_not_dropped_without_a_sign():
    assert applied("We should go. [I think the]") == "We should go. I think the"


def test_a_full_stop_goes_only_where_the_speaker_paused():
    words = split("I think we. Should go.")
    tags = [Tag(Role.KEEP, 0, Mark.NONE if word.text == "we" else Mark.SAME) for word in words]
    assert join(apply_tags(words, tags).words) == "I think we. Should go."
    words[2] = replace(words[2], pause=True)
    assert join(apply_tags(words, tags).words) == "I think we should go."


def test_half_a_pair_of_quotes_is_never_removed():
    assert applied('He said <"um,> hello" to me.') == 'He said "um, hello" to me.'


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("Take it <um, um,> slowly.", "Take it slowly."),
        ("Sort it [by name,] {no, by} date.", "Sort it by date."),
        ("Have a [latte,] {no,} an espresso.", "Have an espresso."),
        ("Eat at [1:my place] today. {I meant (1:Ana's) place.}", "Eat at Ana's place today."),
        ("It took [1:four] hours today. {Sorry, (1:six hours).}", "It took six hours today."),
    ],
)
def test_of_a_word_said_twice_one_copy_stays(line, meant):
    assert applied(line) == meant


@pytest.mark.parametrize(
    ("line", "sure", "meant"),
    [
        ("<至>至少要一天。", 0.1, "至少要一天。"),
        ("<至>至少要一天。", 0.01, "至至少要一天。"),
        ("看会<议>议程。", 0.1, "看会议议程。"),
        ("你<看>看书吧。", 0.1, "你看看书吧。"),
        ("看看<锁>竞争。", 0.9, "看看锁竞争。"),
        ("概念<它它们>不同。", 0.95, "概念它们不同。"),
        ("预算<啊>不多。", 0.9, "预算不多。"),
    ],
)
def test_a_chinese_character_goes_alone_only_as_a_stutter_or_an_interjection(line, sure, meant):
    assert applied(line, sure) == meant


def test_a_vote_that_is_split_between_two_copies_removes_the_first():
    assert applied("Well <there's, there's> a leak.", sure=0.9) == "Well there's a leak."


def test_a_hesitation_alone_takes_back_no_more_than_a_slip():
    assert applied("Buy [apples,] {uh,} pears.") == "Buy pears."
    assert applied("I [locked the door and,] {oh,} left.") == "I locked the door and, oh, left."


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("We live <in a in> a in a flat.", "We live in a flat."),
        ("<I'll be I'll be I'll> be late.", "I'll be late."),
        ("<She didn't,> she didn't, <uh, she> didn't say.", "She didn't say."),
        ("It is very very very late.", "It is very very very late."),
    ],
)
def test_one_copy_of_a_repeat_stays_however_the_votes_are_spread(line, meant):
    assert applied(line) == meant
