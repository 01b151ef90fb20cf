"""The torch side of `exported.py`.

A network says what inference asks of it by a method `examples()`. That gives, for each method's name, two tuples of
tensors to call it with. An axis whose size differs between the two may have any size. The first call is traced, and
both are compared with torch, so that a size which tracing froze (as `len(tensor)` does) is found here.
"""

import io
import json
import warnings
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from safetensors.numpy import save
from torch import Tensor, nn
from torch.onnx.utils import register_custom_op_symbolic

from textloop.models.atomic import write_atomically
from textloop.models.folder import Tensors
from textloop.models.graph_files import GRAPHS_FILE, Arrays, Methods, graphs_key
from textloop.models.onnx_sessions import open_traced

Network = TypeVar("Network", bound=nn.Module)
Examples = Mapping[str, tuple[Sequence[Tensor], Sequence[Tensor]]]

OPSET = 17


def save_graphs(network: nn.Module, folder: Path, definition: object) -> None:
    """Write the graphs beside the weights, so that the folder starts without torch on any machine."""
    write_atomically(folder / GRAPHS_FILE, trace_graphs(network, definition))


def in_torch(network: nn.Module) -> Methods:
    """The same methods run by torch, wherever the network lies: for scoring it while it trains."""
    return {name: partial(_run, network, name) for name in _examples(network)}


def filled(network: Network, weights: Tensors) -> Network:
    """The network with a folder's weights, ready to predict."""
    network.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
    return network.eval()


def trace_graphs(network: nn.Module, definition: object) -> bytes:
    """The content of a graphs file."""
    # Examples and tracing may draw random numbers, which must not shift a seeded run.
    with torch.random.fork_rng(devices=[]):
        network = deepcopy(network).cpu().eval()
        traced = {name: _trace(network, name, *pair) for name, pair in _examples(network).items()}
    uses = json.dumps({name: used for name, (_, used) in traced.items()}).encode()
    parts = {graphs_key(definition, network.state_dict()): uses} | {name: graph for name, (graph, _) in traced.items()}
    return save({name: np.frombuffer(content, np.uint8) for name, content in parts.items()})


def _examples(network: Any) -> Examples:
    examples: Examples = network.examples()
    return examples


def _run(network: nn.Module, name: str, *arguments: NDArray[Any]) -> Arrays:
    device = next(network.parameters()).device
    with torch.no_grad():
        outputs = _Calling(network, name)(*(torch.tensor(argument, device=device) for argument in arguments))
    return [output.cpu().numpy() for output in outputs]


class _Calling(nn.Module):
    """One method of a network as a module's `forward`, with a flat tuple for a result."""

    def __init__(self, network: nn.Module, name: str) -> None:
        super().__init__()
        self.network, self.name, self.training = network, name, network.training

    def forward(self, *arguments: Tensor) -> tuple[Tensor, ...]:
        method: Callable[..., Any] = getattr(self.network, self.name)
        outputs = method(*arguments)
        return (outputs,) if isinstance(outputs, Tensor) else tuple(outputs)


def _trace(network: nn.Module, name: str, first: Sequence[Tensor], second: Sequence[Tensor]) -> tuple[bytes, list[str]]:
    """A method's graph, and the names of the weights that were left out of it."""
    inputs = [f"argument{place}" for place in range(len(first))]
    free = {
        input: {axis: f"{input}_{axis}" for axis in range(one.ndim) if one.shape[axis] != other.shape[axis]}
        for input, one, other in zip(inputs, first, second, strict=True)
    }
    # With gradients on, attention layers keep to plain operators, in place of a fused one that ONNX lacks.
    with warnings.catch_warnings(action="ignore"), torch.enable_grad():
        # TorchScript's tracer takes a fraction of a second, and gives an LSTM over any length as one operator.
        torch.onnx.export(
            _Calling(network, name),
            tuple(first),
            file := io.BytesIO(),  # type: ignore[arg-type]
            input_names=inputs,
            dynamic_axes=free,
            opset_version=OPSET,
            do_constant_folding=False,
            keep_initializers_as_inputs=True,
            dynamo=False,
        )
    state = network.state_dict()
    graph, used = _without_weights(onnx.load_from_string(file.getvalue()), set(state))
    session = open_traced(graph, {each: state[each].numpy() for each in used})
    for example in (first, second):
        arrays = {input: tensor.detach().numpy() for input, tensor in zip(inputs, example, strict=True)}
        results = session.run(None, {each.name: arrays[each.name] for each in session.get_inputs()})
        for result, expected in zip(results, _run(network, name, *arrays.values()), strict=True):
            np.testing.assert_allclose(result, expected, rtol=2e-3, atol=2e-3, err_msg=f"{name} was traced wrongly")
    return graph, used


def _without_weights(model: onnx.ModelProto, weights: set[str]) -> tuple[bytes, list[str]]:
    """Mark each weight as external data, which ONNX Runtime takes from memory and then treats as a constant."""
    graph = model.graph
    constants = {tensor.name for tensor in graph.initializer}
    arguments = [each for each in graph.input if each.name not in constants]
    del graph.input[:], graph.value_info[:]
    graph.input.extend(arguments)
    for output in graph.output:
        output.type.tensor_type.ClearField("shape")
    read = {name for node in graph.node for name in node.input}
    renamed = {name: short for name in constants & read if (short := name.removeprefix("network.")) in weights}
    for tensor in graph.initializer:
        if tensor.name in renamed:
            tensor.name = renamed[tensor.name]
            tensor.ClearField("raw_data")
            tensor.data_location = onnx.TensorProto.EXTERNAL
            tensor.external_data.add(key="location", value="weights")
    for node in graph.node:
        node.input[:] = [renamed.get(name, name) for name in node.input]
        node.doc_string = ""
    return model.SerializeToString(), sorted(renamed.values())


def _unflatten(graph: Any, tensor: Any, axis: Any, sizes: Any) -> Any:
    """Torch's own translation lets the example's sizes through, which freezes the length in every attention layer."""
    rank = tensor.type().dim()
    at, shape = int(axis.node().t("value")) % rank, partial(graph.op, "Shape", tensor)
    parts = graph.op("Concat", shape(end_i=at), sizes, shape(start_i=at + 1), axis_i=0)
    return graph.op("Reshape", tensor, parts).setType(tensor.type().with_sizes([None] * (rank + 1)))


def _transpose_last(graph: Any, tensor: Any) -> Any:
    *outer, rows, columns = range(tensor.type().dim())
    return graph.op("Transpose", tensor, perm_i=[*outer, columns, rows])


register_custom_op_symbolic("aten::unflatten", _unflatten, OPSET)
register_custom_op_symbolic("aten::mT", _transpose_last, OPSET)
