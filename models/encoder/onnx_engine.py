"""The fast path: int8 on ONNX Runtime.

Each text runs alone on one thread, and texts are spread over the cores. No padding is computed, a busy core stalls
nothing but its own text, and a result never depends on what else was in the batch (int8 scales are chosen per run).
"""

import contextlib
import hashlib
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
import onnxruntime
from platformdirs import user_cache_path

from models.encoder.base import base_config, base_tensors
from models.encoder.fast import States, Window
from models.folder import Tensors, write_whole
from models.hardware import thread_count
from models.hub import fetch

GRAPH_VERSION = 1
"""Raise it when graph.py changes, so that cached graphs are built again."""
GRAPHS_KEPT = 24


class OnnxEngine:
    """Looks embeddings up in numpy, where models with one base share the table, and runs the layers in ONNX."""

    def __init__(self, base: str, deltas: Tensors, layers: Sequence[int]) -> None:
        depth = base_config(base)["num_hidden_layers"]
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False
        options.log_severity_level = 3
        graph = _graph(base, deltas, [layer % (depth + 1) for layer in layers])
        # The fused add-and-normalize kernel takes four times as long as the two plain ones.
        self._session = onnxruntime.InferenceSession(
            graph, options, providers=["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
        )
        self._words, self._positions, self._segments = _embeddings(base)

    def run(self, windows: Sequence[Window]) -> list[States]:
        if len(windows) == 1 or thread_count() == 1:
            return [self._run_one(window) for window in windows]
        return list(_pool().map(self._run_one, windows))

    def _run_one(self, window: Window) -> States:
        ids, segments = window
        summed = self._words[ids] + self._positions[: len(ids)] + self._segments[segments]
        states: States = self._session.run(None, {"embeddings": summed[None]})[0][0]
        return states


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(thread_count(), thread_name_prefix="encoder")


@cache
def _embeddings(base: str) -> list[States]:
    tables = base_tensors(base, "embeddings.")
    return [tables[f"embeddings.{kind}_embeddings.weight"] for kind in ("word", "position", "token_type")]


def _graph(base: str, deltas: Tensors, layers: list[int]) -> bytes:
    """The graph from the user's cache folder, built on first use."""
    source = (fetch(base) / "model.safetensors").resolve()
    digest = hashlib.sha256(repr((GRAPH_VERSION, source, source.stat().st_mtime_ns, layers)).encode())
    for name in sorted(deltas):
        digest.update(name.encode())
        digest.update(np.ascontiguousarray(deltas[name]).data)
    path = user_cache_path("textloop") / "encoders" / f"{digest.hexdigest()[:32]}.onnx"
    with contextlib.suppress(OSError):
        os.utime(path)
        return path.read_bytes()

    from models.encoder.graph import build_graph

    weights = base_tensors(base, "embeddings.LayerNorm", "encoder.")
    graph = build_graph(base_config(base), {name: w + deltas.get(name, 0) for name, w in weights.items()}, layers)
    # A cache that cannot be written costs a second at each start, and nothing else.
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, graph)
        for stale in sorted(path.parent.glob("*.onnx"), key=lambda file: file.stat().st_mtime)[:-GRAPHS_KEPT]:
            stale.unlink()
    return graph
