"""The numbers that describe a sentence as an answer, beside what the encoder makes of it."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from textloop.models.answers.designs import READER
from textloop.models.xnet.vectors import Floats
from textloop.models.xnet.words import STOP_STEMS, WordTable, stems

Cues = dict[str, Floats]

_MONTH = "January|February|March|April|May|June|July|August|September|October|November|December"
_NUMBER = "one|two|three|four|five|six|seven|eight|nine|ten|twelve|dozens?|hundreds?|thousands?|[mb]illions?|half"
_ANSWER_TYPES = {
    "wants_date": (
        r"\bwhen\b|\b(?:what|which) (?:year|date|day|month|century|decade|time)",
        rf"\b(?:1\d{{3}}s?|20\d\ds?|{_MONTH}|\w+day|century|BCE?|AD)\b",
    ),
    "wants_number": (
        r"\bhow (?:many|much|long|old|far|big|large|tall|high|fast|often|deep)|percent|population|number of",
        rf"\b(?:(?!1\d{{3}}\b|20\d\d\b)\d+|(?i:{_NUMBER}))\b",
    ),
    "wants_person": (r"\bwho(?:m|se)?\b|\bname", r"\b[A-Z][a-z]+ (?:[A-Z]\. )?[A-Z][a-z]+|\bby [A-Z]\w+"),
    "wants_place": (
        r"\bwhere\b|\b(?:what|which) (?:city|country|county|state|town|region)",
        r"\b(?:in|at|near|from|on|to) (?:the )?[A-Z]\w+",
    ),
    "wants_reason": (r"\bwhy\b|\bcause|\breason", r"\b(?:[Bb]ecause|[Dd]ue to|caused|result|in order|so that|since)\b"),
    "wants_definition": (
        r"^(?:what|who) (?:is|are|was|were)\b|\bmean\b|\bdefin",
        r"\b(?:is|are|was|were) (?:an?|the)\b|\brefers? to\b",
    ),
}
_PATTERNS = {name: (re.compile(asks, re.I), re.compile(tells)) for name, (asks, tells) in _ANSWER_TYPES.items()}
DEFINES = re.compile(r"\b(?:is|are|was|were) (?:an?|the|one)\b")


def overlap_cues(question: str, sentences: Sequence[str], table: WordTable) -> Cues:
    """Word overlap with the question.

    `word_count` counts shared content words and `idf` weights them; `isf` weights all shared words by their rarity
    among training sentences, `local_isf` by their rarity in this document (the paper's section 3.2).
    """
    asked = stems(question)
    told = [stems(sentence) for sentence in sentences]
    words = list(dict.fromkeys(asked))
    present = np.array([[word in said for word in words] for said in map(set, told)], np.float32)
    content = np.array([word not in STOP_STEMS for word in words], np.float32)
    idf = np.array([table.idf(word) for word in words], np.float32)
    local = np.log(len(sentences) / np.maximum(present.sum(0), 1))
    coverage = present @ (idf * content) / (idf @ content + 1)
    phrases = set(pairwise(asked))
    return as_cues({
        "word_count": present @ content / 3,
        "idf": present @ (idf * content) / 20,
        "isf": present @ idf / 20,
        "local_isf": present @ local / 5,
        "coverage": 2 * coverage,
        "coverage_gap": 2 * (coverage - coverage.max()),
        "local_coverage": 2 * present @ (local * idf * content) / ((local * idf * content).sum() + 1),
        "phrases": [2 * len(phrases.intersection(pairwise(said))) / (len(phrases) + 1) for said in told],
        "length": [math.log1p(min(len(said), 80)) - 3 for said in told],
        "novelty": [math.log1p(len(set(said) - STOP_STEMS - set(words))) - 2 for said in told],
    })  # fmt: skip


def form_cues(question: str, sentences: Sequence[str]) -> Cues:
    """Whether a sentence holds the kind of thing asked for, in words that the question does not; and its place."""
    lowered = question.lower()
    cues: dict[str, object] = {}
    for name, (asks, tells) in _PATTERNS.items():
        if asks.search(question):
            found = [any(match.lower() not in lowered for match in tells.findall(text)) for text in sentences]
            cues[name] = np.array(found) - 0.5
        else:
            cues[name] = np.zeros(len(sentences))
    place = np.arange(len(sentences))
    return as_cues(cues | {
        "defines": [bool(DEFINES.search(text)) for text in sentences],
        "complete": [text.rstrip("\"'”’) ")[-1:] in (".", "!") for text in sentences],
        "first": place == 0,
        "place": np.log1p(np.minimum(place, 30)) / 2,
    })  # fmt: skip


def encoder_cues(relevance: Floats, alignment: Floats) -> Cues:
    """The cross-encoder's logit, and how well the question's tokens find their like in the sentence."""
    return as_cues({
        "relevance": relevance / 4,
        "relevance_gap": np.maximum(relevance - relevance.max(), -16) / 4,
        "alignment": 5 * alignment[:, 0] - 2,
        "weakest_alignment": 5 * alignment[:, 1] - 1,
    })  # fmt: skip


def passage_cues(logits: Floats) -> Cues:
    """The passage reader's logit, and how far it is behind the best."""
    return as_cues(
        {"in_passage": logits.clip(min=-16) / 4, "in_passage_gap": (logits - logits.max()).clip(min=-12) / 4}
    )


def lead(logits: Floats) -> Floats:
    """The log-odds of each sentence against all the others together, by a softmax; about 8 at most."""
    weights = np.exp(logits.astype(float) - logits.max())
    return np.asarray(logits - logits.max() - np.log(weights.sum() - weights + np.exp(-8)), np.float32)


def gate_cues(inputs: Cues) -> Cues:
    """One row: the cues of the sentence that the network likes best."""
    best = inputs[READER].argmax()
    return {name: values[best : best + 1] for name, values in inputs.items()}


def as_cues(cues: dict[str, object]) -> Cues:
    """Columns of any kind of number, as the networks take them."""
    return {name: np.asarray(values, np.float32) for name, values in cues.items()}
