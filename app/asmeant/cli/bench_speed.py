"""`asmeant bench speed`."""

from contextlib import nullcontext
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from asmeant.cli.common import RefinerOption, download_bars, notify, settings_with
from asmeant.errors import InputError


class Part(StrEnum):
    LATENCY = "latency"
    ACCURACY = "accuracy"
    NOISE = "noise"
    FILES = "files"


class PeerName(StrEnum):
    WHISPERLIVEKIT = "whisperlivekit"
    REALTIMESTT = "realtimestt"


def speed(
    manifest: Annotated[Path, typer.Argument(help="JSON lines of id, path, lang and text; no text means noise.")],
    models: Annotated[
        list[str] | None, typer.Option("--model", help="May be repeated. By default base and small.")
    ] = None,
    parts: Annotated[list[Part] | None, typer.Option("--only", help="May be repeated. By default all.")] = None,
    limit: Annotated[int, typer.Option(min=1, help="The most clips of each length to time.")] = 12,
    tuning: Annotated[bool, typer.Option("--tuning", help="Use the half of the clips that is for tuning.")] = False,
    refiner: RefinerOption = None,
    peer: Annotated[PeerName | None, typer.Option(help="A live transcriber to time as well.")] = None,
    peer_python: Annotated[
        Path | None, typer.Option(metavar="PATH", help="The Python, 3.11 or later, that has the peer.")
    ] = None,
) -> None:
    """Time dictation on the CPU, beside stock faster-whisper."""
    from asmeant.bench.peer import running_peer
    from asmeant.bench.speed import SpeedBench
    from asmeant.bench.speed_clips import load_clips
    from asmeant.bench.standard import standard, without_dictionary
    from asmeant.bench.stock import Stock
    from asmeant.recognizer.models import fetch

    if (peer is None) != (peer_python is None):
        raise InputError("Give --peer and --peer-python together")
    clips = load_clips(manifest, tuning)
    settings = standard(settings_with(refiner=refiner, device="cpu", transcription_server=""))
    settings = settings.changed(languages=[*dict.fromkeys([*settings.languages, *clips.languages])])
    for model in models or ["base", "small"]:
        with download_bars() as progress:
            folder = fetch(model, progress)
            ours = without_dictionary(settings.changed(model=model), notify, progress)
        with (
            running_peer(peer, peer_python, folder, clips.speech[0]) if peer and peer_python else nullcontext() as play
        ):
            bench = SpeedBench(ours, Stock(folder), clips, play, limit)
            print(model)
            for part in parts or Part:
                for name, figures in getattr(bench, part)():
                    print(f"  {name:48}{figures}", flush=True)
