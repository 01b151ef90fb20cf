"""Train and score the bundled intent model: `python -m benchmarks.classification.train_intents`."""

from dataclasses import replace
from random import Random

from backend.classification.scoring import accuracy_on
from benchmarks.classification.cached import CachedNetwork
from benchmarks.classification.corpora import SNIPS_INTENTS, paper_intents, unseen
from models.classification.cleaning import clean
from models.classification.spelling import build_lexicon
from models.classification.stages import Tuning, fine_tune, fit_denoiser, noisy_pairs, probe, save_network
from models.classification.stored import read_settings, write_settings
from models.classification.systems import WEIGHTS
from models.classification.train import calibrate
from models.classification.trained import TrainedClassifier
from models.training import seed_everything

SEED = 0
DEV_ROWS = 600
VOICES = ("gtts_witai", "macsay_witai")


def main() -> None:
    """Each training sentence is heard once, in one of the two voices; half come in each round."""
    seed_everything(SEED)
    random, folder = Random(SEED), WEIGHTS / "intents"
    heard = [paper_intents("snips", voice, "train") for voice in VOICES]
    rows = [random.choice(versions) for versions in zip(*heard, strict=True)]
    random.shuffle(rows)
    dev, rows = unseen(rows[:DEV_ROWS], rows[DEV_ROWS:]), rows[DEV_ROWS:]
    network = CachedNetwork(SNIPS_INTENTS, top_layers=2)
    probe(network, rows[::2], SEED)
    fine_tune(network, rows[::2], Tuning(1, 3e-4, 32, SEED))
    network.add_denoising()
    fit_denoiser(network, noisy_pairs(rows[1::2], 600, SEED), 400, SEED)
    fine_tune(network, rows[1::2], Tuning(1, 2e-4, 32, SEED, noisy_share=0.15))
    save_network(network, folder)
    lexicon = build_lexicon(clean(text) for row in rows for text in (row.text, row.corrected or ""))
    write_settings(folder, replace(read_settings(folder), lexicon=lexicon))
    calibrate(folder, dev)

    system = TrainedClassifier(folder)
    print(f"{len(rows)} training rows; dev, {len(dev)} rows: {accuracy_on(system, dev):.4f}")
    for version in VOICES:
        test = unseen(paper_intents("snips", version, "test"), [row for voice in heard for row in voice])
        print(f"{version}, {len(test)} unseen test rows: {accuracy_on(system, test):.4f}")


if __name__ == "__main__":
    main()
