"""Mends unknown spellings before the encoder shatters them into word pieces.

"terrible" is one token that the encoder knows well; "terrbile" is three that mean nothing. A word that is neither in
the training texts nor in the encoder's vocabulary becomes the commonest training word one edit away, if there is one.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from rapidfuzz.distance import OSA

LEAST_COUNT = 3
MOST_WORDS = 30_000
SHORTEST = 3
_ENDINGS = ("s", "'s", "ed", "ing", "er", "ers", "ly", "ful", "less", "ness")
_WORD = re.compile(r"\b[^\W\d_]{1,30}(?:'[^\W\d_]{1,2})?\b")


def build_lexicon(texts: Iterable[str]) -> tuple[str, ...]:
    """The words that recur in cleaned texts, commonest first."""
    counts = Counter(word for text in texts for word in _WORD.findall(text.lower()))
    return tuple(word for word, count in counts.most_common(MOST_WORDS) if count >= LEAST_COUNT)


class Speller:
    """Two words one edit apart share a form with at most one letter deleted, so those forms are the index."""

    def __init__(self, lexicon: Sequence[str], in_vocabulary: Callable[[str], bool]) -> None:
        self._rank = {word: rank for rank, word in enumerate(lexicon)}
        self._in_vocabulary = in_vocabulary
        self._index: dict[str, list[str]] = defaultdict(list)
        for word in lexicon:
            for form in _forms(word):
                self._index[form].append(word)
        self._nearest = lru_cache(50_000)(self._find)

    def mend(self, text: str) -> str:
        """The text with its unknown words replaced where a known one is near."""
        return _WORD.sub(lambda match: self._nearest(match[0].lower()) or match[0], text) if self._rank else text

    def _is_known(self, word: str) -> bool:
        return word in self._rank or self._in_vocabulary(word)

    def _find(self, word: str) -> str | None:
        if len(word) < SHORTEST or self._is_known(word) or any(map(self._is_known, _stems(word))):
            return None
        near = {known for form in _forms(word) for known in self._index.get(form, ())}
        return min(
            (known for known in near if OSA.distance(word, known) == 1), key=self._rank.__getitem__, default=None
        )


def _stems(word: str) -> list[str]:
    """What the word might be built on, so that "crooks" and "lawless" do not become "brooks" and "flawless"."""
    stems = [word.removesuffix(ending) for ending in _ENDINGS if word.endswith(ending)]
    return [stem + letter for stem in stems if len(stem) >= SHORTEST for letter in ("", "e")]


def _forms(word: str) -> set[str]:
    return {word, *(word[:at] + word[at + 1 :] for at in range(len(word)))}
