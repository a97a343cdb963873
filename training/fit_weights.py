"""Fit the weights that combine the evidence for senses, after those for readings.

python -m training.fit_weights METHOD TEXT_FOLDER SEMEVAL2007.data.xml

The weights maximise the likelihood of the gold senses over whole trees. Most of the say goes to
the development set, since WordNet's order and counts come from SemCor and look too good on it.
Each fold of SemCor is scored with its own documents, and the test files, hidden from the counts.
Last, all are scaled for calibration on all three sets. Nothing is random.
"""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import typer
from scipy.optimize import minimize, minimize_scalar

import wsddb
from training.development import Gold, development
from training.splits import fitting_files, training_files
from wsddb.decode import Marginals, sweep
from wsddb.encoder.model import WEIGHTS, model_folder
from wsddb.evaluation.gold import read_gold, semcor_test_files, snapshot_without
from wsddb.evidence.batch import Batch
from wsddb.evidence.snapshot import Snapshot
from wsddb.formats import ReadOptions
from wsddb.resources import nltk_corpus
from wsddb.storage import Connection
from wsddb.tagging import weighted
from wsddb.tagging.methods import TagOptions
from wsddb.tagging.readings import choose_readings
from wsddb.tagging.tagger import Tagger
from wsddb.tagging.weighted import DISCOURSE, Evidence, Weights, combine, decode
from wsddb.workers.schedule import Job

WEIGHTS_FILE = model_folder() / WEIGHTS
FOLDS = 4
SEMCOR_WORTH = 0.3
"""Of all its folds together, against the development set."""
MORE_SAY = 4
"""How many more times the development set counts in calibration. Other sets have noisier keys."""
SET_WEIGHTS = {"lessons.alike": 1.0}
"""It is a score already."""
BLOCKS_AT_ONCE = 100
COLUMNS = 3
SHRINKAGE, SHRINKAGE_BY_POS = 5.0, 200.0
"""Pull each standardised weight towards zero, and each part of speech's towards their mean."""
IMPOSSIBLE = -1e4


class Labelled(NamedTuple):
    batch: Batch
    evidence: Evidence
    is_gold: np.ndarray
    worth: float = 1.0

    @property
    def is_scored(self) -> np.ndarray:
        """Which words have a gold sense."""
        return self.batch.candidates.sum(self.is_gold) > 0


def folds(method: str, semcor: Path) -> list[list[Path]]:
    """The encoder has seen all but the fitting files; the counts can hide any."""
    if TagOptions(method).needs_encoder:
        return [fitting_files(semcor)[fold::FOLDS] for fold in range(FOLDS)]
    files = fitting_files(semcor) + [p for p in training_files(semcor) if "brownv" not in p.parts]
    return [sorted(files, key=lambda path: path.name)[2 * fold :: 9] for fold in range(FOLDS)]


@contextmanager
def hiding(
    database: wsddb.Database, paths: Sequence[Path]
) -> Iterator[tuple[Connection, Snapshot]]:
    """The database without these files of SemCor's, and without its test files."""
    hidden = {path.stem for path in (*paths, *semcor_test_files(nltk_corpus("semcor")))}
    with database.store.read() as connection:
        yield connection, snapshot_without(connection, hidden)


def gold_files(database: wsddb.Database, paths: Sequence[Path], encode: bool) -> list[Gold]:
    """With their lemmas and parts of speech given."""
    with database.store.read() as connection:
        blocks = read_gold(connection, paths, ReadOptions())
    return [
        Gold(block, {w.start: w.senses for s in block.sentences for w in s.words})
        for block in database.analyse(replace(block, needs_vectors=encode) for block in blocks)
    ]


