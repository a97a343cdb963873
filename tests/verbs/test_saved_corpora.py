from math import log2

import pytest

import wsddb
from tests.support.corpora import clause, write
from tests.support.databases import learned
from wsddb.progress import SILENT
from wsddb.verbs.associations import Associations
from wsddb.verbs.cluster_cues import cues_from_clusters


def test_saved_text_is_read_only_when_asked(db, text):
    db.save_tags(text, "saved", method="first-sense")
    with pytest.raises(wsddb.WsddbError, match="holds no text"):
        db.verbs_cluster("close", ["open", "end"])
    from_saved = db.verbs_cluster("close", ["open", "end"], corpus="saved")
    assert not any(learned(db).values())
    assert db.verbs_show() == [from_saved]
    assert [tag.cue for tag in db.verbs_tag("They closed the meeting.")] == ["end"]
    assert db.verbs_group(["close", "open", "end"], corpus="saved")

    db.forget("saved")
    assert db.verbs_show()[0].outcome == "too rare"
    db.ingest(text)
    ingested = db.verbs_cluster("close", ["open", "end"])
    for sense, expected in zip(from_saved.senses, ingested.senses, strict=True):
        weights = {noun.noun: noun.weight for noun in expected.nouns}
        assert {noun.noun: noun.weight for noun in sense.nouns} == pytest.approx(weights)


def test_saved_counts_add_to_ingested_ones_and_a_text_counts_once(db, tmp_path):
    both = write(
        tmp_path / "a.conllu", clause("boss", "drink", "tea"), clause("owl", "eat", "fish")
    )
    db.ingest(both)
    more = write(tmp_path / "b.conllu", clause("owl", "drink", "milk"))
    db.save_tags([both, more], "saved", method="first-sense")
    with db.store.read() as connection:
        mu = Associations(connection, corpora=("saved",)).mu("drink")
    # Of 9 words, drink and owl are 2 each.
    assert mu == pytest.approx(
        {"boss": log2(4.5), "tea": log2(4.5), "milk": log2(4.5), "owl": log2(2.25)}
    )


def test_each_cluster_gives_a_cue(db, tmp_path):
    shutting = "She {} the wooden {} in the evening."
    ending = "The chairman {} the {} with a short speech of thanks."
    things, events = ["door", "window", "gate"], ["meeting", "debate", "session"]
    sentences = [
        *(shutting.format(verb, noun) for verb in ("closed", "opened") for noun in things),
        *(ending.format(verb, noun) for verb in ("closed", "ended") for noun in events),
    ]
    text = "\n\n".join(sentences * 2 + ["Owls eat fish all through the year."] * 60)
    db.save_tags(write(tmp_path / "a.txt", text), "saved")
    with db.store.read() as connection:
        cues = cues_from_clusters(Associations(connection, corpora=("saved",)), "close", SILENT)
    assert sorted(cues) == ["end", "open"]
    assert db.verbs_cluster("close", corpus="saved").cues == tuple(cues)
