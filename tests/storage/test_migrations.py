import lzma
import os
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import MetaData, inspect, select

import wsddb
from tests.faults.harness import at_first_format, before_each_statement, contents
from tests.support.corpora import clause, write
from tests.support.lexicon import few_examples
from wsddb.errors import DatabaseError
from wsddb.learn.check import check, finish_upgrade
from wsddb.storage import Store, bulk, migrate
from wsddb.storage.tables import metadata

TOP = Path(__file__).parents[2]
DERIVED = ("state", "sense_vectors", "clue_counts", "synsets")
"""An upgrade changes these: the counts, which `check` vouches for, and the definitions."""
RELEASED = sorted(Path(__file__).with_name("released").iterdir())


@pytest.fixture(autouse=True)
def _few_examples(monkeypatch):
    few_examples(monkeypatch)


def alembic(*arguments, **environment):
    command = [sys.executable, "-m", "alembic", *arguments]
    return subprocess.run(
        command, cwd=TOP, env=os.environ | environment, capture_output=True, text=True
    )


def execute(location, statement):
    with closing(Store(location)) as store, store.change_schema() as connection:
        connection.exec_driver_sql(statement)


def shape(connection):
    """What Alembic's comparison leaves out: keys, checks, collations and partial indexes."""
    inspector = inspect(connection)
    return {
        name: (
            [(c["name"], repr(c["type"])) for c in inspector.get_columns(name)],
            inspector.get_pk_constraint(name)["constrained_columns"],
            sorted(check["sqltext"] for check in inspector.get_check_constraints(name)),
            sorted(
                (index["name"], [str(v) for v in index.get("dialect_options", {}).values()])
                for index in inspector.get_indexes(name)
            ),
            inspector.get_table_options(name) if connection.dialect.name == "sqlite" else None,
        )
        for name in inspector.get_table_names()
        if name != "alembic_version"
    }


def test_migrations_and_declared_tables_agree(db, server):
    with closing(Store(server.blank())) as declared, declared.change_schema() as connection:
        metadata.create_all(connection)
        expected = shape(connection)

    with db.store.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
        assert shape(connection) == expected


def test_each_migration_is_named_for_its_id_and_stands_alone():
    files = sorted((TOP / "migrations" / "versions").glob("*.py"))
    sources = [file.read_text(encoding="utf-8") for file in files]

    ids = [re.search(r'(?m)^revision = "(.*)"', source)[1] for source in sources]
    assert ids == migrate.known_formats()
    assert not any(re.search(r"(?m)^\s*(from|import) wsddb", source) for source in sources)


def test_alembic_upgrades_from_the_top_level(server):
    location = server.blank()

    run = alembic("upgrade", "head", WSDDB_DB=location)

    assert run.returncode == 0, run.stderr
    with closing(Store(location)) as store:
        assert store.format() == migrate.known_formats()[-1]


@pytest.mark.parametrize("file", RELEASED, ids=lambda file: file.name)
def test_a_released_database_opens_whole(server, file, tmp_path):
    """It has gold and untagged text, lessons, a saved corpus and verb clusters."""
    (made := tmp_path / "made.sqlite").write_bytes(lzma.decompress(file.read_bytes()))
    older, tables, before = server.blank(), MetaData(), {}
    with closing(Store(older)) as store, closing(Store(made)) as source:
        with store.change_schema() as connection:
            migrate.upgrade(connection, file.name.partition(".")[0])
        with store.write() as old, source.read() as connection:
            tables.reflect(old)
            tables.remove(tables.tables["alembic_version"])
            for table in tables.sorted_tables:
                before[table] = set(map(tuple, connection.execute(select(table))))
                old.execute(table.delete())
                bulk.insert(old, table, before[table])

    with wsddb.open(older) as db:
        assert db.store.format() == migrate.known_formats()[-1]
        with db.store.read() as connection:
            for table in (t for t in before if t.name not in DERIVED):
                assert before[table] <= set(map(tuple, connection.execute(select(table)))), table
        assert db.check() == []
        assert [size.tagged for size in db.corpora()] == [15, 0, 5, 2, 9]
        assert [verb.verb for verb in db.verbs_show()] == ["close"]
        assert db.sql("SELECT COUNT(*) FROM v_examples WHERE lemma = 'bank'")[0][0] > 10
        for lesson in db.lessons():
            tags = db.tag(lesson.text, method="first-sense")
            assert (lesson.start, lesson.sense_key) in [(t.start, t.sense_key) for t in tags]
        assert (db.forget("taught"), db.forget("cafe"), db.check()) == (2, 1, [])


def test_untagged_text_is_not_counted_again_for_lack_of_tags(db, tmp_path, caplog):
    db.ingest(write(tmp_path / "plain.conllu", clause("owl", "hunt", "boss")))

    with db.store.write() as connection:
        finish_upgrade(connection)
        assert "counting" not in caplog.text
        connection.exec_driver_sql("DELETE FROM lemma_counts")
        finish_upgrade(connection)

    assert "counting" in caplog.text
    assert check(db.store) == []


def test_a_migration_that_fails_changes_nothing(server):
    older = at_first_format(server.blank())

    def fail_at_the_end(statement):
        if statement.startswith("UPDATE alembic") and migrate.known_formats()[-1] in statement:
            raise KeyboardInterrupt

    with before_each_statement(fail_at_the_end), pytest.raises(KeyboardInterrupt):
        wsddb.open(older)

    with closing(Store(older)) as store, store.read() as connection:
        assert store.format() == migrate.known_formats()[0]
        assert inspect(connection).get_view_names() == []


@pytest.mark.parametrize("command", [wsddb.open, wsddb.init])
def test_a_newer_database_is_refused_and_left_alone(location, command):
    execute(location, "UPDATE alembic_version SET version_num = 'wsddb_9999'")
    before = contents(location)

    with pytest.raises(DatabaseError, match=r"newer wsddb \(wsddb_9999\); upgrade"):
        command(location)

    assert contents(location) == before


FOREIGN = [
    "CREATE TABLE invoices (id INTEGER)",
    "CREATE TABLE alembic_version AS SELECT 'c0ffee' AS version_num",
]


@pytest.mark.parametrize("statement", FOREIGN)
def test_a_foreign_database_is_refused_and_left_alone(server, statement):
    location = server.blank()
    execute(location, statement)

    with pytest.raises(DatabaseError, match="not a wsddb database"):
        wsddb.init(location)

    with closing(Store(location)) as store, store.read() as connection:
        assert inspect(connection).get_table_names() == [statement.split()[2]]


def test_not_a_byte_of_a_foreign_file_changes(tmp_path):
    with closing(sqlite3.connect(tmp_path / "invoices.db")) as other:
        other.execute(FOREIGN[0])
    (tmp_path / "essay.txt").write_text("Not a database. " * 100)
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}

    for file in before:
        with pytest.raises(DatabaseError, match="not a wsddb database"):
            wsddb.init(file)
    run = alembic("-x", f"db={tmp_path / 'invoices.db'}", "upgrade", "head")

    assert run.returncode and "not a wsddb database" in run.stdout + run.stderr
    assert "Traceback" not in run.stderr
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before
