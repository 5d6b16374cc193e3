"""`asmeant transcribe`."""

import json
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from tqdm import tqdm

from asmeant.cli.common import ModelOption, RefinerOption, WindowOption, notify, parts_for, settings_with
from asmeant.errors import AsmeantError, InputError, ServerError

if TYPE_CHECKING:
    from asmeant.engine.parts import Parts
    from asmeant.sound import Audio
    from asmeant.text.window import Passage, Update


class Format(StrEnum):
    TXT = "txt"
    JSON = "json"
    MD = "md"
    SRT = "srt"
    VTT = "vtt"


def transcribe(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Audio or video.", readable=False)],
    model: ModelOption = None,
    language: Annotated[
        str | None, typer.Option(metavar="CODES", help="Such as en, zh or en,de. By default, your languages.")
    ] = None,
    raw: Annotated[bool, typer.Option("--raw", help="The recogniser's text, with no Refiner.")] = False,
    repair_terms: Annotated[
        bool, typer.Option("--repair-terms", help="Repair names and jargon from the whole recording.")
    ] = False,
    output: Annotated[Format, typer.Option("--format", help="json is one line a file.")] = Format.TXT,
    realtime: Annotated[bool, typer.Option("--realtime", help="Feed the file at speaking pace.")] = False,
    events: Annotated[bool, typer.Option("--events", help="Print each edit at once, in place of the text.")] = False,
    refiner: RefinerOption = None,
    window: WindowOption = None,
) -> None:
    """Turn recordings into clean text, through the live pipeline."""
    languages = None if language in (None, "auto") else [code.strip() for code in str(language).lower().split(",")]
    settings = settings_with(model=model, languages=languages, refiner=refiner, window_chunks=window)
    if raw:
        settings = settings.changed(refiner="off", spoken_commands=False)

    from asmeant.audio.files import read_audio

    parts, failed = None, False
    for path in files:
        try:
            audio = read_audio(path)
            parts = parts or parts_for(settings)
            printer = _EditPrinter() if events else None
            passages = _passages(path, audio, parts, realtime, printer)
            if repair_terms:
                repaired = _repaired(path, passages, audio, parts)
                passages, failed = repaired or passages, failed or repaired is None
            if printer:
                printer.replace_all(passages)
            else:
                print(_rendered(path, passages, output), flush=True)
        except (InputError, ServerError) as error:
            notify(str(error) if isinstance(error, InputError) else f"{path}: {error}")
            failed = True
    raise typer.Exit(failed)


class _EditPrinter:
    def __init__(self) -> None:
        self._settled: list[str] = []
        self._live = ""
        self._time_s = 0.0

    def __call__(self, time_s: float, update: "Update") -> None:
        from asmeant.engine.transcript import text_of

        self._time_s = time_s
        settled, live = text_of(update.settled), text_of(update.live)
        self._print(self._live, settled + live)
        self._settled.append(settled)
        self._live = live

    def replace_all(self, passages: "list[Passage]") -> None:
        from asmeant.engine.transcript import text_of

        self._print("".join(self._settled) + self._live, text_of(passages))

    def _print(self, typed: str, wanted: str) -> None:
        from asmeant.text.diff import tail_edit

        if edit := tail_edit(typed, wanted):
            event = {"t": round(self._time_s, 3), "erase": edit.erase, "insert": edit.insert}
            print(json.dumps(event, ensure_ascii=False), flush=True)


def _passages(
    path: Path, audio: "Audio", parts: "Parts", realtime: bool, printer: _EditPrinter | None
) -> "list[Passage]":
    from asmeant.engine.live import play
    from asmeant.engine.pipeline import run_through
    from asmeant.sound import RATE

    passages: list[Passage] = []
    with tqdm(desc=path.name, total=round(len(audio) / RATE), unit="s", disable=None, leave=False) as bar:

        def on_update(time_s: float, update: "Update") -> None:
            passages.extend(update.settled)
            bar.update(round(time_s) - bar.n)
            if printer:
                printer(time_s, update)

        (play if realtime else run_through)(audio, parts, on_update)
    return passages


def _repaired(path: Path, passages: "list[Passage]", audio: "Audio", parts: "Parts") -> "list[Passage] | None":
    """None after a fault, which must not cost the user the transcript."""
    from asmeant.engine.terms import repair_passages

    try:
        return repair_passages(passages, audio, parts)
    except AsmeantError as error:
        notify(f"{path}: its terms are not repaired: {error}")
        return None


def _rendered(path: Path, passages: "list[Passage]", output: Format) -> str:
    from asmeant.engine.transcript import raw_of, text_of
    from asmeant.store.exports import Line, render

    if output == Format.TXT:
        return text_of(passages)
    lines = [Line(passage.start_s, passage.end_s, passage.text.strip()) for passage in passages if passage.text.strip()]
    if output != Format.JSON:
        return render(lines, output.value, path.stem).decode().rstrip("\n") + "\n"
    segments = [{"start": round(line.start_s, 2), "end": round(line.end_s, 2), "text": line.text} for line in lines]
    record = {"file": str(path), "text": text_of(passages), "raw": raw_of(passages), "segments": segments}
    return json.dumps(record, ensure_ascii=False)
