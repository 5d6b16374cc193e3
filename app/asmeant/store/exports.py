"""A transcript as a document or as subtitles. What was said stays text in each: it never becomes markup."""

import html
import io
import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Literal, get_args

from asmeant.errors import InputError

Format = Literal["md", "txt", "docx", "srt", "vtt", "json"]
FORMATS: tuple[Format, ...] = get_args(Format)
JSON_FORMAT = 1

Kind = Literal["summary", "decision", "action"]
HEADINGS: dict[Kind, str] = {"summary": "Summary", "decision": "Decisions", "action": "Action items"}

_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_MARKDOWN = re.compile(r"[\\`*_\[\]<>&#|~$]|^[-+=]|(?<=\d)[.)](?= |$)")
_SRT_MARKUP = re.compile(r"<(?=/?\w)|\{(?=\\|\w:)|\\(?=[Nnh])|--(?=>)")
_WORD_JOINER = "\u2060"


@dataclass(frozen=True)
class Line:
    start_s: float
    end_s: float
    text: str
    speaker: str = ""
    raw: str = ""


@dataclass(frozen=True)
class Point:
    """One sentence of a summary."""

    kind: Kind
    text: str
    times_s: tuple[float, ...] = ()
    """When the lines that it rests on begin."""


@dataclass(frozen=True)
class _Document:
    lines: list[Line]
    title: str
    notes: str
    summary: Sequence[Point]
    translate: Callable[[str], str]


@dataclass(frozen=True)
class _Paragraph:
    style: Literal["Title", "Heading 1", "List Bullet", "Normal"]
    text: str
    label: str = ""


def render(
    lines: Sequence[Line],
    format: str,
    title: str = "",
    *,
    notes: str = "",
    summary: Sequence[Point] = (),
    translate: Callable[[str], str] = str,
) -> bytes:
    """Lines with no text are left out. Subtitles have no room for the rest; `translate` is for headings."""
    if format not in _WRITERS:
        raise InputError(f"{format!r} is not one of the formats {', '.join(FORMATS)}")
    spoken = [replace(line, text=line.text.strip()) for line in lines if _one_line(line.text)]
    return _WRITERS[format](_Document(spoken, title, notes, summary, translate))


def clock(seconds: float) -> str:
    """Such as 02:05 or 1:02:05."""
    hours, rest = divmod(int(seconds), 3600)
    return (f"{hours}:" if hours else "") + f"{rest // 60:02}:{rest % 60:02}"


def _one_line(text: str) -> str:
    return " ".join(_UNPRINTABLE.sub("", text).split())


def _paragraphs(document: _Document) -> Iterator[_Paragraph]:
    if document.title.strip():
        yield _Paragraph("Title", _one_line(document.title))
    for kind, heading in HEADINGS.items():
        if points := [point for point in document.summary if point.kind == kind]:
            yield _Paragraph("Heading 1", document.translate(heading))
        for point in points:
            times = f" ({', '.join(map(clock, point.times_s))})" if point.times_s else ""
            yield _Paragraph("List Bullet", _one_line(point.text) + times)
    if notes := [text for line in document.notes.splitlines() if (text := _one_line(line))]:
        yield _Paragraph("Heading 1", document.translate("Notes"))
        yield from (_Paragraph("Normal", text) for text in notes)
    if notes or document.summary:
        yield _Paragraph("Heading 1", document.translate("Transcript"))
    for line in document.lines:
        speaker = f" {name}:" if (name := _one_line(line.speaker)) else ""
        yield _Paragraph("Normal", _one_line(line.text), f"[{clock(line.start_s)}]{speaker}")


def _txt(document: _Document) -> bytes:
    forms = {"Title": "{}\n\n", "Heading 1": "\n{}\n\n", "List Bullet": "- {}\n", "Normal": "{}\n"}
    text = "".join(forms[p.style].format(f"{p.label} {p.text}".lstrip()) for p in _paragraphs(document))
    return text.replace("\n\n\n", "\n\n").lstrip().encode()


def _md(document: _Document) -> bytes:
    def escaped(text: str) -> str:
        return _MARKDOWN.sub(r"\\\g<0>", text)

    marks = {"Title": "# ", "Heading 1": "## ", "List Bullet": "- ", "Normal": ""}
    return "\n".join(
        marks[p.style] + (f"**{escaped(p.label)}** " if p.label else "") + escaped(p.text) + "\n"
        for p in _paragraphs(document)
    ).encode()


def _docx(document: _Document) -> bytes:
    import docx

    word = docx.Document()
    word.core_properties.title = _one_line(document.title)[:255]
    word.core_properties.author = word.core_properties.comments = ""
    end = word.add_paragraph()  # inserting before it takes constant time, and appending does not
    for paragraph in _paragraphs(document):
        added = end.insert_paragraph_before(style=None if paragraph.style == "Normal" else paragraph.style)
        if paragraph.label:
            added.add_run(f"{paragraph.label} ").bold = True
        added.add_run(paragraph.text)
    file = io.BytesIO()
    word.save(file)
    return file.getvalue()


def _timing(line: Line, decimal_mark: str) -> str:
    start_ms = round(line.start_s * 1000)
    return " --> ".join(
        f"{ms // 3_600_000:02}:{ms // 60_000 % 60:02}:{ms // 1000 % 60:02}{decimal_mark}{ms % 1000:03}"
        for ms in (start_ms, max(start_ms + 1, round(line.end_s * 1000)))
    )


def _srt(document: _Document) -> bytes:
    """SRT has no escapes, so an invisible character breaks whatever a player would take for a tag."""
    cues = []
    for number, line in enumerate(document.lines, start=1):
        text = _one_line(f"{line.speaker}: {line.text}" if line.speaker else line.text)
        cues += [str(number), _timing(line, ","), _SRT_MARKUP.sub(rf"\g<0>{_WORD_JOINER}", text), ""]
    return "".join(f"{row}\n" for row in cues).encode()


def _vtt(document: _Document) -> bytes:
    cues = ["WEBVTT", ""]
    for line in document.lines:
        speaker, text = (html.escape(_one_line(part), quote=False) for part in (line.speaker, line.text))
        cues += [_timing(line, "."), f"<v {speaker}>{text}" if speaker else text, ""]
    return "".join(f"{row}\n" for row in cues).encode()


def _json(document: _Document) -> bytes:
    content = {
        "format": JSON_FORMAT,
        "title": document.title,
        "notes": document.notes,
        "summary": [asdict(point) for point in document.summary],
        "lines": [asdict(line) for line in document.lines],
    }
    return (json.dumps(content, ensure_ascii=False, indent=1) + "\n").encode(errors="replace")


_WRITERS = {"md": _md, "txt": _txt, "docx": _docx, "srt": _srt, "vtt": _vtt, "json": _json}
