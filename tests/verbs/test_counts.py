import math
from collections import Counter
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk.metrics import BigramAssocMeasures

import wsddb
from tests.support.corpora import BOSS, FIRE_DISMISS, clause, write
from tests.support.databases import learned, rows
from wsddb.document import Block, Document, Sentence, Word
from wsddb.errors import ResourceError
from wsddb.learn.check import check
from wsddb.learn.counting import count_text
from wsddb.learn.nltk_corpora import nltk_texts
from wsddb.storage import cooccurrences

SEMCOR_SAMPLE = """<contextfile><context filename="br-a01"><s snum="1">
<wf pos="NN" lemma="jury" lexsn="1:14:00::">Juries</wf><wf pos="VB">drink</wf><wf pos="NN">tea</wf>
</s></context></contextfile>"""


def stored(db):
    names = [name for name, _ in cooccurrences.TextTally().by_table()]
    return {name: {r[:-1]: r[-1] for r in rows(db, f"SELECT * FROM {name}")} for name in names}


def assert_exact(db):
    assert check(db.store) == []


@settings(max_examples=50)
@given(st.lists(st.lists(st.sampled_from("vvnnx,"), max_size=16), max_size=3))
def test_pairs_lie_within_five_words_of_one_sentence(shapes):
    sentences, expected = [], Counter()
    for shape in shapes:
        words = [Word(c, 0, 0, f"{c}{i}", pos=c if c in "vn" else "") for i, c in enumerate(shape)]
        sentences.append(Sentence(words))
        for (i, a), (j, b) in permutations(enumerate(shape), 2):
            between = shape[min(i, j) + 1 : max(i, j)]
            if a + b == "vn" and len(between) - between.count(",") < 5:
                expected[f"v{i}", f"n{j}"] += 1
    tally = cooccurrences.TextTally()
    count_text(Block(Document("d"), 0, "", sentences), tally)
    assert tally.cooccurrence_counts == expected
    assert tally.total_counts.total() == sum(c != "," for shape in shapes for c in shape)


def test_scores_agree_with_nltk_and_are_never_stale(db, tmp_path):
    def compare(pairs, verbs, nouns, total):
        found = rows(db, "SELECT verb, noun, count, mi, log_dice FROM v_cooccurrences")
        assert {(verb, noun): count for verb, noun, count, *_ in found} == pairs
        for verb, noun, count, mi, log_dice in found:
            table = count, (verbs[verb], nouns[noun]), total
            assert mi == pytest.approx(BigramAssocMeasures.pmi(*table), abs=1e-11)
            dice = BigramAssocMeasures.dice(*table)
            assert log_dice == pytest.approx(14 + math.log2(dice), abs=1e-11)

    db.ingest(write(tmp_path / "a.conllu", *[clause("owl", "eat", "mouse")] * 3))
    small = {("eat", "owl"): 3, ("eat", "mouse"): 3}, {"eat": 3}, {"owl": 3, "mouse": 3}, 9
    compare(*small)
    # Counts this large have no logarithm until they are needed.
    db.ingest(write(tmp_path / "b.conllu", *[clause("owl", "hunt", "fish")] * 1100))
    compare(
        small[0] | {("hunt", "owl"): 1100, ("hunt", "fish"): 1100},
        {"eat": 3, "hunt": 1100},
        {"owl": 1103, "mouse": 3, "fish": 1100},
        3309,
    )
    db.forget("b")
    compare(*small)
    assert rows(db, "SELECT max(count) FROM logarithms") == [(1024,)]


def test_both_databases_give_the_same_scores(sqlite, postgres, text):
    found = []
    for server in (sqlite, postgres):
        with wsddb.open(server.fresh()) as db:
            db.ingest(text)
            found.append(rows(db, "SELECT * FROM v_cooccurrences ORDER BY verb, noun"))
    assert found[0] == found[1] != []


def test_tagged_text_counts_and_the_taggers_output_does_not(db, tmp_path):
    file = write(tmp_path / "a.conllu", clause("jury", FIRE_DISMISS, BOSS))
    db.save_tags(file, "output", method="first-sense")
    assert rows(db, "SELECT * FROM v_cooccurrences") == []
    db.ingest(file, "gold")
    db.forget("output")
    assert stored(db)["cooccurrence_counts"] == {("fire", "jury"): 1, ("fire", "boss"): 1}
    assert_exact(db)


def test_text_in_both_brown_and_semcor_counts_once(db, tmp_path):
    sample = write(tmp_path / "br-a01.xml", SEMCOR_SAMPLE)
    db.ingest(sample, "semcor")
    semcor_alone = stored(db)
    db.ingest("nltk:brown/ca01")
    assert stored(db) == semcor_alone
    db.forget("semcor")
    assert stored(db)["total_counts"]["words",] > 1900
    assert_exact(db)
    db.ingest(sample, "semcor")
    assert stored(db) == semcor_alone
    assert_exact(db)
    db.forget("brown")
    assert stored(db) == semcor_alone
    db.forget("semcor")
    db.ingest(["nltk:brown/ca01", sample], "both")
    assert stored(db) == semcor_alone
    db.forget("both")
    assert not any(learned(db).values())


def test_an_nltk_corpus_is_ingested_by_name_once(db):
    assert db.ingest("nltk:reuters/training/1").added == 1
    assert db.ingest("NLTK:Reuters/training/1").unchanged == 1
    assert [size.corpus for size in db.corpora()] == ["reuters"]
    assert ("BAHIA COCOA REVIEW",) in rows(db, "SELECT text FROM sentences")


@pytest.mark.parametrize(
    ("name", "part", "message"),
    [
        ("brwn", "", "no corpus named"),
        ("brown", "zz", "no file 'zz'"),
        ("wordnet", "", "no running"),
    ],
)
def test_what_is_no_nltk_text_is_refused(name, part, message):
    with pytest.raises(ResourceError, match=message):
        next(nltk_texts(name, part))
