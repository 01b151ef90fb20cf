"""The model commands at a usual size and at ten times that: `python -m benchmarks.speed.growth DATA`.

Each figure is one fresh `textloop` process, so the smallest job shows what starting costs.
"""

import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

from benchmarks.speed.timing import Rows


def jobs(data: Path) -> Iterator[tuple[str, list[str], Rows]]:
    """A title, the command's arguments and its rows."""
    with gzip.open(data / "summarization/cnndm/dev.jsonl.gz") as lines:
        words = [word for line in islice(lines, 100) for word in json.loads(line)["text"].split()]
    for task in ("summarize", "answer", "classify"):
        for size in (10, 1_000, 10_000):
            yield f"{size:,} words", [task], [{"text": " ".join(words[:size]), "question": "Who was arrested?"}]
    tweets = gzip.decompress((data / "noisy/tweeteval_sentiment/train_rebuilt_text.txt.gz").read_bytes()).splitlines()
    for system, sizes in (("tweets", (1_000, 10_000)), ("tweets-hashing", (10_000, 100_000))):
        for size in sizes:
            rows: Rows = [{"text": tweet.decode()} for tweet in islice(cycle(tweets), size)]
            yield f"{size:,} rows", ["classify", "--system", system], rows


def measure(arguments: list[str], file: Path) -> tuple[float, float]:
    """Elapsed seconds and peak megabytes."""
    command: list[str | Path] = [Path(sys.executable).with_name("textloop"), *arguments, file, "--format", "jsonl"]
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"textloop {' '.join(arguments)} failed.")
    return time.perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def main(data: Path) -> None:
    print("| Command | Input | Seconds | Peak MB |\n|---|---|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "rows.jsonl"
        for title, arguments, rows in jobs(data):
            file.write_text("".join(json.dumps(row) + "\n" for row in rows))
            seconds, megabytes = measure(arguments, file)
            print(f"| `{' '.join(arguments)}` | {title} | {seconds:.1f} | {megabytes:.0f} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
