import re

import numpy as np
import pytest

from tests.support.corpora import BANK_LAND, BANK_MONEY, BOSS, FIRE_DISMISS, clause, write
from tests.support.databases import rows
from wsddb.resources import nltk_corpus

TEXT = "The bank fired the boss."


def stored(db):
    query = """SELECT sense_key, vector FROM word_vectors v JOIN v_words w
        ON w.sentence_id = v.sentence_id AND w.position = v.position"""
    return {key: np.frombuffer(vector, np.int8).tolist() for key, vector in rows(db, query)}


def execute(db, statement):
    with db.store.write() as connection:
        connection.exec_driver_sql(statement)


@pytest.fixture
def firing(tmp_path):
    return write(tmp_path / "firing.conllu", clause(BANK_MONEY, FIRE_DISMISS, BOSS))


def test_vectors_come_and_go_with_their_documents(db, firing, tmp_path):
    db.ingest(firing)
    once = stored(db)
    assert np.linalg.norm(once[BOSS]) == pytest.approx(256, abs=3)

    db.ingest(write(tmp_path / "land.conllu", clause(BANK_LAND, "hunt", "owl")))
    assert stored(db).keys() == {*once, BANK_LAND}
    db.forget("land")
    assert stored(db) == once


def test_what_the_encoder_was_trained_on_is_known_by_content_not_name(db, tmp_path):
    seen = (nltk_corpus("semcor") / "brown1" / "tagfiles" / "br-a11.xml").read_text("utf-8")
    small = re.sub(r'(lemma="(?!run"|be"|have")[^"]*") wnsn="\S*" lexsn="\S*"', r"\1", seen)
    assert db.ingest(write(tmp_path / "mine.xml", small.replace("br-a11", "mine"))).added == 1
    assert stored(db) == {}
    db.ingest(write(tmp_path / "a.conllu", "# newdoc id = br-a11\n", clause("owl", "eat", BOSS)))
    assert list(stored(db)) == [BOSS]


def test_without_the_encoder_counts_go_in_and_vectors_follow_later(db, firing, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("wsddb.encoder.preparing.is_prepared", lambda: False)
        db.ingest(firing)
    assert stored(db) == {}
    made_up_for = db.tag(TEXT, method="contextual", top=5)

    db.ingest([])
    assert len(stored(db)) == 3
    assert db.tag(TEXT, method="contextual", top=5) == made_up_for


def test_another_encoders_vectors_are_never_used_but_are_forgotten(db, firing):
    db.ingest(firing)
    expected = db.tag(TEXT, method="contextual", top=5)
    for table in ("word_vectors", "encoded_documents"):
        execute(db, f"UPDATE {table} SET encoder = 'older'")

    assert db.tag(TEXT, method="contextual", top=5) == expected
    db.forget("firing")
    assert stored(db) == {}
