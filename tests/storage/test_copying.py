from contextlib import closing

import pytest

import wsddb
from tests.faults.harness import before_each_statement, contents, corpus, tagged
from tests.support.corpora import BANK_LAND, FIRE_SHOOT, clause, write
from tests.support.databases import rows
from wsddb.errors import DatabaseError
from wsddb.storage import Store, bulk
from wsddb.storage.maintenance import copy_database

CONSTRAINTS = """
    SELECT conname, pg_get_constraintdef(oid), convalidated FROM pg_constraint
    WHERE connamespace = CAST('public' AS regnamespace) ORDER BY 1, 2
"""


def copy(source, target):
    with closing(Store(source)) as origin, closing(Store(target)) as destination:
        copy_database(origin, destination)
    return target


def test_a_round_trip_loses_nothing_and_both_tag_alike(sqlite, postgres, tmp_path, monkeypatch):
    monkeypatch.setattr(bulk, "ROWS_PER_READ", 100)
    files = [*corpus(tmp_path), write(tmp_path / "odd.conllu", clause("\\N'é", FIRE_SHOOT, "\\."))]
    original = sqlite.fresh()
    with wsddb.open(original) as db:
        db.ingest(files, "notes")

    shared = copy(original, postgres.blank())
    back = copy(shared, sqlite.blank())

    assert contents(original) == contents(shared) == contents(back)
    more = write(tmp_path / "more.conllu", clause("owl", FIRE_SHOOT, BANK_LAND))
    with wsddb.open(original) as local, wsddb.open(shared) as remote:
        assert local.ingest(more).added == remote.ingest(more).added == 1
        assert contents(original) == contents(shared)
        for method in ("stetina", "relational"):
            here, there = (list(tagged(db, *files, method=method)) for db in (local, remote))
            assert here == there and here[0]


def test_bulk_loads_leave_every_constraint_as_the_migrations_made_it(sqlite, postgres):
    with closing(Store(postgres.blank())) as migrated:
        migrated.migrate()
        with migrated.read() as connection:
            expected = list(map(tuple, connection.exec_driver_sql(CONSTRAINTS)))

    for location in (postgres.fresh(), copy(sqlite.fresh(), postgres.blank())):
        with wsddb.open(location) as db:
            assert rows(db, CONSTRAINTS) == expected


def test_nothing_is_overwritten(server, location):
    for target in (server.fresh(), location):
        with pytest.raises(DatabaseError, match="already holds"):
            copy(location, target)


def test_an_interrupted_copy_leaves_a_blank_target_and_can_be_run_again(server, location):
    target = server.blank()

    def interrupt(statement):
        if statement == "LOAD senses":
            raise KeyboardInterrupt

    with before_each_statement(interrupt), pytest.raises(KeyboardInterrupt):
        copy(location, target)

    assert contents(copy(location, target)) == contents(location)


def test_the_command(sqlite, server, cli):
    source, target = sqlite.fresh(), server.blank()

    run = cli("copy", source, target)

    assert run.returncode == 0 and Store(target).name in run.stderr
    assert contents(target) == contents(source)
