"""How far noisy texts are from their corrections. Case and punctuation are ignored."""

import re
from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

_WORD = re.compile(r"\w+(?:'\w+)*")


def words(text: str) -> list[str]:
    """The lower-case words that both measures compare."""
    return _WORD.findall(text.lower().replace("’", "'"))


def word_error_rate(noisy: Sequence[str], corrected: Sequence[str]) -> float:
    """Words substituted, dropped or added, over the words of the corrections. May pass 1."""
    pairs = [(words(a), words(b)) for a, b in zip(noisy, corrected, strict=True)]
    errors = sum(Levenshtein.distance(a, b) for a, b in pairs)
    return errors / max(sum(len(b) for _, b in pairs), 1)


def ibleu(noisy: Sequence[str], corrected: Sequence[str]) -> float:
    """One minus corpus BLEU-4, the paper's measure of noise: 0 is none, 1 is nothing in common."""
    from sacrebleu.metrics.bleu import BLEU  # Slow to import, and the server rarely needs it.

    pairs = [(" ".join(words(a)), " ".join(words(b))) for a, b in zip(noisy, corrected, strict=True)]
    if all(a == b for a, b in pairs):
        return 0.0
    # Without the effective order, texts of under four words would always score 1.
    bleu = BLEU(tokenize="none", effective_order=True, force=True)
    score = bleu.corpus_score([a for a, _ in pairs], [[b for _, b in pairs]]).score
    return min(max(1 - float(score) / 100, 0.0), 1.0)
