"""Making a runnable encoder, once, from the pretrained model and the shipped adapter."""

from __future__ import annotations

import hashlib
import os
import shutil
from functools import partial
from pathlib import Path

import numpy as np

from wsddb.encoder.model import (
    BASE_WEIGHTS,
    TOKENIZER,
    Manifest,
    adapt,
    model_folder,
    read_tensors,
)
from wsddb.progress import SILENT, Progress
from wsddb.resources.cache import Fetcher, Resource, SourceError, Workspace, cache_folder
from wsddb.resources.download import download

HUB = "https://huggingface.co"
GRAPH, WORDS, POSITIONS = "encoder.onnx", "words.npy", "positions.npy"

_LAYOUT = 2
"""Raise this when the prepared files change, so that old ones are not used."""


def prepared_folder(manifest: Manifest) -> Path:
    return cache_folder() / "encoders" / f"{manifest.identity}-{_LAYOUT}"


def is_whole(folder: Path) -> bool:
    return all((folder / name).is_file() for name in (GRAPH, WORDS, POSITIONS, TOKENIZER))


def is_prepared(weights: Path | None = None) -> bool:
    return is_whole(prepared_folder(Manifest.read(weights)))


def prepare(weights: Path | None = None, progress: Progress = SILENT) -> None:
    """Build the encoder in the cache folder, unless it is there.

    The pretrained model comes from the folder that WSDDB_ENCODER names, or else from its hub.
    """
    weights = weights or model_folder()
    manifest = Manifest.read(weights)
    named = os.environ.get("WSDDB_ENCODER")
    folder = Path(named).expanduser() if named else None
    label = str(folder or "the Hugging Face hub")
    sources: dict[str, Fetcher] = {label: partial(_build, weights, manifest, folder)}
    remedy = (
        f"Save {' and '.join(manifest.checksums)} from "
        f"{HUB}/{manifest.model}/tree/{manifest.revision} in a folder and set "
        "WSDDB_ENCODER to it, or use --method relational, which needs no encoder."
    )
    title = f"the encoder {manifest.model}"
    Resource(title, prepared_folder(manifest), sources, remedy, is_whole).fetch(progress)


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _build(weights: Path, manifest: Manifest, folder: Path | None, workspace: Workspace) -> None:
    from wsddb.encoder.graph import build_graph

    folder = folder or _download(manifest, workspace)
    _check(folder, manifest)
    target = workspace.unpacked / prepared_folder(manifest).name
    target.mkdir()
    with workspace.progress.task("Preparing the encoder"):
        tensors = adapt(read_tensors(folder / BASE_WEIGHTS), weights)
        (target / GRAPH).write_bytes(build_graph(tensors, manifest.heads).SerializeToString())
        words, positions, kinds = (
            tensors[f"embeddings.{name}_embeddings.weight"]
            for name in ("word", "position", "token_type")
        )
        # Outside the graph these can be mapped, so that processes share the rows in use.
        np.save(target / WORDS, words.astype(np.float16))
        np.save(target / POSITIONS, (positions + kinds[0]).astype(np.float32))
        shutil.copyfile(folder / TOKENIZER, target / TOKENIZER)


def _download(manifest: Manifest, workspace: Workspace) -> Path:
    """The hub's own client would keep a second cache, and report on the machine to the hub."""
    hub = (os.environ.get("HF_ENDPOINT") or HUB).rstrip("/")
    for name, sha256 in manifest.checksums.items():
        url = f"{hub}/{manifest.model}/resolve/{manifest.revision}/{name}"
        download(url, f"sha256:{sha256}", None, workspace)
    return workspace.downloads


def _check(folder: Path, manifest: Manifest) -> None:
    """On any other weights the adapter would give wrong vectors without a sign."""
    for name, expected in manifest.checksums.items():
        try:
            found = checksum(folder / name)
        except OSError as error:
            raise SourceError(f"cannot read {name}: {error.strerror}") from error
        if found != expected:
            raise SourceError(f"{folder / name} is not the file that wsddb was trained with")
