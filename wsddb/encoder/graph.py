"""BERT as an 8-bit ONNX graph of ONNX Runtime's fused operators, built from its tensors.

The graph takes one window's subword embeddings and gives a vector for each subword. With a
single window in each run, the range to which activations are quantised depends on no other text.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper

INPUT, OUTPUT = "embeddings", "vectors"
EPSILON = 1e-12

# Without VNNI, x86 adds pairs of byte products in 16 bits. Weights this small cannot overflow it.
_LARGEST_WEIGHT = 64
_FUSED = "com.microsoft"


def build_graph(tensors: Mapping[str, np.ndarray], heads: int) -> ModelProto:
    """`tensors` has Hugging Face's names for BERT, and a `projection` of its last layers."""
    graph = _Graph(tensors)
    width = len(tensors["embeddings.LayerNorm.weight"])
    x = graph.normalise(INPUT, "embeddings")
    layers = []
    for number in range(count_layers(tensors)):
        x = graph.layer(x, f"encoder.layer.{number}", width // heads)
        layers.append(x)
    weight, bias = graph.pair("projection")
    pooled = graph.add("Concat", *layers[-(weight.shape[1] // width) :], axis=-1)
    graph.linear(pooled, weight, bias)
    graph.nodes[-1].output[0] = OUTPUT

    inputs = [helper.make_tensor_value_info(INPUT, TensorProto.FLOAT, [1, "subwords", width])]
    outputs = [helper.make_tensor_value_info(OUTPUT, TensorProto.FLOAT, [1, "subwords", len(bias)])]
    return helper.make_model(
        helper.make_graph(graph.nodes, "wsddb", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)],
        ir_version=8,
    )


def count_layers(tensors: Mapping[str, np.ndarray]) -> int:
    return sum(name.endswith("query.weight") for name in tensors)


class _Graph:
    def __init__(self, tensors: Mapping[str, np.ndarray]) -> None:
        self._tensors = tensors
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def pair(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        return self._tensors[f"{name}.weight"], self._tensors[f"{name}.bias"]

    def add(self, operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        """Append a node, and give its output's name."""
        names = [x if isinstance(x, str) else self._constant(x) for x in inputs]
        output = f"{operator}{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], output, **attributes))
        return output

    def _constant(self, value: np.ndarray) -> str:
        self.constants.append(numpy_helper.from_array(value, f"constant{len(self.constants)}"))
        return self.constants[-1].name

    def linear(self, x: str, weight: np.ndarray, bias: np.ndarray) -> str:
        return self.add("DynamicQuantizeMatMul", x, *_rounded(weight), "", bias, domain=_FUSED)

    def attention(self, x: str, weight: np.ndarray, bias: np.ndarray, heads: int) -> str:
        """The weight and the bias are those of the queries, the keys and the values, in turn."""
        levels = self.add("DynamicQuantizeLinear", x)
        step, zero = f"{levels}step", f"{levels}zero"
        self.nodes[-1].output.extend([step, zero])
        rounded, scales = _rounded(weight)
        inputs = levels, rounded, bias, step, scales, "", zero
        return self.add("QAttention", *inputs, num_heads=heads, domain=_FUSED)

    def layer(self, x: str, name: str, head_width: int) -> str:
        pairs = [self.pair(f"{name}.attention.self.{part}") for part in ("query", "key", "value")]
        weight, bias = map(np.concatenate, zip(*pairs, strict=True))
        mixed = self.attention(x, weight, bias, len(bias) // (3 * head_width))
        x = self._residual(x, mixed, f"{name}.attention.output")
        wide = self.linear(x, *self.pair(f"{name}.intermediate.dense"))
        return self._residual(x, self.add("Gelu", wide, domain=_FUSED), f"{name}.output")

    def _residual(self, x: str, branch: str, name: str) -> str:
        branch = self.linear(branch, *self.pair(f"{name}.dense"))
        # SkipLayerNormalization, which fuses these two, takes four times as long.
        return self.normalise(self.add("Add", branch, x), name)

    def normalise(self, x: str, name: str) -> str:
        return self.add("LayerNormalization", x, *self.pair(f"{name}.LayerNorm"), epsilon=EPSILON)


def _rounded(weight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A matrix's transpose in signed bytes, and the scale of each of its columns."""
    scales = np.abs(weight).max(1).clip(min=1e-12) / _LARGEST_WEIGHT
    return np.round(weight.T / scales).astype(np.int8), scales
