"""Which SemCor files are for testing, for fitting and for training."""

from __future__ import annotations

from pathlib import Path

from wsddb.evaluation.gold import semcor_test_files
from wsddb.formats import ReadOptions
from wsddb.learn.inputs import file_inputs, survey


def _files(semcor: Path, *parts: str) -> list[Path]:
    found = (path for part in parts for path in (semcor / part / "tagfiles").glob("br-*"))
    return sorted(found, key=lambda path: path.name)


def fitting_files(semcor: Path) -> list[Path]:
    """Every ninth of the other fully tagged files: unseen by the encoder, used for tuning."""
    test = set(semcor_test_files(semcor))
    return [path for path in _files(semcor, "brown1", "brown2") if path not in test][::9]


def training_files(semcor: Path) -> list[Path]:
    """All the rest, with the files in which only verbs are tagged."""
    held_out = {*semcor_test_files(semcor), *fitting_files(semcor)}
    return [path for path in _files(semcor, "brown1", "brown2", "brownv") if path not in held_out]


def fingerprints(files: list[Path]) -> dict[str, str]:
    """By name, what a model knows the documents that it was trained on by."""
    surveys = map(survey, file_inputs(files, ReadOptions()))
    return {name: each.fingerprint for found in surveys for name, each in found.identities.items()}
