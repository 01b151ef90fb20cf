"""Choosing the whole summary whose expected ROUGE is highest.

Say the reference has "storm" with chance 0.9 and twice with chance 0.2. The first sentence to say "storm" then
earns 0.9 of a match, the second 0.2. With m matches expected, n words chosen and a reference of r words, F1 is
2m / (n + r). So repetition earns little and padding costs, which scoring sentences one by one cannot see.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from textloop.models.summarization.document import Document, Length
from textloop.models.summarization.grams import REPEATS, Floats, Grams, Ints
from textloop.models.summarization.readability import Dependencies
from textloop.models.summarization.selection import Budget
from textloop.models.summarization.structure import dangling

_BEAM = 4
_OPENING_LINK = 0.2  # the cost of opening with a word such as "But"
_LONG_SUMMARY = 10  # sentences; past this, the search keeps one candidate


@dataclass(frozen=True)
class Forecast:
    """For each word and each pair, the chance that the reference has it at least once, twice, and so on."""

    words: Floats
    pairs: Floats
    reference_words: float


@dataclass(frozen=True)
class Preference:
    """What counts beside expected ROUGE-1: ROUGE-2, the extractor's own scores, and the cost of a dangling pronoun.

    A pronoun dangles when it opens a chosen sentence and the sentence before is left out. With `readable`, a summary
    keeps to its sentences' `Dependencies` and has no dateline, and each person who is cited without an introduction
    costs `stranger`.
    """

    pairs: float = 3.5
    salience: float = 0.07
    dangling: float = 0.0
    readable: bool = False
    stranger: float = 0.0


@dataclass(frozen=True)
class _Candidate:
    chosen: tuple[int, ...]
    used: Ints
    gain: float
    words: int
    value: float


def best_summary(
    document: Document,
    words: Grams,
    pairs: Grams,
    forecast: Forecast,
    scores: Sequence[float],
    preference: Preference,
) -> list[int]:
    """A beam search over sets of sentences. Each step is one pass over the document's words."""
    budget = Budget(document)
    total = len(document.sentences)
    gram = np.concatenate([words.gram, pairs.gram + len(words.parts)])
    sentence = np.concatenate([words.sentence, pairs.sentence])
    earlier = np.concatenate([words.earlier, pairs.earlier])
    worth = np.pad(np.concatenate([forecast.words, preference.pairs * forecast.pairs]), ((0, 0), (0, 1)))
    lengths = np.bincount(words.sentence)
    salience = preference.salience * np.asarray(scores)
    leaning = np.append(preference.dangling * dangling(document), 0)
    reference = _reference_words(forecast, document.length)

    def with_sentences(candidate: _Candidate, added: Sequence[int], needs: Dependencies) -> _Candidate:
        chosen, used, gain = sorted((*candidate.chosen, *added)), candidate.used, candidate.gain
        for at in added:
            own = sentence == at
            gain += worth[gram[own], np.minimum(used[gram[own]] + earlier[own], REPEATS)].sum()
            used = used + np.bincount(gram[own], minlength=len(worth))
        cost = sum(leaning[at] for at in chosen if at - 1 not in chosen)
        cost += preference.stranger * needs.strangers(chosen) + _OPENING_LINK * needs.links_back[chosen[0]]
        count = int(lengths[chosen].sum())
        value = 2 * gain / (count + reference) + salience[chosen].sum() - cost
        return _Candidate(tuple(chosen), used, gain, count, value)

    def extensions(candidate: _Candidate, wanted: int, needs: Dependencies) -> list[_Candidate]:
        """The best larger sets. Each sentence, with those that it needs, is first valued roughly, all at once."""
        left_out = np.ones(total + 1)
        left_out[list(candidate.chosen)] = 0

        def of_new(values: NDArray[Any]) -> NDArray[Any]:
            sums = np.append(0, np.cumsum(values * left_out[:-1]))
            return np.asarray(sums[needs.stop] - sums[needs.first])

        gains = np.bincount(sentence, worth[gram, np.minimum(candidate.used[gram] + earlier, REPEATS)], total)
        value = 2 * (candidate.gain + of_new(gains)) / (candidate.words + of_new(lengths) + reference) + of_new(
            salience
        )
        # A new sentence adds the cost of its own pronoun, and removes that of the sentence after it.
        unmet = leaning * np.roll(left_out, 1)
        value -= unmet[:-1] - (unmet * (1 - left_out))[1:]
        counts = of_new(np.ones(total))
        if preference.readable:
            # Sets are compared by what each new sentence adds, or the search would favour long quotations.
            value = (value - 2 * candidate.gain / (candidate.words + reference)) / np.maximum(counts, 1)
        fits = (of_new(budget.words) <= budget.room(candidate.chosen)) & needs.usable & (counts > 0)
        if document.length.words is None:
            fits &= len(candidate.chosen) + counts <= document.length.sentences
        fitting: NDArray[np.intp] = np.flatnonzero(fits)
        found: dict[tuple[int, ...], _Candidate] = {}
        for at in fitting[np.argsort(-value[fitting], kind="stable")].tolist():
            added = tuple(each for each in range(needs.first[at], needs.stop[at]) if left_out[each])
            if added not in found and not any(
                budget.repeats([*candidate.chosen, *added[:n]], each) for n, each in enumerate(added)
            ):
                found[added] = with_sentences(candidate, added, needs)
                if len(found) == wanted * (1 + preference.readable):
                    break
        return list(found.values())

    def search(start: _Candidate, needs: Dependencies) -> _Candidate:
        """Sets of the same size compete for the beam."""
        waiting, finished = {start.chosen: start}, []
        while waiting:
            size = min(map(len, waiting))
            width = _BEAM if size <= _LONG_SUMMARY else 1
            rivals = [waiting.pop(chosen) for chosen in list(waiting) if len(chosen) == size]
            for candidate in sorted(rivals, key=lambda each: -each.value)[:width]:
                longer = extensions(candidate, _BEAM if size < _LONG_SUMMARY else 1, needs)
                waiting |= {extension.chosen: extension for extension in longer}
                finished += [] if longer else [candidate]
        if document.length.words is None:
            return max(finished, key=lambda candidate: (len(candidate.chosen), candidate.value))
        return max(finished, key=lambda each: (not (each.chosen and needs.links_back[each.chosen[0]]), each.gain))

    best = _Candidate((), np.zeros(len(worth), np.int64), 0.0, 0, 0.0)
    if preference.readable:
        best = search(best, Dependencies.of(document))
    # Where too few sentences stand alone, the others make up the length that was asked for.
    is_short = len(best.chosen) < (document.length.sentences if document.length.words is None else 1)
    return list((search(best, Dependencies.none(total)) if is_short else best).chosen)


def _reference_words(forecast: Forecast, length: Length) -> float:
    """Someone who asks for a long summary has a long reference in mind; a short one would favour fragments."""
    if length.words is not None:
        return max(forecast.reference_words, length.words)
    return forecast.reference_words * max(1, length.sentences / Length.sentences)
