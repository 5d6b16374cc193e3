"""The training loop, which resumes from its last checkpoint."""

import random
from collections.abc import Sequence
from pathlib import Path

import torch
from tqdm import tqdm

from asmeant.training.batches import Example, collate, group
from asmeant.training.network import EditModel

_ENCODER_RATE = 7e-5
_HEAD_RATE = 1e-3
_RATE_DECAY_BY_LAYER = 0.88
_FROZEN_LAYERS = 1
_WARM_UP_STEPS = 100
_CHECKPOINT_STEPS = 250


def fit(model: EditModel, examples: Sequence[Example], checkpoint: Path, device: str) -> None:
    """One pass over the examples."""
    batches = group(examples, random.Random(0))
    model.to(device).train()
    optimizer = _optimizer(model)
    rates = [settings["lr"] for settings in optimizer.param_groups]
    done = 0
    if checkpoint.exists():
        state = torch.load(checkpoint, map_location=device)
        model.load_state_dict(state["model"])
        optimizer.load_state_dict(state["optimizer"])
        done = state["step"]
    average = 0.0
    progress = tqdm(range(done, len(batches)), "Training", initial=done, total=len(batches), mininterval=5)
    for step in progress:
        scale = min((step + 1) / _WARM_UP_STEPS, 1, 1.4 * (1 - step / len(batches)))
        for settings, rate in zip(optimizer.param_groups, rates, strict=True):
            settings["lr"] = rate * scale
        loss = model(collate(batches[step]).to(device))
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0, foreach=True)
        optimizer.step()
        optimizer.zero_grad()
        average += (loss.item() - average) / min(step - done + 1, 100)
        progress.set_postfix(loss=f"{average:.3f}", refresh=False)
        if (step + 1) % _CHECKPOINT_STEPS == 0 or step + 1 == len(batches):
            draft = checkpoint.with_suffix(".part")
            torch.save({"model": model.state_dict(), "optimizer": optimizer.state_dict(), "step": step + 1}, draft)
            draft.replace(checkpoint)


@torch.no_grad()
def mean_loss(model: EditModel, examples: Sequence[Example], device: str) -> float:
    model.eval()
    batches = group(examples, random.Random(0))
    return sum(float(model(collate(batch).to(device))) for batch in batches) / max(1, len(batches))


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
