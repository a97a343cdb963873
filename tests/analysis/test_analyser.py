"""The expected readings are model-labelled."""

import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.corpora import write
from wsddb.document import Document
from wsddb.formats import find_sources, read, text_blocks


def lemmas(db, text):
    return {tag.text: f"{tag.lemma}.{tag.pos}" for tag in db.tag(text, method="first-sense")}


def relations(db, blocks):
    return {
        (s.words[r.head].lemma, r.role, r.functor, s.words[r.modifier].lemma)
        for block in db.analyse(blocks)
        for s in block.sentences
        for r in s.relations
    }


def file_blocks(path, content):
    return read(next(find_sources([write(path, content)])))


@pytest.mark.parametrize(
    ("text", "word", "expected"),
    [
        ("The onion sacks were damp.", "onion", "onion.n"),
        ("They scrubbed the floor.", "scrubbed", "scrub.v"),
        ("The geese flew south.", "geese", "goose.n"),
        ("Our class met on the grass.", "class", "class.n"),
        ("Running takes stamina.", "stamina", "stamina.n"),
        ("She saw two old ships.", "saw", "see.v"),
        ("Melting the wax was slow.", "Melting", "melt.v"),
        ("Feature the form(s) today.", "form", "form.n"),
        ("It’s a _very_ good plan.", "’s", "be.v"),
        ("It’s a _very_ good plan.", "very", "very.r"),
        ("He glorped the teapot.", "teapot", "teapot.n"),
        ("Two fire engines arrived.", "fire engines", "fire_engine.n"),
        ("The war broke out in May.", "broke out", "break_out.v"),
        ("She is a well-known author.", "well-known", "well-known.a"),
        ("They flew to New York.", "New York", "new_york.n"),
        ("They re-elected the mayor.", "re-elected", "reelect.v"),
        ("A retired judge spoke.", "retired", "retired.a"),
        ("We read about Albert Einstein.", "Albert Einstein", "albert_einstein.n"),
        ("He gave the habit up.", "gave", "give_up.v"),
    ],
)
def test_lemmas(full_db, text, word, expected):
    assert lemmas(full_db, text)[word] == expected


@pytest.mark.parametrize(
    ("text", "untagged"),
    [
        ("I put a pen in it.", ["I", "a", "in", "it"]),
        ("We can go, and he will not.", ["We", "can", "he", "will", "not"]),
        ("She has been sleeping.", ["has", "been"]),
        ("They have to leave, and we are going to stay.", ["have", "are", "going"]),
        ("He glorped the teapot.", ["glorped"]),
        ("We met Mrs. Butcher and John Baker.", ["Butcher", "Baker"]),
        ("Anne and Walter kept the old ones.", ["Anne", "Walter", "ones"]),
        ("might snowfall", ["might"]),
    ],
)
def test_words_that_get_no_sense(full_db, text, untagged):
    assert lemmas(full_db, text).keys().isdisjoint(untagged)


def test_a_name_gets_only_a_names_sense(full_db):
    (tag,) = full_db.tag("We flew to Turkey.", method="first-sense", only=["turkey"])
    assert tag.synset == "turkey.n.02"


def test_a_split_multiword_has_the_spans_of_its_parts(full_db):
    tag = full_db.tag("Switch the old lamp off.", method="first-sense")[0]
    assert (tag.lemma, tag.start, tag.end, tag.spans) == ("switch_off", 0, 6, ((0, 6), (20, 23)))


def test_wrapping_lines_changes_no_tag(full_db):
    text = "The old post office stood by the river bank. Nobody paid a bill there for years."
    wrapped = textwrap.fill(text, 13).replace("\n", " \n  ")
    plain, broken = (full_db.tag(t, method="relational") for t in (text, wrapped))
    assert [(t.sense_key, t.confidence) for t in broken] == [
        (t.sense_key, t.confidence) for t in plain
    ]


pieces = [
    "bank",
    "took",
    "place",
    " ",
    "  ",
    "\n",
    "\n\n",
    "\t",
    "“",
    "’s",
    ".",
    "-",
    "_",
    "é",
    "😀",
]


