"""Reads the weights of a CTranslate2 model where they lie on disk."""

import math
import struct
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from asmeant.errors import ModelError

_VERSION = 6
_TYPES = {0: "<f4", 1: "i1", 2: "<i2", 3: "<i4", 4: "<f2"}


class Weights:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._places: dict[str, tuple[int, tuple[int, ...], int]] = {}
        with path.open("rb") as file:
            if _number(file, "I") != _VERSION:
                raise ModelError(f"{path} has a format that we cannot read: convert the model again")
            _string(file)  # the kind of model
            _number(file, "I")  # its revision
            for _ in range(_number(file, "I")):
                name = _string(file)
                shape = tuple(_number(file, "I") for _ in range(_number(file, "B")))
                kind, size = _number(file, "B"), _number(file, "I")
                self._places[name] = (file.tell(), shape, kind)
                file.seek(size, 1)
            for _ in range(_number(file, "I")):
                alias, name = _string(file), _string(file)
                for suffix in ("", "_scale"):
                    if name + suffix in self._places:
                        self._places[alias + suffix] = self._places[name + suffix]

    def __contains__(self, name: str) -> bool:
        return name in self._places

    def __getitem__(self, name: str) -> NDArray[Any]:
        offset, shape, kind = self._places[name]
        if kind not in _TYPES:
            raise ModelError(f"{self._path} holds bfloat16 weights: convert the model to float16 or int8")
        return np.fromfile(self._path, _TYPES[kind], math.prod(shape), offset=offset).reshape(shape)

    def int8(self, name: str) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
        """A matrix as CTranslate2 quantises it, and what each row must be multiplied by."""
        matrix = self[name]
        if matrix.dtype == np.int8:
            return matrix, np.reciprocal(self[f"{name}_scale"].astype(np.float32))
        largest = np.abs(matrix).max(axis=1).astype(np.float32)
        steps = np.where(largest > 0, largest / 127, 1).astype(np.float32)
        whole = np.rint(matrix / steps[:, None]).astype(np.int8)
        return whole, steps / self[f"{name}_scale"] if f"{name}_scale" in self else steps


def _number(file: BinaryIO, code: str) -> int:
    return int(struct.unpack(f"<{code}", file.read(struct.calcsize(f"<{code}")))[0])


def _string(file: BinaryIO) -> str:
    return file.read(_number(file, "H"))[:-1].decode()
