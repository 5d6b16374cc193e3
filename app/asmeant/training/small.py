"""Trains the small Refiner, the edit model, and exports it."""

from pathlib import Path

import torch
from tokenizers import Tokenizer
from tqdm import tqdm

from asmeant.training.backbone import trimmed_encoder, trimmed_tokenizer
from asmeant.training.batches import Example, collate, example
from asmeant.training.export import export
from asmeant.training.fit import fit, mean_loss
from asmeant.training.mixture import Corpora, draw
from asmeant.training.network import EditModel

LAYERS = 8
_CHECKED_EXAMPLES = 1000
_ENCODER_RATE = 7e-5
_HEAD_RATE = 1e-3
_RATE_DECAY_BY_LAYER = 0.88
_FROZEN_LAYERS = 1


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

    def loss(batch: list[Example]) -> torch.Tensor:
        return model.forward(collate(batch).to(device))

    model = EditModel(trimmed_encoder(layers, tokenizer)).to(device).train()
    fit(_optimizer(model), loss, examples(training, count), work / "checkpoint.pt")
    export(model.eval(), tokenizer, target)
    return mean_loss(loss, examples(held_out, min(count, _CHECKED_EXAMPLES))) if held_out.own else 0.0


def _optimizer(model: EditModel) -> torch.optim.Optimizer:
    """The embeddings stay as they are, so that words which training never saw keep their place."""
    layers = model.encoder.encoder.layer
    model.encoder.embeddings.requires_grad_(False)
    layers[:_FROZEN_LAYERS].requires_grad_(False)
    groups = [
        {"params": list(layer.parameters()), "lr": _ENCODER_RATE * _RATE_DECAY_BY_LAYER**depth}
        for depth, layer in enumerate(reversed(layers[_FROZEN_LAYERS:]))
    ]
    groups.append({"params": [*model.hidden.parameters(), *model.out.parameters(), model.place], "lr": _HEAD_RATE})
    groups.append({"params": [model.transitions], "lr": 10 * _HEAD_RATE})
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
