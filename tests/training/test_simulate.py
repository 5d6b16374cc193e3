import random

import pytest

from asmeant.training.markup import REMOVED, parse
from asmeant.training.simulate import Simulator, truncate


def staying(line):
    return " ".join(item.word.key for item in line if item.role not in REMOVED)


@pytest.mark.parametrize(("length", "kept"), [(1, ""), (3, "go left"), (4, "go left no"), (5, "go right")])
def test_a_repair_whose_end_has_not_been_heard_is_no_repair(length, kept):
    assert staying(truncate(parse("<Um,> go [left,] {no,} right now.").spoken, length)) == kept


def test_a_target_whose_value_is_cut_off_is_an_ordinary_word():
    line = truncate(parse("Come on [1:Monday]. {Sorry, (1:Friday).}").spoken, 4)
    assert {item.role.name for item in line} == {"KEEP"}


def variations(seed, count):
    dictation = parse("Please send [the red,] {no,} the blue folder to our office before noon.")
    simulator = Simulator([dictation], random.Random(seed))
    return [simulator.vary(dictation) for _ in range(count)]


def test_about_a_fifth_are_cut_short():
    cut = [line[-1].word.key != "noon" for line in variations(0, 1000)]
    assert sum(cut) / len(cut) == pytest.approx(0.2, abs=0.05)


def test_some_lose_all_case_and_punctuation():
    assert any(
        len(line) > 9 and all(i.word.text.islower() and not i.word.punct for i in line) for line in variations(0, 99)
    )


def test_a_seed_gives_the_same_variations():
    assert variations(1, 20) == variations(1, 20) != variations(2, 20)
