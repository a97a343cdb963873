"""How the command ends: its status, its last words, and what it leaves running."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

import wsddb
from tests.faults.harness import PATIENCE, contents, corpus
from tests.support.corpora import write

TAG = ["tag", "--method=first-sense", "--to=jsonl"]


@pytest.fixture
def start():
    """Starts the command as a shell would: in a group of its own, its output buffered."""
    started = []

    def start(*arguments, stdout=subprocess.PIPE):
        process = subprocess.Popen(
            [sys.executable, "-m", "wsddb", *map(str, arguments)],
            stdout=stdout,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
            env={**os.environ, "PYTHONUNBUFFERED": ""},
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        started.append(process)
        return process

    yield start
    for process in started:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.communicate()


def ending(process):
    """Its status and messages. Its children share these pipes, so this waits for them too."""
    _, messages = process.communicate(timeout=PATIENCE)
    return process.returncode, messages


def workers_of(process):
    children = psutil.Process(process.pid).children()
    return [child for child in children if "workers.local" in " ".join(child.cmdline())]


@pytest.fixture
def long_run(start, sqlite, tmp_path):
    book = write(tmp_path / "book.txt", "The boss turned the radio off.\n\n" * 100_000)
    return start(*TAG, "-i", book, "--workers=2", "--db", sqlite.fresh())


def test_a_closed_pipe_ends_quietly_with_its_workers(long_run):
    long_run.stdout.readline()
    assert len(workers_of(long_run)) == 2

    long_run.stdout.close()

    assert ending(long_run) == (141, "")


@pytest.mark.parametrize(
    ("send", "number"),
    [(os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM), (os.kill, signal.SIGKILL)],
    ids=["Ctrl-C", "kill", "kill -9"],
)
def test_a_signal_leaves_no_worker_though_they_are_still_starting(long_run, send, number):
    while long_run.poll() is None and len(workers_of(long_run)) < 2:
        time.sleep(0.02)

    send(long_run.pid, number)

    assert ending(long_run) == (-number if number == signal.SIGKILL else 128 + number, "")


def test_short_output_into_a_closed_pipe(start, sqlite):
    process = start("status", "--db", sqlite.fresh())
    process.stdout.close()

    assert ending(process) == (141, "")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_output_to_a_full_disk_fails_in_one_line(start, sqlite):
    with Path("/dev/full").open("w") as full:
        status, messages = ending(start("status", "--db", sqlite.fresh(), stdout=full))

    assert status == 1 and messages.count("\n") == 1 and "No space left" in messages


def test_a_waiting_writer_says_so_and_obeys_ctrl_c(start, db, location, tmp_path):
    before = contents(location)
    with db.store.write():
        process = start("ingest", *corpus(tmp_path), "--db", location)
        assert any("Waiting for another process" in line for line in process.stderr)

        os.killpg(process.pid, signal.SIGINT)

        status, messages = ending(process)
    assert status == 130 and "Traceback" not in messages
    assert contents(location) == before


@pytest.mark.parametrize("command", [["ingest"], [*TAG, "-i"]], ids=["ingest", "tag"])
def test_a_broken_file_is_named_and_the_rest_are_used(cli, sqlite, tmp_path, command):
    location = sqlite.fresh()
    corpus(tmp_path, files=2)
    write(tmp_path / "00.conllu", "# a comment\n1\tonly\tthree\n")

    run = cli(*command, tmp_path, "--db", location)

    assert run.returncode == 1 and "Traceback" not in run.stderr
    assert "00.conllu, line 2: expected 10 columns" in run.stderr
    with wsddb.open(location) as db:
        assert '"1.conllu"' in run.stdout or [size.documents for size in db.corpora()] == [2]


@pytest.mark.parametrize(("command", "status"), [("init", 2), ("ingest", 1), ("forget", 1)])
def test_a_url_in_the_wrong_place_keeps_its_password(cli, sqlite, command, status):
    run = cli(command, "postgresql://ann:hunter2@localhost/db", "--db", sqlite.fresh())

    assert run.returncode == status and "ann:***@localhost" in run.stderr
    assert "hunter2" not in run.stderr
