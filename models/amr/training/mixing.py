"""Which examples make up each round of training: mostly silver at first, and mostly gold at the end."""

import random
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

EARLY_GOLD, LATE_GOLD = 0.25, 0.55
LATE_FROM = 0.75


class Item(NamedTuple):
    """What mixing needs to know of an example."""

    source: int
    silver: bool
    words: int
    concepts: int


class Mixer:
    """Deals examples from each file in turn, so that none comes again before the rest of its file has come."""

    def __init__(self, items: Sequence[Item], seed: int) -> None:
        self._items, self._rng = items, random.Random(seed)
        self._files: dict[tuple[bool, int], list[int]] = defaultdict(list)
        for index, item in enumerate(items):
            self._files[item.silver, item.source].append(index)
        self._sizes = {key: sum(items[index].words for index in indices) for key, indices in self._files.items()}
        self._decks: dict[tuple[bool, int], list[int]] = defaultdict(list)
        self.words = sum(self._sizes.values())

    def batches(self, words: int, done: float, batch_words: int) -> list[list[int]]:
        """About `words` words in batches of like length, for a round that begins with `done` of training behind it."""
        drawn = [index for key, share in self._shares(done).items() for index in self._deal(key, share * words)]
        drawn.sort(key=lambda index: (self._items[index].words // 2, self._items[index].concepts))
        limit = min(batch_words, self.words // 30)
        batches: list[list[int]] = [[]]
        for index in drawn:
            if (len(batches[-1]) + 0.5) * self._items[index].words > limit and batches[-1]:
                batches.append([])
            batches[-1].append(index)
        self._rng.shuffle(batches)
        return batches

    def _shares(self, done: float) -> dict[tuple[bool, int], float]:
        """Small files get more than their size's worth, as they add variety."""
        natural = sum(size for (silver, _), size in self._sizes.items() if not silver) / self.words
        gold = natural and max(natural, EARLY_GOLD if done < LATE_FROM else max(LATE_GOLD, natural**0.5))
        weights = {key: size ** (0.8 if key[0] else 0.7) for key, size in self._sizes.items()}
        totals = {silver: sum(weight for key, weight in weights.items() if key[0] == silver) for silver, _ in weights}
        return {key: weight / totals[key[0]] * (1 - gold if key[0] else gold) for key, weight in weights.items()}

    def _deal(self, key: tuple[bool, int], words: float) -> list[int]:
        dealt = []
        while words > 0:
            if not self._decks[key]:
                self._decks[key] = self._rng.sample(self._files[key], len(self._files[key]))
            dealt.append(self._decks[key].pop())
            words -= self._items[dealt[-1]].words
        return dealt
