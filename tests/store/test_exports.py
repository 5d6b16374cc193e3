import html
import io
import json
import re

import av
import docx2txt
import pytest
import srt
import webvtt
from markdown_it import MarkdownIt

from asmeant.errors import InputError
from asmeant.store.exports import FORMATS, Line, Point, render

SPOKEN = [
    "We ship on Thursday.",
    "我们周四发布。",
    "<b>bold</b> &amp; <script>alert(1)</script> a < b",
    "**stars** _x_ `code` [link](http://example.com) ![a](b) ~~gone~~ a|b \\",
    "# 1. - not a heading",
    "00:00:01,000 --> 00:00:02,000",
    r"{\an8}top C:\New 👍",
]
LINES = [Line(3599 + 2 * index, 3600.25 + 2 * index, text, "A <b> *c*") for index, text in enumerate(SPOKEN)]
EXTRAS = {
    "notes": "1. first\n\n- second\n    # third\n===",
    "summary": [Point("summary", "> A date was set."), Point("action", "Ship *it*.", (5, 3700))],
}
PARAGRAPHS = [
    "<Q3> #plan",
    *("Summary", "> A date was set.", "Action items", "Ship *it*. (00:05, 1:01:40)"),
    *("Notes", "1. first", "- second", "# third", "===", "Transcript"),
    f"[59:59] A <b> *c*: {SPOKEN[0]}",
    *(f"[1:00:{2 * index + 1:02}] A <b> *c*: {text}" for index, text in enumerate(SPOKEN[1:])),
]


def document(format):
    return render(LINES, format, "<Q3> #plan", **EXTRAS)


def test_markdown_shows_every_character_as_it_was_said():
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(document("md").decode())
    inlines = [token.children for token in tokens if token.type == "inline"]
    assert ["".join(child.content for child in children) for children in inlines] == PARAGRAPHS
    assert {child.type for children in inlines for child in children} == {"text", "strong_open", "strong_close"}


def test_docx():
    assert [text for text in docx2txt.process(io.BytesIO(document("docx"))).split("\n") if text] == PARAGRAPHS


def test_plain_text():
    rows = [row.removeprefix("- ") for row in document("txt").decode().splitlines() if row]
    assert rows == [paragraph.removeprefix("- ") for paragraph in PARAGRAPHS]


def test_json():
    content = json.loads(document("json"))
    assert [Line(**line) for line in content["lines"]] == LINES
    assert content["notes"] == EXTRAS["notes"]
    assert content["summary"][1] == {"kind": "action", "text": "Ship *it*.", "times_s": [5, 3700]}


def test_srt():
    cues = list(srt.parse(document("srt").decode()))
    assert [cue.content.replace("\u2060", "") for cue in cues] == [f"A <b> *c*: {text}" for text in SPOKEN]
    assert (cues[0].start.total_seconds(), cues[0].end.total_seconds()) == (3599, 3600.25)


def test_a_player_finds_no_tags_in_srt():
    with av.open(io.BytesIO(document("srt")), format="srt") as container:
        shown = [cue.ass.decode() for packet in container.demux() for cue in packet.decode()]
    assert len(shown) == len(SPOKEN)
    assert all("b>" in cue and not re.search(r"\{\\|\\N", cue) for cue in shown)


def test_vtt():
    cues = webvtt.from_string(document("vtt").decode()).captions
    assert [(html.unescape(cue.voice), cue.text) for cue in cues] == [("A <b> *c*", t) for t in SPOKEN]
    assert (cues[0].start, cues[0].end) == ("00:59:59.000", "01:00:00.250")


def test_a_line_break_or_an_empty_line_starts_no_cue():
    lines = [Line(0, 1, " one\r\n\r\n2\ntwo"), Line(1, 2, " "), Line(2, 2, "three")]
    assert render(lines, "srt").decode() == (
        "1\n00:00:00,000 --> 00:00:01,000\none 2 two\n\n2\n00:00:02,000 --> 00:00:02,001\nthree\n\n"
    )


@pytest.mark.parametrize("format", FORMATS)
def test_characters_that_no_document_can_hold_do_not_fail_it(format):
    assert render([Line(0, 1, "a\0b\x0b\ud800")], format, "\x01" + "t" * 300, notes="\uffff")


def test_an_unknown_format_is_named():
    with pytest.raises(InputError, match="pdf"):
        render(LINES, "pdf")
