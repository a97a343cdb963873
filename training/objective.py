"""The loss, and the figures by which a checkpoint is judged."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch

from training.lexicon import Entry, Lexicon
from training.passages import Target

IMPOSSIBLE = -1e4


@dataclass
class Choices:
    """Some targets' candidate senses, one row for each target, padded."""

    senses: np.ndarray
    """Every candidate once, as a row of `lexicon.ambiguous`. Random ones round up the number,
    because PyTorch compiles and keeps a kernel for each new shape."""
    columns: torch.Tensor
    """Indices into `senses`."""
    real: torch.Tensor
    gold: torch.Tensor
    prior: torch.Tensor

    @classmethod
    def of(cls, targets: Sequence[Target], lexicon: Lexicon, device: torch.device) -> Choices:
        rows = [lexicon.senses[target.entry] for target in targets]
        synsets = np.full((len(rows), max(map(len, rows))), rows[0][0])
        real, gold = np.zeros((2, *synsets.shape), bool)
        prior = np.zeros(synsets.shape, np.float32)
        for i, (target, row) in enumerate(zip(targets, rows, strict=True)):
            synsets[i, : len(row)] = row
            real[i, : len(row)] = True
            gold[i, : len(row)] = [sense in target.gold for sense in row]
            if target.prior is not None:
                prior[i, : len(row)] = target.prior
        distinct, columns = np.unique(synsets, return_inverse=True)
        senses = np.searchsorted(lexicon.ambiguous, distinct)
        senses = np.append(senses, torch.randint(len(lexicon.ambiguous), [-len(senses) % 256]))
        tensors = (torch.as_tensor(x, device=device) for x in (columns, real, gold, prior))
        return cls(senses, *tensors)

    def losses(self, scores: torch.Tensor) -> torch.Tensor:
        """Each target's cross-entropy among its own senses."""
        possible = scores.masked_fill(~self.real, IMPOSSIBLE).logsumexp(1)
        return possible - scores.masked_fill(~self.gold, IMPOSSIBLE).logsumexp(1)

    def right(self, scores: torch.Tensor) -> torch.Tensor:
        best = scores.masked_fill(~self.real, IMPOSSIBLE).argmax(1, keepdim=True)
        return self.gold.gather(1, best)[:, 0].float()


class Judge:
    """Accuracy on held-out words that have several senses."""

    def __init__(
        self, targets: Sequence[Target], lexicon: Lexicon, counts: Counter[tuple[Entry, int]]
    ) -> None:
        self.choices = Choices.of(targets, lexicon, torch.device("cpu"))
        self._seen = torch.tensor([max(counts[t.entry, s] for s in t.gold) for t in targets])

    def evidence(self, words: torch.Tensor, *senses: torch.Tensor) -> torch.Tensor:
        """The prior, then the words' products with each table of sense vectors."""
        real = self.choices.real
        rows = torch.as_tensor(self.choices.senses)[self.choices.columns[real]]
        evidence = torch.zeros(*real.shape, 1 + len(senses))
        evidence[..., 0] = self.choices.prior
        words = words[real.nonzero()[:, 0]]
        for k, table in enumerate(senses, 1):
            evidence[..., k][real] = (words * table[rows]).sum(1)
        return evidence

    @torch.enable_grad()
    def fit(self, evidence: torch.Tensor) -> torch.Tensor:
        """A weight for each kind of evidence."""
        weights = torch.zeros(evidence.shape[-1], requires_grad=True)
        optimiser = torch.optim.LBFGS([weights], max_iter=25, line_search_fn="strong_wolfe")
        # Candidates' scores differ far less than their priors, which would slow the search.
        scale = torch.tensor([1.0] + [10.0] * (len(weights) - 1))

        def loss() -> torch.Tensor:
            optimiser.zero_grad()
            value = self.choices.losses(evidence @ (weights * scale)).mean()
            value.backward()
            return value

        optimiser.step(loss)
        return weights.detach() * scale

    def report(self, evidence: torch.Tensor, weights: torch.Tensor) -> str:
        scores = evidence @ weights
        right = 100 * self.choices.right(scores)
        alone = 100 * self.choices.right(evidence[..., 1:] @ weights[1:])
        unseen, rare = self._seen == 0, (self._seen > 0) & (self._seen < 4)
        return (
            f"loss {self.choices.losses(scores).mean():.4f} all {right.mean():.2f} "
            f"rare {right[rare].mean():.1f} unseen {right[unseen].mean():.1f} "
            f"(no prior: {alone.mean():.1f} {alone[rare].mean():.1f} {alone[unseen].mean():.1f})"
        )
