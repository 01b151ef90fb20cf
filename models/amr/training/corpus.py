"""Aligning a whole corpus, and the tables that come of it."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import partial

from textloop.models.amr.aligner import Aligner
from textloop.models.amr.categories import collapse_entities, split_mentions
from textloop.models.amr.features import core_bit
from textloop.models.amr.graph import FRACTION, ConceptGraph, Kind, Vertex, from_penman
from textloop.models.amr.lexicon import Lexicon
from textloop.models.amr.tokens import Token, letters, spelled, tokenize, without_punctuation
from textloop.models.amr.values import read_number
from textloop.models.progress import Progress, silent
from textloop.models.spreading import spread

Counts = dict[str, dict[str, int]]

EM_ROUNDS = 5
WEAKEST_LINK = 0.03
LONGEST_EXAMPLE = 120  # tokens
BARE_SHARE = 0.12
_NULL = ""
_WITH_ADJECTIVES = ("country", "continent", "state", "world-region", "country-region", "religious-group")


@dataclass(frozen=True)
class Example:
    """A sentence and its graph. `source` tells the files apart; silver graphs came from another parser."""

    text: str
    penman: str
    source: int = 0
    silver: bool = False


@dataclass(frozen=True)
class Aligned:
    """An example with each vertex on its words."""

    example: Example
    tokens: tuple[Token, ...]
    graph: ConceptGraph


def with_bare_copies(examples: Sequence[Example], seed: int) -> list[Example]:
    """Take case and punctuation from some sentences, and from a copy of each short question and command."""
    rng = random.Random(seed)
    mixed = []
    for example in examples:
        bare = replace(example, text=without_punctuation(example.text))
        asks = len(example.text) < 90 and ("amr-unknown" in example.penman or "imperative" in example.penman)
        drawn = rng.random() < BARE_SHARE
        if bare == example or "multi-sentence" in example.penman or not (asks or drawn):
            mixed.append(example)
        else:
            mixed += [bare] if example.silver and not asks else [example, bare]
    return mixed


def align_corpus(
    examples: Sequence[Example], lexicon: Lexicon, progress: Progress = silent
) -> tuple[list[Aligned], Lexicon]:
    """Align by rule, learn the translation table from what is left over, and finish with it."""
    begun = []
    for at, aligner in enumerate(spread(partial(_begin, lexicon=lexicon), examples)):
        begun += [(examples[at], aligner)] if aligner else []
        progress("Aligning", at + 1, len(examples))
    lexicon = replace(lexicon, links=lexicon.links | _learn_links([aligner for _, aligner in begun]))
    return list(spread(lambda pair: finish(*pair, lexicon), begun)), lexicon


def _begin(example: Example, lexicon: Lexicon) -> Aligner | None:
    tokens = tokenize(example.text)
    return Aligner(from_penman(example.penman), tokens, lexicon) if 0 < len(tokens) <= LONGEST_EXAMPLE else None


def finish(example: Example, aligner: Aligner, lexicon: Lexicon) -> Aligned:
    """Complete an alignment, and put the graph in the shape that the parser builds."""
    graph = split_mentions(collapse_entities(aligner.finish(lexicon)), aligner.words)
    vertices = tuple(_as_learned(vertex, aligner.words) for vertex in graph.vertices)
    return Aligned(example, tuple(aligner.tokens), replace(graph, vertices=vertices))


def _as_learned(vertex: Vertex, words: Sequence[str]) -> Vertex:
    """A number that no rule reads from its word (`half`, `last`) is learned as a concept is, not copied."""
    if not vertex.tokens or words[vertex.tokens[0]] == vertex.label:
        return vertex
    unread = vertex.kind == Kind.NUMBER and not read_number(words, vertex.tokens[0])
    fraction = vertex.kind == Kind.STRING and FRACTION.fullmatch(vertex.label)
    return vertex._replace(kind=Kind.SYMBOL) if unread or fraction else vertex


def _learn_links(aligners: Sequence[Aligner]) -> dict[str, dict[str, float]]:
    """IBM Model 1 over the words and vertices that the rules left."""
    pairs = []
    occurrences: Counter[str] = Counter()
    for aligner in aligners:
        words = [_NULL, *(aligner.words[at] for at in aligner.loose_tokens())]
        occurrences.update(words)
        pairs += [(aligner.key(index), words) for index in aligner.loose_vertices()]
    chances: dict[tuple[str, str], float] = defaultdict(lambda: 1.0)
    expected: dict[tuple[str, str], float] = {}
    for _ in range(EM_ROUNDS):
        expected = defaultdict(float)
        for key, words in pairs:
            weights = [chances[word, key] for word in words]
            total = sum(weights)
            for word, weight in zip(words, weights, strict=True):
                expected[word, key] += weight / total
        # The added occurrences keep a rare word from claiming whatever stood in its one sentence.
        chances = {pair: count / (occurrences[pair[0]] + 2) for pair, count in expected.items()}
    links: dict[str, dict[str, float]] = defaultdict(dict)
    for (word, key), count in expected.items():
        if word and count >= 1.5 and chances[word, key] >= WEAKEST_LINK:
            links[word][key] = round(chances[word, key], 3)
    return dict(links)


def count_tables(corpus: Sequence[Aligned], lexicon: Lexicon) -> Lexicon:
    """Add to a lexicon what a corpus shows of words, concepts and names."""
    gold = [aligned for aligned in corpus if not aligned.example.silver]
    seen, satellites = _count_concepts(corpus, lexicon.seen, lexicon.satellites)
    seen_in_gold, satellites_in_gold = _count_concepts(gold, lexicon.seen_in_gold, lexicon.satellites_in_gold)
    arguments = dict(lexicon.arguments)
    for aligned in gold:
        for arc in aligned.graph.arcs:
            if (frame := aligned.graph.vertices[arc.source].label) in arguments:
                arguments[frame] |= core_bit(arc.role)
    return replace(
        _count_names(corpus, lexicon),
        seen=seen,
        seen_in_gold=seen_in_gold,
        satellites=satellites,
        satellites_in_gold=satellites_in_gold,
        arguments=arguments,
    )


def _count_concepts(corpus: Sequence[Aligned], seen: Counts, satellites: Counts) -> tuple[Counts, Counts]:
    seen, satellites = deepcopy(seen), deepcopy(satellites)
    for aligned in corpus:
        placed = [vertex for vertex in aligned.graph.vertices if vertex.tokens]
        beside = dict.fromkeys((vertex.tokens[0], vertex.symbol) for vertex in placed if vertex.satellite)
        for vertex in placed:
            if vertex.kind in (Kind.CONCEPT, Kind.SYMBOL) and not vertex.satellite:
                word = aligned.tokens[vertex.tokens[0]].word
                _add(seen, word, vertex.symbol)
                for at, satellite in beside:
                    if at == vertex.tokens[0]:
                        _add(satellites, f"{word} {vertex.symbol}", satellite)
    return seen, satellites


def _add(counts: Counts, key: str, symbol: str) -> None:
    row = counts.setdefault(key, {})
    row[symbol] = row.get(symbol, 0) + 1


def _count_names(corpus: Sequence[Aligned], lexicon: Lexicon) -> Lexicon:
    spellings: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    types: dict[str, Counter[str]] = defaultdict(Counter)
    for aligned in corpus:
        for vertex in aligned.graph.vertices:
            if vertex.kind == Kind.NAME and vertex.tokens and not vertex.satellite:
                typed = letters(spelled([aligned.tokens[at] for at in vertex.tokens]))
                spellings[typed][() if letters(vertex.name) == typed else vertex.name] += 1
                types[typed][vertex.label] += 1
    usual = {typed: row.most_common(1)[0] for typed, row in spellings.items()}
    commonest = {typed: row.most_common(1)[0] for typed, row in types.items()}
    typed_as = {typed: label for typed, (label, count) in commonest.items() if count > 1 and label != "name"}
    respelled = {
        typed: list(name)
        for typed, (name, count) in usual.items()
        if name and count > 1 and typed_as.get(typed) in _WITH_ADJECTIVES and _is_alias(typed, count)
    }
    return replace(lexicon, spellings=lexicon.spellings | respelled, entity_types=lexicon.entity_types | typed_as)


def _is_alias(typed: str, count: int) -> bool:
    """A people's adjective, or a spelling too common to be a slip of the parser that made the silver graphs."""
    return count >= 8 or typed.removesuffix("s").endswith(("an", "ese", "ish", "i", "ch"))


def align_one(example: Example, lexicon: Lexicon) -> Aligned | None:
    """Align with tables that are already learned. None for a sentence that training would pass over."""
    aligner = _begin(example, lexicon)
    return finish(example, aligner, lexicon) if aligner else None
