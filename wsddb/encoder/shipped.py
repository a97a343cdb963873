"""The trained files that wsddb carries: a manifest, an adapter and the senses' vectors."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wsddb.encoder.nibbles import unpack
from wsddb.errors import ResourceError

SHIPPED = Path(__file__).with_name("weights")
MANIFEST, ADAPTER, SENSES = "manifest.json", "adapter.safetensors", "senses.safetensors"
BASE_WEIGHTS, TOKENIZER = "model.safetensors", "tokenizer.json"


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
    trained_on: list[str]

    @classmethod
    def read(cls, weights: Path) -> Manifest:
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
    return ResourceError(f"Cannot read {path}: {error}. Install wsddb again.")


def adapt(base: dict[str, np.ndarray], weights: Path) -> dict[str, np.ndarray]:
    """Add the adapter to a pretrained model's tensors.

    It holds the change to each trained matrix at four bits, and all other tensors whole.
    """
    adapter = read_tensors(weights / ADAPTER)
    adapted = dict(base)
    for name, tensor in adapter.items():
        stem, _, kind = name.partition(":")
        if kind == "change":
            adapted[stem] = base[stem] + unpack(tensor, adapter[f"{stem}:steps"])
        elif not kind:
            adapted[name] = tensor.astype(np.float32)
    return adapted


class StartingVectors:
    """What training learned of each synset that shares a word with another."""

    def __init__(self, weights: Path = SHIPPED) -> None:
        manifest = Manifest.read(weights)
        self.identity = manifest.identity
        self.trained_on = frozenset(manifest.trained_on)
        """The names of SemCor's documents that these vectors already account for."""
        tensors = read_tensors(weights / SENSES)
        self._synsets, self._packed, self._steps = (
            tensors[name] for name in ("synsets", "packed", "steps")
        )

    def vectors(self, synsets: np.ndarray) -> np.ndarray:
        """Two unit vectors for each synset, to multiply with a word's: float32 [n, 2, width].

        The first is the trained one, the second that of the synset's gloss. Neither carries
        the sense's frequency. A synset is its part of speech (n 1, v 2, a and s 3, r 4) times
        10**8 plus its offset. One whose every word has a single sense gets zeros.
        """
        rows = np.searchsorted(self._synsets, synsets).clip(max=len(self._synsets) - 1)
        known = self._synsets[rows] == synsets
        return unpack(self._packed[rows], self._steps[rows] * known[:, None])
