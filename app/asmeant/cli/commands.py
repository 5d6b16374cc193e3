"""Puts the commands together."""

import sys
from typing import Annotated

import typer

from asmeant.cli import (
    REMOTE_COMMANDS,
    bench_accuracy,
    bench_speed,
    bench_terms,
    models,
    remote,
    text,
    train,
    transcribe,
)

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


@app.callback(invoke_without_command=True)
def _tray(
    context: typer.Context, version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False
) -> None:
    """Voice typing that writes what you meant. With no command, runs the tray app."""
    if version:
        from importlib import metadata

        print(metadata.version("asmeant"))
        raise typer.Exit
    if context.invoked_subcommand is None:
        from asmeant.gui.app import run

        raise typer.Exit(run())


def _remote(context: typer.Context) -> None:
    remote(str(context.info_name))


for _name, _help in REMOTE_COMMANDS.items():
    app.command(_name, help=_help)(_remote)
app.command()(text.refine)
app.command()(transcribe.transcribe)
app.command()(train.train)
app.command()(models.doctor)
app.add_typer(models.app, name="models")
bench = typer.Typer(help="Measure accuracy, speed or term repair.")
bench.callback(invoke_without_command=True)(bench_accuracy.accuracy)
bench.command()(bench_accuracy.accuracy)
bench.command()(bench_speed.speed)
bench.command()(bench_terms.terms)
app.add_typer(bench, name="bench")


def run() -> None:
    try:
        sys.exit(app(prog_name="asmeant", standalone_mode=False))
    except typer.Abort:
        sys.exit(130)
    except typer.TyperException as error:  # typer would print the usage as well, over several lines
        print(f"asmeant: {error.format_message()}", file=sys.stderr)
        sys.exit(2)
