"""How far probabilities are from what then happens."""

from collections.abc import Sequence

import numpy as np

_BINS = 10


def calibration_error(chances: Sequence[float], outcomes: Sequence[int]) -> float:
    """Expected calibration error over ten bins of equal width."""
    bins = np.minimum((np.array(chances) * _BINS).astype(int), _BINS - 1)
    return float(np.abs(np.bincount(bins, np.subtract(chances, outcomes))).sum() / len(bins))
