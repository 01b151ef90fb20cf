"""Keeps ONNX graphs in the user's cache folder, and opens them.

A cached graph needs neither building nor the `onnx` package, whose import takes a second.
"""

import hashlib
import platform
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnxruntime
from onnxruntime.capi.onnxruntime_pybind11_state import Fail, InvalidProtobuf

from textloop.models.cache import cached_file
from textloop.models.folder import Tensors

GRAPH_VERSION = 3
"""Raise it when the code that builds any graph changes, so that cached graphs are built again."""
GRAPHS_KEPT = 32
_CPU = ["CPUExecutionProvider"]


def cached_graph(shelf: str, key: object, build: Callable[[], bytes]) -> Path | bytes:
    """What `build` returns, which may depend on nothing but the `repr` of `key`."""
    return cached_file(shelf, (GRAPH_VERSION, key), build, GRAPHS_KEPT)


def open_filled(graph: bytes, weights: Tensors, names: Sequence[str], digest: str) -> onnxruntime.InferenceSession:
    """`open_traced` with the named weights, from a cached copy that opens in half the time. `digest` stands for all."""

    def traced(copy: str = "") -> onnxruntime.InferenceSession:
        return open_traced(graph, {name: weights[name] for name in names}, copy)

    def build() -> bytes:
        with TemporaryDirectory() as folder:
            traced(str(file := Path(folder) / "graph.onnx"))
            return file.read_bytes()

    key = onnxruntime.__version__, platform.machine(), hashlib.sha256(graph).hexdigest(), digest
    try:
        return open_session(cached_graph("filled", key, build), 1)
    except (OSError, Fail, InvalidProtobuf):  # The copy goes through a file, and the disk may be full.
        return traced()


def open_traced(graph: bytes, weights: Tensors, copy: str = "") -> onnxruntime.InferenceSession:
    """A traced graph, with `weights` for its external data. Its optimized form is written to the file `copy`."""
    options = _options(1)
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    options.optimized_model_filepath = copy
    values = [onnxruntime.OrtValue.ortvalue_from_numpy(np.asarray(weight, order="C")) for weight in weights.values()]
    if weights:
        options.add_external_initializers(list(weights), values)
    # The fused add-and-normalize kernel takes four times as long as the two plain ones.
    return onnxruntime.InferenceSession(graph, options, providers=_CPU, disabled_optimizers=["SkipLayerNormFusion"])


def open_session(graph: Path | bytes, threads: int) -> onnxruntime.InferenceSession:
    """A graph that is already optimized, or was built of fused operators, ready to run on the CPU.

    A session keeps the bytes that it was given, so a large graph is better given as a file.
    """
    options = _options(threads)
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(graph, options, providers=_CPU)


def _options(threads: int) -> onnxruntime.SessionOptions:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Threads that went on spinning after a run would take a core from the participants' requests.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    options.enable_mem_pattern = False
    options.log_severity_level = 3
    return options
