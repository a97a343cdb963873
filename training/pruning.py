"""Taking attention heads and feed-forward neurons out of the encoder, at the least cost in loss.

This is Optimal Brain Surgeon with a Kronecker-factored Fisher matrix. Each half of a layer ends in
one matrix. Losing some of its inputs costs little if the others predict them, and the matrix is
refitted by least squares to use that prediction.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import torch
from torch import Tensor

from training.bert import Bert
from wsddb.encoder.model import KEPT, narrow

NEURONS_AT_ONCE = 32
ATTENTION_TIME = 3.0
"""What one dimension of a head costs in tagging, in feed-forward neurons. It is measured."""
DAMPING = 0.003
"""Added to the inputs' covariance, as a share of their mean variance."""


@dataclass
class Sublayer:
    """The attention or the feed-forward half of a layer, and what passes its last matrix."""

    name: str
    head_width: int
    """Zero for the feed-forward half."""
    count: int = 0
    sums: Tensor | int = 0
    products: Tensor | int = 0
    fisher: Tensor | int = 0

    @property
    def unit_time(self) -> float:
        return ATTENTION_TIME if self.head_width else 1.0

    def observe(self, inputs: Tensor, gradients: Tensor) -> None:
        inputs, gradients = inputs.detach().float(), gradients.float()
        self.count += len(inputs)
        self.sums += inputs.sum(0)
        self.products += inputs.T @ inputs
        self.fisher += gradients.T @ gradients

    def moments(self) -> tuple[Tensor, Tensor]:
        """The inputs' mean and covariance."""
        mean = self.sums.double() / self.count
        covariance = self.products.double() / self.count - torch.outer(mean, mean)
        return mean, covariance + DAMPING * covariance.diag().mean() * torch.eye(len(mean))

    def removals(self, weight: Tensor) -> Iterator[tuple[float, Tensor]]:
        """Remove the cheapest inputs again and again. Give each step's loss, and what is left."""
        inverse, fisher = self.moments()[1].inverse(), self.fisher.double()
        weight, kept = weight.double(), torch.arange(weight.shape[1])

        def loss(some: Tensor) -> float:
            own = weight[:, some]
            return float(torch.linalg.solve(inverse[some][:, some], own.T @ fisher @ own).trace())

        while len(kept) > (self.head_width or NEURONS_AT_ONCE):
            if self.head_width:
                gone = min(torch.arange(len(kept)).split(self.head_width), key=loss)
            else:
                alone = (weight * (fisher @ weight)).sum(0) / inverse.diag()
                gone = alone.argsort()[:NEURONS_AT_ONCE]
            stays = ~torch.isin(torch.arange(len(kept)), gone)
            yield loss(gone), (kept := kept[stays])
            update = torch.linalg.solve(inverse[gone][:, gone], inverse[gone][:, stays])
            weight = weight[:, stays] - weight[:, gone] @ update
            inverse = inverse[stays][:, stays] - inverse[stays][:, gone] @ update

    def refit(self, weight: Tensor, bias: Tensor, kept: Tensor) -> tuple[Tensor, Tensor]:
        (mean, covariance), weight = self.moments(), weight.double()
        fitted = torch.linalg.solve(covariance[kept][:, kept], covariance[kept] @ weight.T).T
        return fitted.float(), (bias + weight @ mean - fitted @ mean[kept]).float()


def observe(bert: Bert, losses: Iterable[tuple[Tensor, Tensor]]) -> list[Sublayer]:
    """`losses` runs the encoder. It gives a sampled loss, and which places are not padding."""
    sublayers = [
        Sublayer(f"{layer}.{half}.dense", head_width)
        for layer in bert.layers
        for half, head_width in (("attention.output", bert.head_width), ("output", 0))
    ]
    bert.taps = {}
    for loss, is_read in losses:
        inputs, outputs = zip(*(bert.taps[sublayer.name] for sublayer in sublayers), strict=True)
        gradients = torch.autograd.grad(loss, outputs)
        for sublayer, x, gradient in zip(sublayers, inputs, gradients, strict=True):
            sublayer.observe(x[is_read], gradient[is_read])
    bert.taps = None
    return sublayers


@torch.no_grad()
def prune(bert: Bert, sublayers: list[Sublayer], share: float) -> None:
    """Leave what takes this share of the layers' time."""
    tensors = bert.tensors
    weights = {each.name: tensors[f"{each.name}.weight"] for each in sublayers}
    kept = {name: torch.arange(weight.shape[1]) for name, weight in weights.items()}
    steps = {each.name: list(each.removals(weights[each.name])) for each in sublayers}

    def time() -> float:
        return sum(each.unit_time * len(kept[each.name]) for each in sublayers)

    def loss_for_time(each: Sublayer) -> float:
        loss, left = steps[each.name][0]
        return loss / (each.unit_time * (len(kept[each.name]) - len(left)))

    allowed = share * time()
    while time() > allowed:
        cheapest = min((each for each in sublayers if steps[each.name]), key=loss_for_time)
        kept[cheapest.name] = steps[cheapest.name].pop(0)[1]

    narrowed = narrow(tensors, {f"{name}{KEPT}": some for name, some in kept.items()})
    for each in sublayers:
        name, some = each.name, kept[each.name]
        refitted = each.refit(weights[name], tensors[f"{name}.bias"], some)
        narrowed[f"{name}.weight"], narrowed[f"{name}.bias"] = refitted
        # The adapter counts from the pretrained model, which may have been pruned before.
        narrowed[f"{name}{KEPT}"] = (
            tensors[f"{name}{KEPT}"][some] if f"{name}{KEPT}" in tensors else some
        )
    bert.tensors = {name: tensor.detach().contiguous() for name, tensor in narrowed.items()}
