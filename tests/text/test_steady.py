from asmeant.text.steady import agreed, steadied
from asmeant.text.words import join, split


def test_the_end_of_a_preview_is_held_back():
    assert join(agreed(split("we met on Mon"), split("we met on Monday at the par"))) == "we met on Monday"
    assert agreed([], split("we met")) == []


def test_recent_words_are_revised_and_early_ones_wait():
    shown = split("If Carl the case is supposed to be one of poison")
    heard = split("If called to a case supposed to be one of poisoning, the man")
    assert join(steadied(shown, heard)).startswith("If Carl the case ")
    assert join(steadied(shown, heard)).endswith(" supposed to be one of poisoning, the man")


def test_a_shorter_preview_erases_nothing():
    assert join(steadied(split("one two three"), split("one"))) == "one two three"
