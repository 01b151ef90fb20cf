"""Print the results table for answers: `python -m benchmarks.answers.table DATA [SYSTEM...]`."""

import argparse
from pathlib import Path

from tabulate import tabulate

from benchmarks.answers.prepare import read_set
from textloop.backend.tasks.answer.evaluation import evaluate, shuffled
from textloop.backend.tasks.trials import seeded_sample
from textloop.models.answers.systems import SYSTEMS

# name: (file, questions sampled)
TESTS = {
    "WikiQA": ("WikiQA-test.tsv", None),
    "SQuAD": ("squad/dev-v1.1.json.gz", 600),
    "SelQA": ("selqa/selqa-ass-test.json.gz", 200),
    "NewsQA": ("newsqa/newsqa-val.json.gz", 100),
}
SHUFFLES = 3


def main() -> None:
    """ACC / MAP / MRR on each test set; and on WikiQA, the decision to answer and MAP with sentences shuffled."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("systems", nargs="*", default=list(SYSTEMS.entries))
    parser.add_argument("--whole", action="store_true", help="score whole test sets, not samples")
    arguments = parser.parse_args()
    rows = {spec: [f"`{spec}`"] for spec in arguments.systems}
    headers = ["System"]
    for name, (file, size) in TESTS.items():
        examples = seeded_sample(read_set(arguments.data, file), None if arguments.whole else size, 0)
        report = evaluate(examples, arguments.systems)
        headers.append(f"{name} ({report['answerable']})")
        for spec, scores in report["systems"].items():
            rows[spec].append(_joined(*(scores[metric] for metric in ("acc", "map", "mrr"))))
        if name == "WikiQA":
            mixed = evaluate(shuffled([e for e in examples if any(e.labels)] * SHUFFLES, 0), arguments.systems)
            headers += ["Shuffled: MAP", f"F1 / trigger F1 / calibration error ({report['rows']})"]
            for spec, scores in report["systems"].items():
                decision = _joined(*(scores[metric] for metric in ("f1", "trigger_f1", "calibration_error")))
                rows[spec] += [_joined(mixed["systems"][spec]["map"]), decision]
    print(tabulate(rows.values(), headers, "github", disable_numparse=True))


def _joined(*scores: float) -> str:
    return " / ".join(f"{score:.3f}".removeprefix("0") for score in scores)


if __name__ == "__main__":
    main()
