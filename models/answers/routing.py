"""The default system: one network for long, continuous texts, and one for short texts and unrelated sentences.

The second reads sentences one by one. Where that leaves doubt, the passage reader rereads the best few.
"""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np

from textloop.models.answers.context import SHORT, are_search_results, is_continuous, refers_back
from textloop.models.answers.cues import passage_cues
from textloop.models.answers.designs import READER
from textloop.models.answers.logistic import Logistic
from textloop.models.answers.passages import Passage
from textloop.models.answers.query import Query, Ranking
from textloop.models.answers.selector import Selector
from textloop.models.answers.skimming import skim
from textloop.models.atomic import write_atomically
from textloop.models.xnet.vectors import Floats

PARAGRAPH, ARTICLE, LONGEST_LIST = 12, 60, 150  # sentences
REREAD, MARGIN = 3, 1.5
"""At most this many sentences are reread, if their logits are this near the best."""
LIKELY = -1.0
"""A logit from which a sentence probably answers."""
SLOPE, INTERCEPT, WITHOUT_CONTEXT = 0.8, 1.0, -1.2
"""The passage reader's usual logit, given the network's; and the correction for a sentence that it reads alone."""
BEFORE = 130  # characters
SHORT_THRESHOLD, LONG_THRESHOLD = 0.3, 0.55
"""Each model's threshold for an article. The stored ones are higher: a paragraph or a list of search results often
fits the topic without answering, and a very long text often has a sentence that seems to answer by chance."""
SHORT_FILE = "short.json"
"""In the long model's folder: how its passage reader joins the short model."""


@dataclass(frozen=True)
class Router:
    """Where context says little, a network trained without stories is better at ranking and at finding no answer."""

    short: Selector
    long: Selector

    @classmethod
    def load(cls, short_folder: Path, folder: Path) -> "Router":
        """Open the two models' folders."""
        long, joined = Selector.load(folder), json.loads((folder / SHORT_FILE).read_bytes())
        logistic, gate = Logistic(**joined["logistic"]), Logistic(**joined["gate"])
        return cls(replace(Selector.load(short_folder), blend=joined["blend"], logistic=logistic, gate=gate), long)

    def save_short(self, folder: Path) -> None:
        """Write what `load` reads beside the two models."""
        short = self.short
        joined = {"blend": short.blend, "logistic": asdict(short.logistic), "gate": short.gate and asdict(short.gate)}
        write_atomically(folder / SHORT_FILE, json.dumps(joined))

    def predict(self, batch: Sequence[Query]) -> list[Ranking]:
        return [self._rank_long(query) if _is_long(query) else self._rank_short(query) for query in batch]

    def _rank_long(self, query: Query) -> Ranking:
        long = _with_threshold(self.long, LONG_THRESHOLD) if len(query.sentences) <= ARTICLE else self.long
        return long.predict([query])[0]

    def _rank_short(self, query: Query) -> Ranking:
        short, long, texts = self.short, self.long, query.texts
        assert long.passages
        alone, searched = replace(short, blend={}), are_search_results(query.question, texts)
        if searched:  # Shared words cannot tell search results apart, so all are read.
            prepared = alone.prepare(query.question, texts)
            logits = alone.inputs(prepared)[READER]
        else:
            prepared, logits = skim(alone, query.question, texts)
        in_passage = SLOPE * logits + INTERCEPT
        if close := _in_doubt(logits, [texts[at] for at in prepared.read]):
            places = prepared.read[close].tolist()
            if searched:
                passages = [_with_antecedent(texts, at) for at in places]
                in_passage[close] = long.passages.score(query.question, passages) + WITHOUT_CONTEXT
            else:
                in_passage[close] = long.passages.read(query.question, texts, places)
        if len(texts) > PARAGRAPH and not searched:
            short = _with_threshold(short, SHORT_THRESHOLD)
        return short.rank(query, replace(prepared, cues=prepared.cues | passage_cues(in_passage)))


def _in_doubt(logits: Floats, sentences: Sequence[str]) -> list[int]:
    """The sentences to reread: none where a likely answer has no rival.

    The margin is twice as wide for a sentence that refers back, and for all when even the best is unlikely.
    """
    is_likely, behind = logits.max() >= LIKELY, logits.max() - logits
    best = np.argsort(behind, kind="stable")[:REREAD].tolist()
    close = [at for at in best if behind[at] < MARGIN * (2 if refers_back(sentences[at]) or not is_likely else 1)]
    return [] if is_likely and len(close) == 1 else sorted(close)


def _with_threshold(selector: Selector, threshold: float) -> Selector:
    return replace(selector, gate=selector.gate and replace(selector.gate, threshold=threshold))


def _is_long(query: Query) -> bool:
    """Beyond `LONGEST_LIST`, reading every sentence takes too long, and only the long model has a shortlist."""
    count = len(query.sentences)
    return count > LONGEST_LIST or (count > SHORT and is_continuous(query.question, query.texts))


def _with_antecedent(sentences: Sequence[str], at: int) -> Passage:
    before = sentences[at - 1][:BEFORE] if at and refers_back(sentences[at]) else ""
    return Passage(before, [sentences[at]], "")
