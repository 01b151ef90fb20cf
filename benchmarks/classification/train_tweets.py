"""Train the bundled tweet models: `python -m benchmarks.classification.train_tweets STEP WORK`.

`teacher` and `start` fine-tune a deep and a shallow encoder, without noise. `label` has the teacher score the rows of
the second round. `debert` and `plain` each go on from `start`, over those rows for the same number of steps: one with
the denoising layers, spelling repair and generated noise, the other with none of them. `hashing` is the lexical
baseline. Each of the last three ends by writing its bundled folder.
"""

import argparse
import shutil
import sys
import time
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random

import numpy as np

from benchmarks.classification.corpora import SENTIMENTS, news_lines, sentiment140, tweeteval
from models.classification.cleaning import clean
from models.classification.data import Example
from models.classification.linear import fit_hashing
from models.classification.probabilities import softmax
from models.classification.spelling import Lexicon, build_lexicon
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
from models.classification.trained import TrainedClassifier, speller_for
from models.encoder.base import E5_SMALL
from models.encoder.trainable import TrainableEncoder
from models.folder import save_model
from models.hardware import device
from models.training import seed_everything

SEED = 0
BASE, TEACHER = f"{E5_SMALL}:6", f"{E5_SMALL}:10"
BUNDLED_AS = {"debert": "tweets", "plain": "tweets-plain", "hashing": "tweets-hashing"}
GOLD_SHARE = 0.25
"""A person's label is mixed into the teacher's scores at this weight."""
AGAINST_EMOTICON = 0.4
"""The teacher's score for the opposite of an emoticon's label is multiplied by this."""


def report(stage: str, done: int, total: int) -> None:
    """Print a line now and then."""
    if done % 50 == 0 or done == total:
        print(time.strftime("%T"), stage, done, total, file=sys.stderr, flush=True)


def first_round(work: Path, step: str) -> None:
    """One clean pass over TweetEval and a quarter of Sentiment140, training the top six layers."""
    base, rate, seed = (TEACHER, 1e-4, SEED + 1) if step == "teacher" else (BASE, 1.3e-4, SEED)
    rows = tweeteval("train_rebuilt") + sentiment140("sample_20k")[seed::4]
    network = Network(TrainableEncoder(base, 6).to(device()), SENTIMENTS)
    probe(network, rows, seed)
    fine_tune(network, rows, Tuning(1, rate, 32, seed, head_rate=3e-4), report, work / f"{step}.checkpoint")
    save_network(network, work / step, delta_bits=8)


def second_rows() -> list[Example]:
    """Every negative TweetEval row and most others, new Sentiment140 rows, and news, which has no labels."""
    random, tweets, by_emoticon = Random(SEED), tweeteval("train_rebuilt"), sentiment140("sample_20k")
    kept = [row for row in tweets if row.label == "negative" or random.random() < 0.6]
    return kept + by_emoticon[2::4] + by_emoticon[3::4] + [Example(text, "") for text in news_lines()]


def label(work: Path) -> None:
    """Keep the teacher's logits for the second round."""
    np.save(work / "teacher.npy", TrainedClassifier(work / "teacher").logits([r.utterance for r in second_rows()]))


def taught(row: Example, scores: np.ndarray) -> Example:
    """The row with the probabilities to aim at."""
    own = np.array([row.label == name for name in SENTIMENTS])
    if row.unjudged:
        scores = scores * np.where(own[::-1], AGAINST_EMOTICON, 1)
    elif row.label:
        scores = (1 - GOLD_SHARE) * scores + GOLD_SHARE * own
    return replace(row, scores=tuple((scores / scores.sum()).tolist()))


def lexicon() -> Lexicon:
    """What spellings are mended to."""
    return build_lexicon(clean(row.text) for row in tweeteval("train_rebuilt") + sentiment140("sample_20k"))


def second_round(work: Path, step: str) -> None:
    """Stacked DeBERT with noise, or the plain control. A noisy row keeps the scores of its clean text."""
    rows = list(map(taught, second_rows(), softmax(np.load(work / "teacher.npy"))))
    network = load_network(work / "start", top_layers=5)
    if step == "debert":
        speller = speller_for(BASE, lexicon())
        network.read = lambda text: speller.mend(clean(text))
        network.add_denoising()
        print("MSE before, after:", fit_denoiser(network, noisy_pairs(rows, 1000, SEED), 600, SEED, report))
    tuning = Tuning(1, 1e-4, 32, SEED + 2, noisy_share=0.5 if step == "debert" else 0, head_rate=3e-4)
    fine_tune(network, rows, tuning, report, work / f"{step}.checkpoint")
    save_network(network, work / step)


def bundle(work: Path, step: str) -> None:
    """Train a model into the package and calibrate it, for equally common labels, on TweetEval's validation set."""
    folder = WEIGHTS / BUNDLED_AS[step]
    if step == "hashing":
        rows = tweeteval("train_rebuilt") + sentiment140("sample_20k")
        save_model(folder, TASK, Settings(SENTIMENTS).to_config(), fit_hashing(rows, SENTIMENTS, penalty=1.0))
    else:
        second_round(work, step)
        shutil.copytree(work / step, folder, dirs_exist_ok=True)
    if step == "debert":
        write_settings(folder, replace(read_settings(folder), lexicon=lexicon()))
    calibrate(folder, tweeteval("val"), balanced=True)


if __name__ == "__main__":
    steps = {
        **{step: partial(first_round, step=step) for step in ("teacher", "start")},
        "label": partial(label),
        **{step: partial(bundle, step=step) for step in BUNDLED_AS},
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=steps)
    parser.add_argument("work", type=Path)
    arguments = parser.parse_args()
    seed_everything(SEED)
    steps[arguments.step](arguments.work)
