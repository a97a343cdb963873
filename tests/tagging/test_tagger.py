"""The expected senses are model-labelled."""

import json
import tracemalloc

import numpy as np
import pytest

import wsddb
from tests.support.corpora import BANK_LAND, BANK_MONEY, BOSS, FIRE_DISMISS, clause, write
from wsddb.formats import find_sources, read
from wsddb.tagging.methods import METHOD_NAMES, TagOptions

WEIGHTED = ["relational", "contextual"]
TEXTS = [
    "She deposited her savings in the bank.",
    "They fished from the muddy bank of the river.",
    "",
    "The plant closed, and its workers lost their jobs. The plant had made cars.",
    "of the",
]


def senses(tags):
    return [(tag.start, tag.sense_key, tag.confidence) for tag in tags]


@pytest.mark.parametrize("method", WEIGHTED)
def test_context_decides(full_db, method):
    found = [full_db.tag(text, method=method, only=["bank"])[0].sense_key for text in TEXTS[:2]]
    assert found == [BANK_MONEY, BANK_LAND]


def test_first_sense_is_wordnets_first(full_db):
    assert full_db.tag(TEXTS[0], method="first-sense")[-1].sense_key == BANK_LAND


@pytest.mark.parametrize("method", METHOD_NAMES)
def test_a_texts_tags_do_not_depend_on_the_texts_beside_it(full_db, method):
    together = full_db.pipe(TEXTS, method=method)
    assert [senses(tags) for tags in together] == [
        senses(full_db.tag(text, method=method)) for text in TEXTS
    ]


@pytest.mark.parametrize("method", METHOD_NAMES)
def test_a_database_with_no_corpus_still_tags(db, method):
    assert [tag.lemma for tag in db.tag("The boss fired us.", method=method)] == ["boss", "fire"]


def test_a_long_list_of_very_ambiguous_words_fits_in_memory(full_db, tmp_path):
    rows = [f"{n}\trun\trun\tVERB\tVB\t_\t{min(n - 1, 1)}\tconj\t_\t_\n" for n in range(1, 501)]
    (source,) = find_sources([write(tmp_path / "list.conllu", *rows)])
    tracemalloc.start()
    (tagged,) = full_db.tag_blocks(read(source), TagOptions("relational"))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()

    assert len(tagged.tags) == 500 and peak < 500e6


def test_top_lists_falling_probabilities_that_sum_to_the_readings(full_db):
    (tag,) = full_db.tag(TEXTS[0], top=99, only=["bank"])
    confidences = [other.confidence for other in tag.alternatives]

    assert len(confidences) == 10 and tag.alternatives[0].sense_key == tag.sense_key
    assert confidences == sorted(confidences, reverse=True)
    assert 0.95 < sum(confidences) <= 1.001  # the rest is for other readings


def test_filters_drop_tags_and_change_none(full_db):
    every = full_db.tag(TEXTS[3])
    floor = float(np.median([tag.confidence for tag in every]))

    assert full_db.tag(TEXTS[3], min_confidence=floor) == [
        t for t in every if t.confidence >= floor
    ]
    assert full_db.tag(TEXTS[3], only=["Workers", "lose"]) == [
        tag for tag in every if tag.text in ("workers", "lost")
    ]


@pytest.mark.parametrize("method", METHOD_NAMES)
def test_the_parts_of_an_explanation_add_up_to_the_tag(full_db, method):
    tags = full_db.tag(TEXTS[3], method=method, only=["plant"])
    explanations = full_db.explain(TEXTS[3], "plant", method=method)

    assert len(explanations) == len(tags) == 2
    for tag, explanation in zip(tags, explanations, strict=True):
        odds = np.exp([sum(sense.evidence.values()) for sense in explanation.senses])
        assert explanation.senses[0].sense_key == tag.sense_key
        assert explanation.readings[0].confidence * odds[0] / odds.sum() == pytest.approx(
            tag.confidence, abs=1e-4
        )


def test_an_explanation_leads_with_the_closest_stored_sentence(db, tmp_path):
    others = [clause("owl", FIRE_DISMISS, "jury"), clause("mouse", FIRE_DISMISS, "fish")]
    shooting = clause("owl", "fire%2:33:00::", "engine")
    db.ingest(write(tmp_path / "a.conllu", *others, clause("bank", FIRE_DISMISS, BOSS), shooting))

    (explanation,) = db.explain("The bank fired the boss.", "fired", method="relational")

    example = explanation.senses[0].examples[0]
    assert (example.text, example.text[example.start : example.end]) == ("bank fire boss", "fire")
    assert "object=boss" in example.shared


def test_explaining_a_word_that_is_not_there_says_so(db):
    with pytest.raises(wsddb.WsddbError, match="no word called 'owl'"):
        db.explain("The boss left.", "owl")


@pytest.mark.parametrize("method", WEIGHTED)
def test_what_is_ingested_counts_at_once_and_forgetting_undoes_it(db, tmp_path, method):
    text, rare = "The owls fired the kettle.", "fire%2:30:00::"
    before = db.tag(text, method=method)

    db.ingest(write(tmp_path / "pots.conllu", *[clause("owl", rare, "kettle")] * 6))
    assert rare not in [tag.sense_key for tag in before]
    assert rare in [tag.sense_key for tag in db.tag(text, method=method)]

    db.forget("pots")
    assert db.tag(text, method=method) == before


def test_the_command_writes_the_documented_fields(cli, full_location):
    done = cli("tag", "--to", "jsonl", "--only", "bank", "--db", full_location, input=TEXTS[0])

    line = json.loads(done.stdout)
    assert 0.5 < line.pop("confidence") <= 1 and line.pop("definition").startswith("a financial")
    assert line.pop("sense_group").startswith("bank%1:")
    assert line == {
        **{"document": "stdin", "sentence": 0, "start": 33, "end": 37, "text": "bank"},
        **{"lemma": "bank", "pos": "n", "sense_key": BANK_MONEY, "offset": 8420278},
        **{"synset": "depository_financial_institution.n.01", "spans": [[33, 37]]},
        **{"lexicon": "wordnet-3.0", "supersense": "noun.group", "ili": "i81364"},
        "synonyms": ["banking_company", "banking_concern", "depository_financial_institution"],
    }


def test_a_corrected_conllu_file_teaches_its_senses(cli, location, db, tmp_path):
    text = "The meeting took place. They turned the radio off."
    tagged = cli("tag", text, "--to", "conllu", "--method", "first-sense", "--db", location).stdout

    db.ingest(write(tmp_path / "a.conllu", tagged.replace("radio%1:10:00::", "radio%1:06:01::")))

    query = "SELECT head_lemma, modifier_sense FROM v_relations WHERE modifier_pos = 'n'"
    assert {tuple(row) for row in db.sql(query)} == {
        ("take_place", "meeting%1:14:00::"),
        ("turn_off", "radio%1:06:01::"),
    }
