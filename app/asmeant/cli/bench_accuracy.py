"""`asmeant bench accuracy`, which is also plain `asmeant bench`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from asmeant.cli.common import ModelOption, download_bars, notify, settings_with
from asmeant.errors import InputError, SettingsError

if TYPE_CHECKING:
    from asmeant.bench.accuracy import Bench, Hearing
    from asmeant.bench.cases import Case
    from asmeant.bench.systems import Sound
    from asmeant.settings import Settings


def accuracy(
    context: typer.Context,
    cases: Annotated[str | None, typer.Option(metavar="SET", help="unseen (the default), hard, dev or a file.")] = None,
    pairs: Annotated[Path | None, typer.Option(metavar="FILE", help="JSON lines of id, lang, oral, clean.")] = None,
    aasr: Annotated[Path | None, typer.Option(metavar="DIR", help="AASR-Bench, judged by the chat model.")] = None,
    refiners: Annotated[list[str] | None, typer.Option("--refiner", metavar="NAME", help="May be repeated.")] = None,
    windows: Annotated[list[int] | None, typer.Option("--window", metavar="K", help="May be repeated.")] = None,
    offline: Annotated[bool, typer.Option("--offline", help="One pass; beside each --window, if any.")] = False,
    then: Annotated[int, typer.Option(metavar="N", min=0, max=100, help="Add N plain sentences to each case.")] = 0,
    voices: Annotated[
        list[Path] | None, typer.Option("--voice", metavar="FILE", help="A Piper voice speaks; one a language.")
    ] = None,
    model: ModelOption = None,
    from_text: Annotated[bool, typer.Option("--from-text", help="AASR-Bench's oral text, not its audio.")] = False,
    limit: Annotated[int | None, typer.Option(metavar="N", min=1, help="A fixed sample of N cases.")] = None,
    misses: Annotated[bool, typer.Option("--misses", help="Show each case that came out wrong.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON in place of tables.")] = False,
) -> None:
    """Measure how well what is said becomes what was meant."""
    if command := context.invoked_subcommand:
        if any(context.params.values()):
            raise InputError(f"Options go after the word {command}")
        return
    if sum(source is not None for source in (cases, pairs, aasr)) > 1:
        raise InputError("Give only one of --cases, --pairs and --aasr")
    if aasr and (voices or then):
        raise InputError("AASR-Bench has its own recordings and questions: leave out --voice and --then")
    if from_text and voices:
        raise InputError("Give either --from-text or --voice")
    if model and not voices and (from_text or not aasr):
        raise InputError("--model needs audio: give --voice, or --aasr without --from-text")

    from asmeant.bench import report
    from asmeant.bench.cases import load_cases
    from asmeant.bench.standard import standard

    settings = standard(settings_with(model=model))
    each_refiner = [settings.changed(refiner=name) for name in dict.fromkeys(refiners or [settings.refiner])]
    sizes = [settings.changed(window_chunks=size).window_chunks for size in dict.fromkeys(windows or [])]
    if aasr:
        bench = _aasr_bench(aasr, settings, from_text, limit)
    else:
        rows = [case.then(then) for case in load_cases(str(pairs.absolute()) if pairs else cases or "unseen")]
        bench = _case_bench(rows, settings, voices or [], limit, pairs is not None)
    each_size = [None, *sizes] if offline else sizes or [settings.window_chunks]
    with download_bars() as progress:
        runs = list(bench.runs(each_refiner, each_size, notify, progress))
    print((report.as_json if as_json else report.as_text)(runs, misses))


def _case_bench(
    cases: list["Case"], settings: "Settings", voices: list[Path], limit: int | None, pairs: bool
) -> "Bench":
    from asmeant.bench.accuracy import Bench
    from asmeant.bench.cases import sample
    from asmeant.bench.systems import Speakers

    if not voices:
        return Bench(sample(cases, limit), pairs=pairs)
    speakers = Speakers(voices)
    spoken = [case for case in cases if case.lang in speakers.voices]
    if not spoken:
        raise InputError("No case is in the language of the voice")
    if len(spoken) < len(cases):
        notify(f"{len(cases) - len(spoken)} cases are left out, as no --voice speaks their language")
    return Bench(sample(spoken, limit), hearing=_hearing(speakers, settings), pairs=pairs)


def _aasr_bench(folder: Path, settings: "Settings", from_text: bool, limit: int | None) -> "Bench":
    from asmeant.bench.aasr import Aasr
    from asmeant.bench.accuracy import Bench
    from asmeant.bench.cases import sample
    from asmeant.refiner.chat import load_chat

    if (judge := load_chat(settings)) is None:
        raise SettingsError("AASR-Bench needs a judge: set chat_server and chat_model in the settings")
    aasr = Aasr(folder, judge)
    return Bench(sample(aasr.cases, limit), aasr.marks, None if from_text else _hearing(aasr.sound, settings))


def _hearing(sound: "Sound", settings: "Settings") -> "Hearing":
    """Whisper on this CPU, never a server or a GPU, so that ours and stock have the same weights and cores."""
    from asmeant.bench.accuracy import Hearing
    from asmeant.recognizer.load import automatic_model, load_recognizer
    from asmeant.recognizer.models import fetch

    with download_bars() as progress:
        folder = fetch(automatic_model(progress) if settings.model == "auto" else settings.model, progress)
        local = settings.changed(model=str(folder), transcription_server="", device="cpu")
        return Hearing(sound, load_recognizer(local, progress, notify), folder)
