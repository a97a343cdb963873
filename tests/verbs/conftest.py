"""A small text in which `close` has two senses. It is CoNLL-U, so it needs no parser."""

import pytest

from tests.support.corpora import clause, write

OBJECTS = {
    "open": "door window kettle",
    "end": "meeting election investigation",
    "close": "door window kettle meeting election investigation",
    "eat": "bread fish",
    "drink": "beer milk",
    "cook": "bread fish",
    "sip": "beer milk",
}


def clauses(objects=OBJECTS, times=4):
    return [
        clause("boss", verb, noun)
        for verb, nouns in objects.items()
        for noun in nouns.split()
        for _ in range(times)
    ]


@pytest.fixture
def text(tmp_path):
    # The filler makes each pair's MI high, and that of `boss` with any verb low.
    return write(tmp_path / "news.conllu", *clauses(), *[clause("boss", "say", "year")] * 60)


@pytest.fixture
def news(db, text):
    db.ingest(text)
    return db
