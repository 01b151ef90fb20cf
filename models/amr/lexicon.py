"""The tables that training derives, and the concepts that they propose for a word."""

import gzip
import json
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from enum import IntEnum
from functools import cached_property
from pathlib import Path

from textloop.models.amr.english import lemma, roots, unnegated
from textloop.models.amr.graph import stem
from textloop.models.atomic import write_atomically
from textloop.models.errors import InputError

LEXICON_FILE = "lexicon.json.gz"
MOST_CANDIDATES = 14
PARTICLE_REACH = 4
_JOINS_WORDS = re.compile(r"-(?!\d\d+$)")  # any hyphen but that of a sense number
_PARTICLES = frozenset({"up", "down", "off", "on", "out", "in", "away", "back", "over", "around", "along", "through"})


class Origin(IntEnum):
    """Why a concept is proposed for a word."""

    PHRASE = 0
    SPLIT_PHRASE = 1
    HYPHENATED = 2
    LEMMA = 3
    WORD = 4
    OWN_FRAME = 5
    RELATED_FRAME = 6
    ROOT = 7
    ROOT_FRAME = 8
    UNNEGATED = 9
    SEEN = 10


Phrase = tuple[str, Origin, tuple[int, ...]]
"""A concept that spans several words, and their indices."""


@dataclass(frozen=True)
class Lexicon:
    """Concepts are held as `Vertex.symbol` gives them."""

    frames: dict[str, list[str]] = field(default_factory=dict)
    """The numbered senses that a word can stand for."""
    links: dict[str, dict[str, float]] = field(default_factory=dict)
    """P(concept | word) for the pairs that no rule explains, from EM."""
    seen: dict[str, dict[str, int]] = field(default_factory=dict)
    """How often each word was aligned to each concept."""
    spellings: dict[str, list[str]] = field(default_factory=dict)
    """Names that AMR spells otherwise than the text does: `swiss` is `Switzerland`."""
    entity_types: dict[str, str] = field(default_factory=dict)
    """The usual type of each name that training met more than once."""
    seen_in_gold: dict[str, dict[str, int]] = field(default_factory=dict)
    """`seen` without the silver graphs, whose habits would outvote the few gold ones."""
    satellites: dict[str, dict[str, int]] = field(default_factory=dict)
    """How often each satellite came with a word and its concept, keyed as `teacher teach-01`."""
    satellites_in_gold: dict[str, dict[str, int]] = field(default_factory=dict)
    arguments: dict[str, int] = field(default_factory=dict)
    """For each frame, a bit for each numbered argument that it can have."""
    lemmas: dict[str, str] = field(default_factory=dict)
    """The lemmas of the words in `seen`, written down because finding them again would slow each start."""

    @classmethod
    def read(cls, folder: Path) -> "Lexicon":
        try:
            return cls(**json.loads(gzip.decompress((folder / LEXICON_FILE).read_bytes())))
        except (OSError, EOFError, ValueError, TypeError, zlib.error):
            raise InputError(f"{folder / LEXICON_FILE}: missing or damaged. Train the model again.") from None

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        tables = asdict(self) | {"lemmas": {word: lemma(word) for word in self.seen}}
        write_atomically(folder / LEXICON_FILE, gzip.compress(json.dumps(tables, sort_keys=True).encode(), mtime=0))

    @cached_property
    def counts(self) -> Counter[str]:
        """How often each concept was seen."""
        counts: dict[str, int] = {}
        for concepts in self.seen.values():
            for concept, count in concepts.items():
                counts[concept] = counts.get(concept, 0) + count
        return Counter(counts)

    def pooled(self, base: str, seen: dict[str, dict[str, int]]) -> Counter[str]:
        """The counts of all the forms of a lemma, in `seen` or `seen_in_gold`."""
        counts: Counter[str] = Counter()
        for word in self._forms.get(base, ()):
            counts.update(seen.get(word, ()))
        return counts

    @cached_property
    def _forms(self) -> dict[str, list[str]]:
        forms: dict[str, list[str]] = defaultdict(list)
        for word in self.seen:
            forms[self.lemmas.get(word) or lemma(word)].append(word)
        return dict(forms)

    @cached_property
    def _phrases(self) -> dict[str, list[str]]:
        starts: dict[str, list[str]] = defaultdict(list)
        known = {frame for frames in self.frames.values() for frame in frames}
        known.update(concept for concept, count in self.counts.items() if count > 1)
        for concept in sorted(filter(_JOINS_WORDS.search, known)):
            starts[concept.partition("-")[0]].append(concept)
        return dict(starts)

    def phrases_at(self, words: Sequence[str], start: int) -> list[Phrase]:
        """The concepts of several words that may begin here: `give-up-07`, `more-than`, `e-mail`."""
        found: dict[str, Phrase] = {}
        for first in dict.fromkeys((words[start], lemma(words[start]))):
            for concept in self._phrases.get(first, ()):
                if taken := match_phrase(stem(concept).split("-"), words, start):
                    apart = taken[-1] - start >= len(taken)
                    found[concept] = concept, Origin.SPLIT_PHRASE if apart else Origin.PHRASE, taken
        if start + 2 < len(words) and words[start + 1] == "-" and (words[start] + words[start + 2]).isalpha():
            joined = f"{words[start]}-{words[start + 2]}"
            found.setdefault(joined, (joined, Origin.HYPHENATED, (start, start + 1, start + 2)))
        return list(found.values())

    @staticmethod
    def is_phrase_of(concept: str, word: str) -> bool:
        """Whether a concept begins with the word and takes more words, unlike AMR's own `have-concession-91`."""
        first, hyphen, rest = stem(concept).partition("-")
        coined = concept.endswith("-91") or rest in ("entity", "quantity", "organization")
        return bool(hyphen) and not coined and first in (word, lemma(word))

    def related(self, word: str) -> dict[str, Origin]:
        """The concepts that a word's spelling suggests, seen or not. The lemma is always among them."""
        base = lemma(word)
        found = {base: Origin.LEMMA}
        found.setdefault(word, Origin.WORD)
        for frame in (*self.frames.get(base, ()), *self.frames.get(word, ())):
            found.setdefault(frame, Origin.OWN_FRAME if stem(frame) in (base, word) else Origin.RELATED_FRAME)
        for forms, plain, framed in (
            (roots(word), Origin.ROOT, Origin.ROOT_FRAME),
            (unnegated(word), Origin.UNNEGATED, Origin.UNNEGATED),
        ):
            for form in forms:
                if self.counts[form] > 1 or (plain == Origin.ROOT and word in (f"{form}ly", f"{form}s")):
                    found.setdefault(form, plain)
                for frame in self.frames.get(form, ()):
                    found.setdefault(frame, framed)
        return found


def match_phrase(parts: Sequence[str], words: Sequence[str], start: int) -> tuple[int, ...]:
    """The indices of the words that spell `parts` from `start` on, or (). A verb's particle may stand apart."""
    taken: list[int] = []
    at = start
    for part in parts:
        if taken and at < len(words) and words[at] == "-":
            taken.append(at)
            at += 1
        reach = PARTICLE_REACH if taken and len(parts) == 2 and part in _PARTICLES else 1
        places = range(at, min(at + reach, len(words)))
        place = next((place for place in places if part in (words[place], lemma(words[place]))), None)
        if place is None:
            return ()
        taken.append(place)
        at = place + 1
    return tuple(taken)
