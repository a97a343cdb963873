import pytest

import wsddb
from tests.support.corpora import BANK_LAND, BANK_MONEY, FIRE_DISMISS
from tests.support.databases import learned
from wsddb.tagging.methods import METHOD_NAMES

TEXT = "It rained. The bank fired the boss."


def seen(db):
    return dict(db.sql("SELECT sense_key, count FROM v_senses WHERE count > 0"))


def test_a_lesson_is_its_sentence_with_one_tag(db):
    lesson = db.teach(TEXT, "bank", BANK_MONEY)

    assert (lesson.text, lesson.start, lesson.end) == ("The bank fired the boss.", 4, 8)
    assert db.lessons() == [lesson]
    assert db.corpora() == [("taught", False, 1, 1, 6, 1)]
    assert db.sql("SELECT relation, head_lemma, modifier_sense FROM v_relations") == [
        ("subject", "fire", BANK_MONEY)
    ]


def test_teaching_changes_the_next_answer_and_undoing_restores_it(db):
    def answer():
        return db.tag("The bank fired a clerk.", method="stetina", only="bank")[0].sense_key

    assert answer() == BANK_LAND
    lesson = db.teach(TEXT, "bank", BANK_MONEY)
    assert answer() == BANK_MONEY
    db.unteach(lesson)
    assert answer() == BANK_LAND


def test_lessons_leave_singly_or_together(db):
    nothing = learned(db)
    kept = db.teach(TEXT, "fire", FIRE_DISMISS)
    one = learned(db)

    db.unteach(db.teach(TEXT, "bank", BANK_MONEY).id)
    assert (db.lessons(), learned(db)) == ([kept], one)
    db.unteach(kept)
    assert (db.corpora(), learned(db)) == ([], nothing)
    with pytest.raises(wsddb.WsddbError, match="no taught example"):
        db.unteach(kept)

    db.teach(TEXT, "bank", BANK_MONEY, corpus="mine")
    db.teach(TEXT, "fired", FIRE_DISMISS, corpus="mine")
    assert db.forget("mine") == 2
    assert (db.lessons(), learned(db)) == ([], nothing)


def test_teaching_again_replaces(db):
    db.teach(TEXT, "bank", BANK_MONEY)
    db.teach(TEXT, "Bank", BANK_MONEY.upper())
    assert seen(db) == {BANK_MONEY: 1}
    db.teach("The bank fired the boss.", 5, BANK_LAND)
    assert seen(db) == {BANK_LAND: 1}


@pytest.mark.parametrize(
    ("text", "word", "key", "token"),
    [
        ("Two banks closed.", "bank", BANK_MONEY, "banks"),
        (["Two", "banks", "closed"], "banks", BANK_MONEY, "banks"),
        ("🙂 The Bank closed.", 7, BANK_MONEY, "Bank"),
        ("They bank at the bank.", "bank", "bank%2:40:02::", "bank"),
        ("The fire spread.", "fire", FIRE_DISMISS, "fire"),  # against the parser's judgement
        ("We saw the post office.", "office", "post_office%1:14:01::", "post"),
        ("She turned the radio off.", "turn off", "turn_off%2:35:00::", "turned"),
    ],
)
def test_ways_to_name_the_word(db, text, word, key, token):
    lesson = db.teach(text, word, key)
    assert lesson.text[lesson.start : lesson.end] == token
    assert seen(db) == {key: 1}
    assert db.lessons() == [lesson]


def test_a_wrong_lesson_is_refused(db):
    for text, word, key, message in [
        (TEXT, "bank", FIRE_DISMISS, "a sense of 'fire', not of 'bank'"),
        (TEXT, "bank", "bank%1:99:00::", "not a known sense key"),
        (TEXT, "bank", None, "not a known sense key"),
        (TEXT, "rained", "none", "has no senses"),
        (TEXT, "river", BANK_MONEY, "no word 'river'"),
        (TEXT, 900, BANK_MONEY, "no word at offset 900"),
        ("", "bank", BANK_MONEY, "no word"),
        ("The bank is by the bank.", "bank", BANK_MONEY, "more than once.*4, 19"),
    ]:
        with pytest.raises(wsddb.WsddbError, match=message):
            db.teach(text, word, key)
    assert db.corpora() == []


@pytest.mark.parametrize("method", METHOD_NAMES)
@pytest.mark.parametrize(
    ("text", "word", "key", "expected"),
    [
        (TEXT, "bank", "bank%1:04:00::", {"bank": "bank%1:04:00::"}),
        ("The fire spread.", "fire", FIRE_DISMISS, {"fire": FIRE_DISMISS}),
        ("Its stamina wilted.", "stamina", "stamen%1:20:00::", {"stamina": "stamen%1:20:00::"}),
        ("We turned off the lane.", "turned", "turn%2:38:00::", {"turned": "turn%2:38:00::"}),
        ("We saw the post office.", "post office", "none", {"post office": None, "office": None}),
        ("The boss left.", "boss", "none", {"boss": None}),
    ],
)
def test_a_taught_sentence_gets_the_taught_answer(db, method, text, word, key, expected):
    before = db.tag(text, method=method)
    lesson = db.teach(text, word, key)
    for seen_as in (text, f"Owls hunt.  {text} We ate."):
        found = {tag.text: tag.sense_key for tag in db.tag(seen_as, method=method)}
        assert {word: found.get(word) for word in expected} == expected
    db.unteach(lesson)
    assert db.tag(text, method=method) == before


def test_a_lesson_binds_only_its_own_sentence(db):
    db.teach("They walked slowly down to the bank", "bank", "bank%1:04:00::")
    longer = "They walked slowly down to the bank of the river."
    assert db.tag(longer, method="first-sense", only="bank")[0].sense_key == BANK_LAND


def test_similar_uses_follow_and_others_stay(db):
    like, unlike = "The bank refused her a mortgage.", "We fished from the muddy bank of the river."
    rare = "bank%1:21:01::"
    db.teach("The bank refused him a loan.", "bank", rare)
    db.teach("Our bank would not give us a mortgage.", "bank", rare)
    assert [db.tag(text, only="bank")[0].sense_key for text in (like, unlike)] == [rare, BANK_LAND]


def test_similar_uses_follow_none(db):
    like = "The boss level of the game took me hours."
    assert db.tag(like, only="boss")
    db.teach("The boss level of this game took us days.", "boss", "none")
    assert not db.tag(like, only="boss")
    assert db.tag("My boss gave me a pay rise.", only="boss")


def test_a_sentence_taught_thrice_counts_once_in_the_cooccurrences(db):
    first = db.teach(TEXT, "bank", BANK_MONEY)
    once = learned(db)["cooccurrence_counts"]
    db.teach(TEXT, "fired", FIRE_DISMISS)
    db.teach(TEXT, "boss", "boss%1:18:01::", corpus="other")
    assert learned(db)["cooccurrence_counts"] == once
    db.unteach(first)
    assert (learned(db)["cooccurrence_counts"], db.check()) == (once, [])
