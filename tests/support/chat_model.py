"""A real, tiny chat model: SmolLM2 as a GGUF file, made without torch, and llama.cpp's server for it."""

import json
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import gguf
import httpx
import numpy as np
import pytest
import safetensors
from huggingface_hub import cached_assets_path, snapshot_download

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def chat_gguf():
    """The path of the model, which is converted once. Skips the test where it cannot be fetched."""
    target = cached_assets_path("asmeant", "tests") / "smollm2-135m.gguf"
    if not target.exists():
        try:
            folder = snapshot_download(MODEL, allow_patterns=["config.json", "tokenizer*.json", "model.safetensors"])
        except Exception as error:
            pytest.skip(f"{MODEL} cannot be fetched: {type(error).__name__}")
        convert(Path(folder), target.with_suffix(".part"))
        target.with_suffix(".part").replace(target)
    return target


def convert(folder, target):
    """Write a bfloat16 checkpoint of the SmolLM2 family as Q8_0."""
    config = json.loads((folder / "config.json").read_bytes())
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    _add_tokenizer(writer, folder, config)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    kinds = gguf.GGMLQuantizationType
    for name, tensor in safetensors.deserialize((folder / "model.safetensors").read_bytes()):
        value = gguf.dequantize(np.frombuffer(tensor["data"], np.uint8), kinds.BF16).reshape(tensor["shape"])
        if count := heads.get(name.split(".")[-2]):
            # Transformers rotates the two halves of a head against each other; llama.cpp rotates neighbours.
            value = value.reshape(count, 2, -1, value.shape[1]).transpose(0, 2, 1, 3).reshape(value.shape)
        kind = kinds.Q8_0 if value.ndim == 2 else kinds.F32
        writer.add_tensor(names.get_name(name, (".weight",)), gguf.quantize(value, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_tokenizer(writer, folder, config):
    spec = json.loads((folder / "tokenizer.json").read_bytes())
    vocabulary, merges = spec["model"]["vocab"], spec["model"]["merges"]
    special = {token["content"] for token in spec["added_tokens"] if token["special"]}
    pieces = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(pieces)
    writer.add_token_types([gguf.TokenType.CONTROL if piece in special else gguf.TokenType.NORMAL for piece in pieces])
    writer.add_token_merges([merge if isinstance(merge, str) else " ".join(merge) for merge in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(json.loads((folder / "tokenizer_config.json").read_bytes())["chat_template"])


@contextmanager
def llama_server(*options):
    """Yields the address of a real server on loopback. Skips the test where there is none to start."""
    if not (program := shutil.which("llama-server")):
        pytest.skip("llama-server is not on PATH")
    model = chat_gguf()
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [program, "-m", model, "--host", "127.0.0.1", "--port", str(port), "-c", "2048", "-t", "1", *options]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            while not _healthy(port):
                assert process.poll() is None, "llama-server stopped as it started"
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.kill()


def _healthy(port):
    with suppress(httpx.TransportError):
        return httpx.get(f"http://127.0.0.1:{port}/health", trust_env=False).is_success
    return False
