"""The fast path: int8 on ONNX Runtime.

Each text runs alone on one thread, and texts are spread over the cores. No padding is computed, a busy core stalls
nothing but its own text, and a result never depends on what else was in the batch (int8 scales are chosen per run).
A lone text is shared between threads instead, with the same result.
"""

from collections import deque
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path

import onnxruntime

from textloop.models.encoder.base import base_config, base_folder, base_tensors, mapped_tensor
from textloop.models.encoder.engine import States, Window
from textloop.models.folder import Tensors, digest_of
from textloop.models.hardware import thread_count
from textloop.models.onnx_sessions import cached_graph, open_session
from textloop.models.turns import current_turn, pause

LARGEST_TEAM = 2
"""Threads that share one text. Its matrices are small, and more have not been measured."""


class OnnxEngine:
    """Looks embeddings up in numpy, where models with one base share the table, and runs the layers in ONNX."""

    def __init__(self, base: str, deltas: Tensors, layers: Sequence[int], first_only: bool) -> None:
        depth = base_config(base)["num_hidden_layers"]
        graph = partial(_graph, base, deltas, [layer % (depth + 1) for layer in layers], first_only)
        # Each session holds the weights anew, and a command on one text needs only one.
        self._session = cache(lambda threads: open_session(graph(), threads))
        self._words, self._positions, self._segments = _embeddings(base)

    def run(self, windows: Sequence[Window]) -> list[States]:
        turn = current_turn.get()
        if len(windows) == 1:
            pause()
            threads = 1 if turn.spared_cores() else min(thread_count(), LARGEST_TEAM)
            return [self._run_one(self._session(threads), windows[0])]
        solo = self._session(1)
        # Longest first, so that no core is left to finish a long text while the others wait.
        left = deque(sorted(range(len(windows)), key=lambda index: -len(windows[index][0])))
        done: dict[int, States] = {}

        def drain(spared: int) -> None:
            while not turn.is_over() and turn.spared_cores() == spared:
                try:
                    index = left.popleft()
                except IndexError:
                    return
                done[index] = self._run_one(solo, windows[index])

        while left:
            pause()
            spared = turn.spared_cores()
            helpers = [_pool().submit(drain, spared) for _ in range(thread_count() - 1 - spared)]
            drain(spared)
            for helper in helpers:
                if not helper.cancel():
                    helper.result()
        return [done[index] for index in range(len(windows))]

    def _run_one(self, session: onnxruntime.InferenceSession, window: Window) -> States:
        ids, segments = window
        summed = self._words[ids] + self._positions[: len(ids)] + self._segments[segments]
        states: States = session.run(None, {"embeddings": summed[None]})[0][0]
        return states


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(thread_count(), thread_name_prefix="encoder")


@cache
def _embeddings(base: str) -> list[States]:
    return [mapped_tensor(base, f"embeddings.{kind}_embeddings.weight") for kind in ("word", "position", "token_type")]


def _graph(base: str, deltas: Tensors, layers: list[int], first_only: bool) -> Path | bytes:
    def build() -> bytes:
        from textloop.models.encoder.graph import build_graph

        weights = base_tensors(base, "embeddings.LayerNorm", "encoder.")
        for name in weights.keys() & deltas.keys():
            weights[name] = weights[name] + deltas[name]
        return build_graph(base_config(base), weights, layers, first_only)

    source = (base_folder(base) / "model.safetensors").resolve()
    return cached_graph("encoders", (source, source.stat().st_mtime_ns, layers, first_only, digest_of(deltas)), build)
