"""The shipped encoder in PyTorch, to train further. Its layers may differ in width."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from training.export import write_adapter
from wsddb.encoder import model as files
from wsddb.encoder.graph import EPSILON, count_layers
from wsddb.encoder.subwords import Splitter


class Bert:
    """Read from a model's folder. `tensors` has Hugging Face's names."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._manifest = folder, files.Manifest.read(folder)
        self._base = files.read_tensors(self._pretrained(files.BASE_WEIGHTS))
        adapted = files.adapt(self._base, folder)
        self.tensors = {name: torch.tensor(array) for name, array in adapted.items()}
        self.layers = [f"encoder.layer.{number}" for number in range(count_layers(adapted))]
        self.width = len(adapted["embeddings.LayerNorm.weight"])
        self.head_width = self.width // self._manifest.heads
        self.splitter = Splitter(self._pretrained(files.TOKENIZER))
        self.taps: dict[str, tuple[Tensor, Tensor]] | None = None
        """If it is a dict, it is given each matrix's input and output."""

    def _pretrained(self, name: str) -> Path:
        folder = os.environ.get("WSDDB_ENCODER")
        return Path(folder, name) if folder else Path(hf_hub_download(self._manifest.model, name))

    def trainable(self, layers: Iterable[str]) -> list[Tensor]:
        """Let these layers and the projection learn."""
        prefixes = (*(f"{layer}." for layer in layers), "projection")
        return [
            tensor.requires_grad_()
            for name, tensor in self.tensors.items()
            if name.startswith(prefixes) and tensor.is_floating_point()
        ]

    def save(self, folder: Path) -> None:
        """As a whole model, with the senses' vectors and the weights that it was read with."""
        shutil.copytree(self._folder, folder, dirs_exist_ok=True)
        arrays = {name: tensor.detach().numpy() for name, tensor in self.tensors.items()}
        write_adapter(arrays, self._base, self._manifest, folder)

    def __call__(self, windows: Sequence[Sequence[int]]) -> Tensor:
        """A vector for each subword id: float32 [windows, the longest's subwords, width]."""
        ends = self.splitter.opening, self.splitter.closing
        ids = pad_sequence([torch.tensor([ends[0], *w, ends[1]]) for w in windows], True)
        words, positions, kinds = (
            self.tensors[f"embeddings.{name}_embeddings.weight"]
            for name in ("word", "position", "token_type")
        )
        states = [self._normalise(words[ids] + positions[: ids.shape[1]] + kinds[0], "embeddings")]
        depth = self.tensors["projection.weight"].shape[1] // self.width
        padding = torch.where(ids > 0, 0.0, -1e4)[:, None, None].bfloat16()
        with torch.autocast("cpu", torch.bfloat16):
            for layer in self.layers:
                states.append(self._layer(states[-1], layer, padding))
            return self._linear(torch.cat(states[-depth:], -1), "projection")[:, 1:-1].float()

    def _layer(self, x: Tensor, name: str, padding: Tensor) -> Tensor:
        rounded = x.bfloat16()
        query, key, value = (
            self._linear(rounded, f"{name}.attention.self.{part}")
            .unflatten(-1, (-1, self.head_width))
            .transpose(1, 2)
            for part in ("query", "key", "value")
        )
        # On a processor, PyTorch's fused attention takes several times as long as this.
        mixed = (query * self.head_width**-0.5 @ key.mT + padding).softmax(-1) @ value
        x = self._residual(x, mixed.transpose(1, 2).flatten(2), f"{name}.attention.output")
        wide = functional.gelu(self._linear(x, f"{name}.intermediate.dense"))
        return self._residual(x, wide, f"{name}.output")

    def _residual(self, x: Tensor, branch: Tensor, name: str) -> Tensor:
        return self._normalise(x + self._linear(branch, f"{name}.dense"), name)

    def _linear(self, x: Tensor, name: str) -> Tensor:
        y = functional.linear(x, *self._pair(name))
        if self.taps is not None:
            self.taps[name] = x, y
        return y

    def _normalise(self, x: Tensor, name: str) -> Tensor:
        return functional.layer_norm(x, [self.width], *self._pair(f"{name}.LayerNorm"), EPSILON)

    def _pair(self, name: str) -> tuple[Tensor, Tensor]:
        return self.tensors[f"{name}.weight"], self.tensors[f"{name}.bias"]
