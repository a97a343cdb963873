"""Long input that is already parsed is scored by a second process."""

from contextlib import closing

import pytest

import wsddb
from tests.support.corpora import BANK_LAND, BANK_MONEY, BOSS, FIRE_DISMISS, clause, write
from tests.support.processes import worker_processes
from wsddb.formats import find_sources, read
from wsddb.tagging.methods import TagOptions

OPTIONS = TagOptions("relational", top=3)
DOCUMENTS = 60


@pytest.fixture
def blocks(tmp_path, monkeypatch):
    monkeypatch.setattr("wsddb.workers.schedule.JOB_CHARACTERS", 1)
    nouns = ["boss", "owl", "door", "unheard"]
    texts = [f"# newdoc\n{clause('bank', 'fire', nouns[n % 4])}" for n in range(DOCUMENTS)]
    (source,) = find_sources([write(tmp_path / "parsed.conllu", *texts)])
    return lambda: read(source)


@pytest.fixture
def two(db, location, tmp_path):
    db.ingest(write(tmp_path / "money.conllu", clause(BANK_MONEY, FIRE_DISMISS, BOSS) * 3))
    with wsddb.open(location, workers=2) as database:
        yield database


@pytest.fixture
def serial(two, location, blocks):
    def serial():
        with wsddb.open(location, workers=1) as one:
            return [tagged.tags for tagged in one.tag_blocks(blocks(), OPTIONS)]

    return serial


def test_it_gives_the_serial_result_though_it_is_killed(two, blocks, serial, monkeypatch):
    expected = serial()
    monkeypatch.setattr("wsddb.tagging.tagger.score", None)  # in this process alone

    with closing(two.tag_blocks(blocks(), OPTIONS)) as results:
        first = next(results)
        (scorer,) = worker_processes()
        scorer.kill()

        assert [tagged.tags for tagged in (first, *results)] == expected
    assert len(expected) == DOCUMENTS
    assert worker_processes() == []


def test_a_write_just_before_it_starts_is_not_seen(two, db, blocks, serial, tmp_path):
    expected = serial()

    def after_a_write():
        db.ingest(write(tmp_path / "land.conllu", clause(BANK_LAND, FIRE_DISMISS, BOSS) * 9))
        yield from blocks()

    assert [tagged.tags for tagged in two.tag_blocks(after_a_write(), OPTIONS)] == expected
    assert serial() != expected


def test_it_ends_with_an_abandoned_run(two, blocks):
    with closing(two.tag_blocks(blocks(), OPTIONS)) as results:
        next(results)
        assert len(worker_processes()) == 1
    assert worker_processes() == []


def test_it_takes_over_from_a_process_that_four_parsers_would_outrun(two, location, blocks):
    texts = ["The bank fired the boss.", "", "Owls hunt by the bank."] * 15
    with wsddb.open(location, workers=4) as four:
        results = four.pipe(texts, method="relational")
        first = next(results)
        assert len(worker_processes()) == 5

        assert [first, *results] == list(two.pipe(texts, method="relational"))
