"""From examples to a trained parser."""

import random
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from torch import nn

from textloop.models.amr.inputs import Inputs, word_vectors
from textloop.models.amr.lexicon import Lexicon
from textloop.models.amr.network import Network
from textloop.models.amr.parser import CacheTransitionParser
from textloop.models.amr.settings import SETTINGS_VERSION, Settings, Vocabulary
from textloop.models.amr.stored import TASK_NAME, Stored
from textloop.models.amr.training.corpus import Aligned, Example, align_corpus, count_tables, with_bare_copies
from textloop.models.amr.training.examples import Encoded, buffer_graph, build_vocabulary, encode
from textloop.models.amr.training.inheritance import inherit
from textloop.models.amr.training.losses import loss
from textloop.models.amr.training.mixing import Item, Mixer
from textloop.models.amr.training.tuning import TunedReader, piece_table
from textloop.models.encoder.fast import Encoder, load_encoder
from textloop.models.errors import InputError
from textloop.models.exporting import in_torch, save_graphs
from textloop.models.folder import Tensors, save_model
from textloop.models.hardware import device, small_steps
from textloop.models.progress import Progress, silent
from textloop.models.spreading import spread
from textloop.models.training import Checkpoint, Schedule, fit, seed_everything, to_arrays

ROUNDS = 20
LEARNING_RATE, FURTHER_RATE, FINE_TUNING_RATE = 2.5e-3, 1.2e-3, 7e-4
"""For a new network; for a trained one on a large corpus; and on a small one."""
TINY_CORPUS, LARGE_CORPUS = 200, 200_000  # words
BATCH_WORDS, TUNING_BATCH_WORDS = 600, 1200
WORST_SILVER = 0.8
"""The share of its vertices that a silver graph must have words for. The rest are mostly the other parser's errors."""


@dataclass(frozen=True)
class Prepared:
    """A corpus ready for the network, and the tables made from it. With `tunes`, the encoder is trained too."""

    settings: Settings
    inputs: Inputs
    examples: list[Encoded]
    items: list[Item]
    deltas: Tensors
    tunes: bool


@dataclass(frozen=True)
class Effort:
    """How long to train. With `minutes`, the rounds shrink to fit, so that the rate still falls to zero."""

    epochs: float | None = None
    minutes: float | None = None
    seed: int = 0
    tune_encoder: bool = False


def prepare(
    examples: Sequence[Example],
    settings: Settings,
    lexicon: Lexicon,
    effort: Effort,
    vocabulary: Vocabulary | None = None,
    deltas: Tensors | None = None,
    progress: Progress = silent,
) -> Prepared:
    """Align, count, and encode. A model that is trained further brings its `vocabulary`, which grows, and `deltas`."""
    encoder = settings.base if effort.tune_encoder else load_encoder(settings.base, deltas, settings.layers)
    corpus, lexicon = align_corpus(with_bare_copies(examples, effort.seed), lexicon, progress)
    # An example and its bare copy count once, or holding one out would leave the other's answer behind.
    distinct = {aligned.example.penman: aligned for aligned in reversed(corpus)}
    lexicon = count_tables(list(distinct.values()), lexicon)
    inputs = Inputs(lexicon, build_vocabulary(corpus, vocabulary))
    encoded = encode_corpus(corpus, inputs, encoder, settings.cache_size, progress)
    if not encoded:
        raise InputError("No graph could be aligned with its sentence. Check that each graph has the right sentence.")
    items = [
        Item(example.source, example.silver, len(arrays.words), len(arrays.vertices)) for example, arrays in encoded
    ]
    return Prepared(settings, inputs, [arrays for _, arrays in encoded], items, deltas or {}, effort.tune_encoder)


def encode_corpus(
    corpus: Sequence[Aligned], inputs: Inputs, encoder: Encoder | str, cache_size: int, progress: Progress = silent
) -> list[tuple[Example, Encoded]]:
    """The examples that can be learned from, with their arrays. An `encoder` that is to be tuned is given by name."""

    def one(aligned: Aligned) -> Encoded | None:
        graph = buffer_graph(aligned.graph, inputs.vocabulary)
        if len(graph.vertices) <= WORST_SILVER * aligned.example.silver * len(aligned.graph.vertices):
            return None
        if isinstance(encoder, str):
            return encode(aligned, graph, piece_table(encoder, aligned.tokens), inputs, cache_size)
        return encode(aligned, graph, word_vectors(encoder, [aligned.tokens])[0].astype(np.float16), inputs, cache_size)

    encoded = []
    for at, arrays in enumerate(spread(one, corpus) if isinstance(encoder, str) else map(one, corpus)):
        encoded += [(corpus[at].example, arrays)] if arrays else []
        progress("Encoding", at + 1, len(corpus))
    return encoded


