"""The rankings of one criterion, as the arrays that every statistic reads."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Rankings:
    """One entry for each system in each judgment, sorted by judgment and then from best to worst.

    ``system`` and ``annotator`` index the tuples of names. Systems that tie fill ``tied`` places from ``place`` on
    (0 is the best place), and each has their middle as its ``rank``: 1, 2.5, 2.5, 4.
    """

    systems: tuple[str, ...]
    annotators: tuple[str, ...]
    judgment: Ints
    item: Ints
    annotator: Ints
    system: Ints
    shown: Ints  # from 1; 0 where it is not known
    place: Ints
    tied: Ints
    rank: Floats

    @property
    def sizes(self) -> Ints:
        """How many systems each judgment ranks."""
        return np.bincount(self.judgment)

    def entries_of(self, system: int) -> Ints:
        """Where one system was ranked."""
        return np.flatnonzero(self.system == system)


def renumber(codes: Ints) -> Ints:
    """The same groups in the same order, numbered from 0 without gaps."""
    return np.unique(codes, return_inverse=True)[1]


def combine(first: Ints, second: Ints) -> Ints:
    """One code, from 0, for each combination that occurs."""
    return renumber(first * (second.max(initial=0) + 1) + second)


def places(judgment: Ints, given: Floats) -> tuple[Ints, Ints]:
    """``place`` and ``tied`` from ranks in any convention, for entries already sorted by judgment and rank."""
    new_judgment = np.diff(judgment, prepend=-1) != 0
    new_tie = new_judgment | (np.diff(given, prepend=np.inf) != 0)
    tie = np.cumsum(new_tie) - 1
    place = np.flatnonzero(new_tie)[tie] - np.flatnonzero(new_judgment)[np.cumsum(new_judgment) - 1]
    return place, np.bincount(tie)[tie]


def sums(groups: Ints, values: Floats, length: int = 0) -> Floats:
    """The sum of the values in each group."""
    return np.bincount(groups, weights=values, minlength=length).astype(np.float64, copy=False)
