"""`asmeant bench terms`."""

from pathlib import Path
from typing import Annotated

import typer

from asmeant.cli.common import ModelOption, download_bars, notify, settings_with
from asmeant.errors import SettingsError


def terms(
    manifest: Annotated[Path, typer.Argument(help="JSON lines of id, path, text and rare_words.")],
    model: ModelOption = "small",
    tuning: Annotated[
        bool, typer.Option("--tuning", help="Use the half of the recordings that is for tuning.")
    ] = False,
    chat: Annotated[bool, typer.Option("--chat", help="Let the chat model in your settings decide.")] = False,
) -> None:
    """Measure term repair: errors on rare words and on all words, with no dictionary and no Refiner."""
    from asmeant.bench.standard import standard, without_dictionary
    from asmeant.bench.terms import load_recordings, measure, total

    recordings = load_recordings(manifest, tuning)
    settings = standard(settings_with(model=model)).changed(refiner="off", spoken_commands=False)
    if not chat:
        settings = settings.changed(chat_server="", chat_model="")
    elif not (settings.chat_server or settings.chat_model):
        raise SettingsError("--chat needs a chat model: choose one in the settings")
    with download_bars() as progress:
        parts = without_dictionary(settings, notify, progress)
    results = []
    for recording in recordings:
        results.append(measure(recording, parts))
        print(results[-1], flush=True)
    print(total(results))
