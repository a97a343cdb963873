from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wsddb
from tests.support.databases import rows
from wsddb.errors import DatabaseError
from wsddb.storage.readonly import parameter_names

WRITES = [
    "DELETE FROM verb_frames",
    "UPDATE state SET revision = 99",
    "INSERT INTO corpora VALUES (9, 'x', false)",
    "WITH t AS (SELECT 1) UPDATE state SET revision = 99",
    "WITH gone AS (DELETE FROM verb_frames RETURNING 1) SELECT * FROM gone",
    "DROP VIEW v_links",
    "CREATE TABLE extra (x integer)",
    "CREATE TEMPORARY TABLE extra (x integer)",
    "SELECT 1 AS x INTO extra",
    "SELECT 1; DELETE FROM verb_frames",
    "SELECT 1; COMMIT; DELETE FROM verb_frames",
    "PRAGMA user_version = 7",
    "PRAGMA query_only = OFF",
    "SET TRANSACTION READ WRITE",
    "ATTACH '{file}' AS other",
    "VACUUM INTO '{file}'",
    "COPY state TO '{file}'",
]


def snapshot(db):
    tables = ("state", "corpora", "verb_frames", "v_links")
    return [sorted(rows(db, f"SELECT * FROM {table}")) for table in tables]


def test_nothing_can_be_written(db, tmp_path):
    before, file = snapshot(db), tmp_path / "made"
    for statement in WRITES:
        with pytest.raises(DatabaseError):
            db.sql(statement.format(file=file))
    assert snapshot(db) == before
    assert not file.exists()
    with db.store.write():  # the restrictions do not outlive the query
        pass


def test_a_superuser_loses_the_right_to_files(postgres):
    with wsddb.open(postgres.fresh()) as db:
        may_export = "SELECT has_function_privilege('lo_export(oid, text)', 'EXECUTE')"
        assert rows(db, may_export) == [(True,)]
        assert db.sql(may_export) == [(False,)]


def test_sqlite_can_describe_itself(sqlite):
    with wsddb.open(sqlite.fresh()) as db:
        assert [row.name for row in db.sql("PRAGMA table_info(v_links)")] == [
            "source",
            "kind",
            "target",
        ]
        assert db.sql("SELECT value FROM json_each('[4, 5]')") == [(4,), (5,)]


def test_words_that_look_like_writes_are_read(db):
    query = "SELECT 'DROP TABLE x; :y', 'bank%1:14:00::' LIKE 'b%', :z -- DELETE :w\n;"
    assert db.sql(query, z="%s") == [("DROP TABLE x; :y", True, "%s")]


def test_rows_stream(db):
    endless = "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n"
    with db.stream_sql(endless) as (columns, found):
        assert columns == ("i",)
        assert [i for (i,) in islice(found, 5000)] == list(range(1, 5001))


@pytest.mark.parametrize("query", ["SELECT nothing_here FROM senses", "SELECT (", "-- only this"])
def test_a_faulty_query_is_an_error(db, query):
    with pytest.raises(DatabaseError, match="the query"):
        db.sql(query)


@settings(max_examples=25)
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0")))
def test_a_parameter_stays_text(db, value):
    assert db.sql("SELECT CAST(:value AS TEXT)", value=value) == [(value,)]


def test_parameters_are_found_outside_strings_comments_and_casts():
    query = """SELECT :b, ':c', "a:d", x::int, :a /* :e */, :b -- :f"""
    assert parameter_names(query) == ["b", "a"]
