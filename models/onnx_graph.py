"""Assembles an ONNX graph operator by operator.

Tracing through torch would take half a minute on first use and leave the fusing to pattern matching; naming
ONNX Runtime's fused operators directly takes a second and needs no torch.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

RUNTIME = "com.microsoft"


class Graph:
    """A graph with one input, of 1 x tokens x width. Values go by their names."""

    def __init__(self, source: str, width: int) -> None:
        self._source = helper.make_tensor_value_info(source, TensorProto.FLOAT, [1, "tokens", width])
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def op(self, kind: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        """Add an operator, and name its result. An array becomes a constant."""
        output = f"value{len(self._nodes)}"
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        self._nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def split(self, value: str, count: int) -> list[str]:
        """Equal parts of the last axis."""
        parts = [f"{value}part{index}" for index in range(count)]
        self._nodes.append(helper.make_node("Split", [value], parts, axis=-1))
        return parts

    def serialize(self, output: str) -> bytes:
        """The model that computes `output`."""
        result = helper.make_tensor_value_info(output, TensorProto.FLOAT, None)
        graph = helper.make_graph(self._nodes, "network", [self._source], [result], self._constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(RUNTIME, 1)]
        return bytes(helper.make_model(graph, opset_imports=opsets, ir_version=9).SerializeToString())

    def _constant(self, array: NDArray[Any]) -> str:
        self._constants.append(numpy_helper.from_array(np.ascontiguousarray(array), f"constant{len(self._constants)}"))
        return self._constants[-1].name
