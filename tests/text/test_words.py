import pytest
from hypothesis import given
from hypothesis import strategies as st

from asmeant.text.chunks import chunks
from asmeant.text.diff import Edit, tail_edit
from asmeant.text.script import tidy_chinese, traditional
from asmeant.text.words import join, split

TEXT = st.text("ab Z9.,?'\"(@—\n\t好吗，。“”é\u0301😀", max_size=60)


def chunk_texts(text, limit=80):
    return [join(chunk).strip() for chunk in chunks(split(text), limit)]


@given(TEXT | st.text(max_size=40))
def test_splitting_loses_nothing(text):
    assert join(split(text)) == text.strip()


@given(TEXT, st.integers(5, 40))
def test_chunks_hold_every_word_and_keep_to_the_limit(text, limit):
    parts = chunks(split(text), limit)
    assert [word for chunk in parts for word in chunk] == split(text)
    assert all(len(chunk) == 1 or len(join(chunk).strip()) <= limit for chunk in parts)


@pytest.mark.parametrize("text", ["Version 4.2 is out.", "Write to a@example.com today.", "Ask Dr. Osei about it."])
def test_a_full_stop_inside_a_sentence_ends_no_chunk(text):
    assert chunk_texts(text) == [text]


def test_chunks_end_at_sentence_ends_in_both_languages():
    assert chunk_texts("Is it? Yes. 好的。走吧！") == ["Is it?", "Yes.", "好的。", "走吧！"]


def test_a_long_chunk_ends_at_its_last_punctuation():
    assert chunk_texts("one two, three four five six", 20) == ["one two,", "three four five six"]


def test_the_edit_is_the_smallest_at_the_tail():
    assert tail_edit("meet on Monday", "meet on Friday") == Edit(6, "Friday")
    assert not tail_edit("same", "same")


@given(TEXT, TEXT)
def test_the_edit_turns_one_text_into_the_other(typed, wanted):
    edit = tail_edit(typed, wanted)
    assert typed[: len(typed) - edit.erase] + edit.insert == wanted


def test_whispers_chinese_is_made_simplified_with_its_own_punctuation():
    assert tidy_chinese("這個用 map, 對嗎? 版本是4.2 好 走吧.") == "这个用 map，对吗？版本是4.2 好，走吧。"
    assert traditional("头发和发展") == "頭髮和發展"
