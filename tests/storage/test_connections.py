import sqlite3
from contextlib import closing
from pathlib import PureWindowsPath
from urllib.parse import quote

import pytest
from sqlalchemy import make_url

import wsddb
from tests.support.databases import rows
from wsddb.errors import DatabaseError
from wsddb.storage import Store, urls
from wsddb.storage.sqlite import file_uri


@pytest.mark.parametrize(
    "location",
    [
        "postgresql//ann:hunter2@host/db",
        "postgresql/ann:hunter2@host/db",
        "postgresql://host/db&password=hunter2",
        "postgresql://host&password=hunter2",
        "postgresql://ann:hunter2,x/db",
        "PGPASSWORD=hunter2",
    ],
)
def test_a_mistyped_url_is_refused_without_its_password(location):
    with pytest.raises(DatabaseError, match="malformed") as caught:
        urls.parse_location(location)
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize(
    ("hosts", "query"),
    [
        ("one,two", {"host": "one,two"}),
        ("one:5433,[::1],two:5434", {"host": "one,::1,two", "port": "5433,,5434"}),
        ("%2Frun%2FPostgres", {"host": "/run/Postgres"}),
        ("%2ftmp:5433", {"host": "/tmp", "port": "5433"}),
    ],
)
def test_hosts_as_libpq_writes_them(hosts, query):
    url = urls.parse_location(f"postgresql://ann:a,%2Fb@{hosts}/db?sslmode=disable")
    assert (url.username, url.password, url.host, url.database) == ("ann", "a,/b", None, "db")
    assert url.query == query | {"sslmode": "disable"}
    assert urls.describe(url).startswith(f"postgresql://ann:***@/db?host={query['host']}")
    assert urls.parse_location(url.render_as_string(hide_password=False)) == url


def test_a_socket_is_tried_and_then_the_next_host(postgres, tmp_path):
    location = postgres.fresh()
    url = make_url(location)
    given, socket = f"{url.host}:{url.port}", quote(str(tmp_path), safe="")
    with pytest.raises(DatabaseError, match=f'on socket "{tmp_path}/.s.PGSQL'):
        wsddb.open(location.replace(given, socket))
    with closing(Store(location.replace(given, f"{socket},{given}"))) as store:
        assert store.is_ready()


def test_no_prepared_statement_is_left_for_a_pooler_to_pass_on(postgres):
    with closing(Store(postgres.fresh())) as store, store.read() as connection:
        query = "SELECT count(*) FROM pg_prepared_statements"
        assert [connection.exec_driver_sql(query).scalar() for _ in range(9)] == [0] * 9


def test_a_superuser_finds_the_tables_in_their_own_schema(postgres):
    location = postgres.fresh()
    with closing(Store(location)) as store, store.write() as connection:
        connection.exec_driver_sql(f'ALTER SCHEMA public RENAME TO "{store.url.username}"')
    with wsddb.open(location) as db:
        assert db.sql("SELECT count(*) FROM senses") == rows(db, "SELECT count(*) FROM senses")


def test_sqlite_opens_a_unc_path(tmp_path):
    # To Windows, this has a server's name where Linux finds a folder.
    uri = file_uri(PureWindowsPath(f"/{tmp_path}/a b.sqlite"))
    with closing(sqlite3.connect(uri, uri=True)) as connection:
        connection.execute("CREATE TABLE t (id INTEGER)")
    assert (tmp_path / "a b.sqlite").exists()
