"""The window, with a toy Refiner whose repairs reach across chunks."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from asmeant.text.window import Window
from asmeant.text.words import Refined, capitalised, split


def toy(words):
    """ "No" takes back the word before it; "Swap x" replaces the last "old" by x. It starts with a capital."""
    output, repairs, rest = [], [], list(words)
    while rest:
        word = rest.pop(0)
        old = [index for index, earlier in enumerate(output) if earlier.key == "old"]
        if word.key == "no" and output and rest:
            repairs.append(range(output.pop().chunk, rest[0].chunk + 1))
        elif word.key == "swap" and old and rest:
            value = rest.pop(0)
            output[old[-1]] = replace(output[old[-1]], text=value.text)
            repairs.append(range(output[old[-1]].chunk, value.chunk + 1))
        else:
            output.append(word)
    return Refined([capitalised(word) for word in output[:1]] + output[1:], repairs)


def screens(lines, size=3, refine=toy):
    """What shows after each line, and at the end."""
    window, final, shown = Window(refine, size, 80), "", []
    for update in [*(window.feed(split(line)) for line in lines), window.finish()]:
        final += "".join(passage.text for passage in update.settled)
        shown.append(final + "".join(passage.text for passage in update.live))
    return shown


def test_a_correction_is_made_in_place_and_stays_as_its_chunks_leave():
    shown = screens(["Go to Beijing.", "No, Shanghai.", "One.", "Two.", "Three.", "Four."])
    assert shown[:2] == ["Go to Beijing.", "Go to Shanghai."]
    assert shown[-1] == "Go to Shanghai. One. Two. Three. Four."
    assert all("Beijing" not in text and "No" not in text for text in shown[1:])


def test_a_repair_that_points_back_stays_after_its_target_has_left():
    assert screens(["The old one.", "Next.", "Swap new.", "One.", "Two.", "Three."])[-1] == (
        "The new one. Next. One. Two. Three."
    )


def test_a_correction_reaches_no_further_than_the_window():
    assert screens(["Friday.", "No, Monday."], size=1)[-1] == "Friday. No, Monday."


def test_a_window_that_opens_in_the_middle_of_a_sentence_adds_no_capital():
    assert screens(["we went", "to the", "old mill", "at dusk"], size=2)[-1] == "We went to the old mill at dusk"


def test_chinese_is_joined_with_no_space():
    assert screens(["你好。", "今天", "下雨。", "OK."], size=2)[-1] == "你好。今天下雨。OK."


def test_the_recogniser_may_change_words_that_were_previewed():
    window = Window(toy, 3, 80)
    window.feed(split("Hello."))
    assert [passage.text for passage in window.preview(split("I scream")).live] == ["Hello.", " I scream"]
    window.feed(split("Ice cream."))
    assert [passage.text for passage in window.finish().settled] == ["Hello.", " Ice cream."]


LINES = st.lists(
    st.lists(st.sampled_from(["old", "swap", "no", "no,", "cat", "dog.", "好"]), min_size=1, max_size=30).map(" ".join),
    max_size=25,
)


@given(LINES, st.integers(1, 5))
def test_each_chunk_settles_once_in_order_and_keeps_its_raw_words(lines, size):
    window, settled = Window(toy, size, 40), []
    for line in lines:
        assert not window.preview(split(line)[:-1]).settled
        update = window.feed(split(line))
        settled += update.settled
        assert [p.serial for p in settled + update.live] == list(range(len(settled) + len(update.live)))
    settled += window.finish().settled
    assert "".join(p.raw for p in settled).replace(" ", "") == "".join(lines).replace(" ", "")


@pytest.mark.parametrize("line", ["word no " * 3, "nopunctuation " * 300, "Short. " * 100])
def test_the_work_of_an_update_is_bounded(line):
    sizes = []

    def measured(words):
        sizes.append(sum(len(word.text) for word in words))
        return toy(words)

    screens([line] * 50, refine=measured)
    assert max(sizes) <= 5 * 80


def test_a_preview_changes_earlier_chunks_only_by_a_repair_of_its_own():
    def fickle(words):
        return toy(words[1:] if len(words) == 4 else words)

    window = Window(fickle, 3, 80)
    window.feed(split("Come on Monday."))
    assert [passage.text for passage in window.preview(split("Then")).live] == ["Come on Monday.", " Then"]
    assert [passage.text for passage in window.preview(split("No, Friday")).live] == ["Come on", " Friday"]