def gather(
    database: wsddb.Database, method: str, golds: Sequence[Gold], hidden: Sequence[Path] = ()
) -> Iterator[Labelled]:
    with hiding(database, hidden) as (connection, snapshot):
        tagger = Tagger(connection, snapshot, TagOptions(method))
        for first in range(0, len(golds), BLOCKS_AT_ONCE):
            some = golds[first : first + BLOCKS_AT_ONCE]
            blocks = [gold.block for gold in some]
            choose_readings(connection, snapshot, blocks)
            batch = tagger.batch(Job(blocks, False))
            labels = [
                [
                    sense
                    for part in word.parts or [i]
                    for sense in known.get(s.words[part].start, ())
                ]
                for block, known in some
                for s in block.sentences
                for i, word in enumerate(s.words)
                if word.pos
            ]
            pairs = zip(batch.candidates.owner.tolist(), batch.senses.tolist(), strict=True)
            is_gold = np.array([sense in labels[node] for node, sense in pairs])
            yield Labelled(batch, weighted.gather(connection, snapshot, method, batch), is_gold)


def loss_and_gradient(data: Sequence[Labelled], weights: Weights) -> tuple[float, Weights]:
    """The negative log likelihood of the gold senses, with untagged words summed out."""
    loss, gradient = 0.0, {name: np.zeros(COLUMNS) for name in weights}
    for item in data:
        evidence, forest, columns = item.evidence, item.evidence.forest, item.evidence.columns
        parts, matrices = combine(evidence, weights)
        scores = np.sum(list(parts.values()), axis=0)
        is_wrong = forest.candidates.spread(item.is_scored) & ~item.is_gold
        free, gold = (
            Marginals(forest, s, matrices) for s in (scores, scores + IMPOSSIBLE * is_wrong)
        )
        sweep(forest, free)
        sweep(forest, gold)
        loss += item.worth * (free.log_total - gold.log_total)
        excess = free.probabilities - gold.probabilities
        context = np.sum(list(evidence.weigh(evidence.context, weights).values()), axis=0)
        discourse = {DISCOURSE: evidence.pool(context)} if DISCOURSE in weights else {}
        through_discourse = evidence.pool(weights[DISCOURSE][columns] * excess) if discourse else 0
        for features, by_column, factor in (
            (evidence.prior | discourse, columns, excess),
            (evidence.context, columns, excess + through_discourse),
            (evidence.matrices, columns[forest.cell_head], free.pairs - gold.pairs),
        ):
            split = (by_column == np.arange(COLUMNS)[:, None]) * factor
            for name, values in features.items():
                gradient[name] += item.worth * (split @ values)
    return loss, gradient


def fit(data: Sequence[Labelled], without: Collection[str] = ()) -> Weights:
    """`without` names kinds of evidence whose weights stay at zero."""
    spreads = _spreads(data[0].evidence)
    names = [n for n in spreads if n not in SET_WEIGHTS and not n.startswith(tuple(without))]
    scale = np.array([spreads[name] for name in names])[:, None]

    def unpack(flat: np.ndarray) -> Weights:
        zeros = {name: np.zeros(COLUMNS) for name in spreads}
        return zeros | dict(zip(names, flat.reshape(-1, COLUMNS) / scale, strict=True))

    def objective(flat: np.ndarray) -> tuple[float, np.ndarray]:
        loss, gradient = loss_and_gradient(data, unpack(flat))
        table = flat.reshape(-1, COLUMNS)
        pull = SHRINKAGE * table + SHRINKAGE_BY_POS * (table - table.mean(axis=1, keepdims=True))
        slopes = np.array([gradient[name] for name in names]) / scale + pull
        return loss + (pull * table).sum() / 2, slopes.ravel()

    start = np.zeros(len(names) * COLUMNS)
    return unpack(minimize(objective, start, jac=True, method="L-BFGS-B", tol=1e-6).x)


