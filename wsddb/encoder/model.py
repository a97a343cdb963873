"""A model is one folder: an encoder's adapter, the senses' starting vectors and the weights."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from wsddb.errors import ResourceError

SHIPPED = Path(__file__).with_name("weights")
MANIFEST, ADAPTER, SENSES = "manifest.json", "adapter.safetensors", "senses.safetensors"
WEIGHTS, EXAMPLES = "weights.json", "examples.safetensors"
BASE_WEIGHTS, TOKENIZER = "model.safetensors", "tokenizer.json"
KEPT = ":kept"


def model_folder() -> Path:
    """The one that WSDDB_MODEL names, or else the one that wsddb carries."""
    return Path(os.environ.get("WSDDB_MODEL") or SHIPPED).expanduser()


@dataclass(frozen=True)
class Manifest:
    identity: str
    """Changes with the pretrained model or the adapter."""
    model: str
    """The pretrained model's name on its hub."""
    revision: str
    checksums: dict[str, str]
    """The SHA-256 of each of the pretrained model's files."""
    heads: int
    trained_on: dict[str, str]
    """The name and the fingerprint of each document that the vectors already account for."""

    @classmethod
    def read(cls, weights: Path | None = None) -> Manifest:
        weights = weights or model_folder()
        try:
            return cls(**json.loads((weights / MANIFEST).read_bytes()))
        except (OSError, ValueError, TypeError) as error:
            raise _damaged(weights / MANIFEST, error) from error


def read_tensors(path: Path) -> dict[str, np.ndarray]:
    from safetensors import SafetensorError
    from safetensors.numpy import load_file

    try:
        return load_file(path)
    except (OSError, SafetensorError) as error:
        raise _damaged(path, error) from error


def _damaged(path: Path, error: Exception) -> ResourceError:
    remedy = "Install wsddb again" if path.is_relative_to(SHIPPED) else "Check WSDDB_MODEL"
    return ResourceError(f"Cannot read {path}: {error}. {remedy}.")


def adapt(base: dict[str, np.ndarray], weights: Path) -> dict[str, np.ndarray]:
    """Add the adapter to a pretrained model's tensors.

    It holds which heads and neurons are kept, the change to each trained matrix at four bits,
    and all other tensors whole.
    """
    adapter = read_tensors(weights / ADAPTER)
    adapted = narrow(base, adapter)
    for name, tensor in adapter.items():
        stem, _, kind = name.partition(":")
        if kind == "change":
            adapted[stem] = adapted[stem] + dequantise(tensor, adapter[f"{stem}:steps"])
        elif not kind:
            adapted[name] = tensor.astype(np.float32)
    return adapted


def narrow(tensors: dict[str, Any], adapter: dict[str, Any]) -> dict[str, Any]:
    """Keep the listed inputs of each half layer's last matrix, and the rows that make them."""
    narrowed = dict(tensors)
    for key in (key for key in adapter if key.endswith(KEPT)):
        last, kept = key.removesuffix(KEPT), adapter[key]
        narrowed |= {key: kept, f"{last}.weight": tensors[f"{last}.weight"][:, kept]}
        half = last.removesuffix("output.dense")
        is_attention = half.endswith("attention.")
        makers = half + ("self." if is_attention else "intermediate.")
        narrowed |= {name: t[kept] for name, t in tensors.items() if name.startswith(makers)}
    return narrowed


class StartingVectors:
    """What training learned of each synset that shares a word with another."""

    def __init__(self, weights: Path | None = None) -> None:
        weights = weights or model_folder()
        manifest = Manifest.read(weights)
        self.identity = manifest.identity
        tensors = read_tensors(weights / SENSES)
        self._synsets, self._packed, self._steps = (
            tensors[name] for name in ("synsets", "packed", "steps")
        )
        self.width: int = 2 * self._packed.shape[-1]

    def vectors(self, synsets: np.ndarray) -> np.ndarray:
        """Two unit vectors for each synset, to multiply with a word's: float32 [n, 2, width].

        The first is the trained one, the second that of the synset's gloss. Neither carries
        the sense's frequency. A synset is its part of speech (n 1, v 2, a and s 3, r 4) times
        10**8 plus its offset. One whose every word has a single sense gets zeros.
        """
        rows = np.searchsorted(self._synsets, synsets).clip(max=len(self._synsets) - 1)
        known = self._synsets[rows] == synsets
        return dequantise(self._packed[rows], self._steps[rows] * known[:, None])


_MIDDLE = 7.5


def quantise(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Round each row (the last axis, of even length) to 16 even steps. Gives bytes and steps."""
    spread = np.sqrt(np.square(rows).mean(-1, keepdims=True)) + np.finfo(np.float32).tiny

    def levels(steps: np.ndarray) -> np.ndarray:
        return np.clip(np.round(rows / steps + _MIDDLE), 0, 15)

    # A third of the spread suits normally distributed numbers; longer tails want wider steps.
    widths = np.array([0.3, 0.34, 0.4, 0.5, 0.7], np.float32)
    errors = [np.square((levels(w * spread) - _MIDDLE) * w * spread - rows).sum(-1) for w in widths]
    steps = widths[np.argmin(errors, 0)][..., None] * spread
    codes = levels(steps).astype(np.uint8)
    return codes[..., 0::2] | codes[..., 1::2] << 4, steps[..., 0].astype(np.float32)


def dequantise(packed: np.ndarray, steps: np.ndarray) -> np.ndarray:
    rows = np.empty((*packed.shape[:-1], 2 * packed.shape[-1]), np.float32)
    rows[..., 0::2] = packed & 15
    rows[..., 1::2] = packed >> 4
    rows -= _MIDDLE
    rows *= steps[..., None]
    return rows


_load = cache(StartingVectors)


def load_starting_vectors() -> StartingVectors:
    return _load(model_folder())


def read_example_vectors() -> tuple[list[str], np.ndarray]:
    """The keys of the senses that have shipped examples, and the mean vector of each one's."""
    tensors = read_tensors(model_folder() / EXAMPLES)
    return tensors["keys"].tobytes().decode().split(), dequantise(
        tensors["packed"], tensors["steps"]
    )


def load_weights(method: str) -> dict[str, np.ndarray]:
    """What each feature counts for in a method. `training/fit_weights.py` writes them."""
    return _read_weights(method, model_folder())


@cache
def _read_weights(method: str, folder: Path) -> dict[str, np.ndarray]:
    try:
        stored = json.loads((folder / WEIGHTS).read_bytes())[method]
    except (OSError, ValueError, KeyError) as error:
        raise _damaged(folder / WEIGHTS, error) from error
    return {name: np.array(values) for name, values in stored.items()}
