"""Prints Textloop and each peer side by side, as a Markdown table. Run it on an idle machine."""

import argparse
from dataclasses import astuple
from pathlib import Path

from benchmarks.speed.comparison import REPOSITORY
from benchmarks.speed.models import compare_models
from benchmarks.speed.serving import compare_load, compare_saves, compare_start

PARTS = {"models": compare_models, "saves": compare_saves, "load": compare_load, "start": compare_start}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, action="append", help="run this part alone; may be repeated")
    parser.add_argument("--data", type=Path, default=REPOSITORY.parent / "shared" / "data")
    arguments = parser.parse_args()
    if not arguments.data.is_dir():
        parser.error(f"{arguments.data} is not a folder. Pass --data.")
    print("| Work | Textloop | Peer | Ratio | Target | Quality |\n|---|---|---|---|---|---|")
    for part in arguments.only or PARTS:
        for comparison in PARTS[part](arguments.data):
            print(f"| {' | '.join(astuple(comparison))} |", flush=True)


if __name__ == "__main__":
    main()
