import os
import shutil
import subprocess
import sys
import uuid
from contextlib import contextmanager

import pytest
from sqlalchemy import make_url

import wsddb
from tests.faults.harness import at_first_format, contents, corpus, tagged
from tests.support.databases import rows
from wsddb.errors import DatabaseError
from wsddb.learn.check import check
from wsddb.storage.sqlite import Sqlite


def unprivileged(*arguments):
    """Run wsddb bound by files' permissions, which root otherwise is not."""
    command = [sys.executable, "-m", "wsddb", *map(str, arguments)]
    if os.geteuid() == 0:
        command = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override", *command]
    return subprocess.run(command, capture_output=True, text=True)


@contextmanager
def read_only(*paths):
    modes = {path: path.stat().st_mode for path in paths}
    for path, mode in modes.items():
        path.chmod(mode & 0o555)
    try:
        yield
    finally:
        for path, mode in modes.items():
            path.chmod(mode)


@pytest.fixture
def files(tmp_path):
    return corpus(tmp_path / "notes")


@pytest.fixture
def file(sqlite, tmp_path, files):
    (tmp_path / "odd ?#% name").mkdir()
    file = shutil.move(sqlite.fresh(), tmp_path / "odd ?#% name" / "db")
    with wsddb.open(file) as db:
        db.ingest(files[:3], "notes")
    return file


@pytest.mark.parametrize("locked", ["file", "folder", "both"])
def test_tagging_from_a_read_only_place_leaves_nothing_behind(file, files, locked):
    with wsddb.open(file) as db:
        (expected,) = tagged(db, files[0])
    before = file.read_bytes()

    with read_only(*{"file": [file], "folder": [file.parent], "both": [file, file.parent]}[locked]):
        run = unprivileged("tag", "-i", files[0], "--to=key", "--method=stetina", "--db", file)

    assert run.stdout.split()[1::2] == [key for key, _ in expected], run.stderr
    assert list(file.parent.iterdir()) == [file] and file.read_bytes() == before


def test_a_read_only_file_can_be_checked_and_not_changed(file, files):
    with read_only(file, file.parent):
        assert unprivileged("check", "--db", file).returncode == 0
        run = unprivileged("ingest", files[4], "--db", file)

    assert run.returncode == 1 and "is read-only" in run.stderr and "Traceback" not in run.stderr


def test_a_reader_without_write_access_sees_what_is_still_in_the_log(file, files):
    with wsddb.open(file) as owner:
        owner.ingest(files[3:], "later")
        with read_only(*file.parent.iterdir(), file.parent):
            assert "later" in unprivileged("status", "--db", file).stdout


def test_a_reader_without_locks_notices_the_owner_writing(file, files, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Sqlite, "_is_writable", lambda self: False)
        reader = wsddb.open(file)

    with pytest.raises(DatabaseError, match="changed while"), reader.store.read() as connection:
        with wsddb.open(file) as owner:
            owner.ingest(files[3:], "later")
        connection.exec_driver_sql("SELECT count(*) FROM words")

    assert [size.corpus for size in reader.corpora()] == ["later", "notes"]


def test_an_older_read_only_file_names_the_command_to_run(tmp_path):
    file = at_first_format(tmp_path / "old.sqlite")

    with read_only(file):
        run = unprivileged("tag", "bank", "--db", file)

    assert run.returncode == 1 and "older format" in run.stderr and "wsddb status" in run.stderr


@pytest.fixture
def as_reader(postgres):
    """Turns a location into that of a role which may only select."""
    role = f"reader_{uuid.uuid4().hex}"
    postgres.execute(f"CREATE ROLE {role} LOGIN PASSWORD 'only-reads' IN ROLE pg_read_all_data")

    def located(location):
        url = make_url(location).set(username=role, password="only-reads")
        postgres.execute(f"REVOKE TEMPORARY ON DATABASE {url.database} FROM PUBLIC")
        return url.render_as_string(hide_password=False)

    yield located
    postgres.execute(f"DROP ROLE {role}")


def test_a_read_only_role_tags_and_checks(postgres, as_reader, files):
    location = postgres.fresh()
    with wsddb.open(location) as owner, wsddb.open(as_reader(location)) as reader:
        owner.ingest(files[:3], "notes")
        before = contents(location)

        assert rows(reader, "SELECT left(current_user, 6)") == [("reader",)]
        assert list(tagged(reader, *files)) == list(tagged(owner, *files))
        assert check(reader.store) == []
        with pytest.raises(DatabaseError, match="permission denied"):
            reader.ingest(files[4])
        assert contents(location) == before


def test_an_older_database_tells_a_read_only_role_what_to_do(postgres, as_reader):
    location = at_first_format(postgres.blank())

    with pytest.raises(DatabaseError, match="older format.*wsddb status"):
        wsddb.open(as_reader(location))
