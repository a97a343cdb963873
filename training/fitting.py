"""The loops: first the heads on a frozen encoder, then everything together."""

from __future__ import annotations

import logging
import time
from collections import Counter
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file

from training.batches import collate
from training.corpus import Corpus
from training.model import Model
from training.objective import Judge
from training.passages import Target
from training.settings import Settings
from wsddb.encoder.subwords import Splitter

HEAD_BATCH = 1024
SAVE_SECONDS = 240

log = logging.getLogger(__name__)


class Optimisers:
    def __init__(self, model: Model, settings: Settings) -> None:
        dense, free = model.senses.trained_parameters()
        groups = [{"params": [*model.projection.parameters(), *dense]}]
        groups[0] |= {"lr": settings.head_rate, "weight_decay": settings.head_decay}
        for depth, layer in enumerate(reversed(model.context.bert.encoder.layer)):
            if trained := [p for p in layer.parameters() if p.requires_grad]:
                rate = settings.encoder_rate * settings.layer_decay**depth
                groups.append({"params": trained, "lr": rate, "weight_decay": 0.0})
        self._all = [torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)]
        if free:
            self._all.append(torch.optim.Adagrad(free, settings.free_rate))
        self._rates = [group["lr"] for group in self._groups()]

    def _groups(self) -> list[dict]:
        # Not kept, because restoring an optimiser replaces its groups.
        return [group for optimiser in self._all for group in optimiser.param_groups]

    def step(self, loss: torch.Tensor, done: float) -> None:
        """`done` runs from 0 to 1. The rates rise over the first twentieth, then fall to 0."""
        for group, rate in zip(self._groups(), self._rates, strict=True):
            group["lr"] = rate * min(done / 0.05, (1 - done) / 0.95)
        loss.backward()
        for optimiser in self._all:
            optimiser.step()
            optimiser.zero_grad()

    def tensors(self) -> dict[str, torch.Tensor]:
        return {
            f"{i}.{parameter}.{name}": value
            for i, optimiser in enumerate(self._all)
            for parameter, state in optimiser.state_dict()["state"].items()
            for name, value in state.items()
        }

    def restore(self, tensors: dict[str, torch.Tensor]) -> None:
        states = [optimiser.state_dict() | {"state": {}} for optimiser in self._all]
        for key, value in tensors.items():
            i, parameter, name = key.split(".")
            states[int(i)]["state"].setdefault(int(parameter), {})[name] = value
        for optimiser, state in zip(self._all, states, strict=True):
            optimiser.load_state_dict(state)


class Trainer:
    def __init__(
        self, model: Model, corpus: Corpus, splitter: Splitter, settings: Settings
    ) -> None:
        self._model, self._corpus, self._splitter = model, corpus, splitter
        self._settings = settings
        self._tagged = Counter(t.entry for one in corpus.semcor + corpus.verbs for t in one.targets)

    def run(self, checkpoint: Path) -> None:
        """Train, or go on from `checkpoint` to the same result."""
        settings, model = self._settings, self._model
        optimisers = Optimisers(model, settings)
        if checkpoint.exists():
            first = load_checkpoint(checkpoint, model, optimisers)
        else:
            first = 0
            if settings.head_epochs:
                self._fit_heads()
            optimisers = Optimisers(model, settings)
            save_checkpoint(checkpoint, model, optimisers, 0)
        steps = [
            (epoch, rows[start : start + settings.rows])
            for epoch in range(settings.epochs)
            for rows in [self._corpus.epoch(epoch, settings)]
            for start in range(0, len(rows) - settings.rows + 1, settings.rows)
        ]
        saved, losses = time.monotonic(), []
        for step, (epoch, rows) in enumerate(steps[first:], first + 1):
            torch.manual_seed(settings.seed * len(steps) + step)
            model.train()
            batch = collate(rows, self._splitter, model.device, settings.hide)
            with model.low_precision():
                loss = self._loss(model.context(batch), batch.targets)
            optimisers.step(loss, step / (len(steps) + 1))
            losses.append(loss.item())
            if step % 50 == 0:
                log.info("step %d of %d: loss %.3f", step, len(steps), sum(losses[-50:]) / 50)
            ends_epoch = step == len(steps) or steps[step][0] != epoch
            if ends_epoch or time.monotonic() - saved > SAVE_SECONDS:
                save_checkpoint(checkpoint, model, optimisers, step)
                saved = time.monotonic()
            if ends_epoch:
                log.info("epoch %d: %s", epoch + 1, self._judge())

    def _loss(self, states: torch.Tensor, targets: list[Target]) -> torch.Tensor:
        # WordNet's own text and swapped words have no prior, and favour no word.
        times = [1 if t.prior is None else self._tagged[t.entry] for t in targets]
        weights = (self._settings.common / torch.tensor(times)).clamp(max=1).sqrt()
        losses = self._model.loss(states, targets, self._settings)
        return (losses * weights.to(losses.device)).sum() / weights.sum()

    def _fit_heads(self) -> None:
        """Gradients from untrained heads would spoil the pretrained encoder, so these go first."""
        settings, model = self._settings, self._model
        rows = self._corpus.epoch(0, settings)
        rows = rows[: round(settings.head_share * len(rows))]
        states, targets = model.states(rows, self._splitter)
        model.centre, model.spread = states.float().mean(0), states.float().std(0)
        optimisers = Optimisers(model, settings)
        order = torch.cat([torch.randperm(len(targets)) for _ in range(settings.head_epochs)])
        batches = order.split(HEAD_BATCH)
        model.train()
        for step, batch in enumerate(batches, 1):
            with model.low_precision():
                chosen = [targets[i] for i in batch.tolist()]
                loss = self._loss(states[batch], chosen)
            optimisers.step(loss, step / (len(batches) + 1))
        log.info("frozen encoder: %s", self._judge())

    @torch.no_grad()
    def _judge(self) -> str:
        model = self._model
        states, targets = model.states(self._corpus.rows(self._corpus.dev), self._splitter)
        judge = Judge(targets, model.lexicon, self._corpus.counts)
        evidence = judge.evidence(model.project(states).cpu(), model.sense_vectors()[0])
        return judge.report(evidence, judge.fit(evidence))


def save_checkpoint(path: Path, model: Model, optimisers: Optimisers, step: int) -> None:
    tensors = model.state_dict() | {f"optimiser {k}": v for k, v in optimisers.tensors().items()}
    partial = path.with_suffix(".partial")
    save_file(tensors | {"step": torch.tensor(step)}, partial)
    partial.replace(path)


def load_checkpoint(path: Path, model: Model, optimisers: Optimisers | None = None) -> int:
    """Gives the number of steps done."""
    tensors = load_file(path)
    step = int(tensors.pop("step"))
    names = [name for name in tensors if name.startswith("optimiser ")]
    state = {name.removeprefix("optimiser "): tensors.pop(name) for name in names}
    model.load_state_dict(tensors)
    if optimisers:
        optimisers.restore(state)
    return step
