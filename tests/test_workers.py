import os
import random
import signal
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import replace

import pytest

import wsddb
from tests.faults.harness import PATIENCE, contents
from tests.support.corpora import write
from tests.support.processes import worker_processes
from wsddb.document import Block, Document
from wsddb.errors import WsddbError
from wsddb.lexicons.inventory import load_vocabulary
from wsddb.resources import parser_model
from wsddb.workers import schedule
from wsddb.workers.schedule import Workers

SENTENCES = [
    "The boss turned the radio off.",
    "Owls hunt mice by the river bank.",
    "She paid the cheque into the post office.",
    "The jury said that the election produced no evidence.",
]
TEXTS = [" ".join(random.Random(n).choices(SENTENCES, k=3)) for n in range(60)]


def blocks():
    return [Block(Document(str(n)), 0, text) for n, text in enumerate(TEXTS)]


def analysed(jobs):
    return [block for job in jobs for block in job.blocks]


@pytest.fixture(autouse=True)
def _a_job_for_each_text(monkeypatch):
    monkeypatch.setattr("wsddb.workers.schedule.JOB_CHARACTERS", 1)


@pytest.fixture(scope="module")
def alone(sqlite):
    with wsddb.open(sqlite.fresh(), workers=1) as db, db.store.read() as connection:
        yield Workers(load_vocabulary(connection), parser_model(), 1)


@pytest.fixture(scope="module")
def expected(alone):
    return analysed(alone.analyse(blocks()))


@pytest.fixture
def workers(alone):
    return lambda count: Workers(alone.here.vocabulary, alone.here.parser_model, count)


def test_processes_give_the_serial_result_though_one_is_killed(workers, expected, caplog):
    with closing(workers(2).analyse(blocks())) as jobs:
        first = next(jobs)
        victim, _ = worker_processes()
        victim.kill()

        assert analysed([first, *jobs]) == expected
    assert "died" in caplog.text
    assert worker_processes() == []


class Fatal(str):
    """Ends the process that receives it, as the kernel would one that is out of memory."""

    def __reduce__(self):
        return os._exit, (1,)


def test_a_job_that_always_kills_its_worker_is_named(workers):
    with pytest.raises(WsddbError, match="keep dying at huge.txt.*--workers"):
        list(workers(2).analyse([Block(Document("huge.txt"), 0, Fatal("Owls.")), *blocks()]))
    assert worker_processes() == []


def test_an_error_in_a_worker_reaches_the_caller(alone, tmp_path):
    with pytest.raises(RuntimeError, match=f"(?s)in a worker process.*{tmp_path.name}"):
        list(Workers(alone.here.vocabulary, tmp_path, 2).analyse(blocks()))
    assert worker_processes() == []


def test_short_input_starts_no_process(alone, workers, monkeypatch):
    monkeypatch.setattr(schedule, "Processes", None)
    several = workers(2)
    several.here = alone.here

    assert len(analysed(several.analyse(blocks()[:9]))) == 9


def test_standing_workers_start_when_needed_and_serve_one_run_after_another(workers, expected):
    two = workers(2)
    two.keep()
    with closing(two):
        assert analysed(two.analyse(blocks()[:2])) == expected[:2]
        assert worker_processes() == []
        long = [Block(Document("long"), 0, " ".join(TEXTS))]
        first = analysed(two.analyse(long + blocks()))
        assert first[1:] == expected
        started = worker_processes()
        two.here = None

        assert analysed(two.analyse([replace(long[0], sentences=[])])) == first[:1]
        assert worker_processes() == started != []
    assert worker_processes() == []


def test_long_input_is_read_only_a_little_ahead(workers):
    remaining = iter(blocks())

    with closing(workers(2).analyse(remaining)) as jobs:
        next(jobs)

    assert len(list(remaining)) >= len(TEXTS) - 2 * schedule.JOBS_AHEAD_PER_WORKER
    assert worker_processes() == []


