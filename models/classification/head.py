"""The layers of `network.py` in numpy, one text at a time, so that labelling needs no torch."""

import numpy as np

from models.classification.shape import ATTENTION_HEADS, BOTTLENECK, HeadShape
from models.encoder.fast import States
from models.folder import Tensors

ATTENTION_SPAN = 512
"""A longer text attends within pieces of this many tokens, as it does in the encoder."""


class ServingHead:
    """A trained head. The label layer is linear, so a mean of logits is the logits of the mean embedding."""

    def __init__(self, shape: HeadShape, tensors: Tensors) -> None:
        self._shape = shape
        self._tensors = {name: np.ascontiguousarray(array.T) for name, array in tensors.items()}
        parts = ["label.weight", "top_label.weight"] if shape.denoising else ["label.weight"]
        self._label = np.concatenate([self._tensors[name] for name in parts])

    def embed(self, states: States) -> States:
        """The vector that the label layer reads, from one text's token vectors."""
        if not self._shape.denoising:
            return _mean(states)
        denoised = self._denoise(states)
        tops = [self._transform(denoised[at : at + ATTENTION_SPAN]) for at in range(0, len(states), ATTENTION_SPAN)]
        return np.concatenate([_mean(denoised), _mean(np.concatenate(tops))])

    def logits(self, embeddings: States) -> States:
        """Texts x labels."""
        logits: States = embeddings @ self._label + self._tensors["label.bias"]
        return logits

    def _denoise(self, states: States) -> States:
        code = states
        for depth in range(2 * len(BOTTLENECK)):
            code = self._linear(code, f"denoiser.layers.{depth}.")
            if (depth + 1) % len(BOTTLENECK):
                code = np.maximum(code, 0)
        return states + code if self._shape.residual else code

    def _transform(self, states: States) -> States:
        states = self._linear(states, "narrow.")
        for layer in (f"transformer.{depth}." for depth in range(self._shape.layers)):
            states = self._norm(states + self._attend(states, layer + "self_attn."), layer + "norm1.")
            wide = np.maximum(self._linear(states, layer + "linear1."), 0)
            states = self._norm(states + self._linear(wide, layer + "linear2."), layer + "norm2.")
        return states

    def _attend(self, states: States, name: str) -> States:
        projected = self._linear(states, name + "in_proj_").reshape(len(states), 3, ATTENTION_HEADS, -1)
        query, key, value = projected.transpose(1, 2, 0, 3)
        scores = query @ key.transpose(0, 2, 1) * query.shape[-1] ** -0.5
        weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
        mixed = weights @ value / weights.sum(axis=-1, keepdims=True)
        return self._linear(mixed.transpose(1, 0, 2).reshape(states.shape), name + "out_proj.")

    def _linear(self, states: States, name: str) -> States:
        result: States = states @ self._tensors[name + "weight"]
        result += self._tensors[name + "bias"]
        return result

    def _norm(self, states: States, name: str) -> States:
        width = states.shape[1]
        centred = states - states.sum(axis=1, keepdims=True) / width
        spread = np.sqrt((centred * centred).sum(axis=1, keepdims=True) / width + 1e-5)
        result: States = centred / spread * self._tensors[name + "weight"] + self._tensors[name + "bias"]
        return result


def _mean(states: States) -> States:
    mean: States = states.sum(axis=0) / len(states)
    return mean
