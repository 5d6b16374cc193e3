"""Converts an `openai/whisper-*` checkpoint to CTranslate2's format, without torch."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import Tokenizer

_TIMESTAMP_STEP_S = 0.02

Weights = dict[str, NDArray[Any]]


def convert(checkpoint: Path, target: Path) -> None:
    config = json.loads((checkpoint / "config.json").read_bytes())
    generation = json.loads((checkpoint / "generation_config.json").read_bytes())
    weights = {
        name.removeprefix("model."): value for name, value in load_file(checkpoint / "model.safetensors").items()
    }
    spec = WhisperSpec(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    for name, part in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        part.position_encodings.encodings = weights[f"{name}.embed_positions.weight"]
        _norm(part.layer_norm, weights, f"{name}.layer_norm")
        for index, layer in enumerate(part.layer):
            _layer(layer, weights, f"{name}.layers.{index}")
    _linear(spec.encoder.conv1, weights, "encoder.conv1")
    _linear(spec.encoder.conv2, weights, "encoder.conv2")
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = weights["decoder.embed_tokens.weight"]

    ids = Tokenizer.from_file(str(checkpoint / "tokenizer.json")).get_vocab()
    tokens = sorted(ids, key=ids.__getitem__)
    tokens += [f"<|{step * _TIMESTAMP_STEP_S:.2f}|>" for step in range(config["vocab_size"] - len(tokens))]
    spec.register_vocabulary(tokens)
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    for name in ("tokenizer.json", "preprocessor_config.json"):
        shutil.copyfile(checkpoint / name, target / name)


def _layer(layer: Any, weights: Weights, name: str) -> None:
    own = f"{name}.self_attn"
    _linear(layer.self_attention.linear[0], weights, f"{own}.q_proj", f"{own}.k_proj", f"{own}.v_proj")
    _linear(layer.self_attention.linear[1], weights, f"{own}.out_proj")
    _norm(layer.self_attention.layer_norm, weights, f"{own}_layer_norm")
    if name.startswith("decoder"):
        cross = f"{name}.encoder_attn"
        _linear(layer.attention.linear[0], weights, f"{cross}.q_proj")
        _linear(layer.attention.linear[1], weights, f"{cross}.k_proj", f"{cross}.v_proj")
        _linear(layer.attention.linear[2], weights, f"{cross}.out_proj")
        _norm(layer.attention.layer_norm, weights, f"{cross}_layer_norm")
    _linear(layer.ffn.linear_0, weights, f"{name}.fc1")
    _linear(layer.ffn.linear_1, weights, f"{name}.fc2")
    _norm(layer.ffn.layer_norm, weights, f"{name}.final_layer_norm")


def _linear(spec: Any, weights: Weights, *names: str) -> None:
    """Several projections become one. Whisper's key projections have no bias."""
    matrices = [weights[f"{name}.weight"] for name in names]
    zeros = np.zeros(len(matrices[0]), matrices[0].dtype)
    spec.weight = np.concatenate(matrices)
    spec.bias = np.concatenate([weights.get(f"{name}.bias", zeros) for name in names])


def _norm(spec: Any, weights: Weights, name: str) -> None:
    spec.gamma, spec.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]
