"""Small jobs, processes to run them in, and ways to break them at a chosen statement."""

import multiprocessing
import os
import random
import signal
from contextlib import closing, contextmanager

import numpy as np
import pytest
from sqlalchemy import Engine, event, select

import wsddb
import wsddb.database
from tests.support.corpora import (
    BANK_LAND,
    BANK_MONEY,
    BOSS,
    FIRE_DISMISS,
    FIRE_SHOOT,
    clause,
    write,
)
from tests.support.lexicon import few_examples
from wsddb.encoder import encoding, preparing
from wsddb.encoder.model import SHIPPED, Manifest
from wsddb.formats import find_sources, read
from wsddb.learn import ingest
from wsddb.lexicons import wordnet as setup
from wsddb.storage import Store, bulk, migrate, tables
from wsddb.tagging.methods import TagOptions

PATIENCE = 120
"""Seconds after which a test gives up. Nothing waits this long unless it has failed."""

# Each process is forked from one that has done the imports, and has no threads or connections.
PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(
    ["wsddb.database", "wsddb.verbs.senses", "alembic.command", "tests.faults.harness", "psycopg"]
)


def sentences(count, seed):
    choose = random.Random(seed).choice
    nouns, verbs = [BANK_LAND, BANK_MONEY, BOSS, "owl"], [FIRE_DISMISS, FIRE_SHOOT, "hunt"]
    return [clause(choose(nouns), choose(verbs), choose(nouns)) for _ in range(count)]


def corpus(folder, files=6, seed=0):
    """With `small_transactions`, two files share a transaction and the last needs its own."""
    sizes = [3] * (files - 1) + [12]
    return [
        write(folder / f"{n}.conllu", *sentences(size, f"{seed} {n}"))
        for n, size in enumerate(sizes)
    ]


def small_transactions(patch):
    patch.setattr(ingest, "WORDS_PER_TRANSACTION", 20)


class _QuickEncoder:
    """Spares each process the model's loading. Its vectors are stored as the real ones are."""

    identity = Manifest.read(SHIPPED).identity

    def token_vectors(self, block, threads):
        words = [(n, word) for n, s in enumerate(block.sentences) for word in s.words]
        return np.array([[ord(word.text[0]), 100 * (n % 9), 500] for n, word in words]) / 256


def quick_encoder(patch):
    patch.setattr(preparing, "prepare", lambda progress: None)
    patch.setattr(preparing, "is_prepared", lambda: True)
    patch.setattr(encoding, "load_encoder", _QuickEncoder)
    few_examples(patch)


def _patch_for_this_process():
    patch = pytest.MonkeyPatch()
    quick_encoder(patch)
    return patch


def small_first_run(patch, wordnet, semcor):
    """`init` takes these rows for WordNet and this folder for SemCor."""
    patch.setattr(setup, "open_wordnet", lambda progress: _NoReader)
    patch.setattr(setup, "wordnet_rows", lambda reader, synsets: wordnet)
    patch.setattr(wsddb.database, "nltk_corpus", lambda name, progress: semcor)


class _NoReader:
    all_synsets = list


def run_init(patch, location, wordnet, semcor):
    small_first_run(patch, wordnet, semcor)
    small_transactions(patch)
    wsddb.init(location).close()


def run_ingest(patch, location, paths):
    small_transactions(patch)
    with wsddb.open(location) as db:
        report = db.ingest(paths, "notes")
    assert not report.failures
    return report


def run_forget(patch, location):
    with wsddb.open(location) as db:
        if "notes" in [size.corpus for size in db.corpora()]:
            db.forget("notes")


@contextmanager
def before_each_statement(act):
    """Calls `act(statement)` before each statement, bulk load and commit."""

    def on_execute(connection, cursor, statement, *rest):
        act(statement)

    def on_commit(connection):
        act("COMMIT")

    def load(connection, table, *rest, real=bulk._load):
        act(f"LOAD {table.name}")
        real(connection, table, *rest)

    listeners = {"before_cursor_execute": on_execute, "commit": on_commit}
    for name, listener in listeners.items():
        event.listen(Engine, name, listener)
    try:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(bulk, "_load", load)
            yield
    finally:
        for name, listener in listeners.items():
            event.remove(Engine, name, listener)


def killed_at(number, job, *arguments):
    """Run a job in a process that gets SIGKILL just before the statement with this number."""
    process = PROCESSES.Process(target=_die_at, args=(number, job, arguments))
    process.start()
    process.join(PATIENCE)
    assert process.exitcode == -signal.SIGKILL


def _die_at(number, job, arguments):
    seen = []

    def act(statement):
        if len(seen) == number:
            os.kill(os.getpid(), signal.SIGKILL)
        seen.append(statement)

    with before_each_statement(act):
        job(_patch_for_this_process(), *arguments)


def at_once(job, *arguments_of_each):
    """Run a job in several processes that start together, and give back their results."""
    barrier, results = PROCESSES.Barrier(len(arguments_of_each)), PROCESSES.Queue()
    processes = [
        PROCESSES.Process(target=_start_together, args=(barrier, results, job, arguments))
        for arguments in arguments_of_each
    ]
    for process in processes:
        process.start()
    for process in processes:
        process.join(PATIENCE)
    assert [process.exitcode for process in processes] == [0] * len(processes)
    return [results.get() for _ in processes]


def _start_together(barrier, results, job, arguments):
    barrier.wait(PATIENCE)
    results.put(job(_patch_for_this_process(), *arguments))


def at_first_format(location):
    with closing(Store(location)) as store, store.change_schema() as connection:
        migrate.upgrade(connection, migrate.known_formats()[0])
    return location


def contents(location):
    """Every row of every table, but for the revision, which counts transactions."""
    with closing(Store(location)) as store, store.read() as connection:
        found = {
            name: [tuple(row) for row in connection.execute(select(t).order_by(*t.primary_key))]
            for name, t in tables.metadata.tables.items()
        }
        return found | {"state": connection.scalar(select(tables.state.c.ready))}


def tagged(db, *paths, method="stetina"):
    """A stream of each block's keys and confidences."""
    blocks = (block for source in find_sources(paths) for block in read(source))
    for result in db.tag_blocks(blocks, TagOptions(method)):
        yield [(tag.sense_key, tag.confidence) for tag in result.tags]
