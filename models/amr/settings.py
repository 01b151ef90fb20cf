"""What is fixed when a model is first trained: its shape, and the symbols that it has numbers for."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

Attention = Literal["hard", "soft"]

DEFAULT_BASE = "sentence-transformers/all-MiniLM-L6-v2"
UNKNOWN = 0


@dataclass(frozen=True)
class Settings:
    """`layers` are the frozen encoder's layers that the parser reads; `features` are those of the transition state."""

    base: str = DEFAULT_BASE
    layers: tuple[int, ...] = (2, 5)
    cache_size: int = 7
    attention: Attention = "hard"
    features: bool = True

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Settings":
        return cls(**{**stored, "layers": tuple(stored["layers"])})


@dataclass(frozen=True)
class Vocabulary:
    """Lemmas and concepts count from 1, as 0 is for the unknown. The other lists are the classes of outputs."""

    lemmas: list[str]
    concepts: list[str]
    satellites: list[str]
    entity_types: list[str]
    roles: list[str]

    @cached_property
    def lemma_ids(self) -> dict[str, int]:
        return {lemma: number for number, lemma in enumerate(self.lemmas, 1)}

    @cached_property
    def concept_ids(self) -> dict[str, int]:
        return {concept: number for number, concept in enumerate(self.concepts, 1)}

    @cached_property
    def satellite_ids(self) -> dict[str, int]:
        return {concept: number for number, concept in enumerate(self.satellites)}

    @cached_property
    def type_ids(self) -> dict[str, int]:
        return {label: number for number, label in enumerate(self.entity_types)}

    @cached_property
    def role_ids(self) -> dict[str, int]:
        return {role: number for number, role in enumerate(self.roles)}
