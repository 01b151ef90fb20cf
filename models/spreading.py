"""Plain Python work on a large corpus, shared between processes, so that a GPU does not wait minutes for it."""

import gc
import multiprocessing
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any, TypeVar

from textloop.models.hardware import thread_count

T = TypeVar("T")
Result = TypeVar("Result")

FEWEST = 10_000
_inherited: list[Any] = []


def spread(work: Callable[[T], Result], items: Sequence[T]) -> Iterator[Result]:
    """`map`, in forked processes where that is safe and pays. `work` must keep off torch and ONNX Runtime."""
    if len(items) < FEWEST or thread_count() <= 2 or sys.platform != "linux":
        yield from map(work, items)
        return
    # A fork hands over the work and the items as they lie in memory; only results are copied.
    _inherited[:] = work, items
    gc.disable()  # It would walk the growing heap again and again, and find nothing.
    pool = ProcessPoolExecutor(thread_count(), multiprocessing.get_context("fork"))
    try:
        yield from pool.map(_one, range(len(items)), chunksize=256)
    finally:
        pool.shutdown(cancel_futures=True)
        gc.enable()
        _inherited.clear()


def _one(index: int) -> Any:
    work, items = _inherited
    return work(items[index])
