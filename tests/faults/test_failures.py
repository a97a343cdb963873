"""A full disk or a lost connection gives a plain error, and loses nothing that was committed."""

import resource
from contextlib import closing

import pytest

import wsddb
from tests.faults.harness import (
    at_once,
    before_each_statement,
    contents,
    corpus,
    run_ingest,
    sentences,
)
from tests.support.corpora import write
from wsddb.errors import DatabaseError
from wsddb.learn.check import check
from wsddb.storage import Store

FULL_DISK = """
    CREATE FUNCTION full_disk() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        RAISE disk_full USING MESSAGE = 'could not extend file: No space left on device';
    END $$;
    CREATE TRIGGER full_disk BEFORE INSERT ON words
    FOR EACH ROW WHEN (NEW.sentence_id > 100) EXECUTE FUNCTION full_disk()
"""


@pytest.fixture
def files(tmp_path):
    return [*corpus(tmp_path)[:2], write(tmp_path / "long.conllu", *sentences(3000, seed=0))]


def keeps_two_documents_and_recovers(server, location, files, monkeypatch):
    with wsddb.open(location) as db:
        assert [size.documents for size in db.corpora()] == [2]
        assert check(db.store) == []
    clean = server.fresh()
    run_ingest(monkeypatch, clean, files)

    assert run_ingest(monkeypatch, location, files).added == 1
    assert contents(location) == contents(clean)


def ingest_with_little_room(patch, location, files):
    """The system refuses to write past this offset of any file, SQLite's log among them."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))
    with pytest.raises(DatabaseError) as caught:
        run_ingest(patch, location, files)
    return str(caught.value)


def test_a_full_disk_under_sqlite(sqlite, files, monkeypatch):
    location = sqlite.fresh()

    (message,) = at_once(ingest_with_little_room, (location, files))

    assert location in message and "make room" in message
    keeps_two_documents_and_recovers(sqlite, location, files, monkeypatch)


def test_a_full_disk_under_postgres(postgres, files, monkeypatch):
    """A trigger raises the server's own error in the middle of a bulk load."""
    location = postgres.fresh()
    with closing(Store(location)) as store:
        with store.write() as connection:
            connection.exec_driver_sql(FULL_DISK)
        with pytest.raises(DatabaseError, match="No space left.*make room"):
            run_ingest(monkeypatch, location, files)
        with store.write() as connection:
            connection.exec_driver_sql("DROP TRIGGER full_disk ON words")

    keeps_two_documents_and_recovers(postgres, location, files, monkeypatch)


def drop_connections(postgres, location):
    postgres.execute(
        "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity "
        f"WHERE datname = '{Store(location).url.database}'"
    )


@pytest.mark.parametrize("before", ["LOAD words", "LOAD sense_counts", "UPDATE state"])
def test_a_connection_dropped_in_a_transaction(postgres, tmp_path, monkeypatch, before):
    location, files, seen = postgres.fresh(), corpus(tmp_path, files=3), []

    def act(statement):
        if statement.startswith(before):
            seen.append(statement)
            if len(seen) == 2:
                drop_connections(postgres, location)

    with before_each_statement(act), pytest.raises(DatabaseError, match="connection"):
        run_ingest(monkeypatch, location, files)

    keeps_two_documents_and_recovers(postgres, location, files, monkeypatch)


def test_a_connection_dropped_between_calls_is_made_again(postgres, tmp_path):
    location = postgres.fresh()
    with wsddb.open(location) as db:
        db.ingest(corpus(tmp_path), "notes")
        drop_connections(postgres, location)

        assert [size.documents for size in db.corpora()] == [6]
