"""Runs the accuracy benchmark as the command line does."""

import json

import typer
from typer.testing import CliRunner

from asmeant.cli.bench_accuracy import accuracy


def bench(*arguments):
    app = typer.Typer()
    app.command()(accuracy)
    result = CliRunner().invoke(app, [*map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def bench_runs(*arguments):
    return {run["name"]: run for run in json.loads(bench(*arguments, "--json"))["runs"]}


def write_rows(path, *rows):
    path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), encoding="utf-8")
    return path
