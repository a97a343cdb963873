import sqlite3
from contextlib import closing

import pytest

import wsddb
from tests.faults.harness import contents, corpus, quick_encoder
from tests.support.corpora import BANK_LAND, BOSS, FIRE_SHOOT, clause, write
from tests.support.databases import rows
from wsddb.learn import check as checking
from wsddb.storage.tables import metadata

SUMS = [name for name in metadata.tables if name.endswith("_counts")]


def differences(db):
    return checking.check(db.store)


def tamper(db, *statements):
    with db.store.write() as connection:
        for statement in statements:
            connection.exec_driver_sql(statement)


def test_a_sound_database_passes_however_little_is_held_in_memory(db, tmp_path, monkeypatch):
    assert differences(db) == []
    db.ingest(corpus(tmp_path))
    monkeypatch.setattr(checking, "WORDS_IN_MEMORY", 1)

    assert differences(db) == []


def test_wrong_missing_and_extra_rows_are_listed(db, tmp_path):
    db.ingest(write(tmp_path / "a.conllu", *[clause(BOSS, FIRE_SHOOT, BANK_LAND)] * 2))
    tamper(
        db,
        "UPDATE lemma_counts SET count = 7 WHERE lemma = 'bank'",
        "DELETE FROM lemma_counts WHERE lemma = 'boss'",
        "INSERT INTO lemma_counts VALUES ('n', 'Émile', 1)",
    )

    assert differences(db) == [
        "lemma_counts: ('n', 'bank') is 7, but the documents give 2",
        "lemma_counts: ('n', 'boss') is 0, but the documents give 2",
        "lemma_counts: ('n', 'Émile') is 1, but the documents give 0",
    ]


def test_every_table_of_counts_is_checked_and_repaired(db, location, tmp_path, monkeypatch):
    quick_encoder(monkeypatch)
    db.ingest(corpus(tmp_path))
    before = contents(location)
    tamper(db, *(f"UPDATE {name} SET count = count + 1" for name in SUMS))

    assert {line.partition(":")[0] for line in differences(db)} == set(SUMS)
    checking.repair(db.store)
    assert contents(location) == before


@pytest.mark.parametrize("loss", ["sentences WHERE position = 1", "words WHERE position = 1"])
def test_a_document_that_lost_rows_is_named(db, tmp_path, loss):
    db.ingest(corpus(tmp_path)[0])
    tamper(db, f"DELETE FROM {loss}")

    assert differences(db)[0].startswith("documents: 0.conllu ha")


def test_rows_orphaned_by_another_program_are_found(sqlite, tmp_path):
    with wsddb.open(sqlite.fresh()) as db:
        db.ingest(corpus(tmp_path)[0])
        with closing(sqlite3.connect(db.store.file, isolation_level=None)) as other:
            other.execute("DELETE FROM documents")

        assert "sentences: 3 rows refer to missing documents" in differences(db)


def test_the_command_fails_until_it_has_repaired(sqlite, cli, tmp_path):
    with wsddb.open(sqlite.fresh()) as db:
        db.ingest(corpus(tmp_path))
        tamper(db, "DELETE FROM total_counts")

        run = cli("check", "--db", db.store.name)
        assert (run.returncode, run.stdout.count("\n")) == (1, 1) and "--repair" in run.stderr
        assert cli("check", "--repair", "--db", db.store.name).returncode == 0
        assert rows(db, "SELECT count FROM total_counts") == [(81,)]