def train(
    prepared: Prepared,
    effort: Effort,
    out: Path,
    parent: Stored | None = None,
    dev_score: Callable[[CacheTransitionParser], float] | None = None,
    checkpoint: Checkpoint | None = None,
    progress: Progress = silent,
) -> float:
    """Write a trained parser to `out`, and give the passes over the data that it had. It may start from a `parent`.

    With `dev_score`, the best round's weights are kept. On a large corpus, or with an encoder that is being tuned, the
    score climbs until the rate has fallen, so the last round's are.
    """
    seed_everything(effort.seed)
    settings, inputs = prepared.settings, prepared.inputs
    reader = TunedReader(settings, prepared.deltas) if prepared.tunes else None
    network = Network(settings, inputs.vocabulary, reader.width if reader else prepared.examples[0].read.shape[1])
    if parent:
        inherit(network, settings, inputs.vocabulary, parent)
    whole = nn.ModuleList([network, reader] if reader else [network]).to(device())
    parser = CacheTransitionParser(settings, inputs, in_torch(network), prepared.deltas)
    rounds = _Rounds(prepared, effort, fine_tuning=parent is not None)
    rate = LEARNING_RATE if not parent else FURTHER_RATE if rounds.is_large else FINE_TUNING_RATE
    groups: list[dict[str, Any]] = [{"params": list(network.parameters()), "betas": (0.9, 0.98)}]
    if reader:
        tuned = [weight for weight in reader.parameters() if weight.requires_grad]
        share = 1 if rounds.is_large else rate / LEARNING_RATE
        groups.append({**groups[0], "params": tuned, "lr": reader.rate * share, "weight_decay": 0})

    def score() -> float:
        with small_steps():
            return dev_score(parser) if dev_score else 0

    fit(
        whole,
        rounds.batches,
        partial(loss, network, reader=reader),
        Schedule(ROUNDS, rate, effort.seed, warmup=0.05 if reader else 0.02, weight_decay=0.05, clip=2.0),
        groups=groups,
        dev_score=score if dev_score and not (rounds.is_large or reader) else None,
        checkpoint=checkpoint,
        progress=progress,
    )
    config = {"version": SETTINGS_VERSION, "settings": asdict(settings), "vocabulary": asdict(inputs.vocabulary)}
    inputs.lexicon.write(out)
    save_graphs(network.cpu(), out, settings.definition)
    deltas = reader.encoder.cpu().deltas() if reader else prepared.deltas
    is_gentle = reader and prepared.deltas and not rounds.is_large
    save_model(out, TASK_NAME, config, to_arrays(network), deltas, 8 if is_gentle else 4)
    return rounds.epochs


class _Rounds:
    """Lists each round's batches."""

    def __init__(self, prepared: Prepared, effort: Effort, fine_tuning: bool) -> None:
        self._examples, self._minutes = prepared.examples, effort.minutes
        self._mixer = Mixer(prepared.items, effort.seed)
        self._batch_words = TUNING_BATCH_WORDS if prepared.tunes else BATCH_WORDS
        self.is_large = self._mixer.words > LARGE_CORPUS
        epochs = effort.epochs or (10 if self.is_large or (fine_tuning and self._mixer.words > TINY_CORPUS) else 30)
        self._words = max(round(epochs * self._mixer.words / ROUNDS), 1)
        self._began, self.listed, self._trained, self.epochs = time.monotonic(), 0, 0, 0.0

    def batches(self, number: int, _: random.Random) -> list[list[Encoded]]:
        # A resumed run draws the rounds that it skips, so that it gets the same later batches.
        for skipped in range(self.listed, number):
            self._mixer.batches(self._words, skipped / ROUNDS, self._batch_words)
            self.epochs += self._words / self._mixer.words
        self.listed = number + 1
        words = self._words
        if self._minutes:
            spent = time.monotonic() - self._began
            speed = self._trained / spent if self._trained else 30_000 if device() == "cuda" else 500
            words = min(words, max(round((60 * self._minutes - spent) * speed / (ROUNDS - number)), 1))
        batches = self._mixer.batches(words, number / ROUNDS, self._batch_words)
        listed = [[self._examples[index] for index in batch] for batch in batches]
        self.epochs += words / self._mixer.words
        self._trained += sum(len(example.words) for batch in listed for example in batch)
        return listed
