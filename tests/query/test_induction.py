"""What needs the encoder's vectors: induced senses, and lines sorted by them."""

import csv
import json

import numpy as np
import pytest
from typer.testing import CliRunner

import wsddb
from tests.support.corpora import BANK_LAND, BANK_MONEY, write
from tests.support.databases import rows
from wsddb.cli import app
from wsddb.encoder import encoding
from wsddb.query.concordance import unusualness
from wsddb.query.induction import cluster_vectors

# Model-written and model-labelled.
MONEY = [
    "The bank approved her loan.",
    "The bank refused to give him a loan.",
    "She asked the bank for a loan.",
    "Most banks charge interest on a loan.",
    "He deposited his savings with the bank.",
    "The bank raised its mortgage rates.",
    "Several banks went bankrupt in the crisis.",
    "Her bank charges a fee for overdrafts.",
]
LAND = [
    "They fished from the muddy bank of the river.",
    "Reeds grow on the banks of the river.",
    "The boat drifted to the far bank of the river.",
    "We had a picnic on the grassy bank of the stream.",
    "The river overflowed its steep banks.",
]
DECK = [
    "She presented her [slide] deck to the investors.",
    "The sales deck has twenty slides.",
    "He emailed the deck of slides before the meeting.",
    "Please add a slide with the chart to the deck.",
]
ZORB = ["They rolled down the hill in a zorb.", "The zorb bounced over the grass."]


def save(db, folder, **options):
    texts = {"money": MONEY, "land": LAND, "deck": DECK, "zorb": ZORB}
    records = [{"kind": kind, "text": text} for kind, some in texts.items() for text in some]
    file = write(folder / "a.jsonl", *(json.dumps(record) + "\n" for record in records))
    db.save_tags(file, "mine", **options)
    return db


@pytest.fixture(scope="module")
def mine(server, tmp_path_factory):
    with wsddb.open(server.fresh(), workers=1) as db:
        yield save(db, tmp_path_factory.mktemp("mine"))


def kinds(lines):
    return [line.metadata["kind"] for line in lines]


def blobs(sizes):
    """Noise around axes, as widely spread as the uses of one sense."""
    centres = np.repeat(np.eye(256)[: len(sizes)], sizes, axis=0)
    return encoding.unit(centres + np.random.default_rng(1).normal(0, 0.03, centres.shape))


@pytest.mark.parametrize("sizes", [[1], [40], [3, 3], [2500, 400, 40]])
def test_the_number_of_clusters_is_found(sizes):
    assert cluster_vectors(blobs(sizes)).tolist() == np.repeat(range(len(sizes)), sizes).tolist()


def test_there_are_twelve_clusters_at_most():
    assert len(set(cluster_vectors(blobs([20] * 15)))) == 12
    assert not cluster_vectors(np.tile(blobs([1]), (9, 1))).any()


def test_a_use_between_two_senses_is_the_most_unusual():
    vectors = blobs([6000, 6000])
    vectors[11_000] = encoding.unit(vectors.mean(axis=0) + np.eye(256)[9] / 2)
    assert unusualness(vectors).argmax() == 11_000
    assert unusualness(np.eye(2)).tolist() == [1, 1]


def test_saved_words_keep_their_confidence_and_vector(mine):
    tags = {tag.start: tag.confidence for tag in mine.tag(MONEY[0])}
    lines = [mine.concordance(word)[0] for word in ("bank", "loan")]
    assert [line.confidence for line in lines] == [tags.get(line.start) for line in lines]
    open_words = "SELECT sentence_id, position FROM words WHERE pos IN ('n', 'v', 'a', 'r')"
    encoded = rows(mine, "SELECT sentence_id, position FROM word_vectors")
    assert sorted(encoded) == sorted(rows(mine, open_words))
    # The same sentence, encoded afresh, is its own nearest.
    (first,) = mine.concordance("bank", like=LAND[1], limit=1)
    assert (first.right, first.score) == (" of the river.", pytest.approx(1, abs=0.01))
    assert mine.check() == []


