"""Train the bundled tweet networks: `python -m benchmarks.classification.train_tweets STEP WORK`.

`start` fine-tunes the encoder once, without noise. `debert` and `plain` each go on from there, over the same rows for
the same number of steps: one with the denoising layers and generated noise, the other with neither.
`hashing` is the lexical baseline. Each of the last three ends by writing its bundled folder.
"""

import argparse
import shutil
import sys
import time
from dataclasses import replace
from pathlib import Path
from random import Random

from benchmarks.classification.corpora import SENTIMENTS, sentiment140, tweeteval
from models.classification.cleaning import clean
from models.classification.data import Example
from models.classification.linear import fit_hashing
from models.classification.spelling import build_lexicon
from models.classification.stages import (
    Network,
    Tuning,
    fine_tune,
    fit_denoiser,
    load_network,
    noisy_pairs,
    probe,
    save_network,
)
from models.classification.stored import TASK, Settings, read_settings, write_settings
from models.classification.systems import WEIGHTS
from models.classification.train import calibrate
from models.encoder.base import MINILM
from models.encoder.trainable import TrainableEncoder
from models.folder import save_model
from models.hardware import device
from models.training import seed_everything

SEED = 0
TOP_LAYERS = 5
BUNDLED_AS = {"debert": "tweets-debert", "plain": "tweets", "hashing": "tweets-hashing"}


def report(stage: str, done: int, total: int) -> None:
    """Print a line now and then."""
    if done % 50 == 0 or done == total:
        print(time.strftime("%T"), stage, done, total, file=sys.stderr, flush=True)


def rounds() -> tuple[list[Example], list[Example]]:
    """The rows of the first round and of the second. Only negative tweets, which are scarce, come twice."""
    tweets = tweeteval("train_rebuilt")
    negative, neutral, positive = ([row for row in tweets if row.label == label] for label in SENTIMENTS)
    by_emoticon = Random(SEED).sample(sentiment140("sample_20k"), 5000)
    return (
        negative + neutral[:13000] + positive[:11500] + by_emoticon[:4000],
        negative[:2800] + neutral[13000:16200] + positive[11500:14000] + by_emoticon[4000:],
    )


def start(work: Path) -> None:
    """The clean checkpoint that both models branch from."""
    rows = rounds()[0]
    network = Network(TrainableEncoder(MINILM, TOP_LAYERS).to(device()), SENTIMENTS)
    probe(network, rows, SEED)
    fine_tune(network, rows, Tuning(1, 2.5e-4, 32, SEED), report, work / "start.checkpoint")
    save_network(network, work / "start")


def branch(work: Path, step: str) -> None:
    """The second round, as Stacked DeBERT with noise or as the plain control."""
    rows = rounds()[1]
    network = load_network(work / "start", TOP_LAYERS)
    if step == "debert":
        network.add_denoising()
        print("MSE before, after:", fit_denoiser(network, noisy_pairs(rows, 1000, SEED), 600, SEED, report))
    tuning = Tuning(1, 1e-4, 32, SEED, noisy_share=0.6 if step == "debert" else 0)
    fine_tune(network, rows, tuning, report, work / f"{step}.checkpoint")
    save_network(network, work / step)


def bundle(work: Path, step: str) -> None:
    """Copy a model into the package and calibrate it, for equally common labels, on TweetEval's validation set."""
    folder = WEIGHTS / BUNDLED_AS[step]
    rows = tweeteval("train_rebuilt") + sentiment140("sample_20k")
    if step == "hashing":
        save_model(folder, TASK, Settings(SENTIMENTS).to_config(), fit_hashing(rows, SENTIMENTS, penalty=1.0))
    else:
        shutil.copytree(work / step, folder, dirs_exist_ok=True)
    lexicon = build_lexicon(clean(row.text) for row in rows)
    if step == "debert":
        write_settings(folder, replace(read_settings(folder), lexicon=lexicon))
    calibrate(folder, tweeteval("val"), balanced=True)
    if step == "plain":  # Calibrated without mending, since `tweets-plain` shares this folder.
        write_settings(folder, replace(read_settings(folder), lexicon=lexicon))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["start", *BUNDLED_AS])
    parser.add_argument("work", type=Path)
    arguments = parser.parse_args()
    seed_everything(SEED)
    if arguments.step == "start":
        start(arguments.work)
    else:
        if arguments.step != "hashing":
            branch(arguments.work, arguments.step)
        bundle(arguments.work, arguments.step)
