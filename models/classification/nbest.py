"""Combining a recogniser's n best hypotheses: voting, and pooling their embeddings."""

from collections import Counter
from collections.abc import Sequence

N_BEST = 10


def pooling_weights(count: int) -> list[float]:
    """Each hypothesis's share in average pooling (PoolingAvg), which fills a short list with copies of the best."""
    size = max(count, N_BEST)
    return [(size - count + 1) / size, *[1 / size] * (count - 1)]


def majority_vote(labels: Sequence[str]) -> str:
    """The label that most hypotheses get; in a tie, the better hypothesis's."""
    return Counter(labels).most_common(1)[0][0]
