"""An answer system as it is served and stored.

    cues of each sentence --first pass--> shortlist --two encoders,  XNet--> logistic layer --> P(this one | one does)
                                              the best sentence's cues --> gate ------------> P(one does)

A score is the product of the two. A system without a first pass reads every sentence, and one without a gate takes the
logistic layer's probability as it is.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from textloop.models.answers.cues import Cues, encoder_cues, form_cues, gate_cues, lead, overlap_cues, passage_cues
from textloop.models.answers.designs import FEATURES, FIRST_PASS, LEAD, READER
from textloop.models.answers.logistic import Logistic, Logits
from textloop.models.answers.pairs import PairStates, pair_encoder
from textloop.models.answers.passages import PassageReader
from textloop.models.answers.query import Query, Ranking
from textloop.models.answers.surroundings import neighbour_cues, surrounding_cues
from textloop.models.exported import load_methods
from textloop.models.folder import read_tensors
from textloop.models.xnet.readings import Arrays, DocumentInput, stack
from textloop.models.xnet.settings import Shape
from textloop.models.xnet.storage import DEFINITION, stored_settings
from textloop.models.xnet.vectors import sigmoid
from textloop.models.xnet.words import WordTable

if TYPE_CHECKING:
    from textloop.models.xnet.network import XNet

TASK = "answer"
SHORTLIST, SHORTLIST_SHARE = 24, 1 / 15
"""The encoder reads this many sentences, or this share of a longer document."""
_PASSED_OVER = -12.0  # log-odds added outside the top k: enough to rank last, yet keep an order


@dataclass(frozen=True)
class Reader:
    """A network, and the cues that it takes. `forward` runs on ONNX Runtime when served, on torch while it trains."""

    shape: Shape
    cues: Sequence[str]
    forward: Callable[..., Arrays]
    cue_weights: Sequence[float] = ()


@dataclass(frozen=True)
class Prepared:
    """A query after all the work that the network's training does not change.

    `read` lists the sentences that `cues` and `reading` describe. `first_pass` has a score for every sentence.
    """

    cues: Cues
    reading: DocumentInput | None
    read: NDArray[np.intp]
    first_pass: Logits


@dataclass(frozen=True)
class Selector:
    """`base` is the cross-encoder, if one runs. `blend` weighs cues that are added to a network that never saw them."""

    logistic: Logistic
    table: WordTable
    base: str | None = None
    reader: Reader | None = None
    top_k: int | None = None
    first_pass: Logistic | None = None
    gate: Logistic | None = None
    passages: PassageReader | None = None
    blend: Mapping[str, float] = field(default_factory=dict)

    @classmethod
    def load(cls, folder: Path) -> "Selector":
        """Open a model folder."""
        with stored_settings(folder, TASK) as config:
            reader = None
            if config["shape"]:
                shape, weights = Shape(**config["shape"]), read_tensors(folder)
                forward = load_methods(folder, (DEFINITION, shape), partial(_network, shape), weights)["forward"]
                reader = Reader(shape, tuple(config["cues"]), forward, weights["cue_weights.weight"][0].tolist())
            first_pass, gate = (Logistic(**config[key]) if config.get(key) else None for key in ("first_pass", "gate"))
            logistic, table = Logistic(**config["logistic"]), WordTable(**config["table"])
            passages = PassageReader.load(folder, config)
            return cls(logistic, table, config["base"], reader, config["top_k"], first_pass, gate, passages)

    def settings(self) -> dict[str, Any]:
        """What `load` reads beside the weights."""
        return {
            "base": self.base,
            "logistic": asdict(self.logistic),
            "first_pass": self.first_pass and asdict(self.first_pass),
            "gate": self.gate and asdict(self.gate),
            "passages": self.passages and self.passages.head.tolist(),
            "cues": self.reader.cues if self.reader else [],
            "top_k": self.top_k,
            "shape": self.reader and asdict(self.reader.shape),
            "table": asdict(self.table),
        }

    def predict(self, batch: Sequence[Query]) -> list[Ranking]:
        return [self.rank(query, self.prepare(query.question, query.texts)) for query in batch]

    def count(self, question: str, sentences: Sequence[str]) -> Cues:
        """The cues that need no encoder."""
        cues = overlap_cues(question, sentences, self.table) | form_cues(question, sentences)
        if self.first_pass:
            vectors = pair_encoder(self.base).word_vectors if self.base else None
            cues |= surrounding_cues(question, sentences, self.table, vectors)
        return cues

    def prepare(self, question: str, sentences: Sequence[str], cues: Cues | None = None, most: int = 0) -> Prepared:
        """Choose the sentences to read, and run the encoders. Training may read `most` at most."""
        cues = cues or self.count(question, sentences)
        read, first_pass = np.arange(len(sentences)), np.zeros(len(sentences))
        if self.first_pass:
            first_pass = self.first_pass.logits(cues)
            size = max(SHORTLIST, int(SHORTLIST_SHARE * len(sentences)))
            read = np.sort(np.argsort(-first_pass, kind="stable")[: min(size, most or size)])
            cues = cues | {FIRST_PASS: (first_pass - first_pass.max()).clip(min=-8).astype(np.float32) / 2}
        states = pair_encoder(self.base).read(question, [sentences[at] for at in read.tolist()]) if self.base else None
        return self.describe(question, sentences, Prepared(cues, None, read, first_pass), states)

    def describe(
        self, question: str, sentences: Sequence[str], chosen: Prepared, states: PairStates | None
    ) -> Prepared:
        """Finish `chosen`, which has the counted cues of all sentences, with the `states` of those that were read."""
        read, first_pass = chosen.read, chosen.first_pass
        cues = {name: values[read] for name, values in chosen.cues.items()}
        if self.passages:
            cues = cues | passage_cues(self.passages.read(question, sentences, read.tolist()))
        rows: NDArray[Any] | None = None
        if states:
            cues = cues | encoder_cues(states.relevance, states.alignment)
            if self.first_pass:
                cues |= neighbour_cues(question, states.relevance, read, len(sentences))
            rows = np.concatenate([states.vectors, states.question]).astype(np.float16)
        if self.reader is None:
            return Prepared(cues, None, read, first_pass)
        if rows is None or self.reader.shape.encoder == "cnn":
            rows = self.table.padded_ids([*(sentences[at] for at in read), question], self.reader.shape.inputs)
        reading = DocumentInput(rows[:-1], rows[-1:], np.column_stack([cues[name] for name in self.reader.cues]))
        return Prepared(cues, reading, read, first_pass)

    def inputs(self, prepared: Prepared) -> Cues:
        """The cues, and the network's logit where there is one."""
        if self.reader is None or prepared.reading is None:
            return prepared.cues
        logits = self.reader.forward(*stack([prepared.reading]))[0][0]
        logits = logits + sum(weight * prepared.cues[name] for name, weight in self.blend.items())
        return prepared.cues | {READER: logits, LEAD: lead(logits)}

    def passed_over(self, cues: Cues) -> Logits:
        """What `top_k` takes from the log-odds of each sentence."""
        penalty = np.zeros(len(cues["isf"]))
        if self.top_k:
            penalty[np.argsort(-cues["isf"], kind="stable")[self.top_k :]] = _PASSED_OVER
        return penalty

    def rank(self, query: Query, prepared: Prepared) -> Ranking:
        """The ranking of a prepared query."""
        inputs = self.inputs(prepared)
        terms = _with_unread(self._terms(inputs), prepared)
        scores = sigmoid(np.sum(list(terms.values()), axis=0) + self.logistic.bias)
        best = int(scores.argmax())
        if self.gate:
            answerable = sigmoid(self.gate.logits(gate_cues(inputs)))[0]
            scores, offered = scores * answerable, answerable >= self.gate.threshold
        else:
            offered = scores[best] >= self.logistic.threshold
        evidence = {
            feature: np.sum(parts, axis=0).tolist()
            for feature, names in FEATURES.items()
            if (parts := [terms[name] for name in names if name in terms])
        }
        return Ranking(query.sentences, scores.tolist(), best if offered else None, evidence)

    def _terms(self, inputs: Cues) -> dict[str, Logits]:
        """Each cue's part in the log-odds of the sentences that were read."""
        weights = self.logistic.weights
        terms = {name: weight * inputs[name].astype(float) for name, weight in weights.items()}
        if self.reader:
            # The network adds its cues to its logit as a plain sum, so their part can be handed back to them.
            for name, weight in [*zip(self.reader.cues, self.reader.cue_weights, strict=False), *self.blend.items()]:
                part = (weights[READER] + weights.get(LEAD, 0)) * weight * inputs[name]
                terms[READER], terms[name] = terms[READER] - part, terms.get(name, 0) + part
        if self.top_k:
            terms["isf"] = terms.get("isf", 0) + self.passed_over(inputs)
        return terms


def _with_unread(terms: dict[str, Logits], prepared: Prepared) -> dict[str, Logits]:
    """Terms for every sentence. The unread follow the worst that was read, in the order of the first pass."""
    read, first_pass = prepared.read, prepared.first_pass
    if len(read) == len(first_pass):
        return terms
    source = np.full(len(first_pass), np.sum(list(terms.values()), axis=0).argmin())
    source[read] = np.arange(len(read))
    behind = first_pass - first_pass[read].min() - 0.1
    behind[read] = 0
    whole = {name: values[source] for name, values in terms.items()}
    return whole | {FIRST_PASS: whole.get(FIRST_PASS, 0) + behind}


def _network(shape: Shape) -> "XNet":
    from textloop.models.xnet.network import XNet

    return XNet(shape)
