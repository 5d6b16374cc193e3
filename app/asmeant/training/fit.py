"""The training loop, which resumes from its last checkpoint."""

import random
from collections.abc import Callable, Sequence, Sized
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

import torch
from tqdm import tqdm

BATCH_TOKENS = 640
_SORTED_TOGETHER = 1000
_WARM_UP_STEPS = 100
_CHECKPOINT_STEPS = 50

Item = TypeVar("Item", bound=Sized)
Loss = Callable[[list[Item]], torch.Tensor]


def fit(
    optimizer: torch.optim.Optimizer, loss_of: Loss[Item], examples: Sequence[Item], checkpoint: Path, together: int = 1
) -> None:
    """One pass over the examples. The batches of a step run side by side, as cores gain less from sharing one."""
    batches = group(examples)
    steps = [batches[start : start + together] for start in range(0, len(batches), together)]
    weights = [weight for settings in optimizer.param_groups for weight in settings["params"]]
    rates = [settings["lr"] for settings in optimizer.param_groups]
    done = _resume(checkpoint, weights, optimizer)
    threads = max(1, torch.get_num_threads() // together)

    def learn(batch: list[Item]) -> float:
        loss = loss_of(batch) / together
        loss.backward()
        return loss.item()

    average = 0.0
    progress = tqdm(range(done, len(steps)), "Training", initial=done, total=len(steps), mininterval=5)
    with ThreadPoolExecutor(together, initializer=torch.set_num_threads, initargs=(threads,)) as pool:
        for step in progress:
            scale = min((step + 1) / _WARM_UP_STEPS, 1, 1.4 * (1 - step / len(steps)))
            for settings, rate in zip(optimizer.param_groups, rates, strict=True):
                settings["lr"] = rate * scale
            average += (sum(pool.map(learn, steps[step])) - average) / min(step - done + 1, 100)
            torch.nn.utils.clip_grad_norm_(weights, 1.0, foreach=True)
            optimizer.step()
            optimizer.zero_grad()
            progress.set_postfix(loss=f"{average:.3f}", refresh=False)
            if (step + 1) % _CHECKPOINT_STEPS == 0 or step + 1 == len(steps):
                draft = checkpoint.with_suffix(".part")
                torch.save({"weights": weights, "optimizer": optimizer.state_dict(), "step": step + 1}, draft)
                draft.replace(checkpoint)


def _resume(checkpoint: Path, weights: Sequence[torch.Tensor], optimizer: torch.optim.Optimizer) -> int:
    """Returns how many steps are done."""
    if not checkpoint.exists():
        return 0
    state = torch.load(checkpoint, map_location="cpu")
    for weight, saved in zip(weights, state["weights"], strict=True):
        weight.data.copy_(saved)
    optimizer.load_state_dict(state["optimizer"])
    return int(state["step"])


@torch.no_grad()
def mean_loss(loss_of: Loss[Item], examples: Sequence[Item]) -> float:
    batches = group(examples)
    return sum(float(loss_of(batch)) for batch in batches) / max(1, len(batches))


def group(examples: Sequence[Item]) -> list[list[Item]]:
    """Batches of examples of like length, in a random order that goes through the examples once."""
    rng = random.Random(0)
    groups: list[list[Item]] = []
    for start in range(0, len(examples), _SORTED_TOGETHER):
        batches: list[list[Item]] = [[]]
        for item in sorted(examples[start : start + _SORTED_TOGETHER], key=len):
            if (len(batches[-1]) + 1) * len(item) > BATCH_TOKENS:
                batches.append([])
            batches[-1].append(item)
        rng.shuffle(batches)
        groups += filter(None, batches)
    return groups


def has_bfloat16(device: torch.device) -> bool:
    """Without the instructions, bfloat16 is several times slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported())
    return bool(torch.cpu._is_avx512_bf16_supported())
