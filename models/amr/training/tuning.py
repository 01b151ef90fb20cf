"""The pretrained encoder as a part of the network that training changes."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from textloop.models.amr.inputs import Ids, word_pieces
from textloop.models.amr.settings import Settings
from textloop.models.amr.tokens import Token
from textloop.models.encoder.base import cut_after, token_limit
from textloop.models.encoder.trainable import TrainableEncoder
from textloop.models.folder import Tensors
from textloop.models.training import half_precision

RATE_BY_WIDTH = 0.05
"""The encoder's learning rate is this over its width: a wider one takes smaller steps."""


def piece_table(base: str, tokens: Sequence[Token]) -> Ids:
    """What `TunedReader` reads: a row for each piece, with its id and its word."""
    encoding, words = word_pieces(base, tokens)
    return np.column_stack([encoding.ids, words]).astype(np.int32)[: token_limit(base)]


class TunedReader(nn.Module):
    """Gives what `inputs.word_vectors` does, with gradients."""

    def __init__(self, settings: Settings, deltas: Tensors) -> None:
        super().__init__()
        self.layers = settings.layers
        self.encoder = TrainableEncoder(cut_after(settings.base, max(self.layers)), deltas=deltas)
        self.width = self.encoder.hidden_size * len(self.layers)
        self.rate = RATE_BY_WIDTH / self.encoder.hidden_size

    def forward(self, pieces: Tensor, lengths: Tensor, longest: int) -> Tensor:
        real = torch.arange(pieces.shape[1], device=pieces.device) < lengths[:, None]
        with half_precision():
            hidden = self.encoder.model(pieces[..., 0], attention_mask=real, output_hidden_states=True).hidden_states
        words = torch.arange(longest, device=pieces.device)
        shares = ((pieces[:, None, :, 1] == words[:, None]) & real[:, None]).float()
        return (
            shares
            / shares.sum(-1, keepdim=True).clamp(min=1)
            @ torch.cat([hidden[at] for at in self.layers], -1).float()
        )