@settings(max_examples=40)
@given(st.lists(st.sampled_from([*pieces, "\u00a0", "\u200b", "\x1c", "İ"]), max_size=25))
def test_offsets_index_the_text(full_db, parts):
    text = "".join(parts)
    for tag in full_db.tag(text, method="relational"):
        assert text[tag.start : tag.end] == tag.text


FULTON = """
(S (NP (DT The) (NNP Fulton) (NNP County) (NNP Grand) (NNP Jury))
   (VP (VBD said) (NP (NNP Friday))
       (SBAR (S (NP (NP (DT an) (NN investigation))
                    (PP (IN of) (NP (NP (NNP Atlanta) (POS 's)) (JJ recent) (JJ primary) (NN election))))
                (VP (VBD produced)
                    (NP (DT no) (NN evidence)
                        (SBAR (IN that) (S (NP (DT any) (NNS irregularities))
                                           (VP (VBD took) (NP (NN place))))))))))
   (. .))
"""  # noqa: E501


def test_the_papers_sentence_gives_the_relations_that_it_names(full_db, tmp_path):
    found = relations(full_db, file_blocks(tmp_path / "fulton.mrg", FULTON))

    assert {(head, functor, modifier) for head, _, functor, modifier in found} >= {
        ("jury", "", "county"),
        ("say", "", "jury"),
        ("say", "", "friday"),
        ("say", "", "produce"),
        ("produce", "", "investigation"),
        ("produce", "", "evidence"),
        ("investigation", "of", "primary_election"),
        ("evidence", "that", "take_place"),
    }
    assert ("produce", "subject", "", "investigation") in found
    assert ("produce", "object", "", "evidence") in found


def test_relations_from_trees_keep_their_phrase_labels(full_db, tmp_path):
    (block,) = full_db.analyse(file_blocks(tmp_path / "fulton.mrg", FULTON))
    phrases = {relation.functor: relation.phrases for relation in block.sentences[0].relations}
    assert phrases["of"] == "NP PP NP"


def test_every_source_gives_the_same_relations(full_db, tmp_path):
    tree = """(S (NP (DT The) (NN water)) (VP (VBZ is) (ADJP (JJ cold))
        (SBAR (IN because) (S (NP (NN snow)) (VP (VBD fell) (PP (IN on) (NP (NNS hills))))))))"""
    universal = """
        1 The the DET DT _ 2 det _ _
        2 water water NOUN NN _ 4 nsubj _ _
        3 is be AUX VBZ _ 4 cop _ _
        4 cold cold ADJ JJ _ 0 root _ _
        5 because because SCONJ IN _ 7 mark _ _
        6 snow snow NOUN NN _ 7 nsubj _ _
        7 fell fall VERB VBD _ 4 advcl _ _
        8 on on ADP IN _ 9 case _ _
        9 hills hill NOUN NNS _ 7 obl _ _
    """
    conllu = textwrap.dedent(universal).lstrip().replace(" ", "\t")
    expected = {
        ("be", "subject", "", "water"),
        ("be", "predicate", "", "cold"),
        ("be", "clause", "because", "fall"),
        ("fall", "subject", "", "snow"),
        ("fall", "preposition", "on", "hill"),
    }
    raw = text_blocks("The water is cold because snow fell on hills.", Document("text"))

    assert relations(full_db, raw) == expected
    assert relations(full_db, file_blocks(tmp_path / "a.mrg", tree)) == expected
    assert relations(full_db, file_blocks(tmp_path / "a.conllu", conllu)) == expected


def test_a_given_lemma_and_part_of_speech_are_used(full_db, tmp_path):
    words = '<wf lemma="they" pos="PRON">They</wf><instance id="i" lemma="saw" pos="VERB">saw</instance>'  # noqa: E501
    data = f'<corpus><text id="d"><sentence id="s">{words}</sentence></text></corpus>'
    (block,) = full_db.analyse(file_blocks(tmp_path / "a.xml", data))
    assert block.sentences[0].words[1].lemma == "saw"
