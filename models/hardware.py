"""Which processor runs a model, and with how many threads."""

import os
import platform
import shutil
from collections.abc import Iterator
from contextlib import contextmanager


def thread_count() -> int:
    """TEXTLOOP_THREADS, or the cores that this process may use, up to eight."""
    asked = os.environ.get("TEXTLOOP_THREADS", "")
    if asked.isdecimal() and int(asked) > 0:
        return int(asked)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, 8)


def device() -> str:
    """TEXTLOOP_DEVICE, or CUDA or MPS where present, else the CPU. This imports torch."""
    import torch

    if asked := os.environ.get("TEXTLOOP_DEVICE"):
        return asked
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


def may_have_accelerator() -> bool:
    """Whether it is worth importing torch to ask for a `device`."""
    is_apple_silicon = (platform.system(), platform.machine()) == ("Darwin", "arm64")
    return bool(os.environ.get("TEXTLOOP_DEVICE") or shutil.which("nvidia-smi") or is_apple_silicon)


@contextmanager
def small_steps() -> Iterator[None]:
    """Run a small torch network on one thread, without gradients.

    Its steps are too small to share out, and threads that wait on each other slow a busy machine tenfold.
    """
    import torch

    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with torch.inference_mode():
            yield
    finally:
        torch.set_num_threads(threads)
