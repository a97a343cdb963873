"""The recipes, on a few model-labelled sentences."""

import lzma

import numpy as np
import pytest

from tests.support.corpora import BANK_LAND, BANK_MONEY, BOSS, write
from training import development, fit_readings, fit_weights
from wsddb.encoder.model import load_weights
from wsddb.tagging.readings import weights_name

LINES = [
    ("She opened an account at the bank.", "bank", BANK_MONEY),
    ("The bank lent the firm more money.", "bank", BANK_MONEY),
    ("We fished from the bank of the river.", "bank", BANK_LAND),
    ("Reeds grew along the muddy bank.", "bank", BANK_LAND),
    ("My boss gave me a rise.", "boss", BOSS),
    ("He wore a suit by Hugo Boss.", "Boss", "none"),
    ("They saw Mrs Bank at the post office.", "Bank", "none"),
]


@pytest.fixture
def golds(db, tmp_path, monkeypatch):
    (tmp_path / "a.xz").write_bytes(lzma.compress("\n".join(line[0] for line in LINES).encode()))
    rows = (
        f"a.xz\t{number}\t{text.index(word)}\tfit\t{label}\n"
        for number, (text, word, label) in enumerate(LINES, 1)
    )
    labels = write(tmp_path / "labels.tsv", "file\tline\tstart\tpart\tlabel\n", *rows)
    monkeypatch.setattr(development, "LABELS", labels)
    return development.development(db, tmp_path, ["fit"], True)


def test_fitting_gives_the_weights_that_tagging_reads(db, golds):
    weights = fit_readings.fit(list(fit_readings.examples(db, golds, [])))
    assert weights.keys() == load_weights(weights_name(True)).keys()
    assert weights["none: capital"][0] > 0 > weights["none: small"][0]

    for method in ("contextual", "relational"):
        data = list(fit_weights.gather(db, method, golds))
        weights = fit_weights.finish(fit_weights.fit(data), data)
        assert weights.keys() == load_weights(method).keys()


def test_the_gradient_is_the_slope_of_the_loss(db, golds):
    data = list(fit_weights.gather(db, "relational", golds))
    weights = load_weights("relational")
    _, gradient = fit_weights.loss_and_gradient(data, weights)
    for name in ("prior.order", "gloss.wide-likeness", "discourse.repeats"):
        step = np.array([1e-3, 0, 0])
        above, below = (
            fit_weights.loss_and_gradient(data, weights | {name: weights[name] + s})[0]
            for s in (step, -step)
        )
        assert (above - below) / 2e-3 == pytest.approx(gradient[name][0], abs=1e-3)


def test_every_label_of_the_development_set_is_a_sense(full_db):
    rows = development.LABELS.read_text(encoding="utf-8").splitlines()[1:]
    labels = {key for row in rows for key in row.split("\t")[-1].split()}
    known = {key for (key,) in full_db.sql("SELECT sense_key FROM v_senses")}
    assert len(rows) > 20_000 and labels - known == {"none", "unlisted"}
