"""The sense side: a vector for each ambiguous synset, from its definition and its neighbours."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import torch
from scipy import sparse
from torch import nn
from torch.nn import functional

from training.context import Dropout
from training.lexicon import LEMMA_LINKS, SYNSET_LINKS, Lexicon

NEIGHBOURS_PER_KIND = 6
LEXNAMES, FRAMES = 45, 36


def principal(x: torch.Tensor, width: int, flatten: float = 0.5) -> torch.Tensor:
    """The main components of x, their spread evened out in part, with a mean square of 1."""
    x = x.float()
    x = (x - x.mean(0)) / x.std(0).clamp(min=1e-3)
    sample = x[:: max(len(x) // 20_000, 1)]
    variances, axes = torch.linalg.eigh(sample.T @ sample / len(sample))
    x = x @ (axes[:, -width:] / variances[-width:].clamp(min=1e-6) ** (flatten / 2))
    return x / x.square().mean().sqrt()


def link_matrix(lexicon: Lexicon, kind: str) -> sparse.csr_array:
    """Multiplying by this averages over each synset's neighbours of one kind."""
    rows = [synset.links.get(kind, []) for synset in lexicon.synsets]
    starts = np.cumsum([0, *map(len, rows)])
    weights = np.array([1 / len(row) for row in rows for _ in row], np.float32)
    return sparse.csr_array((weights, [i for row in rows for i in row], starts), (len(rows),) * 2)


def neighbour_features(lexicon: Lexicon, glosses: torch.Tensor, width: int = 128) -> torch.Tensor:
    """For each ambiguous synset, the mean gloss vector of each kind of neighbour."""
    small = principal(glosses.flatten(1), width).numpy()
    links = {kind: link_matrix(lexicon, kind) for kind in (*SYNSET_LINKS, *LEMMA_LINKS)}
    means = {kind: matrix @ small for kind, matrix in links.items()}
    sisters = links["above"] @ means["below"] + links["similar"] @ means["similar"]
    cousins = links["derived"] @ (means["above"] + means["derived"])
    columns = [*means.values(), sisters, cousins]
    return torch.cat([torch.from_numpy(column[lexicon.ambiguous]) for column in columns], 1)


def _shares(lexicon: Lexicon, i: int) -> Iterator[tuple[int, float]]:
    """The free vectors that a synset's own is made of, and how much of each."""
    synset, size = lexicon.synsets[i], len(lexicon.synsets)
    yield i, 1.0
    yield size + synset.lexname, 0.5
    for frame in synset.frames:
        yield size + LEXNAMES + frame, 0.5 / len(synset.frames)
    for kind, others in synset.links.items():
        if kind != "opposite" and len(others) <= NEIGHBOURS_PER_KIND:
            for other in others:
                yield other, 0.6 / len(others) ** 0.5
    for height in range(4):
        if "above" not in synset.links:
            break
        parent = synset.links["above"][0]
        if height:
            yield parent, 0.4
        synset = lexicon.synsets[parent]


class SenseNetwork(nn.Module):
    """Related synsets share parameters, so what one learns reaches those that no corpus has."""

    def __init__(
        self, lexicon: Lexicon, features: torch.Tensor, width: int, hidden: int, dropout: float
    ) -> None:
        super().__init__()
        self.width = width
        self.features = nn.Buffer(features.bfloat16(), persistent=False)
        self.dropout = Dropout(dropout)
        self.direct = nn.Linear(features.shape[1], width)
        self.deep = nn.Sequential(
            nn.Linear(features.shape[1], hidden), nn.ReLU(), self.dropout, nn.Linear(hidden, width)
        )
        nodes = len(lexicon.synsets) + LEXNAMES + FRAMES
        self.free = nn.Embedding.from_pretrained(torch.zeros(nodes, width), False, sparse=True)
        rows, columns, weights = zip(
            *(
                (row, node, share)
                for row, i in enumerate(lexicon.ambiguous)
                for node, share in _shares(lexicon, i)
            ),
            strict=True,
        )
        self._shares = sparse.csr_array((np.float32(weights), (rows, columns)))

    def trained_parameters(self) -> tuple[list[nn.Parameter], list[nn.Parameter]]:
        """The dense ones, and those with sparse gradients."""
        return [*self.direct.parameters(), *self.deep.parameters()], [self.free.weight]

    def forward(self, rows: np.ndarray) -> tuple[torch.Tensor, torch.Tensor]:
        """For these rows of `lexicon.ambiguous`: what the glosses give, and the free part."""
        device = self.features.device
        x = self.dropout(self.features[torch.as_tensor(rows, device=device)])
        shares = self._shares[rows]
        nodes, places = np.unique(shares.indices, return_inverse=True)
        with torch.autocast(device.type, enabled=False):
            free = functional.embedding_bag(
                torch.as_tensor(places, device=device),
                self.free(torch.as_tensor(nodes, device=device).long()),
                torch.as_tensor(shares.indptr[:-1], device=device).long(),
                mode="sum",
                per_sample_weights=torch.as_tensor(shares.data, device=device),
            )
        return (self.direct(x) + self.deep(x)).float(), free


class FixedSenses(nn.Module):
    """Finished vectors in the place of the network, so that a second encoder can share them."""

    def __init__(self, vectors: torch.Tensor) -> None:
        super().__init__()
        self.width = vectors.shape[1]
        self.vectors = nn.Buffer(vectors, persistent=False)

    def trained_parameters(self) -> tuple[list[nn.Parameter], list[nn.Parameter]]:
        return [], []

    def forward(self, rows: np.ndarray) -> tuple[torch.Tensor, torch.Tensor]:
        vectors = self.vectors[torch.as_tensor(rows, device=self.vectors.device)]
        return vectors, torch.zeros_like(vectors)
