"""The two sides together, and what a step of training minimises."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from training.batches import Window, collate
from training.context import ContextEncoder
from training.lexicon import Lexicon
from training.objective import Choices
from training.passages import Target
from training.senses import FixedSenses, SenseNetwork
from training.settings import Settings
from wsddb.encoder.subwords import Splitter

SCALE = 20.0
"""Turns cosines into logits."""


class Model(nn.Module):
    def __init__(
        self, context: ContextEncoder, senses: SenseNetwork | FixedSenses, lexicon: Lexicon
    ) -> None:
        super().__init__()
        self.context, self.senses, self.lexicon = context, senses, lexicon
        self.centre = nn.Buffer(torch.zeros(context.width))
        self.spread = nn.Buffer(torch.ones(context.width))
        self.projection = nn.Linear(context.width, senses.width)

    @property
    def device(self) -> torch.device:
        return self.centre.device

    def low_precision(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16)

    def project(self, states: torch.Tensor) -> torch.Tensor:
        states = self.context.dropout((states - self.centre) / self.spread)
        return functional.normalize(self.projection(states).float())

    def loss(
        self, states: torch.Tensor, targets: Sequence[Target], settings: Settings
    ) -> torch.Tensor:
        """For each target: tell its sense from its word's others, and from other words' too."""
        choices = Choices.of(targets, self.lexicon, self.device)
        senses = functional.normalize(sum(self.senses(choices.senses)))
        states = functional.pad(states, (0, 0, 0, -len(states) % 64))  # See Choices.senses.
        scores = (SCALE * self.project(states) @ senses.T)[: len(targets)]
        own = choices.losses(scores.gather(1, choices.columns).float() + choices.prior)
        gold = choices.columns.gather(1, choices.gold.int().argmax(1, keepdim=True))[:, 0]
        scores = scores.float().scatter_add(
            1, choices.columns, settings.others_prior * choices.prior
        )
        return own + settings.others * functional.cross_entropy(scores, gold, reduction="none")

    @torch.no_grad()
    def states(
        self, rows: Sequence[list[Window]], splitter: Splitter
    ) -> tuple[torch.Tensor, list[Target]]:
        """The context encoder's output for every target, without dropout."""
        self.eval()
        found, targets = [], []
        for start in range(0, len(rows), 8):
            batch = collate(rows[start : start + 8], splitter, self.device)
            with self.low_precision():
                found.append(self.context(batch).half())
            targets += batch.targets
        return torch.cat(found), targets

    @torch.no_grad()
    def sense_vectors(self) -> tuple[torch.Tensor, torch.Tensor]:
        """Every ambiguous synset's whole vector, and the part of it that glosses give."""
        self.eval()
        with self.low_precision():
            glossed, free = self.senses(np.arange(len(self.lexicon.ambiguous)))
        return functional.normalize(glossed + free).cpu(), functional.normalize(glossed).cpu()
