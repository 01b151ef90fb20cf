"""One pass of a cross-encoder over (question, sentence), and everything that is kept from it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from tokenizers import Encoding

from textloop.models.encoder.base import base_config, base_folder, base_tensors, mapped_tensor
from textloop.models.encoder.fast import load_encoder
from textloop.models.xnet.vectors import Floats, recall, unit_rows

MS_MARCO = "cross-encoder/ms-marco-MiniLM-L6-v2"
_CHUNK = 128  # pairs whose token states are held at once


@dataclass(frozen=True)
class PairStates:
    """A row for each sentence."""

    rows: Floats

    @property
    def relevance(self) -> Floats:
        """The cross-encoder's own logit."""
        return self.rows[:, 0]

    @property
    def alignment(self) -> Floats:
        return self.rows[:, 1:3]

    @property
    def vectors(self) -> Floats:
        return self.rows[:, 3:]

    @property
    def question(self) -> Floats:
        """One row: the question as it reads beside this document, which is its mean over all the pairs."""
        return np.asarray(self.vectors.mean(0, keepdims=True))


class PairEncoder:
    """Keeps the first token's state from the last layer and from a middle one; pooling more tokens only overfits."""

    def __init__(self, base: str) -> None:
        self.base = base
        depth = base_config(base)["num_hidden_layers"]
        self._encoder = load_encoder(base, layers=(2 * depth // 3, -1), first_only=True)
        self._width = self._encoder.width // 2
        self.width = 2 * self._width
        readable = (base_folder(base) / "model.safetensors").is_file()
        self._head = base_tensors(base, "pooler.", "classifier.") if readable else {}
        self._words = np.zeros((self._encoder.tokenizer.get_vocab_size(), 1), np.float32)
        if readable and base_config(base).get("model_type") == "bert":
            self._words = mapped_tensor(base, "embeddings.word_embeddings.weight")
        # One stretch of common words stands for all, so that the rest of the table stays on disk.
        self._mean_word = self._words[len(self._words) // 16 : len(self._words) // 8 + 1].mean(0)

    def read(self, question: str, sentences: Sequence[str]) -> PairStates:
        """Encode the question with each sentence."""
        return PairStates(recall(self.base, [(question, sentence) for sentence in sentences], self._encode))

    def word_vectors(self, words: Sequence[str]) -> Floats:
        """The encoder's input embeddings, less their mean. A word that is not one token has zeros."""
        ids = np.array([self._encoder.tokenizer.token_to_id(word) or 0 for word in words])
        return np.asarray((self._words[ids] - self._mean_word) * (ids > 0)[:, None])

    def _encode(self, pairs: list[tuple[str, str]]) -> Floats:
        rows: list[Floats] = []
        for start in range(0, len(pairs), _CHUNK):
            encodings = self._encoder.tokenize(pairs[start : start + _CHUNK])
            rows.extend(map(self._pool, encodings, self._encoder.states(encodings)))
        return np.stack(rows)

    def _pool(self, encoding: Encoding, states: Floats) -> Floats:
        middle, last = states[:, : self._width], states[:, self._width :]
        parts = encoding.sequence_ids
        # A text of nothing but control characters has no tokens; the first token stands in.
        asked, told = ([at for at, part in enumerate(parts) if part == side] or [0] for side in (0, 1))
        best = (unit_rows(middle[asked]) @ unit_rows(middle[told]).T).max(1)
        numbers = np.array([self._relevance(last[0]), best.mean(), best.min()], np.float32)
        return np.concatenate([numbers, last[0], middle[0]])

    def _relevance(self, first: Floats) -> float:
        """BERT's classification head. A base without one gives 0, and the network learns from its states."""
        head = self._head
        if not {"pooler.dense.weight", "classifier.weight"} <= head.keys():
            return 0.0
        pooled = np.tanh(head["pooler.dense.weight"] @ first + head["pooler.dense.bias"])
        return float(head["classifier.weight"][-1] @ pooled + head["classifier.bias"][-1])


@cache
def pair_encoder(base: str) -> PairEncoder:
    """The one encoder that all systems on `base` share."""
    return PairEncoder(base)
