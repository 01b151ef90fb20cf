"""Score the bundled tweet models: `python -m benchmarks.classification.tweets dev|test|polar|engines`.

`dev` chooses the default and weighs the spelling step; `test` and `polar` report. In `test` a fifth of the words get
the held-out kind of noise. `engines` compares the int8 path with float32.
"""

import argparse
import os
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from backend.classification.evaluation import score
from benchmarks.classification.corpora import paper_tweets, sentiment140, tweeteval
from models.classification.data import Example, Prediction, Utterance
from models.classification.noise.generate import HELD_OUT, TRAINING_KINDS, corrupt
from models.classification.stored import read_settings
from models.classification.systems import SYSTEMS, WEIGHTS
from models.classification.trained import TrainedClassifier

RATE = 0.2
NAMES = ("tweets", "tweets-plain", "tweets-hashing")


def _bundled(name: str, *, mending: bool | None = None) -> TrainedClassifier:
    settings = read_settings(WEIGHTS / name)
    if mending is not None:
        settings = replace(settings, lexicon=read_settings(WEIGHTS / "tweets").lexicon if mending else ())
    return TrainedClassifier(WEIGHTS / name, settings)


def _row(title: str, rows: Sequence[Example], predictions: Sequence[Prediction]) -> list[bool]:
    figures = score([row.label for row in rows], predictions)
    print(f"{title}, {len(rows)} rows:", ", ".join(f"{key} {value:.4f}" for key, value in figures.items()), flush=True)
    return [row.label == prediction.label for row, prediction in zip(rows, predictions, strict=True)]


def _texts(rows: Sequence[Example], kinds: Sequence[str] = ()) -> list[Utterance]:
    return [Utterance(corrupt(row.text, RATE, kinds) if kinds else row.text) for row in rows]


def dev() -> None:
    """Each network clean, and under the kinds of noise that training may use, with and without mending."""
    rows = tweeteval("val")
    for name in NAMES[:2]:
        for mending in (False, True):
            system = _bundled(name, mending=mending)
            as_bundled = mending == (name == "tweets")
            for kinds in ((), TRAINING_KINDS) if as_bundled else (TRAINING_KINDS,):
                _row(f"{name}, mending {mending}, noise {bool(kinds)}", rows, system.predict(_texts(rows, kinds)))


def test() -> None:
    """The default on TweetEval's test set; then each system on every third row, clean and under the held-out noise.

    The comparison of the default with its control ends with paired bootstrap intervals.
    """
    whole = tweeteval("test")
    rows, right = whole[::3], []
    for name in NAMES:
        system = _bundled(name)
        if name == SYSTEMS.default:
            _row(f"{name}, clean", whole, predictions := system.predict(_texts(whole)))
            clean = predictions[::3]
        else:
            clean = system.predict(_texts(rows))
        right.append(_row(f"{name}, clean", rows, clean))
        right.append(_row(f"{name}, {HELD_OUT}", rows, system.predict(_texts(rows, [HELD_OUT]))))
    table, random = np.array(right[:4], dtype=float), np.random.default_rng(0)
    ours, ours_noisy, plain, plain_noisy = np.array(
        [table[:, random.integers(len(rows), size=len(rows))].mean(axis=1) for _ in range(1000)]
    ).T
    for title, draws in (
        ("lead under noise", ours_noisy - plain_noisy),
        ("drop ratio", (ours - ours_noisy) / (plain - plain_noisy)),
    ):
        print(title, "2.5%, 50%, 97.5%:", np.percentile(draws, [2.5, 50, 97.5]).round(4))


def polar() -> None:
    """The two-way test sets; `restricted_accuracy` takes the likelier of positive and negative."""
    for name in (*NAMES, "sst2"):
        system = SYSTEMS.load(name)
        for title, rows in (
            ("Sentiment140", sentiment140("manual_test")),
            ("the paper's", paper_tweets("Inc", "test")),
        ):
            _row(f"{name}, {title}", rows, system.predict(_texts(rows)))


def engines() -> None:
    """The default on the validation set through both engines."""
    rows = tweeteval("val")
    for engine in ("onnx", "torch"):
        os.environ["TEXTLOOP_ENGINE"] = engine
        _row(engine, rows, SYSTEMS.load().predict(_texts(rows)))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (dev, test, polar, engines)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parts[parser.parse_args().part]()
