"""`asmeant models` and `asmeant doctor`."""

from typing import Annotated

import typer

from asmeant.cli.common import download_bars, settings_with

app = typer.Typer(help="List, fetch and remove models.")
Names = Annotated[list[str], typer.Argument(metavar="NAME...")]
Refiners = Annotated[bool, typer.Option("--refiner", help="The names are Refiners, such as medium.")]


@app.callback(invoke_without_command=True)
def _default(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        list_models()


@app.command("list")
def list_models() -> None:
    """Show the models that are installed, and those that can be fetched by name."""
    from asmeant.recognizer.models import KNOWN, installed
    from asmeant.refiner import adapter
    from asmeant.refiner.load import SMALL, folder_of

    states = {name: f"not installed, {megabytes} MB to fetch" for name, (_, _, megabytes) in KNOWN.items()}
    states |= {model.name: f"{model.size_bytes / 1e6:.0f} MB in {model.folder}" for model in installed()}
    for name, state in states.items():
        print(f"whisper  {name:10}{state}")
    print(f"refiner  {'small':10}{sum(file.stat().st_size for file in SMALL.iterdir()) / 1e6:.0f} MB, built in")
    state = f"not installed, {adapter.DOWNLOAD_MB} MB to fetch"
    if merged := adapter.installed(folder_of("medium")):
        state = f"{merged.stat().st_size / 1e6:.0f} MB in {merged.parent}"
    print(f"refiner  {'medium':10}{state}")


@app.command()
def fetch(names: Names, refiner: Refiners = False) -> None:
    """Download models, and print their folders."""
    from asmeant.recognizer import models
    from asmeant.refiner import adapter
    from asmeant.refiner.load import folder_of

    for name in names:
        with download_bars() as progress:
            folder = adapter.merged(folder_of(name), progress).parent if refiner else models.fetch(name, progress)
        print(folder)


@app.command()
def remove(names: Names, refiner: Refiners = False) -> None:
    """Delete models from this machine."""
    from asmeant.recognizer import models
    from asmeant.refiner import adapter
    from asmeant.refiner.load import folder_of

    for name in names:
        adapter.remove(folder_of(name)) if refiner else models.remove(name)


def doctor() -> None:
    """Check the microphone, the hotkey, the typing route, the models and the GPU."""
    from asmeant.engine.doctor import checks

    failed = []
    for check in checks(settings_with()):
        print(f"{'ok  ' if check.ok else 'FAIL'}  {check.name}: {check.detail}", flush=True)
        if not check.ok:
            print(f"      {check.fix}")
            failed.append(check.name)
    raise typer.Exit(bool(failed))
