"""Trains the medium Refiner: a low-rank adapter that makes a language model write the clean text."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import snapshot_download
from peft import LoraConfig, get_peft_model, get_peft_model_state_dict
from safetensors.torch import save
from tokenizers import Tokenizer
from torch.nn import functional
from tqdm import tqdm
from transformers import AutoModelForCausalLM

from asmeant.refiner import adapter
from asmeant.refiner.edits import apply_tags
from asmeant.refiner.labels import Mark, Role
from asmeant.refiner.tagger import Tag
from asmeant.text.words import join
from asmeant.training.batches import mark_of, padded
from asmeant.training.fit import fit, has_bfloat16, mean_loss
from asmeant.training.markup import REMOVED
from asmeant.training.mixture import Corpora, draw
from asmeant.training.network import IGNORE
from asmeant.training.simulate import Line

_RANK = 16
_RATE = 4.5e-4
_BATCHES_A_STEP = 2
_RIVAL_TOKENS = 6000
_CHECKED_EXAMPLES = 300


@dataclass(frozen=True)
class Pair:
    prompt: list[int]
    answer: list[int]

    def __len__(self) -> int:
        return len(self.prompt) + len(self.answer) - 1


def train_medium(training: Corpora, held_out: Corpora, count: int, work: Path, target: Path, device: str) -> float:
    """Goes on from what `work` holds. Returns the loss on held-out text."""
    torch.manual_seed(0)
    folder = Path(
        snapshot_download(adapter.BASE, revision=adapter.REVISION, allow_patterns=["*.json", "*.safetensors"])
    )
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.encode_special_tokens = True  # so that a dictated "<|end_of_text|>" stays text
    precision = torch.bfloat16 if has_bfloat16(torch.device(device)) else torch.float32
    # On a CPU, the fused attention's backward pass is slower for lines as short as these.
    base = AutoModelForCausalLM.from_pretrained(folder, dtype=precision, attn_implementation="eager")
    lora = LoraConfig(r=_RANK, lora_alpha=adapter.SCALE * _RANK, target_modules="all-linear")
    model = get_peft_model(base, lora).to(device)
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW(weights, _RATE, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    pairs = list(_pairs(tokenizer, training, count))
    usual = torch.tensor([token for pair in pairs for token in pair.answer], device=device).bincount()
    rivals = usual.argsort(descending=True)[:_RIVAL_TOKENS]

    def loss(batch: list[Pair]) -> torch.Tensor:
        return _loss(base, batch, rivals)

    fit(optimizer, loss, pairs, work / "checkpoint.pt", _BATCHES_A_STEP)
    state = {name: weight.half().cpu() for name, weight in get_peft_model_state_dict(model).items()}
    (target / adapter.FILE).write_bytes(save(state))
    return mean_loss(loss, list(_pairs(tokenizer, held_out, min(count, _CHECKED_EXAMPLES)))) if held_out.own else 0.0


def meant(line: Line, proper: Mapping[str, bool]) -> str | None:
    """The clean text of a line, or None where its roles do not give it."""
    words = [replace(item.word, chunk=index) for index, item in enumerate(line)]
    tags = [
        Tag(
            item.role,
            change=float(item.role not in (Role.KEEP, Role.FOREIGN)),
            mark=Mark(max(mark_of(item), Mark.SAME)),
            proper=proper.get(item.word.key, False),
        )
        for item in line
    ]
    clean = apply_tags(words, tags).words
    stayed = {word.chunk for word in clean}
    right = all(item.role == Role.TARGET or (at in stayed) != (item.role in REMOVED) for at, item in enumerate(line))
    return join(clean).strip() if right else None


def _pairs(tokenizer: Tokenizer, corpora: Corpora, count: int) -> Iterator[Pair]:
    start, middle, end = map(tokenizer.get_vocab().__getitem__, adapter.MARKERS)
    for line, proper in tqdm(draw(corpora, count, seed=0), "Simulating the recogniser", count, mininterval=2):
        if (clean := meant(line, proper)) is not None:
            oral = join(item.word for item in line).strip()
            yield Pair([start, *tokenizer.encode(oral).ids, middle], [*tokenizer.encode(clean).ids, end])


def _loss(model: Any, batch: list[Pair], rivals: torch.Tensor) -> torch.Tensor:
    """Scoring all 100,000 tokens would add a fifth to the work, so an answer competes with the likely ones only."""
    ids = padded([pair.prompt + pair.answer[:-1] for pair in batch]).to(model.device)
    wanted = padded([[IGNORE] * (len(pair.prompt) - 1) + pair.answer for pair in batch], IGNORE).to(model.device)
    scored = wanted != IGNORE
    embeddings = model.get_output_embeddings().weight
    others = torch.randint(len(embeddings), (len(rivals),), device=model.device)
    tokens = torch.cat([rivals, others, ids.flatten(), wanted[scored]]).unique()
    with torch.autocast(model.device.type, torch.bfloat16, enabled=model.dtype == torch.bfloat16):
        states = model.model(input_ids=ids, use_cache=False).last_hidden_state[scored]
        scores = states @ embeddings[tokens].T / model.config.logits_scaling
    return functional.cross_entropy(scores.float(), torch.searchsorted(tokens, wanted[scored]))
