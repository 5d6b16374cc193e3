"""Writes a trained edit model as the folder that the app loads."""

from pathlib import Path

import gguf
import numpy as np
from tokenizers import Tokenizer

from asmeant.refiner.labels import MAX_TOKENS
from asmeant.training.network import EditModel

_LARGEST_FILE_BYTES = 45_000_000
_POSITION_OFFSET = 2  # RoBERTa counts positions from after its padding index; llama.cpp counts from 0


def export(model: EditModel, tokenizer: Tokenizer, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for stale in folder.glob("encoder*.gguf"):
        stale.unlink()
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    weights = {name: tensor.detach().cpu().float().numpy() for name, tensor in model.state_dict().items()}
    head = {name: value for name, value in weights.items() if not name.startswith("encoder.")}
    np.savez(folder / "head.npz", allow_pickle=False, **head)

    config = model.encoder.config
    writer = gguf.GGUFWriter(folder / "encoder.gguf", "bert", split_max_size=_LARGEST_FILE_BYTES)
    writer.add_name("Asmeant Refiner")
    writer.add_context_length(MAX_TOKENS)
    writer.add_embedding_length(config.hidden_size)
    writer.add_feed_forward_length(config.intermediate_size)
    writer.add_block_count(config.num_hidden_layers)
    writer.add_head_count(config.num_attention_heads)
    writer.add_layer_norm_eps(config.layer_norm_eps)
    writer.add_causal_attention(False)
    writer.add_tokenizer_model("none")  # the app passes token ids, since it needs their offsets
    writer.add_vocab_size(tokenizer.get_vocab_size())
    writer.add_token_type_count(1)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.BERT, config.num_hidden_layers)
    for name, value in weights.items():
        target = names.get_name(name.removeprefix("encoder."), try_suffixes=(".weight", ".bias"))
        if name in head or target is None:
            continue
        if "position" in name:
            writer.add_tensor(target, value[_POSITION_OFFSET:])
        elif value.ndim == 2 and "token_type" not in name:
            q8 = gguf.GGMLQuantizationType.Q8_0
            writer.add_tensor(target, gguf.quants.quantize(value, q8), raw_dtype=q8)
        else:
            writer.add_tensor(target, value)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
