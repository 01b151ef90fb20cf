"""Train the default answer system around a passage reader: `python -m benchmarks.answers.bundle DATA READER OUT`."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from benchmarks.answers.prepare import corpora
from textloop.backend.tasks.trials import seeded_sample
from textloop.models.answers.context import SHORT
from textloop.models.answers.designs import DEFAULT, LEAD, READER
from textloop.models.answers.logistic import Logistic
from textloop.models.answers.query import Example
from textloop.models.answers.routing import Router
from textloop.models.answers.selector import Selector
from textloop.models.answers.systems import WEIGHTS
from textloop.models.answers.train import calibrated, held_out_lessons, train
from textloop.models.card import Data, write_card
from textloop.models.xnet.settings import Recipe

SEED, MOST_DEV = 0, 300
BLEND, THRESHOLD = {"in_passage": 2.0, "coverage_gap": -1.25}, 0.88
"""For paragraphs and search results: what is added to the network's logit, and the gate's threshold.

The network trusts shared words too much, as SQuAD's questions were written with the answer in view. All three numbers
were chosen on WikiQA's dev and training questions.
"""


def short_model(long: Selector, dev: Sequence[Example]) -> Selector:
    """`xnet-short` with the passage reader's logit added to its own, and with probabilities like the long model's."""
    joined = replace(
        Selector.load(WEIGHTS / "xnet-short"),
        passages=long.passages,
        blend=BLEND,
        logistic=Logistic({READER: 0.0, LEAD: 1.0}),
        gate=Logistic(dict.fromkeys((READER, "relevance", "in_passage"), 0.0), threshold=THRESHOLD),
    )
    brief = [example for example in dev if len(example.labels) <= SHORT]
    return calibrated(joined, held_out_lessons(joined, brief, Random(SEED)))


def main(data: Path, reader: Path, out: Path) -> None:
    sets = corpora(data)
    dev = [example for parts in sets.values() for example in seeded_sample(parts.dev, MOST_DEV, SEED)]
    examples = [example for parts in sets.values() for example in parts.network]
    scores = train(examples, dev, out, Recipe(seed=SEED), DEFAULT, passages_from=reader)
    long = Selector.load(out)
    Router(short_model(long, dev), long).save_short(out)
    facts = [Data(name, len(parts.reader), "The passage reader") for name, parts in sets.items() if parts.reader]
    facts += [Data(name, len(parts.network), "The first pass and XNet") for name, parts in sets.items()]
    facts.append(Data("Held out of all three", len(dev), "They pick the epoch and fit the probabilities"))
    write_card(out, facts, SEED, {"Held-out MAP": max(scores)})


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
