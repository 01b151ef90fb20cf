"""The trained model folder: `model.json` and `weights.safetensors`, never pickle.

A folder holds only what training changed. Large matrices of its own are stored in 8 bits with a scale for each row.
A fine-tuned encoder is stored as its difference from the base, which is small and smooth enough for 4 bits.
"""

import hashlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from textloop.models.atomic import write_atomically
from textloop.models.encoder.base import base_pin, pinned_base
from textloop.models.encoder.pins import Pin
from textloop.models.errors import InputError

Tensors = Mapping[str, NDArray[Any]]

FORMAT_VERSION = 1
CONFIG_FILE = "model.json"
WEIGHTS_FILE = "weights.safetensors"
SMALLEST_QUANTIZED = 8192
_OWN, _DELTA, _SCALE = "own/", "delta/", "scale/"


def save_model(
    folder: Path,
    task: str,
    config: Mapping[str, Any],
    tensors: Tensors,
    deltas: Tensors | None = None,
    delta_bits: int = 4,
) -> None:
    """Write a model folder. Each file appears whole or not at all. A `base` among the settings gets its files recorded.

    Give `delta_bits` 8 for a model that continued from a saved one: it started on the 4-bit grid, and rounding to that
    grid again would undo a gentle fine-tuning.
    """
    stored: dict[str, NDArray[Any]] = {}
    for prefix, group, bits in ((_OWN, tensors, 8), (_DELTA, deltas or {}, delta_bits)):
        for name, array in group.items():
            stored |= _pack(prefix + name, np.asarray(array, order="C"), bits)
    header = {"format": FORMAT_VERSION, "task": task, "config": config}
    for settings in _naming_base(config):
        header["base"] = {"name": settings["base"], **asdict(base_pin(settings["base"]))}
    folder.mkdir(parents=True, exist_ok=True)
    write_atomically(folder / WEIGHTS_FILE, save(stored))
    write_atomically(folder / CONFIG_FILE, (json.dumps(header, ensure_ascii=False) + "\n").encode())


def read_header(folder: Path) -> dict[str, Any]:
    """All of `model.json`."""
    try:
        header = json.loads((folder / CONFIG_FILE).read_bytes())
        return {**header, "format": int(header["format"]), "task": header["task"], "config": dict(header["config"])}
    except OSError:
        raise InputError(f"{folder}: no {CONFIG_FILE} here. Give a folder that `textloop train` wrote.") from None
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{folder / CONFIG_FILE}: damaged, or not written by `textloop train`.") from None


def read_config(folder: Path, task: str) -> dict[str, Any]:
    """The settings saved with a model, once the folder is known to suit this task and this release.

    If the folder recorded its base, its files are checked, and wherever the settings name it they name that revision.
    """
    header = read_header(folder)
    version, trained_for = header["format"], header["task"]
    if version > FORMAT_VERSION:
        raise InputError(f"{folder}: model format {version} is newer than this release reads. Upgrade Textloop.")
    if trained_for != task:
        raise InputError(f"{folder}: this model was trained for {trained_for}, not for {task}.")
    config: dict[str, Any] = header["config"]
    if recorded := header.get("base"):
        try:
            pin = Pin(recorded["revision"], dict(recorded["files"]))
        except (KeyError, TypeError, ValueError):
            raise InputError(f"{folder / CONFIG_FILE}: the record of its base is damaged.") from None
        for settings in _naming_base(config):
            settings["base"] = pinned_base(settings["base"], pin)
    return config


def _naming_base(config: Mapping[str, Any]) -> list[Any]:
    """The settings that name an encoder: all of them, or their group `settings`."""
    return [group for group in (config, config.get("settings")) if isinstance(group, Mapping) and group.get("base")]


def read_tensors(folder: Path) -> dict[str, NDArray[Any]]:
    """The model's own tensors."""
    return dict(packed_tensors(folder))


def packed_tensors(folder: Path) -> Tensors:
    """The same in a quarter of the memory, for a caller that needs each once."""
    return Packed(folder, _OWN)


def read_deltas(folder: Path) -> Tensors:
    """What fine-tuning added to the base encoder's weights; empty for a frozen encoder."""
    return Packed(folder, _DELTA)


class Packed(Tensors):
    """Tensors that stay as `stored`, and are unpacked each time that one is asked for."""

    def __init__(self, folder: Path, prefix: str) -> None:
        try:
            with safe_open(folder / WEIGHTS_FILE, framework="numpy") as file:
                keys = [key for key in file.keys() if key.removeprefix(_SCALE).startswith(prefix)]  # noqa: SIM118
                self.stored = {key.replace(prefix, "", 1): file.get_tensor(key) for key in keys}
        except (OSError, SafetensorError) as error:
            raise InputError(f"{folder / WEIGHTS_FILE}: missing or damaged ({error}).") from None

    def __getitem__(self, name: str) -> NDArray[Any]:
        return _unpack(self.stored[name], self.stored.get(_SCALE + name))

    def __iter__(self) -> Iterator[str]:
        return (name for name in self.stored if not name.startswith(_SCALE))

    def __len__(self) -> int:
        return sum(1 for _ in self)


def digest_of(tensors: Tensors) -> str:
    """A digest of the tensors' names and values. Packed ones are not unpacked for it."""
    digest, stored = hashlib.sha256(), tensors.stored if isinstance(tensors, Packed) else tensors
    for name in sorted(stored):
        digest.update(name.encode())
        digest.update(np.ascontiguousarray(stored[name]).data)
    return digest.hexdigest()


def _pack(key: str, array: NDArray[Any], bits: int) -> dict[str, NDArray[Any]]:
    if array.dtype.kind != "f" or array.ndim < 2 or array.size < SMALLEST_QUANTIZED:
        return {key: array}
    rows = array.reshape(len(array), -1).astype(np.float32)
    nibbles = bits == 4 and array.shape[-1] % 2 == 0
    scale = np.maximum(np.abs(rows).max(axis=1), 1e-12) / (7 if nibbles else 127)
    levels = np.rint(rows / scale[:, None]).astype(np.int8).reshape(array.shape)
    if nibbles:
        raised = (levels + 8).astype(np.uint8)
        return {key: raised[..., 0::2] << 4 | raised[..., 1::2], _SCALE + key: scale}
    return {key: levels, _SCALE + key: scale}


def _unpack(levels: NDArray[Any], scale: NDArray[Any] | None) -> NDArray[Any]:
    if scale is None:
        return levels
    if levels.dtype == np.uint8:
        levels = np.stack([levels >> 4, levels & 15], axis=-1).reshape(*levels.shape[:-1], -1).astype(np.int8) - 8
    return np.asarray(levels * scale.reshape(-1, *[1] * (levels.ndim - 1)), dtype=np.float32)
