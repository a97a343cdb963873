import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wsddb
from tests.support.corpora import (
    BANK_LAND,
    BANK_MONEY,
    BOSS,
    FIRE_DISMISS,
    FIRE_SHOOT,
    clause,
    write,
)
from tests.support.databases import learned, rows
from wsddb.learn import learner

FIRING = clause(BANK_MONEY, FIRE_DISMISS, BOSS)
SHOOTING = clause("boss", FIRE_SHOOT, BANK_LAND)


def seen(db):
    return dict(rows(db, "SELECT sense_key, count FROM v_senses WHERE count > 0"))


def fates(report):
    return report.added, report.replaced, report.unchanged, report.removed


def test_senses_and_relations_are_counted(db, tmp_path):
    db.ingest(write(tmp_path / "notes.conllu", FIRING, FIRING, SHOOTING))

    assert seen(db) == {BANK_MONEY: 2, FIRE_DISMISS: 2, BOSS: 2, FIRE_SHOOT: 1, BANK_LAND: 1}
    query = "SELECT relation, head_sense, modifier_lemma, modifier_sense, count FROM v_relations"
    assert set(rows(db, query)) == {
        ("subject", FIRE_DISMISS, "bank", BANK_MONEY, 2),
        ("object", FIRE_DISMISS, "boss", BOSS, 2),
        ("subject", FIRE_SHOOT, "boss", None, 1),
        ("object", FIRE_SHOOT, "bank", BANK_LAND, 1),
    }
    assert db.corpora() == [("notes", False, 1, 3, 9, 8)]


def test_repeats_are_counted_by_distance(db, tmp_path):
    db.ingest(
        write(tmp_path / "a.conllu", FIRING, clause("owl", "hunt", "mouse"), FIRING, SHOOTING)
    )

    assert learned(db)["discourse_counts"] == [
        ("n", 1, False, 1),  # bank changes sense
        ("n", 2, True, 2),  # bank and boss
        ("v", 1, False, 1),
        ("v", 2, True, 1),
    ]


def test_the_same_file_again_changes_nothing_however_it_is_reached(db, tmp_path):
    file = write(tmp_path / "notes" / "deep" / "a.conllu", FIRING)
    db.ingest(tmp_path / "notes")
    before = learned(db)

    assert fates(db.ingest([tmp_path / "notes", file, file.parent])) == (0, 0, 3, 0)
    assert learned(db) == before


def test_a_changed_document_replaces_its_old_version(db, tmp_path):
    db.ingest(write(tmp_path / "a.conllu", FIRING))

    assert fates(db.ingest(write(tmp_path / "a.conllu", SHOOTING))) == (0, 1, 0, 0)
    assert seen(db) == {FIRE_SHOOT: 1, BANK_LAND: 1}


def test_a_document_dropped_from_its_file_is_removed(db, tmp_path):
    first, second = "# newdoc id = one\n" + FIRING, "# newdoc id = two\n" + SHOOTING
    db.ingest(write(tmp_path / "a.conllu", first, second))

    assert fates(db.ingest(write(tmp_path / "a.conllu", second))) == (0, 0, 1, 1)
    assert seen(db) == {FIRE_SHOOT: 1, BANK_LAND: 1}


def test_files_that_share_a_name_and_an_id_are_both_kept(db, tmp_path):
    db.ingest(write(tmp_path / "x" / "a.conllu", "# newdoc id = d0\n", FIRING), "notes")
    db.ingest(write(tmp_path / "y" / "a.conllu", "# newdoc id = d0\n", SHOOTING), "notes")

    assert {FIRE_DISMISS, FIRE_SHOOT} <= seen(db).keys()


def test_a_moved_folder_is_recognised_and_followed(db, tmp_path):
    write(tmp_path / "old" / "notes" / "a.conllu", FIRING)
    db.ingest(tmp_path / "old" / "notes")
    moved = shutil.move(tmp_path / "old" / "notes", tmp_path / "notes")

    assert fates(db.ingest(moved)) == (0, 0, 1, 0)
    write(moved / "a.conllu", SHOOTING)
    assert fates(db.ingest(moved)) == (0, 1, 0, 0)


def test_a_broken_file_adds_nothing_and_the_others_go_in(db, tmp_path):
    write(tmp_path / "notes" / "a.conllu", SHOOTING, "1\tonly\tthree\n")
    write(tmp_path / "notes" / "b.conllu", FIRING)

    (failure,) = db.ingest(tmp_path / "notes").failures

    assert failure.source.endswith("a.conllu") and failure.line == 5
    assert seen(db) == {BANK_MONEY: 1, FIRE_DISMISS: 1, BOSS: 1}


def test_unknown_keys_are_counted_and_skipped(db, tmp_path):
    report = db.ingest(write(tmp_path / "a.conllu", clause("bank%1:99:00::", FIRE_DISMISS, BOSS)))

    assert report.unknown_keys == {"bank%1:99:00::": 1}
    assert seen(db) == {FIRE_DISMISS: 1, BOSS: 1}


