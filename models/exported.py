"""Running a network that is defined in torch, without torch.

`exporting.py` traces the network's methods into ONNX graphs that hold no weights, and training writes them beside the
weights. A folder without graphs, or with those of another definition, is traced on first use into the user's cache.
"""

import contextlib
import json
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load

from textloop.models.cache import cached
from textloop.models.errors import InputError
from textloop.models.folder import Tensors, digest_of, read_tensors
from textloop.models.graph_files import GRAPHS_FILE, Arrays, Methods, graphs_key
from textloop.models.onnx_sessions import GRAPHS_KEPT, open_filled
from textloop.models.turns import pause

if TYPE_CHECKING:
    from torch import nn


def load_methods(
    folder: Path, definition: object, build: Callable[[], "nn.Module"], tensors: Tensors | None = None
) -> Methods:
    """The exported methods of the network in `folder`, each run on one thread.

    The `repr` of `definition` stands for the code and settings that shape the network: give it a number, and raise that
    when a method changes. `build` makes the untrained network; it is called only if the graphs must be traced.
    """
    weights = read_tensors(folder) if tensors is None else tensors
    key = graphs_key(definition, weights)
    with contextlib.suppress(OSError, SafetensorError):
        stored = load((folder / GRAPHS_FILE).read_bytes())
        if key in stored:
            return _open(stored, key, weights)

    def trace() -> bytes:
        from textloop.models.exporting import filled, trace_graphs

        try:
            network = filled(build(), weights)
        except RuntimeError as error:
            raise InputError(f"{folder}: the settings and weights do not fit together. Train it again.") from error
        return trace_graphs(network, definition)

    return _open(load(cached("networks", key, trace, GRAPHS_KEPT)), key, weights)


def _open(stored: Tensors, key: str, weights: Tensors) -> Methods:
    uses: dict[str, list[str]] = json.loads(stored[key].tobytes())
    digest = digest_of(weights)
    return {method: _method(open_filled(stored[method].tobytes(), weights, uses[method], digest)) for method in uses}


def _method(session: Any) -> Callable[..., Arrays]:
    # Tracing drops an argument that this network's settings leave unread.
    inputs = [(each.name, int(each.name.removeprefix("argument"))) for each in session.get_inputs()]

    def run(*arguments: NDArray[Any]) -> Arrays:
        pause()
        outputs: Arrays = session.run(None, {name: np.asarray(arguments[place]) for name, place in inputs})
        return outputs

    return run
