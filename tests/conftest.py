"""Real databases for every test.

`db` is a fresh database with a small WordNet and no corpus, on SQLite and (if WSDDB_TEST_POSTGRES
holds a superuser's URL) on Postgres. `full_db` is what `wsddb init` builds; tests only read it.
"""

import os
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, settings

import wsddb
from tests.support.databases import Postgres, Sqlite
from tests.support.lexicon import small_wordnet
from wsddb.lexicons.wordnet import install_wordnet
from wsddb.storage import Store

settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _away_from_the_users_database(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WSDDB_DATA", str(tmp_path_factory.mktemp("data")))
        patch.delenv("WSDDB_DB", raising=False)
        yield


@pytest.fixture(scope="session")
def sqlite(tmp_path_factory):
    return _with_template(Sqlite(tmp_path_factory.mktemp("sqlite")))


@pytest.fixture(scope="session")
def postgres():
    if not os.environ.get("WSDDB_TEST_POSTGRES"):
        pytest.skip("set WSDDB_TEST_POSTGRES to test on Postgres")
    server = Postgres(os.environ["WSDDB_TEST_POSTGRES"])
    yield _with_template(server)
    server.drop_all()


def _with_template(server):
    server.template = server.blank()
    store = Store(server.template)
    install_wordnet(store, synsets=small_wordnet())
    store.mark_ready()
    store.close()
    return server


@pytest.fixture(scope="session", params=["sqlite", "postgres"])
def server(request):
    """Makes databases: `blank()` has no tables, and `fresh()` has the small WordNet."""
    return request.getfixturevalue(request.param)


@pytest.fixture
def location(server):
    return server.fresh()


@pytest.fixture
def db(location):
    with wsddb.open(location) as database:
        yield database


@pytest.fixture(scope="session")
def full_location(tmp_path_factory):
    """WSDDB_TEST_FULL_DB names a database to keep between runs, which saves a minute."""
    location = os.environ.get("WSDDB_TEST_FULL_DB") or tmp_path_factory.mktemp("full") / "db"
    if not os.path.exists(location):  # noqa: PTH110
        wsddb.init(location).close()
    return str(location)


@pytest.fixture(scope="session")
def full_db(full_location):
    with wsddb.open(full_location) as database:
        yield database


@pytest.fixture(scope="session")
def cli():
    """Runs the real command in a process of its own."""

    def run(*arguments, **options):
        command = [sys.executable, "-m", "wsddb", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, encoding="utf-8", **options)

    return run
