"""The context side: a pretrained BERT whose upper layers learn, and a projection of its output."""

from __future__ import annotations

import torch
from torch import nn
from torch.nn import functional
from transformers import AutoModel

from training.batches import Batch
from training.settings import Settings

POOLED_LAYERS = 4
MASK_PERIOD = 1 << 22


class Dropout(nn.Module):
    """Dropout that slices one long mask, since drawing a new one is slow on a CPU."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        mask = (torch.rand(MASK_PERIOD) >= rate) / (1 - rate)
        self.mask = nn.Buffer(mask.bfloat16(), persistent=False)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        if not self.training:
            return x
        start = int(torch.randint(MASK_PERIOD, ()))
        while start + x.numel() > len(self.mask):
            self.mask = self.mask.repeat(2)
        return x * self.mask[start : start + x.numel()].view_as(x)


class LowRank(nn.Module):
    """A linear layer whose matrix changes only by `up @ down`, which trains quickly on a CPU."""

    def __init__(self, layer: nn.Linear, rank: int) -> None:
        super().__init__()
        outputs, inputs = layer.weight.shape
        self.weight = nn.Buffer(layer.weight.detach().bfloat16(), persistent=False)
        self.bias = layer.bias
        self.down = nn.Parameter(torch.randn(rank, inputs) / (3 * inputs) ** 0.5)
        self.up = nn.Parameter(torch.zeros(outputs, rank))

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        rows = x.flatten(0, 1).bfloat16()
        fixed = functional.linear(rows, self.weight, self.bias)
        return torch.addmm(fixed, rows @ self.down.T, self.up.T).unflatten(0, x.shape[:2])


class ContextEncoder(nn.Module):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.bert = AutoModel.from_pretrained(settings.model, add_pooling_layer=False)
        self.bert.requires_grad_(False)
        trained = self.bert.encoder.layer[settings.frozen_layers :].requires_grad_(True)
        for name, part in list(trained.named_modules()):
            if settings.rank and isinstance(part, nn.Linear):
                trained.set_submodule(name, LowRank(part, settings.rank))
        self.width = POOLED_LAYERS * self.bert.config.hidden_size
        self.dropout = Dropout(settings.dropout)

    def forward(self, batch: Batch) -> torch.Tensor:
        """Each target's mean over its subwords, in the last layers side by side."""
        tables = self.bert.embeddings
        x = tables.word_embeddings(batch.ids) + tables.position_embeddings(batch.positions)
        x = self.dropout(tables.LayerNorm(x + tables.token_type_embeddings.weight[0]))
        apart = batch.windows[:, None, :, None] != batch.windows[:, None, None, :]
        mask = apart.bfloat16() * -1e4
        layers = []
        for layer in self.bert.encoder.layer:
            x = self._layer(layer, x, mask)
            layers.append(x)
        subwords = torch.cat([x.flatten(0, 1)[batch.subwords] for x in layers[-POOLED_LAYERS:]], 1)
        sums = subwords.new_zeros(len(batch.targets), self.width).index_add(
            0, batch.owners, subwords
        )
        return sums / batch.owners.bincount()[:, None]

    def _layer(self, layer: nn.Module, x: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        # Written out because the library's attention and dropout are several times slower here.
        own, after = layer.attention.self, layer.attention.output
        query, key, value = (
            part(x).unflatten(2, (own.num_attention_heads, -1)).transpose(1, 2)
            for part in (own.query, own.key, own.value)
        )
        scores = (query * own.attention_head_size**-0.5) @ key.transpose(2, 3)
        mixed = (scores.add_(mask).softmax(-1) @ value).transpose(1, 2).flatten(2)
        x = after.LayerNorm(x + self.dropout(after.dense(mixed)))
        wide = functional.gelu(layer.intermediate.dense(x))
        return layer.output.LayerNorm(x + self.dropout(layer.output.dense(wide)))
