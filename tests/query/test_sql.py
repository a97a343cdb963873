import re
import sqlite3
from contextlib import closing
from math import log2

import pandas
import pytest

import wsddb
from tests.support.cafe import COFFEE, DRINK, LIKE, TEA, ingest_cafe
from tests.support.corpora import BANK_LAND, BANK_MONEY, BOSS, FIRE_DISMISS, write
from wsddb.query.sql import named_queries
from wsddb.storage.readonly import parameter_names


@pytest.fixture(scope="module")
def cafe(server, tmp_path_factory):
    with wsddb.open(server.fresh()) as db:
        yield ingest_cafe(db, tmp_path_factory.mktemp("cafe"))


REAL = {"word": "bank", "verb": "drink", "head": "drink", "kind": "beverage", "sense": BANK_LAND}
REAL |= {"corpus": "cafe", "field": "genre"}


def test_every_shipped_query_runs(db, tmp_path):
    cafe = ingest_cafe(db, tmp_path)
    cafe.ingest(write(tmp_path / "notes.csv", "genre,text\nnews,Owls hunt.\n"))
    for name, query in named_queries().items():
        needed = set(parameter_names(query.text)) - set(query.defaults)
        assert cafe.sql(name, {each: REAL.get(each, "1") for each in needed}).columns, name


def test_senses(cafe):
    found = cafe.sql("senses", word="Bank")
    assert [(r.sense_key, r.count) for r in found[:2]] == [(BANK_LAND, 2), (BANK_MONEY, 2)]
    assert cafe.sql("senses", word="post office")[0].synset == "post_office.n.01"


def test_typical_objects(cafe):
    assert cafe.sql("typical_objects", sense=DRINK) == [("tea", TEA, 2), ("coffee", COFFEE, 1)]
    assert len(cafe.sql("typical-objects.sql", sense=DRINK, limit=1)) == 1


def test_typical_adjectives(db):
    db.teach("They opened a large bank.", "bank", BANK_MONEY)
    assert db.sql("typical_adjectives", word="bank") == [(BANK_MONEY, "large", 1)]


@pytest.mark.parametrize("kind", ["beverage", "beverage.n.01"])
def test_verbs_that_take_any_kind_of_beverage(cafe, kind):
    expected = [("drink", DRINK, 3, 2, "coffee"), ("like", LIKE, 1, 1, "tea")]  # not the bread
    assert cafe.sql("verbs_taking", kind=kind) == expected


def test_hypernyms(cafe):
    found = [row[:2] for row in cafe.sql("hypernyms", sense=TEA)]
    assert found[:4] == [
        (0, "tea.n.01"),
        (1, "beverage.n.01"),
        (2, "food.n.01"),
        (2, "liquid.n.01"),
    ]
    assert "entity.n.01" in [synset for _, synset in found]


def test_compare_corpora(cafe):
    found = cafe.sql("compare_corpora", word="bank", corpus="cafe", against="town")
    assert [row[:5] for row in found] == [
        (BANK_MONEY, 1, 100, 1, 33.3),
        (BANK_LAND, 0, 0, 2, 66.7),
    ]


def test_collocations(cafe):
    # Of 30 words, drink and tea are 3 each, fire 3, like 3, bank 5 and boss 6.
    found = {row[:3]: row.mi for row in cafe.sql("collocations", min_count=2)}
    assert list(found)[0] == ("drink", "tea", 2)
    assert found["drink", "tea", 2] == pytest.approx(log2(2 * 30 / (3 * 3)))
    assert ("pay", "money", 1) not in found
    assert cafe.sql("collocations", min_count=1)[0][:3] == ("pay", "money", 1)


def test_sentences(cafe):
    found = cafe.sql("sentences_with_sense", sense=BANK_MONEY)
    assert [(r.corpus, r.sentence, r.text) for r in found] == [
        ("cafe", 5, "bank fire boss"),
        ("town", 2, "bank fire boss"),
    ]
    assert len(cafe.sql("sentences_with_sense", sense=BANK_MONEY, corpus="town")) == 1
    found = cafe.sql("sentences_with_relation", head="like", relation="object", corpus="cafe")
    assert [row.text for row in found] == ["owl like tea", "owl like bread"]
    found = cafe.sql("sentences_with_relation", head="drink", modifier="owl")
    assert [(row.relation, row.text) for row in found] == [("subject", "owl drink coffee")]


