"""The clean spellings and the languages are model-labelled."""

import io
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.corpora import write
from wsddb.analysis.edits import EditedText
from wsddb.document import Document
from wsddb.formats import find_sources, read, text_blocks, write_tags
from wsddb.tagging.methods import TagOptions


def words(db, text):
    blocks = db.analyse(text_blocks(text, Document("text")))
    return [word for block in blocks for sentence in block.sentences for word in sentence.words]


def tagged(db, text):
    return {tag.text: tag.lemma for tag in db.tag(text, method="first-sense")}


@pytest.mark.parametrize(
    ("raw", "clean"),
    [
        ("Her fiancé ran a cafe\u0301.", "Her fiance ran a cafe."),
        ("The ｄｏｇ found a ﬁne ﬂower.", "The dog found a fine flower."),
        (
            "A gar\xadden has a foun\u200btain and a big\u200btree.",
            "A garden has a fountain and a big tree.",
        ),
        (
            "A well-\nknown pro-\n  fessor gave a lec- ture.",
            "A well-known professor gave a lecture.",
        ),
        ("Storm Closes Schools in London", "Storm closes schools in London"),
        ("Mr. Brown Buys a House", "Mr. Brown buys a house"),
        ("THE KETTLE DIDN'T BOIL AND I DONT CARE.", "The kettle didn't boil and I don't care."),
        ("The soup was TERRIBLE.", "The soup was terrible."),
        ("The mill burned.[4][5] Few[citation needed] saw it.²", "The mill burned. Few saw it."),
        ("We ate the soup.it was cold,and salty.", "We ate the soup. it was cold, and salty."),
        ("I liked the bed- it was soft -very soft.", "I liked the bed - it was soft - very soft."),
        ("Im sure ill go but he cant come.", "I'm sure i'll go but he can't come."),
        ("They were singin' and havin fun.", "They were singing and having fun."),
        (
            "<p>Good <b>br</b>ead&nbsp;&amp; jam</p><p>Slow cook</p>",
            "Good bread & jam\n\nSlow cook",
        ),
        ("<script>if (a<b) dog()</script><!-- cat -->Owls hunt.", "Owls hunt."),
        ("# Owls\nThey **hunt *small* [mice](a.org/b)**.", "Owls\n\nThey hunt small mice."),
        ("- buy milk\n- walk home\n\n```\nimport cat\n```\n", "buy milk\n\nwalk home"),
        ("1\n00:00:01,000 --> 00:00:02,000\n{\\an8}<i>Owls hunt.</i>", "Owls hunt."),
    ],
)
def test_raw_text_is_tagged_as_the_clean_text_is(full_db, raw, clean):
    assert [w.text for w in words(full_db, raw)] == [w.text for w in words(full_db, clean)]
    found, wanted = (full_db.tag(text) for text in (raw, clean))
    assert found
    assert [(t.sense_key, t.confidence) for t in found] == [
        (t.sense_key, t.confidence) for t in wanted
    ]
    assert [raw[t.start : t.end] for t in found] == [t.text for t in found]


@pytest.mark.parametrize(
    "text",
    [
        "The id is ill, and they wed by the shed, as was their wont.",
        "See example.com or notes.txt for the login and the plugin.",
        "NASA studied AIDS with DART.",
        "We visited the\nUnited States Supreme Court.",
        "Stop if a <b and c> d, or at the <script> tag.",
        "Compare pre- and postwar prices with ls -rf.",
    ],
)
def test_what_only_looks_untidy_is_left_alone(full_db, text):
    assert [w.text for w in words(full_db, text)] == [
        text[w.start : w.end] for w in words(full_db, text)
    ]
    assert "".join(w.text for w in words(full_db, text)) == "".join(text.split())


@pytest.mark.parametrize(
    ("text", "word", "lemma"),
    [
        ("We sat in a cafe\u0301.", "cafe\u0301", "cafe"),
        ("We sat in a caf&eacute;.", "caf&eacute;", "cafe"),
        ("The lib-\nrary closed.", "lib-\nrary", "library"),
        ("The id wants pleasure.", "id", "id"),
        ("They will wed in June.", "wed", "wed"),
        ("Moths have short lifecycles.", "lifecycles", "life_cycle"),
        ("Some passers-by stopped.", "passers-by", "passer-by"),
        ("Stir in two cupsful of flour.", "cupsful", "cupful"),
    ],
)
def test_a_tag_has_the_original_spelling(full_db, text, word, lemma):
    assert tagged(full_db, text)[word] == lemma


