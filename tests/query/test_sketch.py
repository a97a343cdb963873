from math import log2

import pytest

import wsddb
from tests.support.cafe import DRINK, ingest_cafe
from tests.support.corpora import BANK_LAND, BANK_MONEY


@pytest.fixture(scope="module")
def cafe(server, tmp_path_factory):
    with wsddb.open(server.fresh()) as db:
        yield ingest_cafe(db, tmp_path_factory.mktemp("cafe"))


def partners(sense):
    return {
        relation.relation: [(p.lemma, p.count, p.log_dice) for p in relation.partners]
        for relation in sense.relations
    }


def dice(share):
    return pytest.approx(14 + log2(share), abs=0.005)


def test_partners_are_ranked_by_log_dice(cafe):
    sense = cafe.sketch("drink").senses[0]

    assert (sense.sense_key, sense.count, sense.automatic) == (DRINK, 3, 0)
    # There are three each of tea and owl, one coffee and six bosses.
    assert partners(sense) == {
        "objects": [("tea", 2, dice(4 / 6)), ("coffee", 1, dice(2 / 4))],
        "subjects": [("boss", 2, dice(4 / 9)), ("owl", 1, dice(2 / 6))],
    }
    line = sense.relations[0].partners[1].line
    assert (line.corpus, line.left, line.keyword, line.right) == (
        "cafe",
        "owl ",
        "drink",
        " coffee",
    )


def test_a_corpus_has_its_own_frequencies(cafe):
    sense = cafe.sketch("drink", corpus="cafe", min_count=2).senses[0]
    assert partners(sense)["subjects"] == [("boss", 2, dice(4 / 6))]


def test_senses_come_first_then_untagged_uses_then_the_unseen(cafe):
    senses = cafe.sketch("bank", pos="n", lines=1).senses

    counts = [(sense.sense_key, sense.count, len(sense.lines)) for sense in senses]
    assert counts[:3] == [(BANK_LAND, 2, 1), (BANK_MONEY, 2, 1), (None, 1, 1)]
    assert [count for _, count, _ in counts[3:]] == [0] * 8
    assert partners(senses[1]) == {"subject of": [("fire", 2, dice(4 / 5))]}


@pytest.mark.parametrize("typed", ["DRINK", " drinks ", "drank"])
def test_the_word_may_be_inflected(cafe, typed):
    assert cafe.sketch(typed) == cafe.sketch("drink")


def test_saved_tags_prepositions_and_multiwords(db, tmp_path):
    (tmp_path / "a.txt").write_text("It rained.\n\nThey swam to the post office.")
    db.save_tags(tmp_path / "a.txt", "mine", method="first-sense")
    sense = db.sketch("Post Office").senses[0]

    assert (sense.count, sense.automatic) == (1, 1)
    assert partners(sense) == {"… to post office": [("swim", 1, 14)]}
    line = sense.lines[0]
    assert (line.left, line.keyword, line.right) == ("They swam to the ", "post office", ".")


@pytest.mark.parametrize(
    ("word", "options", "message"),
    [
        ("qwzx", {}, "neither a lexicon nor the text"),
        ("\0'", {}, "neither a lexicon nor the text"),
        ("bank", {"corpus": "nowhere"}, "there are: cafe, town"),
        ("bank", {"pos": "noun"}, "pos must be"),
        ("bank", {"pos": "r"}, "with the part of speech r"),
        ("bank", {"lines": -1}, "from 0 to"),
        ("bank", {"lines": 10**30}, "from 0 to"),
    ],
)
def test_mistakes_are_named(cafe, word, options, message):
    with pytest.raises(wsddb.WsddbError, match=message):
        cafe.sketch(word, **options)
