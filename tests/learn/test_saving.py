import json
import subprocess
import sys

import pytest

import wsddb
from tests.support.corpora import BANK_LAND, BANK_MONEY, BOSS, FIRE_DISMISS, clause, write
from tests.support.databases import learned

STORED = """
    SELECT document, start_char, sense_key FROM v_words
    WHERE corpus = 'mine' AND sense_key IS NOT NULL ORDER BY 1, 2
"""


def fates(report):
    return report.added, report.replaced, report.unchanged


def training(db):
    counts = learned(db)
    return [counts[f"{name}_counts"] for name in ("sense", "relation", "clue", "discourse")]


def test_saved_tags_replace_gold_ones_and_never_train(db, tmp_path):
    file = write(tmp_path / "a.conllu", clause(BANK_MONEY, FIRE_DISMISS, BOSS))
    db.save_tags(file, "mine", method="first-sense")

    assert db.sql(STORED)[0].sense_key == BANK_LAND
    assert db.corpora() == [("mine", True, 1, 1, 3, 3)]
    assert training(db) == [[], [], [], []]
    db.forget("mine")
    assert not any(learned(db).values())


def test_saving_again_stores_what_the_tagger_now_says(db, tmp_path):
    write(tmp_path / "in" / "a.txt", "The bank paid.")
    write(tmp_path / "in" / "b.txt", "Owls hunt.")

    def save():
        return fates(db.save_tags(tmp_path / "in", "mine", method="stetina"))

    assert [save(), save()] == [(2, 0, 0), (0, 0, 2)]
    db.teach("The bank paid.", "bank", BANK_MONEY)
    assert save() == (0, 1, 1)
    assert db.sql(STORED)[0] == ("a.txt", 4, BANK_MONEY)


def test_training_data_and_saved_tags_do_not_mix(db, tmp_path):
    file = write(tmp_path / "gold.conllu", clause(BANK_MONEY, FIRE_DISMISS, BOSS))
    db.ingest(file)
    db.save_tags(file, "mine", method="first-sense")

    with pytest.raises(wsddb.WsddbError, match="holds training data"):
        db.save_tags(file, "gold", method="first-sense")
    with pytest.raises(wsddb.WsddbError, match="the tagger's own output"):
        db.teach("The bank paid.", "bank", BANK_MONEY, corpus="mine")


def test_a_file_that_breaks_halfway_is_not_saved(db, tmp_path):
    write(tmp_path / "in" / "a.jsonl", '{"text": "Owls hunt."}\n{"text": \n')
    write(tmp_path / "in" / "b.txt", "The bank paid.")
    report = db.save_tags(tmp_path / "in", "mine", method="first-sense")

    assert [failure.line for failure in report.failures] == [2]
    assert {row.document for row in db.sql(STORED)} == {"b.txt"}


def test_the_command_writes_the_tags_that_it_saves(sqlite, cli, tmp_path):
    location = sqlite.fresh()
    file = write(tmp_path / "a.csv", "id,text\nx,The bank paid.\ny,\nz,The post office.\n")
    command = ["tag", "-i", file, "--to", "jsonl", "--method", "first-sense", "--db", location]
    first, again = cli(*command, "--save", "mine"), cli(*command, "--save", "mine")

    assert "3 documents added" in first.stderr
    assert "3 unchanged" in again.stderr
    assert first.stdout == again.stdout
    written = [json.loads(line) for line in first.stdout.splitlines()]
    assert [tag["lemma"] for tag in written] == ["bank", "pay", "post_office"]
    with wsddb.open(location) as db:
        assert db.sql(STORED) == [(t["document"], t["start"], t["sense_key"]) for t in written]


def test_typed_text_is_saved_once(sqlite, cli):
    location = sqlite.fresh()
    command = ["tag", "The bank paid.", "--save", "mine", "--method", "first-sense"]
    cli(*command, "--db", location)
    assert "1 replaced" in cli(*command, "--only", "bank", "--db", location).stderr
    with wsddb.open(location) as db:
        assert db.sql(STORED) == [("text", 4, BANK_LAND)]


def test_all_is_saved_though_the_reader_leaves(db, location, tmp_path):
    file = write(tmp_path / "a.conllu", clause("bank", "fire", "boss") * 2000)
    tag = [sys.executable, "-m", "wsddb", "tag", "-i", file, "--method=first-sense", "--to=jsonl"]
    with subprocess.Popen([*tag, "--save=mine", "--db", location], stdout=subprocess.PIPE) as run:
        run.stdout.readline()
        run.stdout.close()
    assert db.corpora() == [("mine", True, 1, 2000, 6000, 6000)]


def test_a_saved_tag_keeps_its_confidence_and_vector(db, tmp_path):
    text = "The bank fired the boss."
    db.save_tags(write(tmp_path / "a.txt", text), "mine")
    query = "SELECT confidence FROM v_words WHERE sense_key IS NOT NULL ORDER BY position"
    assert [row.confidence for row in db.sql(query)] == [tag.confidence for tag in db.tag(text)]
    assert db.sql("SELECT COUNT(*) FROM word_vectors") == [(3,)]


def test_a_files_name_is_not_tagged_as_text(cli, location, tmp_path):
    write(tmp_path / "memo.txt", "Owls hunt.")
    done = cli("tag", "memo.txt", "--db", location, cwd=tmp_path)
    assert done.returncode == 2 and "write -i before it" in done.stderr
