"""Real noisy texts with their corrections, by people: lexnorm2015 (tweets) and RoCS-MT (Reddit)."""

import json
from pathlib import Path

Pair = tuple[str, str]


def read_pairs(noisy: Path, split: str) -> dict[str, list[Pair]]:
    """The "dev" or "test" pairs of each corpus. RoCS-MT has no splits, so its odd-numbered documents are the test."""
    name = {"dev": "train_data.json", "test": "test_truth.json"}[split]
    tweets = json.loads((noisy / "lexnorm2015" / name).read_text(encoding="utf-8"))
    raw, mended = (
        [line.split("\t", 1) for line in path.read_text(encoding="utf-8").rstrip("\n").split("\n")]
        for path in (noisy / f"rocs_mt/RoCS-MT.src.{kind}-manseg+docid.en.tsv" for kind in ("raw", "norm"))
    )
    return {
        "lexnorm2015": [_tweet(tweet["input"], tweet["output"]) for tweet in tweets],
        "rocs_mt": [
            (text, corrected)
            for (document, text), (_, corrected) in zip(raw, mended, strict=True)
            if int(document) % 2 == (split == "test")
        ],
    }


def _tweet(tokens: list[str], normalized: list[str]) -> Pair:
    """The corpus lower-cases every token, which no worker would do."""
    mended = (old if old.lower() == new.lower() else new for old, new in zip(tokens, normalized, strict=True))
    return " ".join(tokens), " ".join(filter(None, mended))