def test_discourse(cafe):
    # Verbs: drink twice and like once a sentence apart; fire changes its sense two apart.
    verbs = {r.sentences_back: r[2:4] for r in cafe.sql("discourse") if r.pos == "v"}
    assert verbs == {"anywhere": (3, 1), "< 10": (3, 1), "< 3": (3, 1), "< 2": (3, 0)}


def test_most_ambiguous(cafe):
    found = cafe.sql("most_ambiguous", min_count=3, limit=2)
    assert found == [
        ("bank", "n", 2, 4, 50),
        ("fire", "v", 2, 3, 66.7),
    ]


def test_metadata_can_be_queried(db, tmp_path):
    file = tmp_path / "news.csv"
    file.write_text("id,text,Genre\na,The bank paid.,money\nb,A bank or a bank?,land\n")
    db.save_tags(file, "news", method="first-sense")

    assert db.sql("senses_by_metadata", word="bank", field="genre") == [
        ("land", BANK_LAND, "bank.n.01", 2),
        ("money", BANK_LAND, "bank.n.01", 1),
    ]
    query = "SELECT document, field, value FROM v_metadata WHERE corpus = 'news' ORDER BY 1"
    assert db.sql(query) == [("a", "Genre", "money"), ("b", "Genre", "land")]


def test_views_read_in_words(cafe):
    assert cafe.sql("SELECT * FROM v_corpora ORDER BY 1") == cafe.corpora()
    assert cafe.sql(
        "SELECT text, pos, sense_key, synset FROM v_words "
        "WHERE corpus = 'cafe' AND sentence = 2 ORDER BY position"
    ) == [
        ("owl", "n", None, None),
        ("drink", "v", DRINK, "drink.v.01"),
        ("coffee", "n", COFFEE, "coffee.n.01"),
    ]
    assert cafe.sql(
        "SELECT corpus, head_sense, modifier_sense, count FROM v_corpus_relations "
        "WHERE relation = 'object' AND modifier_lemma IN ('boss', 'tea') ORDER BY 1, 2"
    ) == [
        ("cafe", DRINK, TEA, 2),
        ("cafe", FIRE_DISMISS, BOSS, 1),
        ("cafe", LIKE, TEA, 1),
        ("town", FIRE_DISMISS, BOSS, 1),
    ]
    query = "SELECT target FROM v_links WHERE source = 'tea.n.01' AND kind = 'hypernym'"
    assert cafe.sql(query) == [("beverage.n.01",)]


def test_views_need_nothing_of_ours(sqlite, tmp_path):
    with wsddb.open(location := sqlite.fresh()) as db:
        ingest_cafe(db, tmp_path)
    with closing(sqlite3.connect(location)) as plain:
        views = [
            name for (name,) in plain.execute("SELECT name FROM sqlite_master WHERE type = 'view'")
        ]
        frames = {name: pandas.read_sql(f"SELECT * FROM {name}", plain) for name in views}
    assert len(frames["v_words"]) == 30
    assert frames["v_corpus_senses"]["count"].sum() == 24


@pytest.mark.parametrize(
    ("query", "parameters", "message"),
    [
        ("objects", {}, "no query called 'objects'; there are: collocations,"),
        ("typical_objects", {}, "needs sense=VALUE (a verb's sense key"),
        ("senses", {"word": "a", "lemma": "b"}, "no parameter 'lemma'; it takes word="),
        ("collocations", {"limit": "many"}, "limit must be a whole number"),
        ("SELECT :x", {}, "needs x=VALUE"),
    ],
)
def test_mistakes_are_named(cafe, query, parameters, message):
    with pytest.raises(wsddb.WsddbError, match=re.escape(message)):
        cafe.sql(query, parameters)


@pytest.mark.parametrize(
    ("query", "parameters", "message"),
    [
        ("compare_corpora", {"word": "bank", "corpus": "caffe"}, "no corpus called 'caffe'.*cafe"),
        ("senses_by_metadata", {"word": "bank", "field": "genr"}, "'genr'"),
        ("typical_objects", {"sense": "drink%2:99:00::"}, "not a known sense key"),
        ("senses", {"word": "qwzx"}, "has the word 'qwzx'"),
    ],
)
def test_a_misspelt_parameter_is_an_error(cafe, query, parameters, message):
    with pytest.raises(wsddb.WsddbError, match=message):
        cafe.sql(query, parameters)


def test_an_inflected_word_stands_for_its_lemma(cafe):
    assert cafe.sql("senses", word="mice") == cafe.sql("senses", word="mouse") != []
