"""From the logits of texts to the predictions for utterances."""

from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from models.classification.data import Prediction, Utterance
from models.classification.nbest import pooling_weights

Logits = NDArray[np.float64]
CHUNK = 256
"""Texts whose token vectors are held at once."""


def pooled_logits(score: Callable[[Sequence[str]], NDArray[np.float32]], batch: Sequence[Utterance]) -> Logits:
    """Utterances x labels: `score` of each text, averaged over its hypotheses where it has several."""
    texts = [text for utterance in batch for text in utterance.hypotheses]
    logits = np.concatenate([score(texts[at : at + CHUNK]) for at in range(0, len(texts), CHUNK)], dtype=np.float64)
    if len(texts) == len(batch):
        return logits
    bounds = pairwise(accumulate((len(utterance.hypotheses) for utterance in batch), initial=0))
    return np.array([pooling_weights(end - start) @ logits[start:end] for start, end in bounds])


def softmax(logits: Logits) -> Logits:
    """Each row as probabilities."""
    raised = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(raised / raised.sum(axis=-1, keepdims=True))


def predictions(labels: Sequence[str], logits: Logits) -> list[Prediction]:
    """One prediction for each row."""
    return [Prediction(dict(zip(labels, row, strict=True))) for row in softmax(logits).tolist()]
