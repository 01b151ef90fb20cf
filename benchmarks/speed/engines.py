"""What int8 costs: `python -m benchmarks.speed.engines DATA [TASK...]` scores each default through both engines."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from benchmarks.classification.corpora import tweeteval

TESTS = {
    "summarize": ("summarization/cnndm/test.jsonl.gz", ("rouge1_f1", "rouge2_f1", "rougeL_f1")),
    "answer": ("qa/WikiQA-test.tsv", ("acc", "map", "mrr")),
    "parse": ("amr/gold/little-prince.test.txt", ("smatch",)),
    "classify": ("-", ("accuracy", "macro_recall", "macro_f1")),
}


def scores(task: str, data: Path, engine: str) -> dict[str, float]:
    """The default system's figures from `textloop evaluate`."""
    name, tweets = TESTS[task][0], ""
    if name == "-":
        tweets = "".join(json.dumps({"text": row.text, "label": row.label}) + "\n" for row in tweeteval("test"))
    command: list[str | Path] = [
        Path(sys.executable).with_name("textloop"),
        "evaluate",
        task,
        "-" if tweets else data / name,
    ]
    environment = os.environ | {"TEXTLOOP_ENGINE": engine, "TEXTLOOP_VECTOR_CACHE": ""}
    report = subprocess.check_output([*command, "--format", "json"], input=tweets, env=environment, text=True)
    return dict(next(iter(json.loads(report)["systems"].values())))


def main(data: Path, tasks: Sequence[str]) -> None:
    print("| Task | Score | int8 | float32 | Cost in points |\n|---|---|--:|--:|--:|")
    for task in tasks or TESTS:
        fast, exact = (scores(task, data, engine) for engine in ("onnx", "torch"))
        for metric in TESTS[task][1]:
            cost = 100 * (exact[metric] - fast[metric])
            print(f"| {task} | `{metric}` | {fast[metric]:.4f} | {exact[metric]:.4f} | {cost:+.2f} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
