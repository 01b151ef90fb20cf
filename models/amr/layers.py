"""Layers that both halves of the network use."""

from contextlib import nullcontext

import torch
from torch import Tensor, nn

from textloop.models.training import half_precision

MASKED = -1e4


def embedding(count: int, width: int, scale: float = 0.3) -> nn.Embedding:
    """A table whose rows start small, so that rare ones add little noise."""
    table = nn.Embedding(count, width)
    nn.init.normal_(table.weight, std=scale)
    return table


class Dropout(nn.Module):
    """Drops the same units all along a sequence, which also spares most of the random numbers."""

    def __init__(self, rate: float = 0.2) -> None:
        super().__init__()
        self.rate = rate

    def forward(self, states: Tensor) -> Tensor:
        if not self.training:
            return states
        kept = states.new_empty(len(states), 1, states.shape[-1]).bernoulli_(1 - self.rate)
        return states * (kept / (1 - self.rate))


class BiLSTM(nn.Module):
    """A residual BiLSTM layer. It reverses each sequence itself, as packed sequences miss the CPU's fused kernel."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.ahead = nn.LSTM(width, width // 2, batch_first=True)
        self.back = nn.LSTM(width, width // 2, batch_first=True)
        self.norm = nn.LayerNorm(width)
        self.dropout = Dropout()

    def forward(self, states: Tensor, lengths: Tensor) -> Tensor:
        count, longest, _ = states.shape
        places = torch.arange(longest, device=states.device)
        mirrored = torch.where(places < lengths[:, None], lengths[:, None] - 1 - places, places)
        order = (mirrored + longest * torch.arange(count, device=states.device)[:, None]).flatten()

        def reverse(sequences: Tensor) -> Tensor:
            return sequences.flatten(0, 1).index_select(0, order).view(count, longest, -1)

        with half_precision() if self.training and states.is_cpu else nullcontext():
            read = torch.cat([self.ahead(states)[0], reverse(self.back(reverse(states))[0])], dim=-1)
        normed: Tensor = self.dropout(self.norm(states + 2 * read))
        return normed
