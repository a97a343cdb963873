import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

import wsddb
from tests.support.cafe import DRINK, TEA, ingest_cafe
from tests.support.corpora import BANK_LAND, BANK_MONEY, BOSS, clause, write
from tests.support.databases import rows
from wsddb.cli import app
from wsddb.formats import write_rows
from wsddb.formats.rows import without_guard

RECORDS = [
    {"id": "a", "text": 'Owls hunt. The "old" bank - it paid,\r\nslowly.', "year": "1990"},
    {"id": "b", "text": "=Two Banks closed. Élan’s bank@home opened a bank.", "Start": "x"},
    {"id": "c", "text": "They turned the radio off at the post office. He ran. The post fell."},
]


@pytest.fixture(scope="module")
def cafe(server, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cafe")
    with wsddb.open(server.fresh()) as db:
        ingest_cafe(db, folder)
        file = write(folder / "notes.jsonl", *(json.dumps(record) + "\n" for record in RECORDS))
        db.save_tags(file, "notes", method="first-sense")
        # This document lies beyond two other corpora, so no range of sentences is the cafe's.
        db.ingest(write(folder / "late.conllu", clause("owl", "like", BANK_LAND)), "cafe")
        yield db


def run(db, *arguments):
    result = CliRunner().invoke(app, ["concordance", *arguments, "--db", db.store.location])
    assert result.exit_code == 0, result.exception
    return result


def shown(lines):
    return [f"{line.left}[{line.text}]{line.right}" for line in lines]


def test_lines_come_in_the_order_of_the_text(cafe):
    found = cafe.concordance("bank", "town")
    assert shown(found) == [
        "boss fire [bank]",
        "boss like [bank]",
        "[bank] fire boss",
        "[bank] pay money",
    ]
    assert [line.sense_key for line in found] == [BANK_LAND, BANK_LAND, BANK_MONEY, None]
    assert {(line.corpus, line.confidence) for line in found} == {("town", None)}


def test_a_corpus_is_told_from_those_stored_in_its_midst(cafe):
    assert shown(cafe.concordance("bank", "cafe")) == ["[bank] fire boss", "owl like [bank]"]
    assert cafe.concordance("bank", ["cafe", "town"]).total == 6


@pytest.mark.parametrize(
    ("options", "total"),
    [
        ({"word": "bank", "sense": BANK_LAND}, 3),
        ({"word": "banks", "sense": "bank.n.01"}, 3),
        ({"word": BANK_MONEY}, 2),
        ({"sense": BANK_MONEY.upper()}, 2),
        ({"word": "bank", "sense": "none"}, 1),
        ({"word": "bank", "pos": "v"}, 0),
    ],
)
def test_by_sense_or_part_of_speech(cafe, options, total):
    found = cafe.concordance(corpus=["cafe", "town"], **options)
    assert (found.lemma, found.total, len(found)) == ("bank", total, total)


def test_a_gold_word_with_two_senses_has_one_line(db, tmp_path):
    db.ingest(write(tmp_path / "a.conllu", clause(BOSS, "like", f"{BANK_MONEY},{BANK_LAND}")))
    assert len(rows(db, "SELECT * FROM word_senses")) == 3
    assert [line.sense_key for line in db.concordance("bank", sort="confidence")] == [BANK_LAND]
    assert [line.sense_key for line in db.concordance(BANK_MONEY)] == [BANK_MONEY]


def test_the_nearest_word_sorts_first(cafe):
    assert shown(cafe.concordance(TEA, sort="left")) == [
        "boss drink [tea]",
        "boss drink [tea]",
        "owl like [tea]",
    ]
    lefts = [line.left for line in cafe.concordance("bank", ["cafe", "town"], sort="left")]
    assert lefts == ["", "", "", "boss fire ", "boss like ", "owl like "]
    rights = [line.right for line in cafe.concordance(DRINK, sort="right")]
    assert rights == [" coffee", " tea", " tea"]


def test_the_least_certain_come_first_and_gold_last(cafe, tmp_path):
    query = "SELECT confidence FROM v_words WHERE lemma = 'bank' AND pos IS NOT NULL"
    stored = [confidence for (confidence,) in rows(cafe, query)]
    expected = sorted(filter(None, stored)) + [None] * stored.count(None)
    assert expected[0] and not expected[-1]
    assert [line.confidence for line in cafe.concordance("bank", sort="confidence")] == expected


@pytest.mark.parametrize("sort", [None, "left", "right", "confidence"])
def test_pages_make_up_the_whole(cafe, sort):
    whole = cafe.concordance("bank", sort=sort)
    pages = [cafe.concordance("bank", sort=sort, limit=4, offset=n) for n in range(0, 16, 4)]
    assert [line for page in pages for line in page] == whole
    assert {page.total for page in pages} == {len(whole)}


def test_a_kept_order_is_dropped_when_the_text_changes(db, tmp_path):
    db.ingest(write(tmp_path / "a.conllu", clause("owl", "like", TEA)), "one")
    assert db.concordance("tea", "one", sort="left").total == 1
    db.ingest(write(tmp_path / "b.conllu", clause(BOSS, DRINK, TEA)), "one")
    assert db.concordance("tea", "one", sort="left").total == 2


@pytest.mark.parametrize(
    ("word", "lemma"),
    [
        ("Banks", "bank"),
        ("ran", "run"),
        ("turned off", "turn_off"),
        ("post offices", "post_office"),
    ],
)
def test_an_inflected_word_finds_its_lemma(cafe, word, lemma):
    found = cafe.concordance(word, "notes")
    assert (found.lemma, bool(found)) == (lemma, True)


def test_multiwords_are_named_and_shown_whole(cafe):
    assert cafe.concordance("post", "notes").multiwords == {"post_office": 1}
    assert cafe.concordance("post", ["notes"]).total == 1
    assert cafe.concordance("turn", "notes").multiwords == {"turn_off": 1}
    assert cafe.concordance("turn", "town").multiwords == {}
    assert cafe.concordance("turn off")[0].text == "turned the radio off"
    assert cafe.concordance("turn off", sort="right")[0].right == " at the post office."


@pytest.mark.parametrize("to", ["csv", "jsonl"])
def test_files_hold_each_sentence_exactly(cafe, to):
    printed = run(cafe, "bank", "--corpus", "notes", "--to", to).stdout_bytes.decode()
    if to == "csv":
        table = csv.DictReader(io.StringIO(printed, newline=""))
        lines = [{name: without_guard(cell) for name, cell in row.items()} for row in table]
        assert "'=Two" in printed and "' - it paid" in printed
    else:
        lines = list(map(json.loads, printed.splitlines()))
    assert list(lines[0]) == [
        *("document", "start", "left", "text", "right", "sense_key", "confidence", "corpus"),
        *("metadata_Start", "year"),
    ]
    assert lines[0]["year"] == "1990"
    texts = {record["id"]: record["text"] for record in RECORDS}
    for line in lines:
        sentence = line["left"] + line["text"] + line["right"]
        assert texts[line["document"]].startswith(sentence, int(line["start"]) - len(line["left"]))
    assert lines[0]["right"] == " - it paid,\r\nslowly."


@given(st.text("'=-+@ \t\r\n1a,\"", max_size=6))
def test_the_guard_against_formulas_can_be_undone(text):
    write_rows(["a", "b"], [[text, 1]], "csv", out := io.StringIO(newline=""))
    assert without_guard(list(csv.reader(io.StringIO(out.getvalue(), newline="")))[1][0]) == text


def test_the_table_centres_the_word_and_says_what_it_shows(cafe):
    result = run(cafe, "banks", "--corpus", "town", "--limit", "3")
    assert len({line.index("[bank]") for line in result.stdout.splitlines()}) == 1
    assert "bank (for banks): 4 uses." in result.stderr
    assert "1 to 3 of 4" in result.stderr


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "name a word"),
        ({"word": "zzz"}, "has the word 'zzz'"),
        ({"word": "b%"}, "has the word"),
        ({"word": "the"}, "have no senses"),
        ({"word": "bank", "corpus": "nowhere"}, "no corpus called"),
        ({"word": "bank", "sense": TEA}, "is a sense of 'tea'"),
        ({"word": "bank", "sense": "bank%9"}, "not a known sense key"),
        ({"word": "bank", "pos": "nv"}, "pos must be"),
        ({"word": "bank", "sort": "up"}, "cannot sort"),
        ({"word": "bank", "sort": "left", "like": "a bank"}, "not both"),
        ({"word": "bank", "like": "a river"}, "must hold a form of 'bank'"),
        ({"word": "bank", "offset": -1}, "limit and offset"),
    ],
)
def test_a_slip_is_named(cafe, options, cause):
    with pytest.raises(wsddb.WsddbError, match=cause):
        cafe.concordance(**options)


def test_a_name_does_not_hide_a_common_word(full_db):
    assert full_db.concordance("banks", limit=0).lemma == "bank"
    assert full_db.concordance("runing", limit=0).lemma == "run"
    saw = full_db.concordance("saw", "semcor", limit=0)
    assert (saw.lemma, list(saw.other_lemmas)) == ("saw", ["see"])
