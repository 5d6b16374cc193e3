"""Writes a dense Granite 4 checkpoint as a Q8_0 GGUF file, with a low-rank adapter merged in, and without torch."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  # it teaches numpy bfloat16
import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load_file

from asmeant.errors import ModelError

Weight = NDArray[np.float32]


def convert(checkpoint: Path, target: Path, template: str, adapter: Path | None = None, scale: float = 1) -> None:
    config = json.loads((checkpoint / "config.json").read_bytes())
    writer = gguf.GGUFWriter(target, "granite")
    _describe(writer, config)
    _add_tokenizer(writer, json.loads((checkpoint / "tokenizer.json").read_bytes()), config)
    writer.add_chat_template(template)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.GRANITE, config["num_hidden_layers"])
    try:
        factors = load_file(adapter) if adapter else {}
        if adapter and not factors:
            raise ValueError("It is empty")
        for whole_name, whole in _merged(checkpoint, factors, scale):
            for name, weight in _as_llama(whole_name, whole, config):
                kind = gguf.GGMLQuantizationType.Q8_0 if weight.ndim == 2 else gguf.GGMLQuantizationType.F32
                writer.add_tensor(f"{names.get_name(name)}.weight", gguf.quantize(weight, kind), raw_dtype=kind)
    except (SafetensorError, KeyError, ValueError) as error:
        raise ModelError(f"{adapter} is not an adapter that `asmeant train` made") from error
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _merged(checkpoint: Path, factors: dict[str, NDArray[Any]], scale: float) -> Iterator[tuple[str, Weight]]:
    with safe_open(checkpoint / "model.safetensors", "numpy") as file:
        for key in file.offset_keys():
            name, weight = key.removesuffix(".weight"), file.get_tensor(key).astype(np.float32)
            if (down := factors.pop(f"base_model.model.{name}.lora_A.weight", None)) is not None:
                up = factors.pop(f"base_model.model.{name}.lora_B.weight")
                weight += scale * up.astype(np.float32) @ down.astype(np.float32)
            yield name, weight
    if factors:
        raise KeyError(*factors)


def _as_llama(name: str, weight: Weight, config: dict[str, Any]) -> list[tuple[str, Weight]]:
    layer, _, part = name.rpartition(".")
    mlp = layer.replace("shared_mlp", "mlp")
    if part == "input_linear":
        return list(zip([f"{mlp}.gate_proj", f"{mlp}.up_proj"], np.split(weight, 2), strict=True))
    if part == "output_linear":
        return [(f"{mlp}.down_proj", weight)]
    if heads := {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}.get(part):
        # Transformers rotates the two halves of a head against each other; llama.cpp rotates neighbours.
        weight = weight.reshape(heads, 2, -1, weight.shape[1]).swapaxes(1, 2).reshape(weight.shape)
    return [(name, weight)]


def _describe(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["shared_intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_attention_scale(config["attention_multiplier"])
    writer.add_embedding_scale(config["embedding_multiplier"])
    writer.add_residual_scale(config["residual_multiplier"])
    writer.add_logit_scale(config["logits_scaling"])


def _add_tokenizer(writer: gguf.GGUFWriter, spec: dict[str, Any], config: dict[str, Any]) -> None:
    vocabulary, markers = spec["model"]["vocab"], {token["content"] for token in spec["added_tokens"]}
    pieces = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("dbrx")
    writer.add_token_list(pieces)
    writer.add_token_types([gguf.TokenType.CONTROL if piece in markers else gguf.TokenType.NORMAL for piece in pieces])
    writer.add_token_merges([" ".join(pair) for pair in spec["model"]["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
