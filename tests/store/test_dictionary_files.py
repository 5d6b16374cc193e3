import csv
import shutil
from pathlib import Path

import pytest

from asmeant.errors import InputError, StoreError
from asmeant.store.dictionary import dictionary_path, export_csv, import_csv, load, save
from asmeant.text.dictionary import Entry

ENTRIES = [Entry("李敬"), Entry("Best wishes,\nAnn", "my signature")]


def test_saved_entries_load_again():
    assert load() == []
    save(ENTRIES)
    assert load() == ENTRIES


def test_format_1_opens():
    shutil.copy(Path(__file__).parents[1] / "fixtures" / "dictionary-1.json", dictionary_path())
    assert load() == ENTRIES


@pytest.mark.parametrize("damaged", [b'{"format": 1, "entr', b"[]", b'{"format": 1, "entries": [3]}', b"\xff\xfe"])
def test_a_damaged_file_is_named_and_set_aside(damaged):
    dictionary_path().write_bytes(damaged)
    with pytest.raises(StoreError, match=r"dictionary\.json"):
        load()
    save(ENTRIES)
    assert load() == ENTRIES
    assert [path.read_bytes() for path in dictionary_path().parent.glob("*.damaged-*")] == [damaged]


def test_a_newer_file_is_refused_untouched():
    dictionary_path().write_text('{"format": 2}')
    with pytest.raises(StoreError, match="upgrade"):
        save(ENTRIES)
    assert dictionary_path().read_text() == '{"format": 2}'


@pytest.mark.parametrize(
    "table",
    [
        '李敬\n"Best wishes,\nAnn",my signature',
        '\ufeffWritten,Spoken\r\n李敬,\r\n"Best wishes,\r\nAnn",my signature\r\n',
        '李敬;\r\n"Best wishes,\nAnn";my signature\r\n;\r\n',
        'spoken\twritten\n\t李敬\nmy signature\t"Best wishes,\nAnn"\n',
        'sep=;\n\nwritten;spoken\n\u3000李敬\u3000;\n\ufeff"Best wishes,\nAnn";my\xa0signature\n',
        ' 李敬 ,,\n\n"Best wishes,\nAnn", my signature ,\n',
    ],
)
def test_csv_as_spreadsheets_save_it(tmp_path, table):
    (tmp_path / "a.csv").write_bytes(table.encode())
    assert import_csv(tmp_path / "a.csv") == ENTRIES


def test_a_comma_in_a_cell_is_not_taken_for_the_delimiter(tmp_path):
    (tmp_path / "a.csv").write_text("Smith, Jones and Co;the firm\n")
    assert import_csv(tmp_path / "a.csv") == [Entry("Smith, Jones and Co", "the firm")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("李敬".encode("gbk"), "UTF-8"),
        ("Marc".encode("utf-16"), "UTF-8"),
        ("Marc".encode("utf-16-le"), "UTF-8"),
        (b"a,b\nc,d,e", "row 2: more columns"),
        (b"a,b\n,d", "row 2: nothing to write"),
        (b"Kubernetes\nAcme, Inc.", "row 2: one term or two columns"),
        (b"Term,Replacement\na,b", "row 1: a header"),
        (b'a,"b\nc,d', "not CSV"),
    ],
)
def test_a_bad_csv_names_the_cause(tmp_path, content, cause):
    (tmp_path / "a.csv").write_bytes(content)
    with pytest.raises(InputError, match=rf"a\.csv.*{cause}"):
        import_csv(tmp_path / "a.csv")


def test_an_export_holds_no_formula_and_imports_back(tmp_path):
    awkward = [
        "=1+1",
        "+44 20",
        "-x",
        "@ann",
        "'=1",
        "'tis",
        " =1",
        "\t=1",
        'a;"b",c',
        "written",
        " a ",
        "a\n",
        "a\r\nb",
    ]
    entries = [*ENTRIES, *map(Entry, awkward), *(Entry("x", text) for text in awkward)]
    export_csv(entries, tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        assert not [cell for row in csv.reader(file) for cell in row if cell.lstrip().startswith(tuple("=+-@"))]
    assert import_csv(tmp_path / "a.csv") == entries
