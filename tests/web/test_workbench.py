"""The workbench's JSON API, on both databases."""

import pytest
from fastapi.testclient import TestClient

import wsddb
from tests.support.corpora import BANK_LAND, BANK_MONEY
from wsddb.web.guard import Access
from wsddb.web.server import create_app


def client(db):
    return TestClient(create_app(db, Access()), base_url="http://localhost/api")


@pytest.fixture(scope="module")
def web(server, stock):
    with wsddb.open(server.fresh(), workers=1) as db:
        yield client(stock(db))


def get(web, path, **query):
    return web.get(path, params=query).raise_for_status().json()


def test_a_concordance_comes_in_pages(web):
    query = {"word": "banks", "corpus": ["news", "town"], "sort": "left"}
    whole, page = get(web, "/concordance", **query), get(web, "/concordance", **query, offset=12)
    assert (whole["lemma"], whole["total"], page["lines"]) == ("bank", 14, whole["lines"][12:])
    assert BANK_LAND in [sense["sense_key"] for sense in whole["senses"]]
    (line,) = get(web, "/concordance", sense=BANK_MONEY, corpus="news", limit=1)["lines"]
    assert (line["left"], line["text"], line["metadata"]) == ("The ", "bank", {"year": "2001"})


def test_comparisons(web):
    assert get(web, "/fields") == ["year"]
    found = get(web, "/compare", by="year", word="bank")
    counts = {sense["sense_key"]: sense["counts"] for sense in found["senses"]}
    assert found["parts"] == ["2001", "2002", "2003"]
    assert counts == {BANK_MONEY: [4, 2, 0], BANK_LAND: [0, 1, 3]}
    assert get(web, "/compare", corpus=["cafe", "town"])["words"] == [18, 12]


def test_a_cluster_becomes_a_sense(web):
    (cluster,) = get(web, "/induce", word="zorb")["clusters"]
    assert (cluster["size"], cluster["is_new"]) == (2, True)
    body = {"word": "zorb", "cluster": 1, "definition": "a large ball to ride in"}
    assert web.post("/adopt", json={**body, "size": 3}).status_code == 409
    key = web.post("/adopt", json={**body, "size": 2}).raise_for_status().json()["sense_key"]

    assert "induced" in [each["lexicon"] for each in get(web, "/lexicons")]
    options = {"lexicon": ["induced"], "coarse": True}
    text = "The boss rode in a zorb."
    tags = web.post("/tag", json={"text": text, **options}).json()
    assert [tag["sense_key"] for tag in tags] == [key]
    assert web.post("/pipe", json={"texts": [text], **options}).json() == [tags]
    words = web.post("/words", json={"text": text, **options}).json()
    assert (words["tags"], words["untagged"][0]["text"]) == (tags, "boss")


def test_a_review_leaves_out_taught_lines_and_tags_the_rest_again(web):
    before = get(web, "/review", word="bank", pos="n")["lines"]
    river = next(each["line"] for each in before if "muddy" in each["line"]["left"])
    text = river["left"] + river["text"] + river["right"]
    lesson = web.post("/lessons", json={"text": text, "word": "bank", "sense_key": "none"}).json()
    after = get(web, "/review", word="bank", pos="n")
    web.delete(f"/lessons/{lesson['id']}")

    assert (len(before), len(after["lines"]), len(after["senses"])) == (10, 9, 10)
    assert river not in [each["line"] for each in after["lines"]]
    assert [each for each in after["lines"] if each not in before]
    sureness = [each["confidence"] for each in after["lines"]]
    assert sureness == sorted(sureness)
    assert len(get(web, "/review", word="bank", lines=3)["lines"]) == 3


def test_each_word_is_shown_its_own_lesson(web):
    texts = ["The bank closed", "The bank closed its doors."]
    lessons = [
        web.post("/lessons", json={"text": text, "word": "bank", "sense_key": key}).json()
        for text, key in zip(reversed(texts), (BANK_MONEY, BANK_LAND), strict=True)
    ]
    text = "The BANK closed its doors! The bank closed early."
    taught = web.post("/words", json={"text": text, "method": "first-sense"}).json()["taught"]
    for lesson in lessons:
        web.delete(f"/lessons/{lesson['id']}")
    assert taught == [{"start": 4, "lesson": lessons[0]}]


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("/concordance", 400, "name a word"),
        ("/concordance?word=bank&sort=best", 400, "cannot sort by"),
        ("/concordance?word=bank&like=An+owl.", 400, "must hold a form"),
        ("/concordance?word=bank&limit=1001", 422, "limit"),
        ("/concordance?word=bank&corpora=news", 422, "corpora"),
        ("/concordance?word=%00&sense=%00&corpus=%00", 400, "corpus"),
        ("/induce?word=bank&corpus=news&cluster=13", 400, "no cluster 13"),
        ("/induce?word=kettle", 400, "no use"),
        ("/compare?corpus=news", 400, "two different corpora"),
        ("/compare?by=%00", 400, "there are: year"),
        ("/review?word=bank&pos=%00", 400, "pos must be"),
        ("/review?word=bank&lines=0", 422, "lines"),
        ("/senses?word=qwzx%00", 400, "qwzx"),
        ("/spellings?word=%00", 200, "[]"),
    ],
)
def test_bad_requests_get_their_cause(web, path, status, cause):
    response = web.get(path)
    assert (response.status_code, cause in response.text) == (status, True), response.text


def test_words_lead_to_their_lemmas_in_all_of_wordnet(full_db):
    web = client(full_db)
    for word, lemma in [
        ("banks", "bank"),
        ("Banks", "banks"),
        ("glasses", "glasses"),
        ("einstein", "einstein"),
        ("took place", "take_place"),
        ("runing", "run"),
    ]:
        assert get(web, "/sketch", word=word, partners=0, lines=0)["lemma"] == lemma
    for word, lemma in [
        ("recieve", "receive"),
        ("intrest", "interest"),
        ("tak place", "take_place"),
    ]:
        assert get(web, "/spellings", word=word)[0] == lemma
