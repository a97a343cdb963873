import numpy as np
import pytest

from tests.support.corpora import BANK_LAND, BANK_MONEY, BOSS, FIRE_DISMISS, clause, write
from tests.support.databases import rows
from wsddb.lexicons.vectors import vector_differences

TEXT = "The bank fired the boss."


def sums(db):
    query = """SELECT sense_key, v.count, total FROM sense_vectors v
        JOIN senses ON senses.id = sense_id"""
    return {key: (n, np.frombuffer(total, "<i4").tolist()) for key, n, total in rows(db, query)}


def execute(db, statement):
    with db.store.write() as connection:
        connection.exec_driver_sql(statement)


@pytest.fixture
def firing(tmp_path):
    return write(tmp_path / "firing.conllu", clause(BANK_MONEY, FIRE_DISMISS, BOSS))


def test_sums_grow_and_shrink_exactly(db, firing, tmp_path):
    db.ingest(firing)
    once = sums(db)
    assert np.linalg.norm(once[BOSS][1]) == pytest.approx(256, abs=3)

    db.ingest(firing, "again")
    db.ingest(write(tmp_path / "land.conllu", clause(BANK_LAND, "hunt", "owl")))
    assert sums(db)[BOSS] == (2, [2 * part for part in once[BOSS][1]])

    db.forget("again")
    db.forget("land")
    assert sums(db) == once


def test_what_the_encoder_was_trained_on_is_not_added_again(db, tmp_path):
    db.ingest(write(tmp_path / "a.conllu", "# newdoc id = br-a11\n", clause("owl", "eat", BOSS)))
    assert sums(db) == {}


def test_without_the_encoder_counts_go_in_and_vectors_follow_later(db, firing, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("wsddb.encoder.preparing.is_prepared", lambda: False)
        db.ingest(firing)
    assert sums(db) == {}
    made_up_for = db.tag(TEXT, method="contextual", top=5)

    db.ingest([])
    assert len(sums(db)) == 3
    assert db.tag(TEXT, method="contextual", top=5) == made_up_for


def test_another_encoders_vectors_are_never_used_but_are_forgotten(db, firing):
    db.ingest(firing)
    expected = db.tag(TEXT, method="contextual", top=5)
    for table in ("sense_vectors", "word_vectors", "encoded_documents"):
        execute(db, f"UPDATE {table} SET encoder = 'older'")

    assert db.tag(TEXT, method="contextual", top=5) == expected
    db.forget("firing")
    assert sums(db) == {}


def test_a_wrong_sum_is_found(db, firing):
    db.ingest(firing)
    execute(db, "UPDATE sense_vectors SET count = 7")

    with db.store.read() as connection:
        (line,) = vector_differences(connection)
    assert line.startswith("sense_vectors: 3 of")