def _spreads(evidence: Evidence) -> dict[str, float]:
    """How much each feature differs between a word's senses."""
    candidates = evidence.forest.candidates
    spreads = {
        name: np.std(values - candidates.spread(candidates.sum(values) / candidates.sizes))
        for name, values in (evidence.prior | evidence.context).items()
    }
    spreads |= {name: np.std(values) for name, values in evidence.matrices.items()}
    spreads |= {} if evidence.repeats is None else {DISCOURSE: np.float64(0.5)}
    return {name: max(float(spread), 0.02) for name, spread in spreads.items()}


def finish(weights: Weights, *data_sets: Sequence[Labelled]) -> Weights:
    """Add the set weights, and scale all so that the probabilities suit each data set."""
    given = {name: np.full(COLUMNS, w) for name, w in SET_WEIGHTS.items() if name in weights}

    def scaled(sharpness: float) -> Weights:
        # The discourse weight multiplies scores that are scaled already.
        return {n: w if n == DISCOURSE else sharpness * w for n, w in weights.items()} | given

    def mean_loss(sharpness: float) -> float:
        return sum(
            loss_and_gradient(data, scaled(sharpness))[0] / sum(x.is_scored.sum() for x in data)
            for data in data_sets
        )

    return scaled(minimize_scalar(mean_loss, bounds=(0.5, 1.5), options={"xatol": 0.005}).x)


def accuracy(data: Sequence[Labelled], weights: Weights) -> float:
    right = total = 0
    for item in data:
        best = item.evidence.forest.candidates.argmax(
            decode(item.evidence, weights)[1].probabilities
        )
        right, total = right + item.is_gold[best].sum(), total + item.is_scored.sum()
    return 100 * right / total


def gather_folds(database: wsddb.Database, method: str) -> list[Labelled]:
    encode = TagOptions(method).needs_encoder
    return [
        item
        for fold in folds(method, nltk_corpus("semcor"))
        for item in gather(database, method, gold_files(database, fold, encode), fold)
    ]


def gather_all(
    database: wsddb.Database, method: str, text: Path, semeval: Path
) -> tuple[list[Labelled], dict[str, list[Labelled]]]:
    """What to fit on, and by name what to judge on."""
    encode = TagOptions(method).needs_encoder
    fitting = ["fit"] if encode else ["fit", "common"]  # the encoder was trained on "common"
    modern, choosing = (
        list(gather(database, method, development(database, text, parts, encode)))
        for parts in (fitting, ["choose"])
    )
    held_out = gather_folds(database, method)
    judging = {
        "development set": choosing,
        "SemEval-2007": list(gather(database, method, gold_files(database, [semeval], encode))),
        "SemCor folds": held_out,
    }
    return mix(modern, held_out), judging


def mix(modern: list[Labelled], semcor: list[Labelled]) -> list[Labelled]:
    sizes = [sum(item.is_scored.sum() for item in data) for data in (modern, semcor)]
    return modern + [item._replace(worth=SEMCOR_WORTH * sizes[0] / sizes[1]) for item in semcor]


def save_weights(name: str, weights: Weights) -> None:
    stored = json.loads(WEIGHTS_FILE.read_bytes())
    stored[name] = {n: values.astype(float).round(3).tolist() for n, values in weights.items()}
    one_a_line = re.sub(r"\[[^]]*]", lambda m: " ".join(m[0].split()), json.dumps(stored, indent=2))
    WEIGHTS_FILE.write_text(one_a_line + "\n", encoding="utf-8")


def main(
    method: str, text: Path, semeval: Path, db: str | None = None, workers: int | None = None
) -> None:
    """Fit METHOD's weights on a database that holds SemCor, and write them into the model."""
    with wsddb.open(db, workers=workers) as database:
        fitting, judging = gather_all(database, method, text, semeval)
    weights = finish(fit(fitting), *judging.values(), *[judging["development set"]] * MORE_SAY)
    for name, data in judging.items():
        print(f"{name} {accuracy(data, weights):.1f}")
    save_weights(method, weights)


if __name__ == "__main__":
    typer.run(main)