def test_lines_like_a_sentence_come_first(mine):
    found = mine.concordance("bank", like="A heron stood on the bank of the lake.")
    assert kinds(found) == ["land"] * 5 + ["money"] * 8
    assert mine.concordance("bank", sort="unusual", limit=1)[0].score > 0


def test_two_senses_are_found_and_described(mine):
    money, land = found = mine.induce("banks", "mine")
    assert (money.size, land.size, land.share) == (8, 5, round(5 / 13, 4))
    assert (money.sense_key, land.sense_key) == (BANK_MONEY, BANK_LAND)
    assert (money.collocates[0], land.collocates[0]) == (("loan", 3), ("river", 4))
    assert kinds(found.lines) == ["money"] * 8 + ["land"] * 5
    assert [line.cluster for line in found.lines] == [1] * 8 + [2] * 5
    assert mine.induce("bank", cluster=2, limit=2, offset=1).lines == list(land.typical[1:3])
    assert len(mine.induce("bank", clusters=3)) == 3


def test_uses_without_saved_vectors_are_encoded(db, tmp_path):
    save(db, tmp_path, method="first-sense")
    assert [set(kinds(cluster.typical)) for cluster in db.induce("bank")] == [{"money"}, {"land"}]


def test_a_word_that_no_lexicon_has_is_new(mine):
    (cluster,) = mine.induce("zorb")
    assert (cluster.size, cluster.sense_key, cluster.is_new) == (2, None, True)


def test_an_adopted_cluster_is_a_sense_like_any_other(db, tmp_path):
    (slides,) = save(db, tmp_path).induce("deck", clusters=1)
    key = db.adopt(slides, "a set of slides")
    assert key == "deck%induced:n:1"
    assert len(db.sql("SELECT text FROM v_examples WHERE sense_key = :key", key=key)) == 4
    tags = db.tag("The investors read the slides in our deck.", only=["deck"])
    assert [(tag.sense_key, tag.definition) for tag in tags] == [(key, "a set of slides")]
    (slides,) = db.induce("deck", clusters=1)
    assert (slides.sense_key, slides.is_new) == (key, False)

    with pytest.raises(wsddb.WsddbError, match="has that definition already"):
        db.adopt(slides, "A set of  slides")
    assert db.adopt(slides, "a talk") == "deck%induced:n:2"
    assert db.lexicon_list()[-1][:2] == ("induced", 2)


def test_the_command_lists_writes_and_adopts(db, tmp_path):
    def run(*arguments):
        result = CliRunner().invoke(app, ["induce", *arguments, "--db", db.store.location])
        assert result.exit_code == 0, result.exception
        return result.stdout

    save(db, tmp_path)
    assert f"2. 5 uses (38%): {BANK_LAND}" in run("bank", "--corpus", "mine")
    table = csv.DictReader(run("bank", "--corpus", "mine", "--to", "csv").splitlines())
    assert {(row["cluster"], row["kind"]) for row in table} == {("1", "money"), ("2", "land")}
    assert "no known sense fits" in run("zorb")
    run("zorb", "--adopt", "1", "--definition", "a ball to ride in", "--lexicon", "sport")
    assert db.tag("We rode in a zorb.")[-1].sense_key == "zorb%sport:n:1"


def test_a_slip_is_named(mine):
    cluster = mine.induce("bank")[0]
    for slip, cause in [
        (lambda: mine.induce("kettle"), "no use of 'kettle'"),
        (lambda: mine.induce("bank", clusters=13), "from 1 to 12"),
        (lambda: mine.induce("bank", cluster=3), "no cluster 3"),
        (lambda: mine.adopt(cluster, " "), "the definition is missing"),
        (lambda: mine.adopt(cluster, "a lender", lexicon="wordnet-3.0"), "of your own"),
        (lambda: mine.adopt(cluster, "a lender", kind_of="nothing"), "no WordNet sense"),
    ]:
        with pytest.raises(wsddb.WsddbError, match=cause):
            slip()
    assert len(mine.lexicon_list()) == 1
