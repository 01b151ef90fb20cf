"""A BERT encoder as an int8 ONNX graph, assembled straight from its weights.

Tracing through torch would take half a minute on first use and leave the fusing to pattern matching; naming
ONNX Runtime's fused operators directly takes a second and needs no torch.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

from models.folder import Tensors

RUNTIME = "com.microsoft"
# Processors without VNNI add pairs of 8-bit products in 16 bits, which overflows unless weights keep to 7 bits.
WEIGHT_LEVELS = 63


class _Builder:
    def __init__(self, config: Mapping[str, Any], weights: Tensors) -> None:
        self.config, self.weights = config, weights
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def op(self, kind: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        output = f"value{len(self.nodes)}"
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        self.nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def constant(self, array: NDArray[Any]) -> str:
        self.constants.append(numpy_helper.from_array(np.ascontiguousarray(array), f"constant{len(self.constants)}"))
        return self.constants[-1].name

    def dense(self, states: str, name: str) -> str:
        matrix = self.weights[f"{name}.weight"].T
        scale = np.maximum(np.abs(matrix).max(axis=0), 1e-12) / WEIGHT_LEVELS
        levels = np.rint(matrix / scale).astype(np.int8)
        bias = self.weights[f"{name}.bias"]
        return self.op("DynamicQuantizeMatMul", states, levels, scale, "", bias, domain=RUNTIME)

    def norm(self, states: str, name: str) -> str:
        weight, bias = self.weights[f"{name}.LayerNorm.weight"], self.weights[f"{name}.LayerNorm.bias"]
        return self.op("LayerNormalization", states, weight, bias, epsilon=self.config["layer_norm_eps"])

    def layer(self, states: str, name: str, first_only: bool) -> str:
        context = states
        if first_only:
            states = self.op("Gather", states, np.array([0]), axis=1)
        sources = {"query": states, "key": context, "value": context}
        projections = [self.dense(source, f"{name}.attention.self.{part}") for part, source in sources.items()]
        heads = self.config["num_attention_heads"]
        attended = self.op("MultiHeadAttention", *projections, num_heads=heads, domain=RUNTIME)
        mixed = self.dense(attended, f"{name}.attention.output.dense")
        states = self.norm(self.op("Add", states, mixed), f"{name}.attention.output")
        wide = self.op("Gelu", self.dense(states, f"{name}.intermediate.dense"), domain=RUNTIME)
        states = self.norm(self.op("Add", states, self.dense(wide, f"{name}.output.dense")), f"{name}.output")
        return self.op("Expand", states, self.op("Shape", context)) if first_only else states


def build_graph(config: Mapping[str, Any], weights: Tensors, layers: Sequence[int], first_only: bool) -> bytes:
    """A model from summed embeddings (1 x tokens x hidden) to the states of `layers`, side by side."""
    builder = _Builder(config, weights)
    states = [builder.norm("embeddings", "embeddings")]
    for index in range(max(layers)):
        states.append(builder.layer(states[-1], f"encoder.layer.{index}", first_only and index == max(layers) - 1))
    output = builder.op("Concat", *(states[layer] for layer in layers), axis=-1)
    graph = helper.make_graph(
        builder.nodes,
        "encoder",
        [helper.make_tensor_value_info("embeddings", TensorProto.FLOAT, [1, "tokens", config["hidden_size"]])],
        [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)],
        builder.constants,
    )
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid(RUNTIME, 1)]
    return bytes(helper.make_model(graph, opset_imports=opsets, ir_version=9).SerializeToString())
