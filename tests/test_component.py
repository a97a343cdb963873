import pytest
import spacy
from spacy.tokens import Doc, DocBin

import wsddb
from wsddb.resources import parser_model

METHOD = "stetina"


@pytest.fixture(scope="module")
def where(sqlite):
    return sqlite.fresh()


def with_component(nlp, where):
    nlp.add_pipe("wsddb", config={"db": where, "method": METHOD})
    return nlp


@pytest.fixture(scope="module")
def nlp(where):
    return with_component(spacy.load(parser_model()), where)


def lemmas(doc):
    return [(token.text, token._.sense_lemma) for token in doc if token._.sense_key]


def test_tokens_get_the_librarys_senses(nlp, where):
    text = "The bank fired the boss. An owl hunted mice."
    with wsddb.open(where) as db:
        tags = db.tag(text, method=METHOD)
    expected = [
        (t.start, t.sense_key, t.synset, t.definition, pytest.approx(t.confidence, abs=0.1))
        for t in tags
    ]
    assert len(expected) == 6
    assert [
        (t.idx, t._.sense_key, t._.synset, t._.sense_definition, t._.sense_confidence)
        for t in nlp(text)
        if t._.sense_key
    ] == expected


def test_the_pipelines_own_parse_is_used(nlp):
    component = nlp.get_pipe("wsddb")
    parse = {"words": ["The", "fish"], "heads": [1, 1], "deps": ["dep", "ROOT"]}
    assert component(Doc(nlp.vocab, tags=["DT", "NN"], **parse))[1]._.synset == "fish.n.01"
    assert component(Doc(nlp.vocab, tags=["DT", "VB"], **parse))[1]._.synset == "fish.v.01"


def test_every_token_of_a_multiword_is_tagged(nlp):
    assert lemmas(nlp("\n She turned the radio off at the post\noffice.")) == [
        ("turned", "turn_off"),
        ("radio", "radio"),
        ("off", "turn_off"),
        ("post", "post_office"),
        ("office", "post_office"),
    ]


def test_a_pipeline_without_a_parser(where):
    doc = with_component(spacy.blank("en"), where)("The owls drank it.")
    assert lemmas(doc) == [("owls", "owl"), ("drank", "drink")]


def test_a_document_of_several_blocks(nlp):
    assert lemmas(nlp("We like the owl. " * 520)) == [("like", "like"), ("owl", "owl")] * 520


@pytest.mark.parametrize("processes", [1, 2])
def test_pipe(nlp, processes):
    docs = nlp.pipe(["The owl.", "", " \n", "The kettle."], n_process=processes, batch_size=2)
    assert list(map(lemmas, docs)) == [[("owl", "owl")], [], [], [("kettle", "kettle")]]


def test_docs_and_pipelines_can_be_saved(where, tmp_path):
    with_component(spacy.blank("en"), where).to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    saved = DocBin(docs=[nlp("The owl.")], store_user_data=True).to_bytes()
    (doc,) = DocBin().from_bytes(saved).get_docs(nlp.vocab)
    assert doc[1]._.synset == "owl.n.01"
