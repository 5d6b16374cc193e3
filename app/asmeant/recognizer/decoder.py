"""Whisper's decoder on ONNX Runtime, with the int8 weights of the CTranslate2 model.

On a CPU a decoder pass takes as long as reading the weights does, whether it is for one token or
twenty. CTranslate2 can only take one token a pass. This one takes many, and so can check a draft.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from asmeant.recognizer.weights import Weights

Floats = NDArray[np.float32]
_BLOCK = 128
_INT8_ARITHMETIC = 4


@dataclass
class Memory:
    """The attention keys and values for one stretch of audio, and for the tokens read so far."""

    audio: dict[str, Floats]
    tokens: list[Floats]

    @property
    def length(self) -> int:
        return int(self.tokens[0].shape[2])

    def rewind(self, length: int) -> None:
        if length < self.length:
            self.tokens = [np.ascontiguousarray(cache[:, :, :length]) for cache in self.tokens]


class Decoder:
    def __init__(self, weights: Weights, threads: int) -> None:
        self._embeddings, self._steps = weights.int8("decoder/embeddings/weight")
        self._positions = weights["decoder/position_encodings/encodings"].astype(np.float32)
        self.vocabulary = len(self._embeddings)
        self._heads = int(weights["decoder/num_heads"])
        depth = next(n for n in count() if f"decoder/layer_{n}/ffn/linear_0/weight" not in weights)
        self._caches = [f"{kind}{layer}" for layer in range(depth) for kind in "kv"]
        self._listen = _audio_graph(weights, depth, self._heads).session(threads)
        self._read = _token_graph(weights, depth, self._heads).session(threads)

    def listen(self, encoded: Floats) -> Memory:
        audio = self._listen.run(None, {"encoded": encoded})
        empty = np.zeros((1, self._heads, 0, encoded.shape[2] // self._heads), np.float32)
        names = [f"audio_{name}" for name in self._caches]
        return Memory(dict(zip(names, audio, strict=True)), [empty] * len(self._caches))

    def read(self, memory: Memory, tokens: Sequence[int], wanted: int) -> Floats:
        """Add tokens to the memory. Returns the logits that follow each of the last `wanted`."""
        ids = list(tokens)
        x = self._embeddings[ids] * self._steps[ids, None] + self._positions[memory.length :][: len(ids)]
        past = {f"past_{name}": cache for name, cache in zip(self._caches, memory.tokens, strict=True)}
        rows = np.arange(len(ids) - wanted, len(ids), dtype=np.int64)
        logits, *memory.tokens = self._read.run(None, {"x": x[None], "rows": rows, **past, **memory.audio})
        return np.asarray(logits[0])


def _audio_graph(weights: Weights, depth: int, heads: int) -> "_Graph":
    graph = _Graph(weights)
    encoded = graph.input("encoded")
    by_head = graph.constant(np.array([0, 0, heads, -1], np.int64))
    for layer in range(depth):
        both = graph.linear(encoded, f"decoder/layer_{layer}/attention/linear_1")
        for half in graph.nodes("Split", [both], 2, axis=-1, num_outputs=2):
            graph.outputs.append(graph.node("Transpose", graph.node("Reshape", half, by_head), perm=[0, 2, 1, 3]))
    return graph


def _token_graph(weights: Weights, depth: int, heads: int) -> "_Graph":
    graph = _Graph(weights)
    x = graph.input("x")
    attention: dict[str, Any] = {"domain": "com.microsoft", "num_heads": heads}
    for layer in range(depth):
        name = f"decoder/layer_{layer}/self_attention"
        qkv = graph.nodes("Split", [graph.normed_linear(x, name)], 3, axis=-1, num_outputs=3)
        past = [graph.input(f"past_{kind}{layer}") for kind in "kv"]
        seen, *present = graph.nodes("MultiHeadAttention", [*qkv, "", "", "", *past], 3, unidirectional=1, **attention)
        graph.outputs += present
        x = graph.node("Add", x, graph.linear(seen, f"{name}/linear_1"))

        name = f"decoder/layer_{layer}/attention"
        audio = [graph.input(f"audio_{kind}{layer}") for kind in "kv"]
        heard = graph.node("MultiHeadAttention", graph.normed_linear(x, name), *audio, **attention)
        x = graph.node("Add", x, graph.linear(heard, f"{name}/linear_2"))

        name = f"decoder/layer_{layer}/ffn"
        x = graph.node("Add", x, graph.linear(graph.node("Gelu", graph.normed_linear(x, name)), f"{name}/linear_1"))
    x = graph.norm(graph.node("Gather", x, graph.input("rows", TensorProto.INT64), axis=1), "decoder")
    graph.outputs.insert(0, graph.linear(x, "decoder/projection"))
    return graph


class _Graph:
    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._names = map(str, count())
        self._model = helper.make_model(
            helper.make_graph([], "decoder", [], []),
            opset_imports=[helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)],
            ir_version=10,
        )
        self.outputs: list[str] = []

    def input(self, name: str, kind: int = TensorProto.FLOAT) -> str:
        self._model.graph.input.append(helper.make_tensor_value_info(name, kind, None))
        return name

    def constant(self, value: NDArray[Any]) -> str:
        name = next(self._names)
        self._model.graph.initializer.append(numpy_helper.from_array(value, name))
        return name

    def nodes(self, operator: str, inputs: Sequence[str], results: int, **attributes: Any) -> list[str]:
        outputs = [next(self._names) for _ in range(results)]
        self._model.graph.node.append(helper.make_node(operator, inputs, outputs, **attributes))
        return outputs

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        return self.nodes(operator, inputs, 1, **attributes)[0]

    def _vector(self, name: str) -> str:
        return self.constant(self._weights[name].astype(np.float32))

    def norm(self, x: str, name: str) -> str:
        scale, shift = (self._vector(f"{name}/layer_norm/{part}") for part in ("gamma", "beta"))
        return self.node("LayerNormalization", x, scale, shift)

    def linear(self, x: str, name: str) -> str:
        matrix, steps = self._weights.int8(f"{name}/weight")
        rows, columns = matrix.shape
        unsigned = (matrix.view(np.uint8) ^ 128).reshape(rows, -1, _BLOCK)
        inputs = [x, self.constant(unsigned), self.constant(np.repeat(steps[:, None], columns // _BLOCK, axis=1))]
        if f"{name}/bias" in self._weights:
            inputs += ["", "", self._vector(f"{name}/bias")]
        sizes = {"K": columns, "N": rows, "bits": 8, "block_size": _BLOCK, "accuracy_level": _INT8_ARITHMETIC}
        return self.node("MatMulNBits", *inputs, domain="com.microsoft", **sizes)

    def normed_linear(self, x: str, name: str) -> str:
        return self.linear(self.norm(x, name), f"{name}/linear_0")

    def session(self, threads: int) -> onnxruntime.InferenceSession:
        outputs = (helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in self.outputs)
        self._model.graph.output.extend(outputs)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 3
        options.enable_cpu_mem_arena = False  # it would keep its largest size for good
        options.enable_mem_pattern = False
        options.add_session_config_entry("session.force_spinning_stop", "1")  # the encoder needs the cores next
        session = onnxruntime.InferenceSession(self._model.SerializeToString(), options, ["CPUExecutionProvider"])
        session._model_bytes = None  # a second copy of the weights, kept only for changing provider
        return session
