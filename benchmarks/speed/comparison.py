"""One line of the benchmark's table."""

from dataclasses import dataclass
from pathlib import Path

REPOSITORY = Path(__file__).parents[2]
PEERS = REPOSITORY / ".venv-peers" / "bin"


@dataclass(frozen=True)
class Comparison:
    work: str
    ours: str
    peer: str
    ratio: str
    target: str
    quality: str = ""
