"""How a model is timed. Both sides use it, so it imports nothing that the peers' environment lacks."""

import json
import statistics
import sys
import time
from collections.abc import Callable, Mapping
from typing import Any

Rows = list[dict[str, Any]]
Runner = Callable[[Rows], list[Any]]

AT_ONCE_ROUNDS = 3


def answer_jobs(loaders: Mapping[str, Callable[[], Runner]]) -> None:
    """Read jobs from standard input, a line each, and print the median seconds and the outputs of each."""
    runners: dict[str, Runner] = {}
    replies, sys.stdout = sys.stdout, sys.stderr
    for line in sys.stdin:
        job = json.loads(line)
        if job["task"] not in runners:
            runners[job["task"]] = loaders[job["task"]]()
        run, rows = runners[job["task"]], job["rows"]
        run(rows[:1])
        seconds, outputs = [], []
        for batch in [rows] * AT_ONCE_ROUNDS if job["at_once"] else [[row] for row in rows]:
            start = time.perf_counter()
            outputs += run(batch)
            seconds.append(time.perf_counter() - start)
        print(json.dumps({"seconds": statistics.median(seconds), "outputs": outputs[: len(rows)]}), file=replies)
        replies.flush()
