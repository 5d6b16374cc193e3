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
            self._kind, self._revision = _string(file), _number(file, "I")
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
        return self._read(*self._places[name])

    def save_encoder(self, target: Path) -> None:
        """The model with one row of each of the decoder's tensors: CTranslate2 wants them all to be there."""
        with target.open("wb") as file:
            file.write(struct.pack("<I", _VERSION) + _packed(self._kind))
            file.write(struct.pack("<II", self._revision, len(self._places)))
            for name, (offset, shape, kind) in self._places.items():
                if shape and name.startswith("decoder/"):
                    shape = (1, *shape[1:])
                data = self._read(offset, shape, kind).tobytes()
                file.write(_packed(name) + struct.pack(f"<B{len(shape)}IBI", len(shape), *shape, kind, len(data)))
                file.write(data)
            file.write(struct.pack("<I", 0))  # no aliases

    def int8(self, name: str) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
        """A matrix as CTranslate2 quantises it, and what each row must be multiplied by."""
        matrix = self[name]
        if matrix.dtype == np.int8:
            return matrix, np.reciprocal(self[f"{name}_scale"].astype(np.float32))
        largest = np.abs(matrix).max(axis=1).astype(np.float32)
        steps = np.where(largest > 0, largest / 127, 1).astype(np.float32)
        whole = np.rint(matrix / steps[:, None]).astype(np.int8)
        return whole, steps / self[f"{name}_scale"] if f"{name}_scale" in self else steps

    def _read(self, offset: int, shape: tuple[int, ...], kind: int) -> NDArray[Any]:
        if kind not in _TYPES:
            raise ModelError(f"{self._path} holds bfloat16 weights: convert the model to float16 or int8")
        return np.fromfile(self._path, _TYPES[kind], math.prod(shape), offset=offset).reshape(shape)


def _packed(text: str) -> bytes:
    return struct.pack("<H", len(data := text.encode() + b"\0")) + data


def _number(file: BinaryIO, code: str) -> int:
    return int(struct.unpack(f"<{code}", file.read(struct.calcsize(f"<{code}")))[0])


def _string(file: BinaryIO) -> str:
    return file.read(_number(file, "H"))[:-1].decode()