def test_tokens_are_cleaned_one_by_one(full_db):
    found = tagged(full_db, ["A", "naïve", "ofﬁcer", "left", "the", "caf&eacute;"])
    assert [found[word] for word in ("naïve", "ofﬁcer", "caf&eacute;")] == [
        "naive",
        "officer",
        "cafe",
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'text\n"<p>The owls&nbsp;<b>slept</b>.</p>"\n'),
        ("a.html", "<!DOCTYPE html><html><style>dog {}</style><p>The owls slept.</p></html>"),
        ("a.vtt", "WEBVTT\n\n00:01.000 --> 00:02.000\nThe <i>owls</i> slept.\n"),
    ],
)
def test_files_with_markup(full_db, tmp_path, name, content):
    blocks = read(next(find_sources([write(tmp_path / name, content)])))
    (block,) = full_db.tag_blocks(blocks, TagOptions("first-sense"))
    assert [tag.text for tag in block.tags] == ["owls", "slept"]


def test_conllu_has_the_original_words(full_db):
    blocks, out = text_blocks("I dont like the café.", Document("text")), io.StringIO()
    write_tags(full_db.tag_blocks(blocks, TagOptions("first-sense")), "conllu", out)
    forms = [line.split("\t")[1] for line in out.getvalue().splitlines() if "\t" in line]
    assert forms == ["I", "do", "nt", "like", "the", "café", "."]


@pytest.mark.parametrize(
    "foreign",
    [
        "Der Hund hat den Ball in die Hand genommen.",
        "Le chat mange du pain sur la table.",
        "El hotel tiene un patio con una red.",
        "Ik heb een boot en een hond.",
        "Это очень хороший hotel.",
    ],
)
def test_another_language_gets_no_tags(full_db, caplog, foreign):
    english = "The owls hunt small mice in the fields behind the old barn."
    assert tagged(full_db, f"{foreign} {english}").keys() == tagged(full_db, english).keys()
    assert not caplog.messages
    assert not full_db.tag(f"{foreign}\n\n" * 3, method="first-sense")
    assert ["not in English" in message for message in caplog.messages] == [True]


@pytest.mark.parametrize(
    "text",
    [
        "Die hard fans",
        "Ludwig van Beethoven met Charles de Gaulle.",
        "Run kubectl apply via sudo.",
        "pt c/o sob, hx of chf, on lasix po bid",
        "Serve pasta al dente.",
        "Wang et al. agree.",
    ],
)
def test_odd_english_is_still_english(full_db, text):
    assert not any(word.is_foreign for word in words(full_db, text))


PIECES = [
    *("bank", "Big Dog", "THE CAT", "dont", "runnin'", "hos-\npital", "é", "\u0301", "ﬃ", "İ"),
    *("<b>", "</p>", "<!--", "-->", "<", "&amp;", "&#10;", "[", "](a)", "[3]", "*", "\n# ", "\n- "),
    *(" ", " ", "\n", "\r", ".", "-", "'", "\xad", "\u200b", "\u2029", "der und", "😀", "```", "|"),
]


@settings(max_examples=120)
@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_words_stand_in_order_in_the_original(full_db, text):
    places = [place for word in words(full_db, text) for place in (word.start, word.end)]
    assert [0, *places, len(text)] == sorted([0, *places, len(text)])
    for tag in full_db.tag(text, method="first-sense"):
        assert text[tag.start : tag.end] == tag.text != ""


EDITS = st.lists(st.tuples(st.integers(0, 9), st.integers(0, 3), st.text("-", max_size=3)))


@given(st.lists(EDITS, max_size=3))
def test_a_character_that_no_edit_touched_knows_its_place(rounds):
    original = "abcdefghijkl"
    edited = EditedText(original)
    for edits in rounds:
        size = len(edited.text)
        edited.apply((at, at + n, new) for at, n, new in sorted(edits) if at + n <= size)
    for index, character in enumerate(edited.text):
        assert (
            character == "-"
            or original[slice(*edited.original_span(index, index + 1))] == character
        )


@pytest.mark.parametrize("piece", ["\n", "a-\n", "<b>\n", "\u200b "])
def test_endless_untidiness_takes_little_time(full_db, piece):
    words(full_db, "Owls hunt.")
    started = time.process_time()
    assert words(full_db, "Owls hunt. " + piece * 20_000)[0].text == "Owls"
    assert time.process_time() - started < 5
