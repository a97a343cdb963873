import os
import threading
from dataclasses import replace

import pytest

import wsddb
from tests.faults.harness import (
    PATIENCE,
    at_once,
    contents,
    corpus,
    run_ingest,
    run_init,
    small_first_run,
    small_transactions,
    tagged,
)
from tests.support.corpora import BANK_LAND, BOSS, FIRE_SHOOT, clause, write
from tests.support.databases import learned, rows
from wsddb.formats import ReadOptions
from wsddb.learn.check import check
from wsddb.learn.inputs import file_inputs
from wsddb.learn.learner import Learner
from wsddb.storage import Store
from wsddb.workers import schedule

TEXTS = """
    SELECT d.name, d.digest, s.position, s.text FROM documents d
    JOIN sentences s ON s.document_id = d.id ORDER BY 1, 3
"""
LESSON = [clause(BOSS, FIRE_SHOOT, BANK_LAND)] * 20
QUESTION = clause("boss", "fire", "bank")


def test_four_overlapping_ingests_give_the_serial_result(server, db, tmp_path):
    files = corpus(tmp_path, files=12)
    db.ingest(files, "notes")
    shared = server.fresh()

    shares = files[:8], files[4:], files[::-1], files[::2]
    reports = at_once(run_ingest, *((shared, share) for share in shares))

    assert sum(report.added for report in reports) == 12
    assert sum(report.replaced for report in reports) == 0
    with wsddb.open(shared) as together:
        assert learned(together) == learned(db)
        assert rows(together, TEXTS) == rows(db, TEXTS)


def test_inits_at_once_make_one_good_database(server, wordnet, tmp_path, monkeypatch):
    corpus(tmp_path, files=3)
    alone, shared = server.blank(), server.blank()
    run_init(monkeypatch, alone, wordnet, tmp_path)

    at_once(run_init, *[(shared, wordnet, tmp_path)] * 3)

    assert contents(shared) == contents(alone)


def first_run(patch, data, wordnet, semcor):
    patch.setenv("WSDDB_DATA", str(data))
    patch.delenv("WSDDB_DB", raising=False)
    small_first_run(patch, wordnet, semcor)
    with wsddb.open() as db:
        return [size.documents for size in db.corpora()], check(db.store)


def test_two_first_runs_at_once_both_get_the_whole_default_database(wordnet, tmp_path):
    corpus(tmp_path / "semcor", files=3)

    results = at_once(first_run, *[(tmp_path / "new" / "data", wordnet, tmp_path / "semcor")] * 2)

    assert results == [([3], []), ([3], [])]


def test_tagging_neither_waits_for_a_write_nor_sees_half_of_it(db, location, tmp_path, monkeypatch):
    question = write(tmp_path / "question.conllu", QUESTION)
    before, during = list(tagged(db, question)), []

    def flush_and_tag(learner, flush=Learner.flush):
        flush(learner)
        with wsddb.open(location) as other:
            during.append(list(tagged(other, question)))

    monkeypatch.setattr(Learner, "flush", flush_and_tag)
    db.ingest(write(tmp_path / "lesson.conllu", *LESSON))

    assert during == [before]
    assert list(tagged(db, question)) != before


def test_a_run_keeps_its_state_and_the_next_sees_the_new(db, location, tmp_path, monkeypatch):
    monkeypatch.setattr("wsddb.workers.schedule.JOB_CHARACTERS", 1)
    # The first text has no relation, so that no cache can hide a later look at the database.
    opening = write(tmp_path / "opening.conllu", "1\towl\towl\tNOUN\tNN\t_\t0\troot\t_\t_\n")
    question = write(tmp_path / "question.conllu", QUESTION)
    with wsddb.open(location) as other:
        before = list(tagged(other, question))
        run = tagged(db, opening, question)
        next(run)

        other.ingest(write(tmp_path / "lesson.conllu", *LESSON))

        assert list(run) == before
        after = list(tagged(db, question))
        assert [key for key, _ in after[0]] == [BOSS, FIRE_SHOOT, BANK_LAND] and after != before


def test_a_slow_input_does_not_hold_up_other_writers(db, location, tmp_path, monkeypatch):
    small_transactions(monkeypatch)
    monkeypatch.setattr("wsddb.workers.schedule.JOB_CHARACTERS", 1)
    monkeypatch.setattr(schedule, "JOBS_WORTH_WORKERS", {False: 1, True: 1})
    extra = write(tmp_path / "extra" / "a.conllu", *LESSON)

    def slow_inputs():
        for number, source in enumerate(file_inputs(corpus(tmp_path)[:5], ReadOptions())):
            with wsddb.open(location) as other:
                writer = threading.Thread(target=other.ingest, args=(extra, f"extra{number}"))
                writer.start()
                writer.join(PATIENCE)
                assert not writer.is_alive()
            yield source

    assert db._learn(slow_inputs(), "notes").added == 5
    assert len(db.corpora()) == 6


@pytest.mark.parametrize("sentences", [2, 12], ids=["held in memory", "written as it comes"])
def test_a_file_cut_short_while_it_is_read_adds_nothing(db, tmp_path, monkeypatch, sentences):
    small_transactions(monkeypatch)
    monkeypatch.setattr("wsddb.formats.tokens.BLOCK_WORDS", 3)
    changing = write(tmp_path / "a.conllu", *LESSON[:sentences])
    first, second = file_inputs([changing, write(tmp_path / "b.conllu", QUESTION)], ReadOptions())
    readings = []

    def read():
        readings.append(list(first.read()))
        yield from readings[-1][:-1]
        if len(readings) == 1:
            yield readings[-1][-1]
        else:
            os.truncate(changing, 10)

    report = db._learn([replace(first, read=read), second], "notes")

    assert [failure.cause[:10] for failure in report.failures] == ["it changed"]
    assert rows(db, "SELECT name FROM documents") == [("b.conllu",)]
    assert check(db.store) == []


def test_a_writer_sees_what_was_committed_while_it_waited(postgres, tmp_path, monkeypatch):
    location = postgres.fresh()
    name = Store(location).url.database
    postgres.execute(f"ALTER DATABASE {name} SET default_transaction_isolation = serializable")
    files = corpus(tmp_path)

    reports = at_once(run_ingest, (location, files), (location, files[::-1]))

    assert sum(report.added for report in reports) == len(files)
