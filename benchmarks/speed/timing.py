"""How a model is timed. Both sides use it, so it imports nothing that the peers' environment lacks."""

import json
import sys
import time
from collections.abc import Callable, Mapping
from typing import Any

Rows = list[dict[str, Any]]
Runner = Callable[[Rows], list[Any]]


def answer_jobs(loaders: Mapping[str, Callable[[], Runner]]) -> None:
    """Read jobs from standard input, a line each, and print the seconds of each call and the outputs."""
    runners: dict[str, Runner] = {}
    replies, sys.stdout = sys.stdout, sys.stderr
    for line in sys.stdin:
        job = json.loads(line)
        if job["task"] not in runners:
            runners[job["task"]] = loaders[job["task"]]()
        run, rows = runners[job["task"]], job["rows"]
        run([job["warm_up"]])
        seconds, outputs = [], []
        for batch in [rows] if job["at_once"] else [[row] for row in rows]:
            start = time.perf_counter()
            outputs += run(batch)
            seconds.append(time.perf_counter() - start)
        print(json.dumps({"seconds": seconds, "outputs": outputs}), file=replies)
        replies.flush()
