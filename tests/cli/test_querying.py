import json

import pytest
from typer.testing import CliRunner

import wsddb
from tests.support.cafe import DRINK, ingest_cafe
from wsddb.cli import app


@pytest.fixture(scope="module")
def cafe(server, tmp_path_factory):
    with wsddb.open(location := server.fresh()) as db:
        ingest_cafe(db, tmp_path_factory.mktemp("cafe"))
    return location


@pytest.fixture
def run(cafe):
    def run(*arguments, **options):
        result = CliRunner().invoke(app, [*arguments, "--db", cafe], **options)
        assert result.exit_code == 0, result.exception
        return result.stdout

    return run


def test_a_named_query_with_parameters(run):
    printed = run("sql", "typical_objects", f"sense={DRINK}", "limit=1", "--to", "csv")
    assert printed == "object,object_sense,count\ntea,tea%1:13:00::,2\n"


def test_a_number_compares_with_numbers_and_with_text(run):
    query = "SELECT lemma FROM v_senses WHERE count >= :least AND lemma <> :other"
    assert run("sql", query, "least=6", "other=10", "--to", "jsonl") == '{"lemma": "boss"}\n'


def test_a_corpus_may_be_named_with_digits(location):
    with wsddb.open(location) as db:
        db.teach("They drink tea.", "drink", DRINK, corpus="2024")
    arguments = ["sentences_with_sense", f"sense={DRINK}", "corpus=2024", "--db", location]
    assert "They drink tea." in CliRunner().invoke(app, ["sql", *arguments]).stdout


def test_a_query_from_standard_input(run):
    assert run("sql", "-", "--to", "csv", input="\ufeffSELECT 2 AS n;\r\n") == "n\n2\n"


def test_queries_are_listed_and_shown(run):
    assert 'verbs_taking,kind= [limit=20],"The verbs whose' in run("sql", "--to", "csv")
    assert "WITH RECURSIVE" in run("sql", "verbs_taking", "--show")


def test_a_refused_query_exits_with_its_cause(cafe, cli):
    result = cli("sql", "DELETE FROM senses", "--db", cafe)
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr.startswith("wsddb: ")
    assert "Traceback" not in result.stderr


def test_sketch(run):
    lines = [" ".join(line.split()) for line in run("sketch", "drink").splitlines()]
    assert f"{DRINK} drink.v.01 3 uses (100%)" in lines
    assert "objects tea (2, 13.4) coffee (1, 13.0)" in lines
    assert "owl [drink] coffee" in lines


def test_sketch_for_programs(run):
    rows = run("sketch", "drink", "--to", "csv", "--lines", "1").splitlines()
    assert f"{DRINK},v,3,objects,coffee,1,13.0,boss [drink] tea" in rows
    first = json.loads(run("sketch", "drink", "--to", "jsonl").splitlines()[0])
    assert (first["sense_key"], first["relations"][0]["partners"][0]["lemma"]) == (DRINK, "tea")
