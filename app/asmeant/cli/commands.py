"""Puts the commands together."""

import sys
from functools import partial
from typing import Annotated

import typer

from asmeant.cli import REMOTE_COMMANDS, models, remote, text, transcribe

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


for _name, _help in REMOTE_COMMANDS.items():
    app.command(_name, help=_help)(partial(remote, _name))
app.command()(text.refine)
app.command()(transcribe.transcribe)
app.command()(models.doctor)
app.add_typer(models.app, name="models")


def run() -> None:
    try:
        sys.exit(app(prog_name="asmeant", standalone_mode=False))
    except typer.Abort:
        sys.exit(130)
    except typer.TyperException as error:  # typer would print the usage as well, over several lines
        print(f"asmeant: {error.format_message()}", file=sys.stderr)
        sys.exit(2)
