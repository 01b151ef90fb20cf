"""What goes into a classifier, what comes out, and what it learns from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True)
class Utterance:
    """A text and, from a speech recogniser, its other hypotheses, best first."""

    text: str
    alternatives: tuple[str, ...] = ()

    @property
    def hypotheses(self) -> tuple[str, ...]:
        """The text, then its alternatives, each once."""
        return tuple(dict.fromkeys((self.text, *self.alternatives)))


@dataclass(frozen=True)
class Prediction:
    """A probability for each label, in the model's order of labels."""

    scores: Mapping[str, float]

    @property
    def label(self) -> str:
        """The likeliest label."""
        return max(self.scores, key=self.scores.__getitem__)

    @property
    def confidence(self) -> float:
        """The probability of the likeliest label."""
        return max(self.scores.values())


@dataclass(frozen=True)
class Example:
    """A labelled text. `unjudged` is a label that its source could not give, such as "neutral"
    in a two-class corpus: training says nothing for or against it. Where there are `scores`,
    a teacher's probability for each label, training aims at those instead."""

    text: str
    label: str
    corrected: str | None = None
    alternatives: tuple[str, ...] = ()
    unjudged: str | None = None
    scores: tuple[float, ...] = ()

    @property
    def utterance(self) -> Utterance:
        """The input without the answer."""
        return Utterance(self.text, self.alternatives)


class Classifier(Protocol):
    """One way of labelling texts."""

    @property
    def labels(self) -> tuple[str, ...]:
        """Every label that it can give."""

    def predict(self, batch: Sequence[Utterance]) -> list[Prediction]:
        """One prediction for each utterance, in order."""
