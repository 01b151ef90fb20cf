"""An aligned example as arrays of integers: the concept identifier's answers, and the oracle's run."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from textloop.models.amr.categories import in_word_order
from textloop.models.amr.english import lemma
from textloop.models.amr.features import Row, State, role_class
from textloop.models.amr.graph import SAME, Arc, ConceptGraph, Kind, Vertex
from textloop.models.amr.inputs import EVIDENCE, GOLD_EVIDENCE, Ids, Inputs, Tag
from textloop.models.amr.lexicon import MOST_CANDIDATES
from textloop.models.amr.settings import Vocabulary
from textloop.models.amr.training.corpus import Aligned
from textloop.models.amr.transitions import EMPTY, MakeArc, Pop, PushIndex, oracle

IGNORED = -100
_GOLD_VOTES = 8
_TAGS = {Kind.CONCEPT: Tag.CONCEPT, Kind.SYMBOL: Tag.CONCEPT, Kind.NAME: Tag.NAME, Kind.NUMBER: Tag.NUMBER}
_TAGS |= {Kind.TIME: Tag.TIME, Kind.STRING: Tag.STRING}


@dataclass(frozen=True)
class Encoded:
    """Each table's comment lists its columns."""

    read: NDArray[Any]  # each word's vector; or, for an encoder that is being tuned: piece, its word
    words: Ids  # lemma, suffix, shape, flags, silver, tag
    choices: Ids  # token, the right candidate
    candidate_ids: NDArray[np.int32]
    candidate_evidence: NDArray[np.float16]
    names: Ids  # first token, last token, entity type
    mains: Ids  # token, concept, sense, category
    satellites: Ids  # row of mains, satellite
    usual_satellites: NDArray[np.float16]
    vertices: Ids  # token, concept, sense, category
    edges: Ids  # concept, concept
    parents: Ids  # concept, its parent as written
    steps: Ids  # whether Shift, then the step row
    pushes: Ids  # step, slot, focus, then the cache
    arcs: Ids  # step, class or -1 for no arc, then the arc row


def build_vocabulary(corpus: Sequence[Aligned], known: Vocabulary | None = None) -> Vocabulary:
    """The `known` symbols of each sort, then the commonest others.

    Rare lemmas and concepts are left unknown, which trains the unknown's row.
    """
    known = known or Vocabulary([], ["NUMBER", "TIME", "STRING"], ["person"], ["thing"], ["mod", "name", SAME])
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for aligned in corpus:
        vertices = [vertex for vertex in aligned.graph.vertices if vertex.tokens]
        found = {
            "lemmas": [lemma(token.word) for token in aligned.tokens],
            "concepts": [vertex.symbol for vertex in vertices if vertex.kind in (Kind.CONCEPT, Kind.NAME, Kind.SYMBOL)],
            "satellites": [vertex.symbol for vertex in vertices if vertex.satellite],
            "entity_types": [vertex.label for vertex in vertices if vertex.kind == Kind.NAME],
            "roles": [role_class(arc.role) for arc in aligned.graph.arcs],
        }
        for sort, symbols in found.items():
            # The classes of outputs are few, and silver graphs would fill them with another parser's slips.
            trusted = sort not in ("lemmas", "concepts") and not aligned.example.silver
            counts[sort].update(symbols * (_GOLD_VOTES if trusted else 1))
    rare = 4 if len(corpus) > 5000 else 2

    def commonest(sort: str, most: int, least: int) -> list[str]:
        counted = [symbol for symbol, count in counts[sort].most_common(most) if count >= least]
        return list(dict.fromkeys([*getattr(known, sort), *counted]))

    return Vocabulary(
        lemmas=commonest("lemmas", 9000, rare),
        concepts=commonest("concepts", 8000, rare),
        satellites=commonest("satellites", 128, 2 * _GOLD_VOTES),
        entity_types=commonest("entity_types", 120, rare),
        roles=commonest("roles", 90, _GOLD_VOTES),
    )


def buffer_graph(graph: ConceptGraph, vocabulary: Vocabulary) -> ConceptGraph:
    """The part of a graph that the concept identifier could give, in buffer order."""
    met: set[tuple[int, str]] = set()

    def keep(vertex: Vertex) -> bool:
        if not vertex.satellite:
            return bool(vertex.tokens)
        fresh = (key := (vertex.tokens[0], vertex.symbol)) not in met
        met.add(key)
        return fresh and vertex.symbol in vocabulary.satellite_ids

    ordered = in_word_order(graph, keep)
    vertices = [
        vertex._replace(kind=Kind.SYMBOL) if vertex.satellite and vertex.constant else vertex
        for vertex in ordered.vertices
    ]
    arcs: dict[frozenset[int], Arc] = {}
    for arc in ordered.arcs:
        if arc.source != arc.target and role_class(arc.role) in vocabulary.role_ids:
            arcs.setdefault(frozenset((arc.source, arc.target)), arc._replace(role=role_class(arc.role)))
    return ConceptGraph(tuple(vertices), tuple(arcs.values()), ordered.root)


