"""Fit the weights that choose readings: `python -m training.fit_readings TEXT_FOLDER`.

They maximise the likelihood of the development set's readings, and of those of SemCor's fitting
files read as raw text. SemCor leaves too many words untagged to say when a word has no sense.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import typer
from scipy.optimize import minimize

import wsddb
from training.development import Gold, development
from training.fit_weights import IMPOSSIBLE, hiding, save_weights
from training.splits import fitting_files
from wsddb.analysis.vocabulary import PARTS_OF_SPEECH
from wsddb.arrays import Ragged
from wsddb.document import Block
from wsddb.evaluation.gold import read_gold
from wsddb.evidence.readings import USERS_OWN, Choices, gather
from wsddb.formats import ReadOptions
from wsddb.resources import nltk_corpus
from wsddb.tagging.readings import weights_name
from wsddb.tagging.weighted import Weights

SHRINKAGE, PROBE_SHRINKAGE = 0.5, 0.2
PROBES = (*PARTS_OF_SPEECH, "none")
BLOCKS_AT_ONCE = 20
USERS_OWN_WEIGHT = 4.0
"""It is set, since no labelled line has such a sense."""


class Examples(NamedTuple):
    """A row for each option of each choice: its readings, and then "none"."""

    sizes: np.ndarray
    features: np.ndarray
    is_gold: np.ndarray
    is_allowed: np.ndarray
    is_multiword: np.ndarray
    probe: np.ndarray
    vectors: np.ndarray
    """One for each choice."""


def semcor_as_prose(database: wsddb.Database, paths: Sequence[Path], encode: bool) -> list[Gold]:
    with database.store.read() as connection:
        tagged = read_gold(connection, paths, ReadOptions())
    raw = (Block(b.document, b.start, b.text, needs_vectors=encode) for b in tagged)
    return [
        Gold(block, {w.start: w.senses for s in gold.sentences for w in s.words if w.senses})
        for block, gold in zip(database.analyse(raw), tagged, strict=True)
    ]


def examples(
    database: wsddb.Database, golds: Sequence[Gold], hidden: Sequence[Path]
) -> Iterator[tuple[list[str], Examples]]:
    """With the features' names. `hidden` names SemCor's files, if they are the gold."""
    with hiding(database, hidden) as (connection, snapshot):
        lemma_of = snapshot.inventory.lemma
        for first in range(0, len(golds), BLOCKS_AT_ONCE):
            some = golds[first : first + BLOCKS_AT_ONCE]
            choices = Choices([gold.block for gold in some])
            evidence = gather(connection, snapshot, choices)
            known = {
                id(word): set(lemma_of[list(gold.senses[word.start])].tolist())
                for gold in some
                for sentence in gold.block.sentences
                for word in sentence.words
                if word.start in gold.senses
            }
            is_gold = np.array([x for row in _gold_options(choices, known) for x in row])
            options = Ragged(choices.layout.sizes + 1)
            is_none = options.rank == options.spread(choices.layout.sizes)
            width = len(evidence.readings)
            features = np.zeros((options.total, width + len(evidence.none)), np.float32)
            features[~is_none, :width] = np.array([*evidence.readings.values()]).T
            features[is_none, width:] = np.array([*evidence.none.values()]).T
            probe = np.full(options.total, len(PROBES) - 1)
            probe[~is_none] = choices.pos
            is_multiword = options.spread(choices.is_multiword)
            is_allowed = ~is_none | is_multiword | (not hidden)
            kept = np.flatnonzero(options.sum(is_gold & is_allowed))
            layout, rows = options.select(kept)
            vectors = (
                np.zeros((len(options.sizes), 0)) if choices.vectors is None else choices.vectors
            )
            columns = (x[rows] for x in (features, is_gold, is_allowed, is_multiword, probe))
            names = [*evidence.readings, *(f"none: {name}" for name in evidence.none)]
            yield names, Examples(layout.sizes, *columns, vectors[kept])


def _gold_options(choices: Choices, known: dict[int, set[int]]) -> Iterator[list[bool]]:
    """`known` has the gold lemmas by each word's id. No option is right where nothing is known."""
    for sentence, positions, readings in choices.items:
        labels = [known[id(sentence.words[p])] for p in positions if id(sentence.words[p]) in known]
        is_right = [any(reading.entry in label for label in labels) for reading in readings]
        is_none = bool(labels) and (not any(is_right) if positions[1:] else not labels[0])
        yield [*is_right, is_none]


def fit(parts: Sequence[tuple[list[str], Examples]]) -> Weights:
    names = parts[0][0]
    data = Examples(*map(np.concatenate, zip(*(some for _, some in parts), strict=True)))
    options, kind = Ragged(data.sizes), data.is_multiword.astype(int)
    cells = options.owner * len(PROBES) + data.probe
    scale = np.maximum(data.features.std(axis=0), 0.5)
    features, vectors = data.features / scale, data.vectors.astype(np.float32)
    size = 2 * len(names)

    def unpack(flat: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        flat = flat.astype(np.float32)
        return flat[:size].reshape(-1, 2), flat[size:].reshape(-1, len(PROBES))

    def objective(flat: np.ndarray) -> tuple[float, np.ndarray]:
        table, probes = unpack(flat)
        scores = (features @ table)[np.arange(len(kind)), kind] + IMPOSSIBLE * ~data.is_allowed
        scores += (vectors @ probes).ravel()[cells] * (1 - kind)
        gold = scores + IMPOSSIBLE * ~data.is_gold
        loss = (options.log_sum_exp(scores) - options.log_sum_exp(gold)).sum()
        excess = options.softmax(scores) - options.softmax(gold)
        by_kind = excess[:, None] * (kind[:, None] == [0, 1])
        by_probe = np.bincount(cells, by_kind[:, 0], len(vectors) * len(PROBES))
        slopes = (
            features.T @ by_kind.astype(np.float32),
            vectors.T @ by_probe.reshape(len(vectors), -1).astype(np.float32),
        )
        pull = flat * np.where(np.arange(len(flat)) < size, SHRINKAGE, PROBE_SHRINKAGE)
        return loss + pull @ flat / 2, np.append(*slopes) + pull

    start = np.zeros(size + vectors.shape[1] * len(PROBES))
    table, probes = unpack(minimize(objective, start, jac=True, method="L-BFGS-B", tol=1e-7).x)
    weights = dict(zip(names, table / scale[:, None], strict=True))
    weights[USERS_OWN] = np.full(2, USERS_OWN_WEIGHT)
    return weights | {f"probe: {n}": p for n, p in zip(PROBES, probes.T, strict=True) if len(p)}


def main(text: Path, db: str | None = None, workers: int | None = None) -> None:
    """TEXT is the folder of present-day text that the development set points into."""
    with wsddb.open(db, workers=workers) as database:
        paths = fitting_files(nltk_corpus("semcor"))
        modern, old = (
            development(database, text, ["fit", "doubtful"], True),
            semcor_as_prose(database, paths, True),
        )
        for encode in (True, False):
            parts = [*examples(database, modern, []), *examples(database, old, paths)]
            save_weights(weights_name(encode), fit(parts))
            for gold in modern + old:
                gold.block.vectors = None


if __name__ == "__main__":
    typer.run(main)
