import unicodedata

import pytest

from asmeant.cli.text import refine
from asmeant.errors import InputError

CLEAN = "Zoë is here new line\nhello comma Ann\n"


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        unicodedata.normalize("NFD", CLEAN),
        CLEAN.replace(" ", "\xa0"),
        "\ufeff" + CLEAN.replace("\n", "\r\n\ufeff"),
    ],
)
def test_what_editors_do_unseen_makes_no_difference(saved, tmp_path, capsys):
    (tmp_path / "a.txt").write_bytes(saved.encode())
    refine(tmp_path / "a.txt", refiner="off")
    assert capsys.readouterr().out == "Zoë is here\nHello, Ann\n"


def test_a_curly_quote_in_json_is_named(tmp_path):
    (tmp_path / "a.jsonl").write_text('{“text”: "a"}', encoding="utf-8")
    with pytest.raises(InputError, match=r"line 1.*left double quotation mark"):
        refine(tmp_path / "a.jsonl", jsonl=True, refiner="off")