def encode(aligned: Aligned, graph: ConceptGraph, read: NDArray[Any], inputs: Inputs, size: int) -> Encoded:
    """`graph` is the example's buffer graph, and `size` the cache's."""
    vocabulary = inputs.vocabulary
    ids, phrases = inputs.words(aligned.tokens)
    vertices = inputs.vertices(graph.vertices)
    mains = [index for index, vertex in enumerate(graph.vertices) if not vertex.satellite]
    tags = np.zeros(len(ids), dtype=np.int32)
    choices, offers, names = [], [], []
    for vertex in (graph.vertices[index] for index in mains):
        first = vertex.tokens[0]
        if vertex.kind in (Kind.NAME, Kind.STRING):
            tags[list(vertex.tokens)] = Tag.INSIDE
        tags[first] = _TAGS[vertex.kind]
        if vertex.kind == Kind.NAME and vertex.label in vocabulary.type_ids:
            names.append((first, vertex.tokens[-1], vocabulary.type_ids[vertex.label]))
        if tags[first] == Tag.CONCEPT:
            offer = inputs.candidates(aligned.tokens[first].word, phrases[first], vertex.symbol)
            if vertex.symbol in offer.symbols and len(offer.symbols) > 1:
                choices.append((first, offer.symbols.index(vertex.symbol)))
                offers.append(offer)
    rows = {graph.vertices[index].tokens[0]: row for row, index in enumerate(mains)}
    satellites = [
        (rows[vertex.tokens[0]], vocabulary.satellite_ids[vertex.symbol])
        for vertex in graph.vertices
        if vertex.satellite and vertex.tokens[0] in rows
    ]
    usual = np.zeros((len(mains), len(vocabulary.satellites), 2), np.float16)
    for at, row in rows.items():
        own = [vocabulary.satellites[satellite] for host, satellite in satellites if host == row]
        usual[row] = inputs.usual_satellites(aligned.tokens[at].word, graph.vertices[mains[row]].symbol, own)
    evidence = np.array([offer.evidence for offer in offers], np.float16)
    evidence = evidence.reshape(-1, MOST_CANDIDATES, EVIDENCE + GOLD_EVIDENCE)
    if aligned.example.silver:
        # How far to trust gold's counts is learned from gold alone.
        evidence[..., EVIDENCE:], usual[..., 1] = 0, 0
    written = [
        (arc.source, arc.target) if arc.upward else (arc.target, arc.source) for arc in graph.arcs if arc.role != SAME
    ]
    written += [] if graph.root is None else [(graph.root, EMPTY)]
    steps, pushes, arcs = _follow_oracle(graph, vocabulary, size)
    return Encoded(
        read=read,
        words=np.column_stack([ids, np.full_like(tags, aligned.example.silver), tags]),
        choices=_table(choices, 2),
        candidate_ids=np.array([offer.ids for offer in offers], np.int32).reshape(-1, MOST_CANDIDATES, 3),
        candidate_evidence=evidence,
        names=_table(names, 3),
        mains=vertices[mains],
        satellites=_table(satellites, 2),
        usual_satellites=usual,
        vertices=vertices,
        edges=_table([(arc.source, arc.target) for arc in graph.arcs], 2) + 1,
        parents=_table(written, 2) + 1,
        steps=_table(steps, 10),
        pushes=_table(pushes, 3 + size),
        arcs=_table(arcs, 18),
    )


def _follow_oracle(graph: ConceptGraph, vocabulary: Vocabulary, size: int) -> tuple[list[Row], list[Row], list[Row]]:
    count = len(graph.vertices)
    places = [vertex.tokens[0] for vertex in graph.vertices]
    actions = oracle(count, graph.arcs, size)
    state = State.initial(count, size)
    steps: list[Row] = []
    pushes: list[Row] = []
    arcs: list[Row] = []
    for at, action in enumerate(actions):
        configuration = state.configuration
        if isinstance(action, Pop) and configuration.shifted < count:
            steps.append((0, *state.step_row()))
            state = state.pop()
        elif isinstance(action, PushIndex):
            newest = configuration.shifted
            pushes.append((len(steps), action.slot, newest + 1, *[concept + 1 for concept in configuration.cache]))
            steps.append((1 if configuration.stack else IGNORED, *state.step_row()))
            state = state.push(action.slot)
            following = at + 1
            for slot in reversed(range(size - 1)):
                if (other := state.configuration.cache[slot]) == EMPTY:
                    continue
                row = state.arc_row(newest, other, slot, places[newest] - places[other])
                made, label = actions[following], -1
                if isinstance(made, MakeArc) and made.slot == slot:
                    role = vocabulary.role_ids[made.role]
                    state, label, following = state.connect(made, role), 2 * role + made.left, following + 1
                arcs.append((len(steps) - 1, label, *row))
    return steps, pushes, arcs


def _table(rows: Sequence[Row], columns: int) -> Ids:
    return np.array(rows, dtype=np.int32).reshape(-1, columns)
