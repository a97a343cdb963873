"""These call the application directly; no socket is opened."""

import pytest
from fastapi.testclient import TestClient

import wsddb
from tests.support.corpora import BANK_MONEY
from wsddb.web.api import TEXT_CHARACTERS
from wsddb.web.guard import Access
from wsddb.web.server import BODY_BYTES, create_app

LESSON = {"text": "The bank paid.", "word": "bank", "sense_key": BANK_MONEY}
CLUSTER = {"word": "bank", "cluster": 1, "definition": "a place"}


@pytest.fixture(scope="module")
def database(sqlite):
    with wsddb.open(sqlite.fresh()) as db:
        yield db


def client(database, **access):
    return TestClient(create_app(database, Access(**access)), base_url="http://localhost:8000")


@pytest.mark.parametrize(
    ("access", "host", "status"),
    [
        ({}, "LOCALHOST:8000", 200),
        ({}, "127.0.0.1:9000", 200),
        ({}, "[::1]:8000", 200),
        ({}, "other.example", 400),
        ({}, "localhost.other.example", 400),
        ({}, "localhost@other.example", 400),
        ({}, "192.0.2.1", 400),
        ({}, "", 400),
        ({"address": "0.0.0.0"}, "192.0.2.1:8000", 200),
        ({"address": "0.0.0.0"}, "other.example", 400),
        ({"other_names": ["Words.example"]}, "words.example", 200),
    ],
)
def test_hosts(database, access, host, status):
    for path in ("/", "/api/status"):
        assert client(database, **access).get(path, headers={"Host": host}).status_code == status


@pytest.mark.parametrize("origin", ["http://other.example", "http://localhost:9000", "null"])
def test_other_sites_cannot_teach(database, origin):
    for path, body in [("/api/lessons", LESSON), ("/api/adopt", CLUSTER)]:
        response = client(database).post(path, json=body, headers={"Origin": origin})
        assert response.status_code == 403
    assert database.lessons() == []


@pytest.mark.parametrize(
    "access", [{"address": "0.0.0.0"}, {"other_names": ["words.example"]}, {"read_only": True}]
)
def test_beyond_loopback_it_only_reads(database, access):
    web = client(database, **access)
    assert web.get("/api/status").json()["read_only"]
    assert web.post("/api/lessons", json=LESSON).status_code == 403
    assert web.post("/api/adopt", json=CLUSTER).status_code == 403
    assert web.delete("/api/lessons/any").status_code == 403
    assert web.get("/api/sketch?word=bank").status_code == 200


def test_size_is_limited(database):
    web, headers = client(database), {"Content-Type": "application/json"}
    for body in (b" " * (BODY_BYTES + 1), iter([b" " * BODY_BYTES, b" "])):
        assert web.post("/api/tag", content=body, headers=headers).status_code == 413
    response = web.post("/api/tag", json={"text": "a" * (TEXT_CHARACTERS + 1)})
    assert response.status_code == 422
    assert len(response.text) < 200


def test_the_page_may_load_nothing_from_outside(database):
    assert "default-src 'self'" in client(database).get("/").headers["Content-Security-Policy"]
    assert client(database).get("/docs").status_code == 404
