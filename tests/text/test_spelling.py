import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asmeant.text.spelling import respell


@pytest.mark.parametrize(
    "clue",
    [
        "K-A-T-E",
        "K A T E,",
        "k, a, t, e.",
        "That's KATE.",
        "K.A.T.E.",
        "kilo alpha tango echo",
        "K as in king, A, T for Tom, E",
        "with a K, K A T E",
        "with a K",
        "K, not C",
        "是K A T E，",
        "K开头",
    ],
)
def test_letters_however_they_are_written(clue):
    assert respell("Cate", clue) == "Kate"


@pytest.mark.parametrize(
    ("heard", "clue", "written"),
    [
        ("Jon", "with an H,", "John"),
        ("John", "with an H,", "John"),
        ("Mary", "ends with i e", "Marie"),
        ("Philip", "double L", "Phillip"),
        ("Phillip", "just one L", "Philip"),
        ("Sarah", "no H", "Sara"),
        ("Clark", "with an E", "Clarke"),
        ("Steven", "P H rather than V", "Stephen"),
        ("Oneil", "O apostrophe N E I double L", "O'Neill"),
        ("Anneke Meyer", "That's M E I J E R.", "Anneke Meijer"),
        ("ask Jon", "J O H N", "ask John"),
        ("Meyer", "That's A N N E K E, and then M E I J E R.", None),
        ("Mr. Right", "with a W", "Mr. Wright"),
        ("Ann's", "A N N E", "Anne's"),
        ("cube control", "K U B E C T L", "kubectl"),
        ("BD 4471", "P as in papa, not B", "PD 4471"),
        ("phillip@example.com", "with one L", "philip@example.com"),
        ("pending", "all caps", "PENDING"),
        ("Sound Wave", "one word", "Soundwave"),
        ("Bright Side", "no space, capital S", "BrightSide"),
        ("get user", "camel case", "getUser"),
        ("max retries", "全部大写，中间是下划线，", "MAX_RETRIES"),
        ("Max Retries", "snake case", "max_retries"),
        ("Api", "uppercase, not lowercase", "API"),
        ("Anne-Marie", "no hyphen", "Anne Marie"),
        ("e-mail", "no hyphen", "email"),
        ("Phillip", "not double L", "Philip"),
        ("章明", "弓长张", "张明"),
        ("李静", "敬是尊敬的敬", "李敬"),
        ("李静", "尊敬的静", "李敬"),
        ("姜老师", "三点水的江", "江老师"),
        ("李经理", "黎明的黎", "黎经理"),
        ("红星路", "宏伟的宏，兴旺的兴，", "宏兴路"),
        ("小吴", "不是口天吴，是武术的武。", "小武"),
        ("圆圆", "缘分的缘", "缘缘"),
    ],
)
def test_a_clue_is_applied(heard, clue, written):
    assert respell(heard, clue) == written


@pytest.mark.parametrize(
    ("heard", "clue"),
    [
        ("Night", "like the chess piece"),
        ("Jon", "M E I J E R"),
        ("Sidney", "with a Y"),
        ("Renee", "with an accent on the second E"),
        ("nasa", "not all caps"),
        ("sound wave", "not one word"),
        ("get user", "不要下划线"),
        ("李静", "弓长张"),
        ("小轻", "三点水加一个青"),
        ("", "with an H"),
        ("Jon", ""),
        ("Jon " * 100, "with an H"),
    ],
)
def test_an_unclear_clue_is_refused(heard, clue):
    assert respell(heard, clue) is None


PIECES = "Jon|a|A|H|with|no|not|double|capital|one word|hyphen|,|.|'|apostrophe|李|静|的|是|大写|@|(|\\|2|İ"
phrases = st.lists(st.sampled_from(PIECES.split("|")), max_size=7)


@settings(derandomize=True, deadline=None, max_examples=400)
@given(phrases, phrases, st.sampled_from(["", " "]))
def test_any_words_give_a_spelling_or_none(heard, clue, gap):
    written = respell(gap.join(heard), gap.join(clue))
    assert written is None or written.strip()
