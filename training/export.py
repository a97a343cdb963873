"""Writing the files that wsddb ships."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file, save
from torch import nn

from training.context import LowRank
from training.model import Model
from training.splits import fingerprints
from wsddb.encoder.model import (
    ADAPTER,
    BASE_WEIGHTS,
    MANIFEST,
    SENSES,
    TOKENIZER,
    Manifest,
    narrow,
    quantise,
)
from wsddb.encoder.preparing import checksum


def write_encoder(model: Model, model_name: str, trained_on: list[Path], folder: Path) -> None:
    files = {name: Path(hf_hub_download(model_name, name)) for name in (BASE_WEIGHTS, TOKENIZER)}
    manifest = Manifest(
        identity="",
        model=model_name,
        revision=files[BASE_WEIGHTS].parent.name,
        checksums={name: checksum(path) for name, path in files.items()},
        heads=model.context.bert.config.num_attention_heads,
        trained_on=fingerprints(trained_on),
    )
    weight = model.projection.weight / model.spread
    bias = model.projection.bias - weight @ model.centre
    tensors = {"projection.weight": weight, "projection.bias": bias}
    tensors |= _trained_tensors(model.context.bert)
    arrays = {name: tensor.detach().cpu().numpy() for name, tensor in tensors.items()}
    write_adapter(arrays, load_file(files[BASE_WEIGHTS]), manifest, folder)


def write_adapter(
    tensors: dict[str, np.ndarray], base: dict[str, np.ndarray], manifest: Manifest, folder: Path
) -> None:
    """Write what differs from the pretrained model, and the manifest with its new identity."""
    adapter, base = {}, narrow(base, tensors)
    for name, trained in tensors.items():
        if trained.dtype.kind == "f" and np.array_equal(trained, base.get(name)):
            continue
        if name in base and trained.ndim == 2:
            adapter[f"{name}:change"], adapter[f"{name}:steps"] = quantise(trained - base[name])
        else:
            adapter[name] = trained
    folder.mkdir(parents=True, exist_ok=True)
    (folder / ADAPTER).write_bytes(save(adapter))
    everything = " ".join([*manifest.checksums.values(), checksum(folder / ADAPTER)])
    stamp = hashlib.sha256(everything.encode()).hexdigest()[:12]
    manifest = replace(manifest, identity=f"{manifest.model.rpartition('/')[2]}-{stamp}")
    (folder / MANIFEST).write_text(json.dumps(asdict(manifest), indent=1) + "\n")


def _trained_tensors(bert: nn.Module) -> Iterator[tuple[str, torch.Tensor]]:
    for name, module in bert.named_modules():
        if isinstance(module, LowRank):
            yield f"{name}.weight", module.weight + module.up @ module.down
            yield f"{name}.bias", module.bias
        else:
            yield from (p for p in module.named_parameters(name, False) if p[1].requires_grad)


def write_senses(model: Model, vectors: torch.Tensor, folder: Path) -> None:
    synsets = np.array([model.lexicon.synsets[i].code for i in model.lexicon.ambiguous], np.int64)
    packed, steps = quantise(vectors.numpy())
    (folder / SENSES).write_bytes(save({"synsets": synsets, "packed": packed, "steps": steps}))
