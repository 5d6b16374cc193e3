"""Turns labelled words into tensors."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import torch
from tokenizers import Tokenizer
from torch.nn.utils.rnn import pad_sequence

from asmeant.refiner.labels import Encoded, Mark, Role, encode
from asmeant.training.markup import REMOVED, Spoken
from asmeant.training.network import IGNORE, Batch

_PAD_ID = 1
_MARKS = {"": Mark.NONE, ",": Mark.COMMA, ".": Mark.STOP, "?": Mark.QUESTION}
_HALF_WIDTH = str.maketrans("，。？", ",.?")


@dataclass(frozen=True)
class Example:
    encoded: Encoded
    allowed: list[list[bool]]
    marks: list[int]
    proper: list[int]

    def __len__(self) -> int:
        return len(self.encoded.ids)


def example(tokenizer: Tokenizer, line: Sequence[Spoken], proper: Mapping[str, bool]) -> Example:
    unsure = (Role.FILLER, Role.DROPPED, Role.EDIT)
    return Example(
        encode(tokenizer, [item.word for item in line]),
        [[role in unsure if item.unsure else role == item.role for role in Role] for item in line],
        [mark_of(item) for item in line],
        [int(proper.get(item.word.key, IGNORE)) for item in line],
    )


def mark_of(item: Spoken) -> int:
    if item.role in REMOVED:
        return IGNORE
    clean = item.clean_punct.translate(_HALF_WIDTH)
    return Mark.SAME if clean == item.word.punct.translate(_HALF_WIDTH) else _MARKS.get(clean, IGNORE)


def padded(rows: Sequence[Sequence[object]], value: int = 0) -> torch.Tensor:
    return pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=value)


def collate(examples: Sequence[Example]) -> Batch:
    ids = padded([item.encoded.ids for item in examples], _PAD_ID)
    return Batch(
        ids=ids,
        attention=ids != _PAD_ID,
        first=padded([item.encoded.first for item in examples]),
        last=padded([item.encoded.last for item in examples]),
        place=padded([item.encoded.place for item in examples]),
        present=padded([[True] * len(item.marks) for item in examples]),
        allowed=padded([item.allowed for item in examples], True),
        marks=padded([item.marks for item in examples], IGNORE),
        proper=padded([item.proper for item in examples], IGNORE),
    )
