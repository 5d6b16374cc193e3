"""The benchmarks' input files: JSON that is checked as it is read."""

from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from asmeant.errors import InputError
from asmeant.reading import read_text

LARGEST_MB = 50

Model = TypeVar("Model", bound=BaseModel)


def read_object(model: type[Model], path: Path) -> Model:
    return _parse(model, read_text(path, LARGEST_MB), str(path))


def read_rows(model: type[Model], path: Path) -> list[Model]:
    """One object a line."""
    lines = enumerate(read_text(path, LARGEST_MB).split("\n"), 1)
    return [_parse(model, line, f"{path}, line {number}") for number, line in lines if line.strip()]


def _parse(model: type[Model], json_text: str, place: str) -> Model:
    try:
        return model.model_validate_json(json_text)
    except ValidationError as error:
        fault = error.errors()[0]
        field = ".".join(map(str, fault["loc"]))
        raise InputError(": ".join(filter(None, [place, field, fault["msg"]]))) from error