def test_another_wordnet_version_is_refused(db, tmp_path):
    strange = [clause(f"bank%1:9{n}:00::", FIRE_DISMISS, f"boss%1:9{n}:00::") for n in range(3)]

    (failure,) = db.ingest(write(tmp_path / "old.conllu", *strange)).failures

    assert "old.conllu" in str(failure) and "WordNet 3.0" in str(failure)
    assert db.corpora() == []


def test_either_spelling_of_a_satellite_and_several_keys_are_learned(db, tmp_path):
    words = """<word surface_form="huge" lemma="huge" pos="JJ" wn30_key="huge%3:00:01:large:00"/>
        <word surface_form="bank" pos="NN" wn30_key="bank%1:14:00::;bank%1:17:01::"/>"""
    body = f"<document><paragraph><sentence>{words}</sentence></paragraph></document>"
    db.ingest(write(tmp_path / "a.xml", f"<corpus>{body}</corpus>"))

    assert seen(db) == {"huge%5:00:01:large:00": 1, BANK_MONEY: 1, BANK_LAND: 1}


def test_forgetting_an_unknown_corpus_lists_the_known_ones(db, tmp_path):
    db.ingest(write(tmp_path / "notes.conllu", FIRING))

    with pytest.raises(wsddb.WsddbError, match="no corpus called 'ntoes'.*notes"):
        db.forget("ntoes")


nouns = st.sampled_from([BANK_LAND, BANK_MONEY, BOSS, "owl", "zorble"])
clauses = st.builds(clause, nouns, st.sampled_from([FIRE_DISMISS, FIRE_SHOOT, "hunt"]), nouns)
texts = st.lists(st.lists(clauses, min_size=1, max_size=4), min_size=1, max_size=4)


def files_of(folder, texts):
    return [write(folder / f"{n}.conllu", *sentences) for n, sentences in enumerate(texts)]


@settings(max_examples=15)
@given(texts, st.randoms(use_true_random=False))
def test_any_order_and_batching_give_the_same_counts(db, tmp_path, monkeypatch, texts, random):
    files = files_of(tmp_path, texts)
    db.ingest(files, "all")
    expected = learned(db)
    db.forget("all")

    monkeypatch.setattr(learner, "WORDS_PER_FLUSH", random.choice([1, 7, 1000]))
    random.shuffle(files)
    cut = random.randint(0, len(files))
    db.ingest(files[:cut], "all")
    db.ingest(files[max(cut - 1, 0) :], "all")

    assert learned(db) == expected
    db.forget("all")


@settings(max_examples=15)
@given(texts, texts)
def test_forgetting_restores_the_counts_exactly(db, tmp_path, kept, passing):
    db.ingest(files_of(tmp_path / "kept", kept), "kept")
    before = learned(db)

    db.ingest(files_of(tmp_path / "passing", passing), "passing")
    db.forget("passing")
    assert learned(db) == before

    db.forget("kept")
    assert not any(learned(db).values())
    assert rows(db, "SELECT count(*) FROM words") == [(0,)]


def sizes(db):
    return {size.corpus: size.documents for size in db.corpora()}


@pytest.mark.parametrize(("name", "text"), [("a.txt", "Owls hunt."), ("a.csv", "text\nOwls hunt.")])
def test_a_file_left_empty_wipes_nothing_out(db, tmp_path, name, text):
    db.ingest(write(tmp_path / name, text))
    before = learned(db)
    (failure,) = db.ingest(write(tmp_path / name, "\n")).failures
    assert "empty" in str(failure) and learned(db) == before


@pytest.mark.parametrize("renamed", ["notes", "notes/a.conllu"])
def test_renaming_counts_nothing_twice(db, tmp_path, renamed):
    write(tmp_path / "notes" / "a.conllu", clause("owl", FIRE_DISMISS, BOSS))
    db.ingest(tmp_path / "notes")
    before = learned(db)
    (tmp_path / renamed).rename((tmp_path / renamed).with_stem("other"))
    report = db.ingest(tmp_path / ("other" if renamed == "notes" else "notes"))
    assert (learned(db), sizes(db), report.missing) == (before, {"notes": 1}, [])


def test_a_deleted_file_is_reported_and_pruned_on_request(db, tmp_path):
    gone = write(tmp_path / "notes" / "a.conllu", clause("owl", FIRE_DISMISS, BOSS))
    write(tmp_path / "notes" / "b.conllu", clause("owl", "hunt", "mouse"))
    db.ingest(tmp_path / "notes")
    gone.unlink()
    assert (db.ingest(tmp_path / "notes").missing, sizes(db)) == ([str(gone)], {"notes": 2})
    assert db.unrestorable("notes") == 1
    assert (db.ingest(tmp_path / "notes", prune=True).removed, sizes(db)) == (1, {"notes": 1})


def test_no_file_joins_a_corpus_by_accident(db, tmp_path):
    names = ["a/memo.txt", "b/memo.txt", "taught.txt", "semcor.txt"]
    chosen = [db.ingest(write(tmp_path / name, f"Owls hunt {name}.")).corpora for name in names]
    assert chosen == [["memo"], ["memo-2"], ["taught-2"], ["semcor-2"]]