def test_slow_input_is_answered_before_more_is_awaited(alone, monkeypatch):
    monkeypatch.setattr("wsddb.workers.schedule.JOB_CHARACTERS", 10_000)
    monkeypatch.setattr("wsddb.workers.schedule.SLOW_INPUT_SECONDS", 0.01)
    events = []

    def slowly():
        for text in TEXTS[:2]:
            time.sleep(0.05)
            events.append("read")
            yield Block(Document("stdin"), 0, text)

    for _ in alone.analyse(slowly()):
        events.append("answered")

    assert events == ["read", "answered"] * 2


@pytest.mark.parametrize("address", ["cluster", "4", "http://127.0.0.1:1", "tcp://127.0.0.1:port"])
def test_a_malformed_address_is_refused(workers, address):
    with pytest.raises(WsddbError, match="not a Dask scheduler's address"):
        list(workers(address).analyse(blocks()))


class DaskCluster:
    """A real scheduler and two workers, on loopback."""

    def __init__(self, folder):
        from distributed import Client

        self.processes, self._folder = [], folder
        self.start("scheduler", "--port=0", "--no-dashboard", "--dashboard-address=127.0.0.1:0")
        for _ in range(2):
            self.start("worker", "--nthreads=1", "--no-nanny", "--no-dashboard")
        self.client = Client(scheduler_file=str(folder / "scheduler.json"), set_as_default=False)
        self.address = self.client.scheduler.address

    def start(self, role, *options):
        where = ["--host=127.0.0.1", f"--scheduler-file={self._folder / 'scheduler.json'}"]
        command = [sys.executable, "-m", "dask", role, *where, *options]
        self.processes.append(subprocess.Popen(command, stderr=subprocess.DEVNULL))

    def close(self):
        self.client.close()
        for process in self.processes:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """The tests that use it take it apart, in order."""
    with closing(DaskCluster(tmp_path_factory.mktemp("dask"))) as cluster:
        cluster.client.wait_for_workers(2, PATIENCE)
        yield cluster


@pytest.fixture
def serial(sqlite):
    with wsddb.open(sqlite.fresh(), workers=1) as database:
        yield database


def test_an_ingest_on_dask_gives_the_serial_tables(cluster, serial, sqlite, cli, tmp_path):
    for number, text in enumerate(TEXTS[:10]):
        write(tmp_path / "notes" / f"{number}.txt", text)
    location = sqlite.fresh()
    serial.ingest(tmp_path / "notes")

    run = cli("ingest", tmp_path / "notes", "--scheduler", cluster.address, "--db", location)

    assert run.returncode == 0 and "10 documents added" in run.stderr, run.stderr
    assert contents(location) == contents(serial.store.name)


def test_the_encoder_on_dask_gives_the_serial_tags(cluster, serial):
    with wsddb.open(serial.store.name, workers=cluster.address) as db:
        assert list(db.pipe(TEXTS[:8], top=3)) == list(serial.pipe(TEXTS[:8], top=3))


def test_tagging_on_dask_outlives_a_killed_worker(cluster, serial):
    with wsddb.open(serial.store.name, workers=cluster.address) as db:
        results = db.pipe(TEXTS, method="first-sense")
        first = next(results)
        cluster.processes[1].send_signal(signal.SIGKILL)

        assert [first, *results] == list(serial.pipe(TEXTS, method="first-sense"))
    assert len(cluster.client.nthreads()) == 1
    (plugins,) = cluster.client.run(lambda dask_worker: list(dask_worker.plugins)).values()
    assert sum(name.startswith("wsddb") for name in plugins) == 1


def test_losing_the_scheduler_is_a_plain_error(cluster, workers, monkeypatch):
    monkeypatch.setattr("wsddb.workers.cluster.CONNECT_SECONDS", 2)
    jobs = workers(cluster.address).analyse(blocks())
    next(jobs)
    cluster.client.close()
    cluster.processes[0].kill()

    with pytest.raises(WsddbError, match="cannot reach the Dask cluster"):
        list(jobs)
    with pytest.raises(WsddbError, match="cannot reach the Dask cluster"):
        list(workers(cluster.address).analyse(blocks()))
