"""Whatever a file holds, a reader gives sound blocks or an InputError."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wsddb.document import ROOT
from wsddb.errors import InputError
from wsddb.formats import INPUT_FORMATS

SAMPLES = {
    "text": "Owls hunt.\n\nMice hide.",
    "jsonl": '{"id": 1, "text": "Owls hunt.", "x": [1]}\n{"text": "Mice"}\n',
    "csv": 'id,text,x\n1,"Owls, ""too""",2\n2,Mice,3\n',
    "conllu": "# newdoc id = a\n# text = ab c\n1-2\tab\t_\t_\t_\t_\t_\t_\t_\t_\n"
    "1\ta\ta\tX\tX\t_\t2\tdep\t_\tSense=a%1\n2\tb\tb\tX\tX\t_\t0\troot\t_\t_\n"
    "3\tc\tc\tX\tX\t_\t2\tdep\t_\t_\n\n",
    "ptb": "( (S (NP-SBJ (NN a) (CC and) (NN b)) (VP (VBZ is) (VP (VBN c) (-NONE- *)))) )\n",
    "semcor": "<contextfile><context filename=a><s snum=1><wf pos=NN lemma=a lexsn=1:0>a&amp;b</wf>"
    "<punc>.</punc></s></context></contextfile>",
    "raganato": '<?xml version="1.0" encoding="latin-1"?><corpus><text id="a"><sentence id="s">'
    '<wf pos="X">a</wf><instance id="i" lemma="b">b</instance></sentence></text></corpus>',
    "ufsac": '<corpus><document><sentence><word surface_form="a" wn30_key="a%1"/></sentence>'
    "</document></corpus>",
    "senseval": '<corpus><lexelt item="a.n"><instance id="i"><answer senseid="a%1"/>'
    "<context>B c. D <head>a</head>.</context></instance></lexelt></corpus>",
    "srt": "1\n00:00:01,000 --> 00:00:02,000\n<i>Owls</i>\n",
}
NOISE = st.sampled_from([bytes([byte]) for byte in b"\t\n\r \"',-_<>()&#=0129\0\xe9"])
EDITS = st.lists(
    st.tuples(st.integers(0, 220), st.integers(0, 12), NOISE | st.binary(max_size=3)), max_size=3
)
PHRASES = "S SBAR SBARQ SQ SINV NP NP-SBJ WHNP VP PP ADJP ADVP QP UCP PRN CONJP X"
TAGS = "NN NNP VBD VBN MD JJ RB IN TO CC , POS DT CD -NONE-"
TREES = st.recursive(
    st.builds(
        "({} {})".format, st.sampled_from(TAGS.split()), st.sampled_from(["was", "that", "x"])
    ),
    lambda trees: st.builds(
        "({} {})".format,
        st.sampled_from(PHRASES.split()),
        st.lists(trees, max_size=6).map(" ".join),
    ),
    max_leaves=25,
)
QUICK = settings(derandomize=True, max_examples=100, deadline=None)


def assert_reaches_the_root(words):
    for word in words:
        for _ in words:
            if word.head in (None, ROOT):
                break
            word = words[word.head]
        assert word.head in (None, ROOT)


@pytest.mark.parametrize("format", INPUT_FORMATS)
@QUICK
@given(edits=EDITS)
def test_damaged_files(load, format, edits):
    content = SAMPLES[format].encode()
    assert load("fuzz", content, format=format)
    for place, removed, inserted in edits:
        place %= len(content) + 1
        content = content[:place] + inserted + content[place + removed :]
    for options in ({"format": format}, {}):
        with contextlib.suppress(InputError):
            for block in load("fuzz", content, **options):
                for sentence in block.sentences:
                    assert_reaches_the_root(sentence.words)
                    assert all(block.slice(word.start, word.end) for word in sentence.words)


@QUICK
@given(TREES)
def test_any_bracketing_gives_one_labelled_tree(words, tree):
    found = words("fuzz.mrg", tree)
    assert len(found) == sum(tree.count(f"({tag} ") for tag in TAGS.split()[:-1])
    assert all(word.label and word.head is not None for word in found)
    assert sum(word.head == ROOT for word in found) == bool(found)
    assert_reaches_the_root(found)
