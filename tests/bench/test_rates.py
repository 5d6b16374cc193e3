import pytest

from asmeant.bench.rates import error_rate, rate_name


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("Hello, World! It’s well-known.", "hello world it's well known"),
        ("It was $55, or 41%.", "it was fifty five dollars or forty-one percent"),
        ("At 7:15 on the 12th, in 1998", "at seven fifteen on the twelfth in nineteen ninety eight"),
        ("4,200 or 2.3", "four thousand two hundred or two point three"),
        ("这单多扣了38块，占76%。", "這單多扣了三十八塊 占百分之七十六"),
    ],
)
def test_the_way_of_writing_is_no_error(written, spoken):
    assert error_rate([written], [spoken]) == 0


@pytest.mark.parametrize(
    ("reference", "hypothesis", "name", "rate"),
    [
        ("meet me on Friday", "meet me on Monday", "wer", 25),
        ("it is 2.3 meters", "it is 23 meters", "wer", 25),
        ("go home", "um go go home", "wer", 100),
        ("go home", "", "wer", 100),
        ("明天去南昌", "明天去南京", "cer", 20),
        ("重启 Docker 吧", "重启 Doctor 吧", "mer", 25),
    ],
)
def test_words_and_characters_count_once_each(reference, hypothesis, name, rate):
    assert (rate_name(reference), error_rate([reference], [hypothesis])) == (name, rate)


def test_a_long_text_weighs_more():
    assert error_rate(["yes", "it is fine"], ["no", "it is fine"]) == 25
