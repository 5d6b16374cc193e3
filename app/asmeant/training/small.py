"""Trains the small Refiner, the edit model, and exports it."""

from pathlib import Path

import torch
from tokenizers import Tokenizer
from tqdm import tqdm

from asmeant.training.backbone import trimmed_encoder, trimmed_tokenizer
from asmeant.training.batches import Example, example
from asmeant.training.export import export
from asmeant.training.fit import fit, mean_loss
from asmeant.training.mixture import Corpora, draw
from asmeant.training.network import EditModel

LAYERS = 8
_CHECKED_EXAMPLES = 1000


def train_small(
    training: Corpora, held_out: Corpora, count: int, work: Path, target: Path, device: str, layers: int = LAYERS
) -> float:
    """Goes on from what `work` holds. Returns the loss on held-out text."""
    torch.manual_seed(0)
    vocabulary = work / "tokenizer.json"
    if not vocabulary.exists():
        texts = (item.oral for item in (*training.own, *training.pairs, *training.sentences))
        trimmed_tokenizer(texts).save(str(vocabulary))
    tokenizer = Tokenizer.from_file(str(vocabulary))

    def examples(corpora: Corpora, total: int) -> list[Example]:
        lines = tqdm(draw(corpora, total, seed=0), "Simulating the recogniser", total, mininterval=2)
        return [example(tokenizer, line, proper) for line, proper in lines]

    model = EditModel(trimmed_encoder(layers, tokenizer))
    fit(model, examples(training, count), work / "checkpoint.pt", device)
    export(model, tokenizer, target)
    return mean_loss(model, examples(held_out, min(count, _CHECKED_EXAMPLES)), device) if held_out.own else 0.0
