"""A base encoder's files, read without torch: its settings, tokenizer and weights.

A base is a hub name or a folder. `REPO:6` is that encoder cut after its sixth layer, and `REPO@REVISION:6` a
certain revision of it.
"""

import json
import re
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from tokenizers import Tokenizer

from textloop.models.encoder.pins import PINS, Pin
from textloop.models.errors import InputError
from textloop.models.hub import fetch

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
E5_SMALL = "intfloat/e5-small-v2"
_COUNTS_FROM_PADDING = re.compile("roberta|camembert|mpnet|longformer|data2vec|ibert|luke|xmod")
_CUT = re.compile(r":(\d+)$")


@cache
def base_folder(base: str) -> Path:
    """The folder that holds the base's files, downloaded if need be. A base of the bundled models is pinned."""
    name = _CUT.sub("", base)
    if not (pin := PINS.get(name)):
        return fetch(name)
    folder = fetch(f"{name}@{pin.revision}", tuple(pin.files))
    pin.check(folder, name)
    return folder


def cut_after(base: str, layer: int) -> str:
    """The base without the layers above `layer`. Only BERT is cut: some others normalize their last layer's states."""
    return f"{_CUT.sub('', base)}:{layer}" if base_config(base).get("model_type") == "bert" else base


def base_pin(base: str) -> Pin:
    """The base's revision and hashes, for a model's folder."""
    return Pin.of(base_folder(base))


def pinned_base(base: str, pin: Pin) -> str:
    """A name for the base that has exactly these files, which are checked."""
    name = _CUT.sub("", base)
    if pin.revision and pin != PINS.get(name) and not Path(name).is_dir():
        base = base.replace(name, name := f"{name.partition('@')[0]}@{pin.revision}", 1)
        fetch(name, tuple(pin.files))
    pin.check(base_folder(base), name)
    return base


@cache
def base_config(base: str) -> dict[str, Any]:
    """The base's config.json. `num_hidden_layers` is the number of layers kept."""
    config = dict(json.loads((base_folder(base) / "config.json").read_bytes()))
    depth = config.get("num_hidden_layers") or config.get("n_layers")
    if cut := _CUT.search(base):
        if not 0 < int(cut[1]) <= (depth or 0):
            raise InputError(f"{base}: this encoder cannot be cut after layer {cut[1]}; it has {depth or 'no'} layers.")
        depth = int(cut[1])
    return config | {"num_hidden_layers": depth}


def base_tensors(base: str, *prefixes: str) -> dict[str, NDArray[np.float32]]:
    """The weights whose names start with any of `prefixes`, named as in a bare encoder (no leading "bert.")."""
    wrapper = base_config(base).get("model_type", "") + "."
    found = {}
    with safe_open(base_folder(base) / "model.safetensors", framework="numpy") as file:
        for key in file.keys():  # noqa: SIM118 - not a dict
            name = key.removeprefix(wrapper).replace("Norm.gamma", "Norm.weight").replace("Norm.beta", "Norm.bias")
            if name.startswith(prefixes):
                found[name] = file.get_tensor(key).astype(np.float32, copy=False)
    return found


def mapped_tensor(base: str, name: str) -> NDArray[np.float32]:
    """One weight, left on disk until its rows are read. Safetensors' own reader would copy the whole of it."""
    path = base_folder(base) / "model.safetensors"
    with path.open("rb") as file:
        header = json.loads(file.read(length := int.from_bytes(file.read(8), "little")))
    entry = header.get(name) or header[f"{base_config(base).get('model_type')}.{name}"]
    if entry["dtype"] != "F32":
        return base_tensors(base, name)[name]
    return np.asarray(np.memmap(path, np.float32, "r", 8 + length + entry["data_offsets"][0], tuple(entry["shape"])))


@cache
def base_tokenizer(base: str) -> Tokenizer:
    """The base's tokenizer, set neither to pad nor to cut."""
    folder = base_folder(base)
    if (folder / "tokenizer.json").is_file():
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    else:
        from textloop.models.pretrained import load_tokenizer

        converted = getattr(load_tokenizer(folder, base), "backend_tokenizer", None)
        if converted is None:
            raise InputError(f"{base} cannot be a base: its tokenizer does not tell where each token lies in the text.")
        tokenizer = converted
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


def token_limit(base: str) -> int:
    """The most tokens that one pass may read. RoBERTa's 514 positions hold 512, and BERTweet's 130 hold 128."""
    config = base_config(base)
    skipped = (config.get("pad_token_id") or 1) + 1 if _COUNTS_FROM_PADDING.search(config.get("model_type", "")) else 0
    return min(int(config.get("max_position_embeddings", 512 + skipped)) - skipped, 512)
