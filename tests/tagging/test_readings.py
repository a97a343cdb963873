"""Lemmas, parts of speech, multiwords and "none". The expected readings are model-labelled."""

import pytest

from tests.support.corpora import write
from wsddb.document import Block, Document
from wsddb.formats import find_sources, read
from wsddb.tagging.methods import METHOD_NAMES, TagOptions


def reading(db, text, word, **options):
    start = text.index(word)
    found = [t for t in db.tag(text, **options) if any(a <= start < b for a, b in t.spans)]
    return f"{found[0].lemma} {found[0].pos}" if found else None


@pytest.mark.parametrize(
    ("text", "word", "expected"),
    [
        ("He taped the box shut before posting it.", "taped", "tape v"),
        ("I cannot read a thing without my glasses.", "glasses", "glasses n"),
        ("She filled two glasses with wine.", "glasses", "glass n"),
        ("The bank's reserves of gold have doubled.", "reserves", "reserve n"),
        ("He cut himself a piece of cake and poured some tea.", "cake", "cake n"),
        ("The exam was a piece of cake, and everyone passed.", "cake", "piece_of_cake n"),
        ("Sales fell in the first quarter of 2019.", "quarter", "quarter n"),
        ("She was hired by Widget Inc last year.", "Inc", None),
        ("I asked Charles to pass the salt.", "Charles", None),
        ("We met Mrs. Butcher and Tom Plumber.", "Plumber", None),
        ("Yesterday Mark phoned his mother.", "Mark", None),
        ("Where is the line between thrift and greed?", "thrift", "thrift n"),
    ],
)
def test_the_reading_is_chosen_with_the_sense(full_db, text, word, expected):
    assert reading(full_db, text, word) == expected


@pytest.mark.parametrize("method", METHOD_NAMES)
def test_no_name_gets_a_slur(full_db, method):
    tags = full_db.tag("Tom went home. Jerry called Mick and Paddy.", method=method)
    assert not {"Tom", "Jerry", "Mick", "Paddy"} & {tag.text for tag in tags}


def test_a_word_with_one_sense_is_not_certain_unless_the_input_says_what_it_is(full_db, tmp_path):
    assert 0.8 < full_db.tag("An owl hooted.", only="owl")[0].confidence < 1
    rows = (
        "1\tglasses\tglass\tNOUN\t_\t_\t0\troot\t_\t_\n",
        "2\towl\towl\tNOUN\t_\t_\t1\tconj\t_\t_\n",
    )
    (source,) = find_sources([write(tmp_path / "a.conllu", *rows)])
    (block,) = full_db.tag_blocks(read(source), TagOptions())
    assert (block.tags[0].lemma, block.tags[1].confidence) == ("glass", 1)


def test_explain_shows_the_rivals_and_none(full_db):
    (explanation,) = full_db.explain("She filled two glasses with wine.", "glasses")
    chances = {(each.lemma, each.pos): each.confidence for each in explanation.readings}

    assert chances.keys() == {("glass", "n"), ("glasses", "n"), ("glass", "v"), ("none", "")}
    assert sum(chances.values()) == pytest.approx(1, abs=1e-4)
    assert sum(s.confidence for s in explanation.senses) == pytest.approx(chances["glass", "n"])


def test_explain_says_why_a_name_got_no_tag(full_db):
    (explanation,) = full_db.explain("I asked Charles to pass the salt.", "Charles")
    assert explanation.is_withheld and explanation.readings[0].lemma == "none"
    assert explanation.senses


def test_relations_follow_a_reading_that_overrules_the_parser(db):
    text = "The water plants died."
    db.teach(text, "water", "water%2:30:00::")
    (block,) = db.tag_blocks([Block(Document(""), 0, text)], TagOptions("first-sense"))

    (sentence,) = block.sentences
    assert (sentence.words[1].upos, sentence.words[1].tag) == ("VERB", "VB")
    assert (1, 2, "object") in [relation[:3] for relation in sentence.relations]
