"""Runs an encoder on llama.cpp, and returns one vector for each token."""

import ctypes
import logging
import weakref
from collections.abc import Sequence
from pathlib import Path

import llama_cpp
import numpy as np
from numpy.typing import NDArray

from asmeant.errors import ModelError
from asmeant.refiner.labels import MAX_TOKENS


class Encoder:
    """`llama_cpp.Llama` embeds only text, and we must tokenise it ourselves to know the offsets."""

    def __init__(self, path: Path, threads: int, gpu: bool) -> None:
        logging.getLogger("llama-cpp-python").setLevel(logging.CRITICAL)  # it prints notices as errors
        llama_cpp.llama_backend_init()
        model_options = llama_cpp.llama_model_default_params()
        model_options.n_gpu_layers = -1 if gpu else 0
        model = llama_cpp.llama_model_load_from_file(bytes(path), model_options)
        if not model:
            raise ModelError(f"{path} is not a model that llama.cpp can load")
        options = llama_cpp.llama_context_default_params()
        options.n_ctx = options.n_batch = options.n_ubatch = MAX_TOKENS
        options.n_threads = options.n_threads_batch = threads
        options.embeddings = True
        options.pooling_type = llama_cpp.LLAMA_POOLING_TYPE_NONE
        context = llama_cpp.llama_init_from_model(model, options)
        if not context:
            llama_cpp.llama_model_free(model)
            raise ModelError(f"llama.cpp cannot run {path}")
        self._context = context
        self._width = llama_cpp.llama_model_n_embd(model)
        weakref.finalize(self, _free, context, model).atexit = False

    def __call__(self, ids: Sequence[int]) -> NDArray[np.float32]:
        if len(ids) > MAX_TOKENS:  # llama.cpp would abort the process
            raise ModelError(f"The Refiner reads at most {MAX_TOKENS} tokens at once")
        tokens, wanted = (llama_cpp.llama_token * len(ids))(*ids), (ctypes.c_int8 * len(ids))(*[1] * len(ids))
        batch = llama_cpp.llama_batch_get_one(tokens, len(ids))
        batch.logits = wanted
        if llama_cpp.llama_encode(self._context, batch):
            raise ModelError("llama.cpp failed to run the Refiner")
        states = llama_cpp.llama_get_embeddings(self._context)
        return np.ctypeslib.as_array(states, (len(ids), self._width)).copy()


def _free(context: llama_cpp.llama_context_p, model: llama_cpp.llama_model_p) -> None:
    llama_cpp.llama_free(context)
    llama_cpp.llama_model_free(model)
