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

from textloop.models.cache import cached_file
from textloop.models.folder import Tensors

GRAPH_VERSION = 3
"""Raise it when the code that builds any graph changes, so that cached graphs are built again."""
GRAPHS_KEPT = 32
_CPU = ["CPUExecutionProvider"]


def cached_graph(shelf: str, key: object, build: Callable[[], bytes]) -> Path | bytes:
    """What `build` returns, which may depend on nothing but the `repr` of `key`."""
    return cached_file(shelf, (GRAPH_VERSION, key), build, GRAPHS_KEPT)


def filled_graph(graph: bytes, weights: Tensors, names: Sequence[str], digest: str) -> Path | bytes:
    """A traced graph, `optimized` with the named weights. `digest` stands for all of `weights`."""
    key = onnxruntime.__version__, platform.machine(), hashlib.sha256(graph).hexdigest(), digest
    return cached_graph("filled", key, lambda: optimized(graph, {name: weights[name] for name in names}))


def optimized(graph: bytes, weights: Tensors) -> bytes:
    """A traced graph with `weights` for its external data, and its constants worked out."""
    options = _options(1)
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    values = [onnxruntime.OrtValue.ortvalue_from_numpy(np.asarray(weight, order="C")) for weight in weights.values()]
    if weights:
        options.add_external_initializers(list(weights), values)
    with TemporaryDirectory() as folder:
        options.optimized_model_filepath = str(file := Path(folder) / "graph.onnx")
        # The fused add-and-normalize kernel takes four times as long as the two plain ones.
        onnxruntime.InferenceSession(graph, options, providers=_CPU, disabled_optimizers=["SkipLayerNormFusion"])
        return file.read_bytes()


def open_session(graph: Path | bytes, threads: int) -> onnxruntime.InferenceSession:
    """A graph that is `optimized`, or was built of fused operators, ready to run on the CPU.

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
