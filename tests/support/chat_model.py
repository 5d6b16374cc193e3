"""A real, small chat model as a GGUF file, and llama.cpp's server for it."""

import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import pytest
from huggingface_hub import cached_assets_path, snapshot_download

from asmeant.refiner.adapter import BASE, REVISION
from asmeant.refiner.convert import convert


def checkpoint():
    """The model that the medium Refiner is built on. Skips the test where it cannot be fetched."""
    try:
        return Path(snapshot_download(BASE, revision=REVISION, allow_patterns=["*.json", "*.jinja", "*.safetensors"]))
    except Exception as error:
        pytest.skip(f"{BASE} cannot be fetched: {type(error).__name__}")


def chat_gguf():
    """That model with no adapter, converted once."""
    target = cached_assets_path("asmeant", "tests") / f"{REVISION}.gguf"
    if not target.exists():
        folder = checkpoint()
        convert(folder, target.with_suffix(".part"), (folder / "chat_template.jinja").read_text(encoding="utf-8"))
        target.with_suffix(".part").replace(target)
    return target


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
