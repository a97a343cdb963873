import json
import random
import socket
import string
import traceback
import uuid
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import make_url

import wsddb
from tests.faults.harness import contents, corpus, quick_encoder, sentences
from tests.support.corpora import BANK_LAND, BOSS, FIRE_SHOOT, clause, write
from tests.support.databases import learned, rows
from wsddb.errors import DatabaseError
from wsddb.learn.check import check
from wsddb.storage import Store, documents, urls


@pytest.fixture
def closed_port():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]


@pytest.mark.parametrize(
    "location",
    [
        "postgresql://ann:hunter2@{server}/db",
        "postgres://ann:x@hunter2@{server}/db",
        "postgresql://ann:hunter2/#?@{server}/db",
        "postgresql://{server}/db?user=ann&password=hunter2",
        "postgresql://{server}/db?password=x@hunter2",
        "postgresql://ann:hunter2/db",
        "postgresql:/ann:hunter2@{server}/db",
        "ann:hunter2@{server}/db",
        "host=127.0.0.1 password=hunter2",
        "jdbc:postgresql://{server}/db?password=hunter2",
        "mysql://ann:hunter2@{server}/db",
    ],
)
def test_no_error_repeats_a_password(location, closed_port):
    with pytest.raises(DatabaseError) as caught:
        wsddb.open(location.format(server=f"127.0.0.1:{closed_port}"))

    assert "hunter2" not in "".join(traceback.format_exception(caught.value))


@given(st.text(string.ascii_letters + string.digits + "@:/#?!$&+ ", min_size=1))
def test_a_password_needs_no_escapes(password):
    url = urls.parse_location(f"postgresql://ann:{password}@example:5432/db")

    assert url.password == password
    assert urls.describe(url) == "postgresql://ann:***@example:5432/db"


@pytest.mark.parametrize("name", ["postgres.db", "a@b.sqlite", "12:30.db", "x?y=1", ":memory:"])
def test_other_names_are_files(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with closing(Store(name)) as store, store.change_schema() as connection:
        connection.exec_driver_sql("CREATE TABLE t (id INTEGER)")

    assert [file.name for file in tmp_path.iterdir()] == [name]


def test_opening_what_is_missing_makes_nothing(tmp_path):
    with pytest.raises(DatabaseError, match="does not exist"):
        wsddb.open(tmp_path / "new" / "db")
    with pytest.raises(DatabaseError, match="is a folder"):
        wsddb.open(tmp_path)

    assert not list(tmp_path.iterdir())


@pytest.fixture
def unmade(postgres):
    name = f"Test-{uuid.uuid4().hex}"
    yield name, make_url(postgres.template).set(database=name).render_as_string(False)
    postgres.execute(f'DROP DATABASE IF EXISTS "{name}" WITH (FORCE)')


def test_a_missing_postgres_database_is_made_only_when_asked_for(unmade):
    with pytest.raises(DatabaseError, match="wsddb init"):
        wsddb.open(unmade[1])

    with closing(Store(unmade[1])) as store:
        assert store.format() is None
        store.migrate()
        assert store.format()


def test_a_postgres_database_in_another_encoding_is_refused(postgres, unmade):
    postgres.execute(
        f"CREATE DATABASE \"{unmade[0]}\" TEMPLATE template0 ENCODING LATIN1 LOCALE 'C'"
    )

    with pytest.raises(DatabaseError, match="encoding LATIN1.*UTF8"):
        wsddb.init(unmade[1])


def test_a_write_that_fails_leaves_nothing(db, location):
    before = contents(location)

    with pytest.raises(DatabaseError, match="(?i)foreign key"), db.store.write() as connection:
        documents.add_corpus(connection, "half", automatic=False)
        connection.exec_driver_sql("INSERT INTO sense_counts VALUES (-1, 1)")

    assert contents(location) == before


def test_an_error_names_its_own_database(db, sqlite):
    with (
        pytest.raises(DatabaseError, match="missing") as caught,
        db.store.read() as outer,
        closing(Store(sqlite.fresh())) as other,
        other.read(),
    ):
        outer.exec_driver_sql("SELECT * FROM missing")

    assert str(caught.value).startswith(db.store.name)


def test_names_and_text_that_a_database_cannot_hold_go_in_alike(db, tmp_path):
    record = {"id": "a\0\ud83d", "text": "Owls\0 hunt \ud83d mice \U0001f989."}
    write(tmp_path / "caf\udce9" / "\udcff.jsonl", json.dumps(record))

    assert db.ingest(tmp_path / "caf\udce9").added == 1
    assert db.ingest(tmp_path / "caf\udce9").unchanged == 1
    assert ("\U0001f989",) in rows(db, "SELECT text FROM words")
    assert db.forget("caf\udce9") == 1
    with pytest.raises(DatabaseError, match="not a Unicode character"):
        rows(db, "SELECT :word", word="\ud83d")


def test_keys_too_long_for_an_index(db, tmp_path):
    noise = "".join(random.Random(0).choices(string.ascii_lowercase + "éжあ𠀀", k=3500))
    write(tmp_path / "token.conllu", clause(noise, FIRE_SHOOT, BANK_LAND))
    write(tmp_path / "id.conllu", f"# newdoc id = {noise}\n", clause(BOSS, FIRE_SHOOT, BANK_LAND))

    report = db.ingest(tmp_path, "notes")

    assert report.added == 1 and "limit of 2,000 bytes" in str(*report.failures)
    assert rows(db, "SELECT text FROM sentences") == [(f"{noise} fire bank",)]
    assert check(db.store) == []
    db.forget("notes")
    assert not any(learned(db).values())


def test_a_changed_file_replaces_its_old_version_beside_a_twin(db, tmp_path):
    twins = [tmp_path / folder / "a.conllu" for folder in "xy"]
    db.ingest(write(twins[1], *sentences(3, seed=0)), "notes")

    report = db.ingest([write(twin, *sentences(3, seed=1)) for twin in twins], "notes")

    assert report.replaced == 1


def test_the_work_of_an_ingest_does_not_grow_with_the_corpus(sqlite, tmp_path, monkeypatch):
    """Counted in steps of SQLite's virtual machine."""
    quick_encoder(monkeypatch)

    def steps_for_one_more(name):
        steps = []
        with db.store.read() as connection:
            connection.connection.driver_connection.set_progress_handler(
                lambda: steps.append(1), 10
            )
        db.ingest(write(tmp_path / f"{name}.conllu", *sentences(3, seed=0)), "notes")
        return len(steps)

    def grow(name, count):
        texts = [f"# newdoc id = {n}\n{clause('owl', 'hunt', 'mouse')}" for n in range(count)]
        db.ingest(write(tmp_path / f"{name}.conllu", *texts), "notes")

    with wsddb.open(sqlite.fresh()) as db:
        grow("few", 1100)
        small = steps_for_one_more("one")
        grow("many", 3000)

        assert 0 < steps_for_one_more("another") < 1.1 * small


def test_postgres_has_statistics_as_soon_as_a_load_ends(postgres, tmp_path):
    with wsddb.open(postgres.fresh()) as db:
        db.ingest(corpus(tmp_path))

        assert rows(db, "SELECT reltuples FROM pg_class WHERE relname = 'words'") == [(81,)]
