"""Users' lexicons and other wordnets. The examples and expected senses are model-written."""

import json

import pytest

import wsddb
from tests.support.corpora import BANK_MONEY, clause, write
from tests.support.databases import learned, rows

HEADER = "lemma,pos,definition,example,kind_of\n"
ENGINE = (
    "engine,n,software that finds pages on the web,The engine ranks pages by their links.,\n"
    "engine,n,software that finds pages on the web,Type your query into the engine.,\n"
)
OTHERS = (
    "zorble,v,to polish until it shines,She zorbles the silver.,\n"
    "tea cosy,n,a cover that keeps a pot warm,,kettle.n.01\n"
)
SEARCHING = "The engine returned a million pages for my query."
TEXTS = ["The bank fired the boss.", "The owl drank tea by the river.", SEARCHING]
TABLES = ("lexicons", "lemmas", "senses", "synsets", "synset_links", "examples")


@pytest.fixture
def mine(tmp_path):
    return write(tmp_path / "mine.csv", HEADER, ENGINE, OTHERS)


def tags(db, method="contextual"):
    return [list(db.tag(text, method=method, top=3)) for text in TEXTS]


def stored(db):
    return {name: sorted(rows(db, f"SELECT * FROM {name}"), key=repr) for name in TABLES}


def test_added_senses_words_and_multiwords_are_tagged(db, mine):
    assert db.lexicon_add(mine) == ("mine", 3, 0, 3)

    assert db.tag(SEARCHING, only="engine")[0].sense_key == "engine%mine:n:1"
    assert db.tag("The engine leaked oil and would not start.")[0].lexicon == "wordnet-3.0"
    verb, noun = db.tag("He zorbled two tea cosies.")
    assert (verb.lemma, verb.lexicon, verb.offset, verb.to_nltk()) == ("zorble", "mine", None, None)
    assert (noun.text, noun.supersense) == ("tea cosies", "noun.artifact")
    assert noun.to_nltk().name() == "kettle.n.01"


@pytest.mark.parametrize("method", ["first-sense", "stetina", "relational", "contextual"])
def test_adding_changes_no_other_word_and_removing_restores_all(db, mine, method):
    before, tables = tags(db, method), stored(db)
    db.lexicon_add(mine)
    assert tags(db, method)[:2] == before[:2]
    db.lexicon_remove("mine")
    assert (tags(db, method), stored(db)) == (before, tables)


def test_another_process_sees_a_new_lexicon(db, cli, location, mine):
    db.tag(SEARCHING)
    assert cli("lexicon", "add", mine, "--name", "Web", "--db", location).returncode == 0
    assert db.tag(SEARCHING, only="engine")[0].lexicon == "web"
    listed = cli("lexicon", "list", "--to", "jsonl", "--db", location).stdout.splitlines()
    assert [json.loads(line)["lexicon"] for line in listed] == ["wordnet-3.0", "web"]


def test_a_lexicon_answers_to_its_name_as_it_was_typed(db, mine):
    assert db.lexicon_add(mine, "My Terms").lexicon == "my-terms"
    assert [tag.lexicon for tag in db.tag(SEARCHING, lexicon="My Terms")] == ["my-terms"]
    db.lexicon_remove("My Terms")
    assert [each.lexicon for each in db.lexicon_list()] == ["wordnet-3.0"]


def test_a_lexicon_can_be_asked_for_alone(db, mine):
    db.lexicon_add(mine)
    assert [tag.text for tag in db.tag(SEARCHING, lexicon="mine")] == ["engine"]
    assert "engine" not in [tag.text for tag in db.tag(SEARCHING, lexicon="wordnet-3.0")]
    with pytest.raises(wsddb.WsddbError, match="there are: wordnet-3.0, mine"):
        db.tag(SEARCHING, lexicon="yours")


def test_a_lexicon_in_use_is_removed_only_by_force(db, mine, tmp_path):
    db.ingest(write(tmp_path / "a.conllu", clause(BANK_MONEY, "open", "door")))
    counts = learned(db)
    db.lexicon_add(mine)
    db.teach("They zorble the kettle.", "zorble", "zorble%mine:v:1")
    db.save_tags(write(tmp_path / "b.txt", SEARCHING), "saved")

    with pytest.raises(wsddb.WsddbError, match="1 in saved, 1 in taught.*--force"):
        db.lexicon_remove("mine")
    db.lexicon_remove("mine", force=True)
    assert (db.lessons(), learned(db), db.check()) == ([], counts, [])


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("owl,x,a bird,,", "no part of speech"),
        ("owl,n,,,", "definition is missing"),
        ("owl,n,a late riser,He sleeps in.,", "no form of 'owl'"),
        ("owl,n,a late riser,,drink.v.01", "no WordNet sense or synset"),
    ],
)
def test_a_bad_row_is_refused_with_its_line(db, tmp_path, row, cause):
    before = stored(db)
    with pytest.raises(wsddb.WsddbError, match=f"bad.csv, line 4: .*{cause}"):
        db.lexicon_add(write(tmp_path / "bad.csv", HEADER, ENGINE, row))
    assert stored(db) == before


WORDNET = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
<Lexicon id="toy" label="Toy" language="en" email="" license="CC0" version="1">
<LexicalEntry id="toy-owl-n"><Lemma writtenForm="owl" partOfSpeech="n"/>
  <Sense id="toy-owl__1.05.00.." synset="toy-1-n"/></LexicalEntry>
<LexicalEntry id="toy-kettle-n"><Lemma writtenForm="kettle" partOfSpeech="n"/>
  <Sense id="toy-kettle-7" synset="toy-2-n"/></LexicalEntry>
<LexicalEntry id="toy-owlbot-n"><Lemma writtenForm="owlbot" partOfSpeech="n"/>
  <Sense id="toy-owlbot-1" synset="toy-3-n"/></LexicalEntry>
<Synset id="toy-1-n" ili="" partOfSpeech="n"><Definition>a night bird</Definition></Synset>
<Synset id="toy-2-n" ili="{ili}" partOfSpeech="n"><Definition>a pot</Definition></Synset>
<Synset id="toy-3-n" ili="in" partOfSpeech="n"><Definition>a robot bird</Definition>
  <SynsetRelation relType="hypernym" target="toy-1-n"/></Synset>
</Lexicon></LexicalResource>
"""


def test_a_wordnet_is_matched_by_key_and_by_interlingual_id(db, tmp_path):
    ((ili,),) = db.sql("SELECT ili FROM v_senses WHERE sense_key = 'kettle%1:06:00::'")
    file = write(tmp_path / "any.xml", WORDNET.format(ili=ili))
    assert db.lexicon_add(file) == ("toy", 1, 2, 0)

    text = "The owlbot saw an owl and a kettle."
    own = db.tag(text, method="first-sense", lexicon="toy")
    assert [tag.synset for tag in own] == ["toy-3-n", "toy-1-n", "toy-2-n"]
    assert own[0].to_nltk().name() == "owl.n.01"
    assert db.tag(text, method="first-sense")[-1].sense_key == "kettle%1:06:00::"
