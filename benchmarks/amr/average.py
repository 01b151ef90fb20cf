"""Average two parsers that were trained on from the same one: `python -m benchmarks.amr.average FIRST SECOND OUT`.

The result has the first one's tables. Runs from one start err in different ways, and their mean evens that out.
"""

import shutil
import sys
from pathlib import Path

from textloop.models.amr.stored import TASK_NAME, Stored
from textloop.models.amr.training.inheritance import inherit
from textloop.models.folder import read_header, save_model
from textloop.models.training import to_arrays


def main(first: Path, second: Path, out: Path) -> None:
    one, other = Stored.read(first), Stored.read(second)
    reordered = one.untrained()
    inherit(reordered, one.settings, one.vocabulary, other)
    tensors, deltas = (
        {name: (ours[name] + theirs[name]) / 2 for name in ours}
        for ours, theirs in ((one.tensors, to_arrays(reordered)), (one.deltas, other.deltas))
    )
    shutil.copytree(first, out, dirs_exist_ok=True)
    save_model(out, TASK_NAME, read_header(first)["config"], tensors, deltas)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
