import pytest

from asmeant.text.dictionary import Dictionary, Entry
from asmeant.text.sounds import likeness

TERMS = [
    "Marc",
    "Kubernetes",
    "GitHub",
    "Anneke Meijer",
    "Slack",
    "Red Hat",
    "Andi",
    "Jan",
    "C++",
    "李敬",
    "诗剑",
    "张维铭",
]
DICTIONARY = Dictionary(
    [
        *map(Entry, TERMS),
        Entry("ann@example.com", "my email"),
        Entry("work@example.com", "my email at work"),
        Entry("Best wishes,\nAnn", "my signature"),
        Entry(r"\1 $HOME", "odd one"),
        Entry("北京市海淀区", "我的地址"),
    ]
)


@pytest.mark.parametrize(
    ("heard", "written"),
    [
        (" Ask Mark about it.", " Ask Marc about it."),
        ("It is Mark's turn.", "It is Marc's turn."),
        ("We run cooper netties now.", "We run Kubernetes now."),
        ("We run (kubernetis) now.", "We run (Kubernetes) now."),
        ("Push it to git hub, please. ", "Push it to GitHub, please. "),
        ("We run kubernetes.", "We run Kubernetes."),
        ("Annika Meijer called.", "Anneke Meijer called."),
        ("请给李静打电话。", "请给李敬打电话。"),
        ("我问了章伟明。", "我问了张维铭。"),
        ("Write to my email.", "Write to ann@example.com."),
        ("My email at work, then.", "work@example.com, then."),
        ("Thanks.\nMy signature.", "Thanks.\nBest wishes,\nAnn"),
        ("odd one", r"\1 $HOME"),
        ("寄到我的地址。", "寄到北京市海淀区。"),
    ],
)
def test_entries_are_applied(heard, written):
    assert DICTIONARY.apply(heard) == written


@pytest.mark.parametrize(
    "text",
    [
        "Please mark the date.",
        "Mark the date.",
        "We meet in March.",
        "I am reading Mark Twain.",
        "Ask Jane.",
        "And I cut him some slack.",
        "She wore a red hat.",
        "Plan C is fine.",
        "Read the MARK file.",
        "Oh my. Email me.",
        "See github.com now.",
        "我没有时间。",
        "这里静悄悄的。",
        "",
        " \n",
    ],
)
def test_ordinary_words_are_left(text):
    assert DICTIONARY.apply(text) == text


def test_only_terms_guide_recognition():
    assert DICTIONARY.terms == TERMS


def test_of_two_terms_with_one_sound_neither_is_guessed():
    text = "Ask Kathy, Cathy and Kathie."
    assert Dictionary([Entry("Kathy"), Entry("Cathy")]).apply(text) == text


def test_likeness_is_by_sound():
    assert likeness("Cathy", "Kathie") == likeness("李静", "李敬") == 1
    assert likeness("cooper netties", "Kubernetes") > 0.8
    assert likeness("table", "Kubernetes") < 0.5
