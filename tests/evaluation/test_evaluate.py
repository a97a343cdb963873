import json
import re
from pathlib import Path

import pytest

import wsddb
from tests.support.corpora import BANK_LAND, BANK_MONEY, BOSS, FIRE_DISMISS, clause, write
from wsddb.evaluation.gold import semcor_test_files, snapshot_without
from wsddb.evaluation.scoring import Judgement, calibration_error
from wsddb.resources import nltk_corpus
from wsddb.tagging.methods import TagOptions
from wsddb.tagging.tagger import Tagger

GOLD = {
    "one.d0.s0.t0": BANK_LAND,
    "one.d0.s0.t1": BANK_MONEY,
    "two.d0.s0.t0": f"{BANK_MONEY} {BANK_LAND}",
    "two.d0.s0.t1": BANK_MONEY,
}


def key_file(path, keys):
    return write(path, *(f"{id_} {key}\n" for id_, key in keys.items()))


@pytest.fixture
def data(tmp_path):
    def text(name):
        word = '<wf lemma="the" pos="DET">the</wf>'
        word += '<instance id="{}.d0.s0.t{}" lemma="bank" pos="NOUN">bank</instance>'
        words = f'{word.format(name, 0)}<wf lemma="and" pos="CONJ">and</wf>{word.format(name, 1)}'
        return f'<text id="{name}.d0"><sentence id="{name}.d0.s0">{words}</sentence></text>'

    key_file(tmp_path / "set.gold.key.txt", GOLD)
    return write(tmp_path / "set.data.xml", f"<corpus>{text('one')}{text('two')}</corpus>")


def test_outside_answers_share_their_credit(db, data, tmp_path):
    answers = {
        "one.d0.s0.t0": BANK_LAND,  # right
        "one.d0.s0.t1": f"{BANK_MONEY} bank%1:99:00::",  # half right
        "two.d0.s0.t0": BANK_MONEY,  # one of two gold keys; the fourth has no answer
    }
    result = db.evaluate(data, answers=key_file(tmp_path / "answers.key", answers))

    by_subset = {score.subset: score for score in result.scores}
    everything = by_subset["all"]
    assert everything[1:5] == (4, 83.3, 62.5, 71.4) and everything.first_sense == 50
    assert everything.f1_low < everything.f1 < everything.f1_high
    assert (by_subset["one"].f1, by_subset["two"].f1) == (75, 66.7)
    assert (by_subset["first senses"].recall, by_subset["other senses"].recall) == (100, 25)


@pytest.mark.parametrize("prose", [False, True])
def test_first_sense_scores_its_own_baseline(db, data, prose):
    result = db.evaluate(data, "first-sense", prose=prose)
    assert result.scores[0].f1 == 50
    assert result == db.evaluate(data, "first-sense", prose=prose)


def test_what_was_learned_is_refused_under_any_name(db, data, tmp_path):
    copy = write(tmp_path / "other.data.xml", data.read_text().replace('text id="', 'text id="x'))
    key_file(tmp_path / "other.gold.key.txt", GOLD)
    db.ingest(copy, "leak")

    with pytest.raises(wsddb.WsddbError, match="wsddb forget leak"):
        db.evaluate(data, "relational")


def test_answers_are_not_scored_against_a_format_that_would_ignore_them(db, tmp_path):
    gold = write(tmp_path / "a.conllu", clause("owl", FIRE_DISMISS, BOSS))
    with pytest.raises(wsddb.WsddbError, match="a.conllu"):
        db.evaluate(gold, answers=key_file(tmp_path / "answers.key", GOLD))


def test_a_test_file_of_semcor_learned_under_another_name_is_refused(db, tmp_path):
    text = semcor_test_files(nltk_corpus("semcor"))[0].read_text(encoding="utf-8")
    known = re.sub(
        r'(lemma="(?!say"|jury"|election"|be"|have")[^"]*") wnsn="\S*" lexsn="\S*"', "", text
    )
    db.ingest(write(tmp_path / "mine.xml", known.replace("br-a01", "mine")))
    with pytest.raises(wsddb.WsddbError, match="learned from br-a01"):
        db.evaluate(method="relational")


def test_the_signature_follows_the_training_data(db, data, tmp_path):
    before = db.evaluate(data, "relational").signature
    db.ingest(write(tmp_path / "a.conllu", clause("owl", FIRE_DISMISS, BOSS)))
    assert db.evaluate(data, "relational").signature != before


def test_calibration_error_is_the_weighted_gap():
    def judgement(confidence, credit, is_ambiguous=True):
        return Judgement("", "n", True, True, is_ambiguous, credit, confidence)

    sure = [judgement(0.95, 1), judgement(0.95, 1), judgement(0.95, 0)]
    judgements = [*sure, judgement(0.4, 1), judgement(1, 1, is_ambiguous=False)]
    assert calibration_error(judgements) == pytest.approx((3 * (0.95 - 2 / 3) + 0.6) / 4)


@pytest.mark.parametrize("method", ["stetina", "relational", "contextual"])
def test_hiding_documents_equals_never_having_had_them(db, tmp_path, method):
    text, options = "The bank fired the boss. The bank opened.", TagOptions(method, top=20)
    db.ingest(write(tmp_path / "kept.conllu", clause(BANK_LAND, "fire%2:33:00::", BOSS) * 2))
    expected = db.tag(text, method=method, top=20)
    db.ingest(write(tmp_path / "hidden.conllu", clause(BANK_MONEY, FIRE_DISMISS, BOSS) * 3))
    assert db.tag(text, method=method, top=20) != expected

    with db.store.read() as connection:
        tagger = Tagger(connection, snapshot_without(connection, ["hidden.conllu"]), options)
        blocks = wsddb.database.blocks_of(text, "0")
        (tagged,) = tagger.tag(db._jobs(connection, blocks, options.needs_encoder))
    assert tagged.tags == list(expected)


def test_semcors_test_files():
    names = [path.stem for path in semcor_test_files(nltk_corpus("semcor"))]
    assert len(names) == 15 and names[0] == "br-a01"


@pytest.mark.parametrize(("method", "floor"), [("relational", 76.8), ("contextual", 80.3)])
def test_held_out_semcor_keeps_its_score_and_writes_nothing(cli, full_location, method, floor):
    before = Path(full_location).stat().st_mtime_ns

    done = cli("evaluate", "--method", method, "--to", "jsonl", "--db", full_location)

    score = json.loads(done.stdout.splitlines()[0])
    assert floor < score["f1"] < floor + 5
    assert score["calibration_error"] < 0.06
    assert Path(full_location).stat().st_mtime_ns == before


def test_a_group_is_right_if_it_holds_a_gold_sense(db, data, tmp_path):
    with db.store.write() as connection:
        first = "SELECT MIN(id) FROM senses s WHERE s.lemma_id = senses.lemma_id AND s.number = 1"
        connection.exec_driver_sql(
            f"UPDATE senses SET share = 1, group_id = ({first}) WHERE number = 2"
        )
        connection.exec_driver_sql("UPDATE lexicons SET digest = 'grouped'")
    answers = key_file(tmp_path / "answers.key", dict.fromkeys(GOLD, BANK_LAND))
    for result in (db.evaluate(data, "first-sense"), db.evaluate(data, answers=answers)):
        assert [(s.subset, s.f1) for s in (result.scores[0], result.scores[-1])] == [
            ("all", 50),
            ("groups", 100),
        ]
