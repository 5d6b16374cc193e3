"""Cuts XLM-RoBERTa down to the layers and the vocabulary that English and Chinese need."""

import json
import re
from collections.abc import Iterable
from typing import Any

import torch
from huggingface_hub import snapshot_download
from tokenizers import Tokenizer
from transformers import AutoModel

from asmeant.text.words import HAN

BACKBONE = "FacebookAI/xlm-roberta-base"
_COMMON_LATIN_PIECES = 9000
_SPECIAL_PIECES = 4
_SINGLE = re.compile(f"▁?[\x21-\u017f\u2010-\u20cf\u3000-\u303f{HAN}]?")
_CHINESE = re.compile(f"▁?[{HAN}]+")


def _checkpoint() -> str:
    return str(snapshot_download(BACKBONE, allow_patterns=["*.json", "*.safetensors"]))


def trimmed_tokenizer(texts: Iterable[str]) -> Tokenizer:
    whole = Tokenizer.from_file(f"{_checkpoint()}/tokenizer.json")
    seen = {piece for encoding in whole.encode_batch(list(texts)) for piece in encoding.ids}
    spec = json.loads(whole.to_str())
    pieces = spec["model"]["vocab"]
    latin = [index for index, (piece, _) in enumerate(pieces) if piece.lstrip("▁").isascii()]
    latin.sort(key=lambda index: -pieces[index][1])
    wanted = {index for index, (piece, _) in enumerate(pieces) if _SINGLE.fullmatch(piece) or _simplified(piece)}
    kept = sorted({*range(_SPECIAL_PIECES), *seen, *latin[:_COMMON_LATIN_PIECES], *wanted})
    spec["model"]["vocab"] = [pieces[index] for index in kept]
    spec["added_tokens"] = []  # so that a dictated "</s>" stays text
    return Tokenizer.from_str(json.dumps(spec))


def trimmed_encoder(layers: int, tokenizer: Tokenizer) -> Any:
    folder = _checkpoint()
    whole = Tokenizer.from_file(f"{folder}/tokenizer.json")
    kept = [whole.token_to_id(piece) for piece, _ in sorted(tokenizer.get_vocab().items(), key=lambda item: item[1])]
    encoder = AutoModel.from_pretrained(
        folder, num_hidden_layers=layers, add_pooling_layer=False, attention_probs_dropout_prob=0.0
    )
    embeddings = encoder.embeddings.word_embeddings.weight[kept].detach().clone()
    encoder.embeddings.word_embeddings = torch.nn.Embedding.from_pretrained(embeddings)
    return encoder


def _simplified(piece: str) -> bool:
    characters = piece.lstrip("▁")
    return bool(_CHINESE.fullmatch(piece)) and len(characters.encode("gb2312", "ignore")) == 2 * len(characters)
