"""How far noisy texts are from their corrections. Case and punctuation are ignored."""

import re
from collections import Counter
from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

BLEU_ORDER = 4
_WORD = re.compile(r"\w+(?:'\w+)*")


def words(text: str) -> list[str]:
    """The lower-case words that both measures compare."""
    return _WORD.findall(text.lower().replace("’", "'"))


class NoiseTally:
    """Running counts for both measures, so that a file of any size can stream through."""

    def __init__(self) -> None:
        self._errors = self._noisy_words = self._corrected_words = 0
        self._matched, self._ngrams = [0] * BLEU_ORDER, [0] * BLEU_ORDER

    def add(self, noisy: str, corrected: str) -> None:
        """Count one pair."""
        heard, said = words(noisy), words(corrected)
        self._errors += Levenshtein.distance(heard, said)
        self._noisy_words += len(heard)
        self._corrected_words += len(said)
        for order in range(BLEU_ORDER):
            found = _ngrams(heard, order + 1)
            self._matched[order] += (found & _ngrams(said, order + 1)).total()
            self._ngrams[order] += found.total()

    @property
    def word_error_rate(self) -> float:
        """Words substituted, dropped or added, over the words of the corrections. May pass 1."""
        return self._errors / max(self._corrected_words, 1)

    @property
    def ibleu(self) -> float:
        """One minus corpus BLEU-4, the paper's measure of noise: 0 is none, 1 is nothing in common."""
        if not self._errors:
            return 0.0
        from sacrebleu.metrics.bleu import BLEU  # Slow to import, and the server rarely needs it.

        # Without the effective order, texts of under four words would always score 1.
        counts = (list(self._matched), list(self._ngrams), self._noisy_words, self._corrected_words)
        score = BLEU.compute_bleu(*counts, smooth_method="exp", effective_order=True).score
        return min(max(1 - float(score) / 100, 0.0), 1.0)


def word_error_rate(noisy: Sequence[str], corrected: Sequence[str]) -> float:
    """The word error rate of a corpus."""
    return tally(noisy, corrected).word_error_rate


def ibleu(noisy: Sequence[str], corrected: Sequence[str]) -> float:
    """The inverted BLEU of a corpus."""
    return tally(noisy, corrected).ibleu


def tally(noisy: Sequence[str], corrected: Sequence[str]) -> NoiseTally:
    """Both measures of a corpus, counted in one pass."""
    counts = NoiseTally()
    for heard, said in zip(noisy, corrected, strict=True):
        counts.add(heard, said)
    return counts


def _ngrams(tokens: Sequence[str], size: int) -> Counter[tuple[str, ...]]:
    return Counter(tuple(tokens[at : at + size]) for at in range(len(tokens) - size + 1))
