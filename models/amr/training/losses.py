"""One teacher-forced pass over a batch: the loss, and how many decisions of each phase were right."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from textloop.models.amr.action_network import Memory
from textloop.models.amr.network import Network
from textloop.models.amr.settings import UNKNOWN
from textloop.models.amr.training.examples import IGNORED, Encoded

PHASES = ("shift_or_pop", "push_index", "arc_binary", "arc_label")
FORGETTING = 0.15
"""How often training hides a lemma or a concept, so that unseen ones parse by their context."""

Decisions = dict[str, tuple[Tensor, Tensor]]
"""For each kind of decision, its logits and its answers. Yes-or-no decisions have one logit."""
Reader = Callable[[Tensor, Tensor, int], Tensor]
"""From the examples' padded pieces, their numbers, and the most words, to the words' vectors."""


class Batch:
    """Stacks one table of several examples, on the network's device."""

    def __init__(self, examples: Sequence[Encoded], device: torch.device) -> None:
        self.examples, self.device = examples, device

    def padded(self, table: str) -> tuple[Tensor, Tensor]:
        """Examples x rows x columns, and each example's number of rows."""
        parts = [getattr(example, table) for example in self.examples]
        stacked = np.zeros((len(parts), max(map(len, parts)), parts[0].shape[1]), dtype=parts[0].dtype)
        for row, part in enumerate(parts):
            stacked[row, : len(part)] = part
        return self._tensor(stacked), self._tensor(np.array([len(part) for part in parts]))

    def joined(self, table: str) -> tuple[Tensor, Tensor]:
        """All rows, and the example that each belongs to."""
        parts = [getattr(example, table) for example in self.examples]
        owners = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
        return self._tensor(np.concatenate(parts)), self._tensor(owners)

    def _tensor(self, array: NDArray[Any]) -> Tensor:
        return torch.from_numpy(array).to(self.device, torch.float32 if array.dtype.kind == "f" else torch.long)


def decide(network: Network, examples: Sequence[Encoded], reader: Reader | None = None) -> Decisions:
    """Every decision in the examples, each made with the right history."""
    batch = Batch(examples, next(network.parameters()).device)
    ids, word_counts = batch.padded("words")
    vertices, counts = batch.padded("vertices")
    if network.training:
        for known in (ids[..., 0], vertices[..., 1]):
            known.masked_fill_(torch.rand(known.shape, device=known.device) < FORGETTING, UNKNOWN)
    read, lengths = batch.padded("read")
    words = network.words(reader(read, lengths, ids.shape[1]) if reader else read, ids, word_counts)
    memory = network.actions.encode(words, word_counts, vertices[..., 0], network.concepts(vertices[..., 1:]), counts)
    tags = ids[..., -1].masked_fill(~memory.word_mask, IGNORED)
    return _concepts(network, batch, words, tags) | _pairs(batch, memory) | _actions(network, batch, memory)


def loss(network: Network, examples: Sequence[Encoded], reader: Reader | None = None) -> Tensor:
    """The cross-entropy of all decisions (the paper's equation 6, and the concept identifier's), for each word."""
    parts = [
        cross_entropy(logits, answers, reduction="sum")
        if logits.ndim == 2
        else binary_cross_entropy_with_logits(logits, answers.float(), reduction="sum")
        for logits, answers in decide(network, examples, reader).values()
    ]
    return torch.stack(parts).sum() / sum(len(example.words) for example in examples)


def count_right(network: Network, examples: Sequence[Encoded]) -> dict[str, tuple[int, int]]:
    """For each phase, the decisions that were right and the decisions made."""
    with torch.inference_mode():
        decisions = decide(network, examples)
    counts = {}
    for phase in PHASES:
        logits, answers = decisions[phase]
        guesses = logits.argmax(-1) if logits.ndim == 2 else logits > 0
        counts[phase] = int((guesses == answers).sum()), len(answers)
    return counts


def _concepts(network: Network, batch: Batch, words: Tensor, tags: Tensor) -> Decisions:
    heads, longest = network.heads, words.shape[1]
    states = words.flatten(0, 1)
    hidden = heads.hidden(states)
    choices, owners = batch.joined("choices")
    offers = batch.joined("candidate_ids")[0], batch.joined("candidate_evidence")[0]
    chosen = heads.choose(states.index_select(0, owners * longest + choices[:, 0]), *offers, network.concepts)
    names, owners = batch.joined("names")
    typed = heads.entity_type(states[owners[:, None] * longest + names[:, :2]].flatten(1))
    mains, owners = batch.joined("mains")
    hosts = hidden.index_select(0, owners * longest + mains[:, 0])
    drawn = heads.satellites(hosts, network.concepts(mains[:, 1:]), batch.joined("usual_satellites")[0])
    satellites, holders = batch.joined("satellites")
    present = torch.zeros_like(drawn)
    present[torch.searchsorted(owners, holders) + satellites[:, 0], satellites[:, 1]] = 1
    return {
        "tag": (heads.tag(hidden), tags.flatten()),
        "concept": (chosen, choices[:, 1]),
        "entity_type": (typed, names[:, 2]),
        "satellite": (drawn.flatten(), present.flatten()),
    }


def _pairs(batch: Batch, memory: Memory) -> Decisions:
    edges, owners = batch.joined("edges")
    joined = torch.zeros_like(memory.edges)
    joined[owners, edges.amin(-1), edges.amax(-1)] = 1
    real = memory.concept_mask.clone()
    real[:, 0] = False
    asked = (real[:, None] & real[..., None]).triu(1)
    parents, owners = batch.joined("parents")
    guessed = memory.parents.flatten(0, 1).index_select(0, owners * memory.size + parents[:, 0])
    return {
        "edge": (memory.edges.masked_select(asked), joined.masked_select(asked)),
        "parent": (guessed, parents[:, 1]),
    }


def _actions(network: Network, batch: Batch, memory: Memory) -> Decisions:
    model = network.actions
    steps, counts = batch.padded("steps")
    states, shifts, _ = model.decode(memory, steps[..., 1:], torch.arange(len(steps), device=steps.device))
    longest, states = steps.shape[1], states.flatten(0, 1)
    free = (torch.arange(longest, device=steps.device) < counts[:, None]) & (steps[..., 0] != IGNORED)
    pushes, owners = batch.joined("pushes")
    slots = model.push_scores(memory, states.index_select(0, owners * longest + pushes[:, 0]), pushes[:, 2:], owners)
    arcs, owners = batch.joined("arcs")
    logits, hidden = model.arc_logits(
        memory, states.index_select(0, owners * longest + arcs[:, 0]), arcs[:, 2:], owners
    )
    made = (arcs[:, 1] >= 0).nonzero()[:, 0]
    labels = model.label_logits(memory, hidden.index_select(0, made), arcs[made, 2:], owners[made])
    return {
        "shift_or_pop": (shifts[free], steps[..., 0][free]),
        "push_index": (slots, pushes[:, 1]),
        "arc_binary": (logits, arcs[:, 1] >= 0),
        "arc_label": (labels, arcs[made, 1]),
    }
