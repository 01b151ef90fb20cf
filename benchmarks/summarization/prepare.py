"""Write the bundled summarizers' training and dev files: `python -m benchmarks.summarization.prepare DATA OUT`."""

import argparse
import gzip
import random
from pathlib import Path

INSHORTS = 2400
OLDER_CNNDM = 400


def _lines(data: Path, name: str) -> list[bytes]:
    return gzip.decompress((data / "summarization" / f"{name}.jsonl.gz").read_bytes()).splitlines(keepends=True)


def main() -> None:
    """cnndm's articles from 2015 with some older ones, and a sample of inshorts."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    arguments = parser.parse_args()
    data, out = arguments.data, arguments.out
    cnndm = _lines(data, "cnndm/train")
    recent = [line for line in cnndm if b'"source_split": "validation"' in line]
    inshorts = random.Random(0).sample(_lines(data, "inshorts/train"), INSHORTS)
    out.mkdir(parents=True, exist_ok=True)
    (out / "train.jsonl").write_bytes(b"".join(cnndm[:OLDER_CNNDM] + recent + inshorts))
    (out / "dev.jsonl").write_bytes(b"".join(_lines(data, "cnndm/dev") + _lines(data, "inshorts/dev")))


if __name__ == "__main__":
    main()
