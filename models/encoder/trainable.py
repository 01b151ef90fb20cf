"""Any Hugging Face encoder as a torch module whose upper layers can be fine-tuned."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from textloop.models.encoder.base import base_config, base_folder, base_tokenizer, token_limit
from textloop.models.errors import InputError
from textloop.models.folder import Tensors
from textloop.models.hardware import device


class TrainableEncoder(nn.Module):
    """The embeddings stay frozen, and so do all but the `top_layers` last layers (None trains every layer)."""

    def __init__(self, base: str, top_layers: int | None = None, deltas: Tensors | None = None) -> None:
        super().__init__()
        from transformers import AutoModel, logging

        logging.set_verbosity_error()
        logging.disable_progress_bar()
        self.base = base
        depth = base_config(base)["num_hidden_layers"]
        cut = {"num_hidden_layers": depth} if depth else {}
        self.model: Any = AutoModel.from_pretrained(base_folder(base), dtype=torch.float32, **cut)
        config = self.model.config
        if config.is_encoder_decoder:
            raise InputError(f"{base} is a sequence-to-sequence model. Give an encoder such as BERT or MiniLM.")
        if device() == "cpu" and top_layers != 0:
            self.model.set_attn_implementation("eager")  # The fused kernel's gradient is the slower one there.
        self.hidden_size: int = config.hidden_size
        self.model.requires_grad_(False)
        layers = self.layers
        for layer in layers if top_layers is None else layers[max(len(layers) - top_layers, 0) :]:
            layer.requires_grad_(True)
        self._original = {
            name: weight.detach().clone()
            for name, weight in self.model.named_parameters()
            if weight.requires_grad or name in (deltas or {})
        }
        with torch.no_grad():
            for name, delta in (deltas or {}).items():
                self.model.get_parameter(name).add_(torch.from_numpy(delta))

    @property
    def layers(self) -> list[nn.Module]:
        """The transformer layers, lowest first."""
        stacks = [list(module) for module in self.model.modules() if isinstance(module, nn.ModuleList)]
        return max(stacks, key=len)

    def batch(self, texts: Sequence[str] | Sequence[tuple[str, str]], max_tokens: int = 512) -> dict[str, Tensor]:
        """Padded inputs for `forward`. Training reads at most `max_tokens` of each text."""
        limit = min(max_tokens, token_limit(self.base))
        encodings = base_tokenizer(self.base).encode_batch(list(texts))

        def cut(values: list[int]) -> list[int]:
            return values if len(values) <= limit else [*values[: limit - 1], values[-1]]

        return self.pad([cut(e.ids) for e in encodings], [cut(e.type_ids) for e in encodings])

    def pad(self, ids: Sequence[Sequence[int]], type_ids: Sequence[Sequence[int]]) -> dict[str, Tensor]:
        """Inputs for `forward` from token ids, on this module's device."""

        def padded(rows: Sequence[Sequence[int]], value: int = 0) -> Tensor:
            width = max(map(len, rows))
            return torch.tensor([[*row, *[value] * (width - len(row))] for row in rows], device=self.model.device)

        config = self.model.config
        inputs = {
            "input_ids": padded(ids, config.pad_token_id or 0),
            "attention_mask": padded([[1] * len(row) for row in ids]),
        }
        if getattr(config, "type_vocab_size", 0) > 1:
            inputs["token_type_ids"] = padded(type_ids)
        return inputs

    def forward(self, inputs: dict[str, Tensor]) -> Tensor:
        """The last layer's states: batch x tokens x hidden."""
        states: Tensor = self.model(**inputs).last_hidden_state
        return states

    def deltas(self) -> dict[str, NDArray[np.float32]]:
        """How the weights differ from the base's, for `save_model` and `load_encoder`."""
        changes = {name: self.model.get_parameter(name).detach().cpu() - old for name, old in self._original.items()}
        return {name: change.numpy() for name, change in changes.items() if change.any()}
