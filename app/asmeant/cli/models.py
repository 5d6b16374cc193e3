"""`asmeant models` and `asmeant doctor`."""

from typing import Annotated

import typer

from asmeant.cli.common import download_bars, settings_with

app = typer.Typer(help="List, fetch and remove models.")
Names = Annotated[list[str], typer.Argument(metavar="NAME...")]


@app.callback(invoke_without_command=True)
def _default(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        list_models()


@app.command("list")
def list_models() -> None:
    """Show the models that are installed, and those that can be fetched by name."""
    from asmeant import paths
    from asmeant.recognizer.models import KNOWN, installed

    states = {name: f"not installed, {megabytes} MB to fetch" for name, (_, _, megabytes) in KNOWN.items()}
    states |= {model.name: f"{model.size_bytes / 1e6:.0f} MB in {model.folder}" for model in installed()}
    for name, state in states.items():
        print(f"whisper  {name:10}{state}")
    for folder in sorted(path for path in paths.SHIPPED_MODELS.iterdir() if path.is_dir()):
        print(
            f"refiner  {folder.name:10}{sum(file.stat().st_size for file in folder.iterdir()) / 1e6:.0f} MB, built in"
        )


@app.command()
def fetch(names: Names) -> None:
    """Download Whisper models, and print their folders."""
    from asmeant.recognizer import models

    for name in names:
        with download_bars() as progress:
            folder = models.fetch(name, progress)
        print(folder)


@app.command()
def remove(names: Names) -> None:
    """Delete Whisper models from this machine."""
    from asmeant.recognizer import models

    for name in names:
        models.remove(name)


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
