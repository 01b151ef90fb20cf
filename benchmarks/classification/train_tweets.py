"""Train the bundled tweet models: `python -m benchmarks.classification.train_tweets STEP WORK`.

`start` fine-tunes the encoder once, without noise. `debert` and `plain` each go on from there, over the same rows for
the same number of steps: one with the denoising layers and generated noise, the other with neither.
"""

import sys
import time
from pathlib import Path
from random import Random

from benchmarks.classification.corpora import SENTIMENTS, sentiment140, tweeteval
from models.classification.data import Example
from models.classification.stages import (
    Network,
    Tuning,
    fine_tune,
    probe,
    save_network,
)
from models.encoder.base import MINILM
from models.encoder.trainable import TrainableEncoder
from models.hardware import device
from models.training import seed_everything

SEED = 0
EMOTICON_ROWS = 6000


def report(stage: str, done: int, total: int) -> None:
    """Print a line now and then."""
    if done % 50 == 0 or done == total:
        print(time.strftime("%T"), stage, done, total, file=sys.stderr, flush=True)


def start(work: Path) -> None:
    """One epoch on TweetEval and some of Sentiment140's emoticon-labelled tweets."""
    rows: list[Example] = tweeteval("train_rebuilt") + Random(SEED).sample(sentiment140("sample_20k"), EMOTICON_ROWS)
    network = Network(TrainableEncoder(MINILM).to(device()), SENTIMENTS)
    probe(network, rows, SEED)
    fine_tune(network, rows, Tuning(1, 2e-4, 32, SEED), report, work / "start.checkpoint")
    save_network(network, work / "start")


if __name__ == "__main__":
    seed_everything(SEED)
    start(Path(sys.argv[2]))
