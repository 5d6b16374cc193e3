import pytest

from asmeant.errors import InputError
from asmeant.refiner.labels import Role
from asmeant.training import corpus
from asmeant.training.markup import MarkupError, parse
from asmeant.training.pairs import from_pair
from asmeant.training.quality import distinct, sound
from asmeant.training.simulate import MAX_WORDS


def roles(dictation):
    return "".join(item.role.name[0] for item in dictation.spoken)


@pytest.mark.parametrize(
    ("line", "clean", "expected"),
    [
        ("No, I like it.", "No, I like it.", "KKKK"),
        ("<Um,> we need <the> the copy.", "we need the copy.", "FKKFKK"),
        ("Put it in [the garage.] {No,} the shed.", "Put it in the shed.", "KKKDDEKK"),
        ("Come on [1:Monday]. {Sorry, (1:Friday).}", "Come on Friday.", "KKTEV"),
        ("Ask [1:Jon]{, with an H (1=John),} to call.", "Ask John to call.", "KTCCCKK"),
        ("At [1:30,] {no,} 2:30.", "At 2:30.", "KDEK"),
        ("<嗯，>[周一，]{不对，}周五见。", "周五见。", "FDDEEKKK"),
    ],
)
def test_marks_give_the_clean_text_and_a_role_for_each_word(line, clean, expected):
    assert (parse(line).clean, roles(parse(line))) == (clean, expected)


def test_the_result_of_a_spelling_is_not_spoken():
    dictation = parse("Ask [1:Jon]{, with an H (1=John),} to call.")
    assert (dictation.oral, dictation.spellings) == ("Ask Jon, with an H, to call.", ["John"])


@pytest.mark.parametrize("line", ["Go [left.", "Go [<um> left] right.", "Go {no, (1:left).}", "Go le[ft]."])
def test_broken_markup_is_refused(line):
    with pytest.raises(MarkupError):
        parse(line)


def test_a_file_from_notepad_reads_like_a_clean_one(tmp_path):
    (tmp_path / "en.txt").write_bytes("\ufeff<Um,> yes.  \r\n\r\nGo [left.\r\n".encode())
    (tmp_path / "other-de.txt").write_text("Um acht.")
    assert list(corpus.marked_up([tmp_path])) == [parse("<Um,> yes."), parse("Um acht.", Role.FOREIGN)]


@pytest.mark.parametrize(
    ("oral", "clean", "expected"),
    [
        ("Send the, the file.", "Send the file.", "KDKK"),
        ("Um, go left, no, right.", "Go right.", "DKDDK"),
        ("Did Anna call today, no, Ben?", "Did Ben call today?", "KTKKEV"),
    ],
)
def test_a_pair_gives_roles(oral, clean, expected):
    assert roles(from_pair(oral, clean)) == expected


@pytest.mark.parametrize("clean", ["Please send the file.", "Mail the file.", ""])
def test_a_pair_that_edits_cannot_express_is_left_out(clean):
    assert from_pair("Send the file.", clean) is None


def test_a_pairs_file_without_the_fields_is_named(tmp_path):
    (path := tmp_path / "pairs.jsonl").write_text('{"text": "Hello."}')
    with pytest.raises(InputError, match=r"pairs\.jsonl .* oral and clean"):
        list(corpus.pairs([path]))


def test_empty_and_overlong_dictations_are_unsound():
    lines = ["Hello.", "<Um.>", "word " * (MAX_WORDS + 1)]
    assert [sound(parse(line)) for line in lines] == [True, False, False]


def test_a_near_copy_goes_at_a_similarity_of_three_quarters():
    lines = ["a b c d e f g h i", "A b c, d e f g h x.", "a b c d e f g y z"]
    assert [item.oral for item in distinct(map(parse, lines))] == [lines[0], lines[2]]


def test_fifteen_percent_are_held_out():
    assert sum(corpus.held_out(parse(f"Line {n}.")) for n in range(2000)) / 2000 == pytest.approx(0.15, abs=0.02)
