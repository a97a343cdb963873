"""After kill -9, running the command again gives the tables of a run that was never killed."""

import pytest

import wsddb
from tests.faults.harness import (
    before_each_statement,
    contents,
    corpus,
    killed_at,
    run_forget,
    run_ingest,
    run_init,
    sentences,
)
from tests.support.corpora import write
from wsddb.learn.check import check


def kill_points(statements):
    """Each state that can be left on disk comes from a kill next to a commit that wrote.

    So the points are in the middle of each such transaction, and just after it.
    """
    points, start, has_written = [], 0, False
    for number, statement in enumerate(statements):
        has_written |= statement.lstrip().startswith(("UPDATE", "LOAD", "CREATE"))
        if statement == "COMMIT":
            if has_written:
                points += [(start + 2 * number) // 3, number + 1]
            start, has_written = number, False
    return [point for point in points if point < len(statements)]


def survives_every_kill(make, job, *arguments, after_kill=lambda location: None):
    clean, statements = make(), []
    with before_each_statement(statements.append), pytest.MonkeyPatch.context() as patch:
        job(patch, clean, *arguments)
    expected, points = contents(clean), kill_points(statements)
    assert points
    for point in points:
        location = make()
        killed_at(point, job, location, *arguments)
        after_kill(location)
        with pytest.MonkeyPatch.context() as patch:
            job(patch, location, *arguments)
        assert contents(location) == expected, f"killed before {statements[point]}"
    return expected


def is_sound(location):
    with wsddb.open(location) as db:
        assert check(db.store) == []


def test_init(server, wordnet, tmp_path):
    corpus(tmp_path, files=2)

    def is_not_taken_for_finished(location):
        with pytest.raises(wsddb.WsddbError, match="wsddb init"):
            wsddb.open(location)

    tables = survives_every_kill(
        server.blank, run_init, wordnet, tmp_path, after_kill=is_not_taken_for_finished
    )

    assert tables["state"] is True and len(tables["documents"]) == 2


def test_an_ingest_that_adds_replaces_and_removes(server, tmp_path, monkeypatch):
    def make():
        location = server.fresh()
        corpus(tmp_path, files=2, seed=1)
        write(tmp_path / "1.conllu", "# newdoc id = dropped\n", *sentences(2, seed=3))
        run_ingest(monkeypatch, location, [tmp_path / "0.conllu", tmp_path / "1.conllu"])
        corpus(tmp_path, files=3, seed=2)
        return location

    tables = survives_every_kill(make, run_ingest, tmp_path, after_kill=is_sound)

    assert sorted(row[3] for row in tables["documents"]) == ["0.conllu", "1.conllu", "2.conllu"]


def test_forget(server, tmp_path, monkeypatch):
    def make():
        location = server.fresh()
        run_ingest(monkeypatch, location, corpus(tmp_path, files=3))
        return location

    tables = survives_every_kill(make, run_forget, after_kill=is_sound)

    assert tables["words"] == tables["sense_counts"] == []
