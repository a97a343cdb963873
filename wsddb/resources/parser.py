"""spaCy's small English model."""

from __future__ import annotations

from functools import partial
from importlib.util import find_spec
from pathlib import Path

from wsddb.progress import SILENT, Progress
from wsddb.resources.archives import CondaPackage, unzip
from wsddb.resources.cache import Fetcher, Resource, Workspace, cache_folder, is_filled
from wsddb.resources.download import download

PACKAGE = "en_core_web_sm"
MODEL = f"{PACKAGE}-3.8.0"
WHEEL_URL = (
    f"https://github.com/explosion/spacy-models/releases/download/{MODEL}/{MODEL}-py3-none-any.whl"
)
WHEEL_SHA256 = "1932429db727d4bff3deed6b34cfc05df17794f4a52eeb26cf8928f7c1a0fb85"
CONDA_PACKAGE = CondaPackage(
    path=f"noarch/spacy-model-{MODEL}-pyhd8ed1ab_0.conda",
    sha256="27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121",
    size=12_733_133,
    files=40,
    prefix=f"site-packages/{PACKAGE}/",
)


def parser_model(progress: Progress = SILENT) -> Path:
    """The folder to give `spacy.load`, fetched if need be."""
    if installed := _installed():
        return installed
    target = cache_folder() / "spacy" / MODEL
    sources: dict[str, Fetcher] = {
        "spaCy's download": _from_makers,
        "conda-forge": partial(CONDA_PACKAGE.unpack, [MODEL]),
    }
    remedy = (
        f"Get {WHEEL_URL} on another machine and install it here with pip, "
        f"or unzip it and move its folder {PACKAGE}/{MODEL} to {target}"
    )
    return Resource(f"spaCy's model {MODEL}", target, sources, remedy, _is_model).fetch(progress)


def _installed() -> Path | None:
    # Importing the package would import spaCy.
    spec = find_spec(PACKAGE)
    if spec is None or spec.origin is None:
        return None
    return next(filter(_is_model, Path(spec.origin).parent.glob(f"{PACKAGE}-3.8.*")), None)


def _is_model(folder: Path) -> bool:
    return is_filled(folder) and (folder / "config.cfg").is_file()


def _from_makers(workspace: Workspace) -> None:
    wheel = download(WHEEL_URL, f"sha256:{WHEEL_SHA256}", None, workspace)
    unzip(wheel, f"{PACKAGE}/", MODEL, workspace)
