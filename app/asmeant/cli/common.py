"""Options and output that the commands share. Commands import heavy modules only as they run."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer
from tqdm import tqdm

if TYPE_CHECKING:
    from asmeant.engine.parts import Parts
    from asmeant.progress import Progress
    from asmeant.settings import Settings

RefinerOption = Annotated[
    str | None,
    typer.Option("--refiner", metavar="NAME", help="small, medium, off, server, a GGUF file or a trained folder."),
]
WindowOption = Annotated[int | None, typer.Option("--window", metavar="K", help="Chunks that are cleaned together.")]
ModelOption = Annotated[
    str | None, typer.Option("--model", metavar="NAME", help="tiny, base, small or larger, a hub name or a folder.")
]


def notify(message: str) -> None:
    tqdm.write(f"asmeant: {message}", file=sys.stderr)


def settings_with(**options: object) -> "Settings":
    """The user's settings, with those options that were given."""
    from asmeant import settings

    if options.get("model") is not None:
        options["transcription_server"] = ""
    return settings.load().changed(**{name: value for name, value in options.items() if value is not None})


@contextmanager
def download_bars() -> Iterator["Progress"]:
    bars: dict[str, tqdm] = {}

    def progress(name: str, done_bytes: int, total_bytes: int) -> None:
        if name not in bars:
            bars[name] = tqdm(desc=f"Fetching {name}", unit="B", unit_scale=True, mininterval=0.5)
        bars[name].total = total_bytes
        bars[name].update(done_bytes - bars[name].n)

    try:
        yield progress
    finally:
        for bar in bars.values():
            bar.close()


def parts_for(settings: "Settings") -> "Parts":
    """Loads the models, and fetches those that are lacking."""
    from asmeant.engine.parts import Parts, load_style
    from asmeant.recognizer.load import load_recognizer

    with download_bars() as progress:
        style = load_style(settings, notify, progress)
        return Parts(load_recognizer(settings, progress, notify), style)
