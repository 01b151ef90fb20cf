"""Which processor runs a model, and with how many threads."""

import os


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
