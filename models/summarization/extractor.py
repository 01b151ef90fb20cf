"""The trained summarizer, `xnet` or `pointernet`, as it is served and stored."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from textloop.models.encoder.fast import Encoder, load_encoder
from textloop.models.exported import load_methods
from textloop.models.summarization import grams
from textloop.models.summarization.articles import KNOWN_WORDS, Article, Heads, stack_articles
from textloop.models.summarization.datelines import without_dateline
from textloop.models.summarization.document import Document, External, Summary
from textloop.models.summarization.expected import Forecast, Preference, best_summary
from textloop.models.summarization.structure import describe
from textloop.models.xnet.readings import Arrays, DocumentInput
from textloop.models.xnet.settings import Shape
from textloop.models.xnet.storage import DEFINITION, stored_settings
from textloop.models.xnet.vectors import Floats, recall, sigmoid, unit_rows
from textloop.models.xnet.words import WordTable

if TYPE_CHECKING:
    from textloop.models.summarization.network import SummaryNet

TASK = "summarize"
LIKENESS_CUES = 6


@cache
def sentence_encoder(base: str) -> Encoder:
    """The one encoder that all summarizers on `base` share."""
    return load_encoder(base)


def likeness(sentences: Floats, external: Floats) -> Floats:
    """How near each sentence is in meaning to the document, its opening, its neighbours and the external pieces."""
    unit = unit_rows(sentences)
    whole, opening = (unit @ unit_rows(part.mean(0, keepdims=True))[0] for part in (unit, unit[:3]))
    adjacent = (unit[1:] * unit[:-1]).sum(1)
    outside = (unit @ unit_rows(external).T).max(1, initial=0)
    columns = [whole, whole - whole.max(), opening, outside, np.append(0, adjacent), np.append(adjacent, 0)]
    return np.asarray(3 * (np.column_stack(columns) - 0.3), np.float32)


@dataclass(frozen=True)
class Extractor:
    """Reads a document once, then picks the sentences with the best expected ROUGE. The CNN has no `base`.

    `forward` runs the network: on ONNX Runtime when served, and on torch while it trains.
    """

    shape: Shape
    heads: Heads
    forward: Callable[..., Arrays]
    table: WordTable
    base: str | None
    preference: Preference

    @classmethod
    def load(cls, folder: Path) -> "Extractor":
        """Open a model folder."""
        with stored_settings(folder, TASK) as config:
            shape, heads = Shape(**config["shape"]), Heads(**config.get("heads", {}))
            forward = load_methods(folder, (DEFINITION, shape, heads), partial(_network, shape, heads))["forward"]
            table, preference = WordTable(**config["table"]), Preference(**config["preference"])
            return cls(shape, heads, forward, table, config["base"], preference)

    def settings(self) -> dict[str, Any]:
        """What `load` reads beside the weights."""
        parts = {"shape": self.shape, "heads": self.heads, "preference": self.preference, "table": self.table}
        return {"base": self.base} | {name: asdict(part) for name, part in parts.items()}  # type: ignore[call-overload]

    def predict(self, batch: Sequence[Document]) -> list[Summary]:
        return [self.summarize(document, self.prepare(document)) for document in batch]

    def external(self, document: Document) -> list[External]:
        """The title and captions; the first sentence when there are none. PointerNet takes nothing."""
        if not self.shape.attends:
            return []
        title = [External("title", document.title)] if document.title else []
        captions = [External("caption", caption) for caption in document.captions]
        return title + captions or [External("first sentence", document.sentences[0].text)]

    def prepare(self, document: Document) -> Article:
        """Encode and count a document: all the work that training does not change."""
        texts, external = document.texts, self.external(document)
        pieces = texts + [piece.text for piece in external]
        lexical = grams.count(texts, external, self.table)
        cues = lexical.sentence_cues
        if self.base is None:
            rows = self.table.padded_ids(pieces, self.shape.inputs)
        else:
            rows = recall(self.base, pieces, sentence_encoder(self.base).embed)
            cues = np.column_stack([cues, likeness(rows[: len(texts)], rows[len(texts) :])])
        structure = describe(document, lexical, document.title if self.shape.attends else "")
        # Cues are only ever added at the end, so a network takes as many as it was trained with.
        cues = np.column_stack([cues, structure.sentences])[:, : self.shape.cues]
        return Article(
            DocumentInput(rows[: len(texts)], rows[len(texts) :], cues),
            lexical,
            np.array(self.table.ids(lexical.stems, KNOWN_WORDS), np.int64),
            np.column_stack([lexical.words.cues, structure.words])[:, : self.heads.word_cues],
            np.column_stack([lexical.pairs.cues, structure.pairs])[:, : self.heads.pair_cues],
        )

    def summarize(self, document: Document, article: Article) -> Summary:
        """The summary of a prepared document."""
        logits, attention, words, pairs, log_length = self.forward(*stack_articles([article]))
        scores = sigmoid(logits[0]).tolist()
        forecast = Forecast(sigmoid(words), sigmoid(pairs), float(np.exp(log_length[0])))
        lexical = article.lexical
        chosen = best_summary(document, lexical.words, lexical.pairs, forecast, scores, self.preference)
        summary = Summary.extract(document, scores, chosen, self.external(document), attention[0].tolist())
        return without_dateline(document.text, summary) if self.preference.readable else summary


def _network(shape: Shape, heads: Heads) -> "SummaryNet":
    from textloop.models.summarization.network import SummaryNet

    return SummaryNet(shape, heads)
