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
    *("Bronwyn", "Marc Johnson", "Jaxon", "Chyna", "Klarna", "Brightwick", "Airflow", "CAT", "dysphagia"),
    *("极氪", "武艺", "朱莉", "知微", "领克"),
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
        Entry("Bil", "Bill"),
        Entry("北京市海淀区", "我的地址"),
    ]
)


@pytest.mark.parametrize(
    ("heard", "written"),
    [
        (" Ask Bronwin about it.", " Ask Bronwyn about it."),
        ("It is Bronwin's turn.", "It is Bronwyn's turn."),
        ("Ask Mark Johnson.", "Ask Marc Johnson."),
        ("We pay with Klaner.", "We pay with Klarna."),
        ("It is on Github.", "It is on GitHub."),
        ("Bill said it is Bill's turn.", "Bil said it is Bil's turn."),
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
        "Ask Mark about it.",
        "We drove to Jackson, and flew to China.",
        "We met in Killarney.",
        "Then Alice saw the Cat.",
        "The bright wick of the candle lit the room.",
        "Measure air flow first.",
        "The patient has dysphasia.",
        "Bill the client, and pay the bill.",
        "他是个极客。",
        "公司融资五亿。",
        "朱立南先生来了。",
        "他在看三国志魏书。",
        "林克来了。",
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
