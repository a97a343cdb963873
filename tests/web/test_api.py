from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.support.corpora import BANK_LAND, BANK_MONEY, FIRE_DISMISS

TEXT = {"text": "🙂 The bank fired the boss.", "method": "stetina"}


@pytest.fixture
def web(db, serving):
    with serving(db) as url, httpx.Client(base_url=f"{url}api", trust_env=False, timeout=120) as it:
        yield it


def test_tag_explain_teach_and_undo(web):
    def bank():
        return web.post("/tag", json=TEXT).json()[0]

    assert (bank()["start"], bank()["sense_key"]) == (6, BANK_LAND)
    taught = web.post("/lessons", json={"text": TEXT["text"], "word": 6, "sense_key": BANK_MONEY})
    assert taught.status_code == 201
    assert web.get("/lessons").json() == [taught.json()]
    assert web.get("/status").json()["corpora"][0]["corpus"] == "taught"
    assert web.get("/sketch?word=banks").json()["senses"][0]["sense_key"] == BANK_MONEY
    (why,) = web.post("/explain", json={**TEXT, "word": "bank"}).json()
    assert (why["senses"][0]["sense_key"], why["arcs"][0]["text"]) == (BANK_MONEY, "fired")

    assert web.delete(f"/lessons/{taught.json()['id']}").status_code == 204
    assert bank()["sense_key"] == BANK_LAND


def test_many_texts_in_one_request(web):
    found = web.post("/pipe", json={"texts": ["The boss.", "", "An owl."], "method": "relational"})
    assert [[tag["lemma"] for tag in tags] for tags in found.json()] == [["boss"], [], ["owl"]]


def test_bad_requests_get_their_cause(web):
    lesson = {"text": "The bank.", "word": "bank", "sense_key": FIRE_DISMISS}
    as_json = {"Content-Type": "application/json"}
    for response, status, cause in [
        (web.post("/tag", json={**TEXT, "method": "best"}), 400, "no method called"),
        (web.post("/tag", json={"txt": "a"}), 422, "body.text: Field required"),
        (web.post("/tag", content="{", headers=as_json), 422, "JSON"),
        (web.post("/tag", content='{"text": "\\ud83d"}', headers=as_json), 422, "unicode"),
        (web.post("/explain", json={**TEXT, "word": "owl"}), 400, "no word"),
        (web.post("/lessons", json=lesson), 400, "not of 'bank'"),
        (web.delete("/lessons/%00"), 400, "no taught example"),
        (web.get("/sketch?word=qwzx"), 400, "qwzx"),
        (web.get("/verbs/a%00"), 404, "no clusters"),
    ]:
        assert response.status_code == status, response.text
        assert cause in response.json()["detail"]


def test_sixteen_clients_get_the_serial_answers(web):
    def ask(number):
        text = f"{number} owls drank tea at the bank" + " and fired the boss" * (number % 3)
        body = {**TEXT, "text": text}
        tags = web.post("/tag", json=body).raise_for_status()
        why = web.post("/explain", json={**body, "word": "bank"}).raise_for_status()
        return tags.json(), why.json()

    with ThreadPoolExecutor(16) as pool:
        together = list(pool.map(ask, range(32)))
    assert together == list(map(ask, range(32)))


def test_every_endpoint_is_described(web):
    paths = web.get("/openapi.json").json()["paths"]
    assert "/api/tag" in paths
    assert all(operation["description"] for path in paths.values() for operation in path.values())
