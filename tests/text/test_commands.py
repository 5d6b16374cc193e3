from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asmeant.text.commands import spoken_commands
from asmeant.text.window import Window
from asmeant.text.words import join, split


def utterance(text):
    *words, last = split(text)
    return [*words, replace(last, pause=True)]


def dictate(script):
    """What is written when each part between bars is said, with a pause after it."""
    window = Window(spoken_commands, size=4, chunk_chars=80)
    updates = [*(window.feed(utterance(part)) for part in script.split("|")), window.finish()]
    return "".join(passage.text for update in updates for passage in update.settled)


@pytest.mark.parametrize(
    ("said", "written"),
    [
        ("Hello comma how are you question mark", "Hello, how are you?"),
        ("Hello, comma, how are you? Question mark.", "Hello, how are you?"),
        ("Hello.|Comma.|How are you?", "Hello, how are you?"),
        ("Hello.|Comma.|John is here.", "Hello, John is here."),
        ("See you tomorrow period we can talk then full stop", "See you tomorrow. We can talk then."),
        ("I sent the file, period.", "I sent the file."),
        ("It works exclamation mark", "It works!"),
        ("Bring these, colon, milk semicolon eggs", "Bring these: milk; eggs"),
        ("Dear Ann comma new paragraph thanks for writing.", "Dear Ann,\n\nThanks for writing."),
        ("Milk, new line, eggs.", "Milk\nEggs."),
        ("Done.|New line.|New line.|next one", "Done.\n\nNext one"),
        ("New paragraph.|Hello.", "\n\nHello."),
        ("She said, open quote, hello, close quote.", 'She said, "hello".'),
        ("She said open quote stop exclamation mark close quote", 'She said "stop!"'),
        ("Call it open quote fine close quote", 'Call it "fine"'),
        ("Milk new line eggs new line bread", "Milk\nEggs\nBread"),
        ("It works period", "It works."),
        ("你好逗号今天去吗问号", "你好，今天去吗？"),
        ("好的，句号。|换行。|明天见。", "好的。\n明天见。"),
        ("第一点。新段落。第二点。", "第一点。\n\n第二点。"),
        ("他说，左引号你好右引号", "他说，“你好”"),
        ("One is fine.|Two is wrong.|Scratch that.|Three is fine.", "One is fine. Three is fine."),
        ("It is wrong.|Scratch that.|It is right.", "It is right."),
        ("Keep it.|Drop one.|Drop two.|Scratch that.|Scratch that.", "Keep it."),
        ("Keep it.|Drop it.|Scratch that.|Go.|Run.|Sit.|Eat.|End.", "Keep it. Go. Run. Sit. Eat. End."),
        ("明天开会。|后天放假。|删掉上一句。|请准时。", "明天开会。请准时。"),
    ],
)
def test_commands_are_obeyed(said, written):
    assert dictate(said) == written


@pytest.mark.parametrize(
    "said",
    [
        "The trial period ends soon.",
        "We have a new line of products.",
        "Put a comma after it.",
        "There is a grace period.",
        "It lived in the Jurassic period.",
        "Colon cancer is common.",
        "He has colon cancer.",
        "Period dramas bore me.",
        "Ask Maria Colon.",
        "The car came to a full stop.",
        "Use comma separated values.",
        "Use a comma, colon, or semicolon.",
        'The word "comma" has two Ms.',
        "Monday, scratch that, Tuesday.",
        "It itches.|Scratch that spot.",
        "It is wrong. Scratch that.",
        "Scratch that.",
        "Comma.",
        "The police will question Mark tomorrow.",
        "New Line Cinema made the film.",
        "We hired three new line cooks.",
        "The train made a sudden full stop.",
        "Choose retention period.",
        "Sales rose period over period.",
        "Normal appearing transverse colon.",
        "We have three open quotes from vendors.",
        "Get me a year end quote.",
        "这里怎么换行？",
        "他满脸问号。",
        "为这件事画上句号。",
        "请更换行李。",
        "这里少了一个逗号。",
        "先询问号码。",
    ],
)
def test_talk_about_them_is_text(said):
    assert dictate(said) == said.replace("|", " ")


def test_a_sentence_that_began_before_the_window_is_not_scratched():
    said = "We went|and saw|and ate|and drank|and left.|Scratch that."
    assert dictate(said) == said.replace("|", " ")


def in_chunks(parts):
    return [replace(word, chunk=chunk) for chunk, part in enumerate(parts) for word in utterance(part)]


def test_words_keep_their_chunks_and_repairs_span_the_change():
    refined = spoken_commands(in_chunks(["Fine.", "Not so.", "Scratch that.", "Good."]))
    assert [(word.text, word.chunk) for word in refined.words] == [("Fine", 0), ("Good", 3)]
    assert refined.repairs[0].start == 1
    assert 2 in refined.repairs[0]


PARTS = "comma|Period.|new line|New paragraph.|open quote|close quote|Scratch that.|the|Go home.|you,|逗号|你好|换行"


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.lists(st.sampled_from(PARTS.split("|")), min_size=1, max_size=3).map(" ".join), max_size=6))
def test_a_second_run_changes_nothing(parts):
    said = in_chunks(parts)
    once = spoken_commands(said)
    again = spoken_commands(once.words)
    assert (again.words, again.repairs) == (once.words, [])
    assert [word.chunk for word in once.words] == sorted(word.chunk for word in once.words)
    assert once.repairs or join(once.words) == join(said)
