import re

import pytest

from wsddb.errors import InputError
from wsddb.formats import ReadOptions, find_sources, read
from wsddb.formats.decoding import CHUNK

SGML = """<contextfile concordance=brown>
<context filename=br-x01 paras=yes>
<p pnum=1>
<s snum=1>
<wf cmd=done rdf=group pos=NNP lemma=group wnsn=1 lexsn=1:03:00:: pn=group>R&reg_Ltd</wf>
<wf cmd=done pos=VB lemma=Take_On wnsn=1;2 lexsn=2:41:00::;2:41:01::>took_on</wf>
<wf cmd=done pos=JJ lemma=former wnsn=1 lexsn=5:00:00:past(a):00>former</wf>
<wf cmd=tag pos=NNS>clerks</wf>
<punc>.</punc>
</s>
</p>
</context>
</contextfile>
"""
XML = re.sub(r"=([^ >]+)", r'="\1"', SGML).replace("&", "&amp;")
RAGANATO = """<?xml version="1.0" encoding="UTF-8" ?>
<corpus lang="en">
<text id="d0"><sentence id="d0.s0">
<instance id="t0" lemma="Barn owl" pos="NOUN">Barn owls</instance>
<wf lemma="and" pos="CONJ">&amp;</wf>
<instance id="t1" lemma="bat" pos="NOUN">bats</instance>
<wf lemma="." pos=".">.</wf>
</sentence></text>
<text id="d0"><sentence id="d0.s0"><wf lemma="to" pos="PRT">to</wf></sentence></text>
</corpus>
"""
UFSAC = """<corpus><document id="a"><paragraph><sentence>
<word surface_form="Ann_Lee" lemma="person" pos="NNP" wn30_key="person%1:03:00::"/>
<word surface_form="ran" lemma="run" pos="VBD" wn30_key="run%2:38:00::;Run%2:38:04::"/>
<word surface_form="home" pos="ADV" id="w2"/>
</sentence></paragraph></document></corpus>
"""
LEXICAL_SAMPLE = """<corpus><lexelt item="owl.n"><instance id="owl.1">
<answer instance="owl.1" senseid="owl%1:05:00::"/><answer instance="owl.1" senseid="P"/>
<context>Dr. Lee didn't stir. Two <head>owls</head> hooted, twice.</context></instance>
<instance id="owl.2"><context><head>Owl</head> eggs are nai\u0308ve .</context></instance>
</lexelt></corpus>
"""


@pytest.mark.parametrize("content", [SGML, XML, "<?xml version='1.0'?><!-- <s> -->" + XML])
def test_semcor(load, content):
    [block] = load("tagfile", content)
    assert (block.document.name, block.text) == ("br-x01", "R&reg Ltd took on former clerks .")
    assert [(w.text, w.lemma, w.tag, w.keys) for w in block.sentences[0].words] == [
        ("R&reg Ltd", "", "NNP", ()),
        ("took on", "take_on", "VB", ("take_on%2:41:00::", "take_on%2:41:01::")),
        ("former", "former", "JJ", ("former%5:00:00:past:00",)),
        ("clerks", "", "NNS", ()),
        (".", "", "", ()),
    ]


def test_a_long_semcor_file_keeps_every_word_and_counts_its_lines(words, refusal):
    sentence = SGML[SGML.index("<s ") : SGML.index("</p>")]
    long = SGML.replace(sentence, sentence * 600)
    assert len(words("a.sgml", long)) == 3000
    assert "line 4204: expected a whole" in refusal("a.sgml", long.replace("</p>", "<wf>oops"))


def test_a_cut_short_file_is_refused(refusal):
    assert "cut short" in refusal("a.xml", XML[: XML.index("</p>")])
    assert "cut short" in refusal("a.xml", RAGANATO[:-12])


def test_raganato_without_keys(load):
    first, second = load("plain.data.xml", "\n" + RAGANATO)
    assert (first.document.name, second.document.name) == ("d0", "d0#2")
    assert [(w.text, w.lemma, w.upos, w.id, w.keys) for w in first.sentences[0].words] == [
        ("Barn owls", "barn_owl", "NOUN", "t0", ()),
        ("&", "and", "CCONJ", "", ()),
        ("bats", "bat", "NOUN", "t1", ()),
        (".", ".", "PUNCT", "", ()),
    ]


@pytest.mark.parametrize("declaration", ["", '<?xml version="1.0"?>\n'])
@pytest.mark.parametrize("padding", [0, *range(-9, 1, 3)])
def test_roots_may_follow_each_other_wherever_a_chunk_ends(load, refusal, declaration, padding):
    first = RAGANATO + " " * (padding and CHUNK + padding - len(RAGANATO))
    second = declaration + RAGANATO.partition("\n")[2].replace("d0", "e0").replace("bats", "bâts")
    blocks = load("a.xml", first + second + second)
    assert [block.document.name for block in blocks][:4] == ["d0", "d0#2", "e0", "e0#2"]
    assert [block.text for block in blocks[2:]] == ["Barn owls & bâts .", "to"] * 2
    line = (first + second).count("\n") + 1
    assert f"line {line}: this is not well-formed" in refusal("a.xml", first + second + "junk\n")


def test_bare_tokens_may_stand_between_instances(words):
    content = """<corpus><text id="a"><sentence>Two barn_owls
    <instance id="t" lemma="hunt" pos="v">hunted</instance> mice .</sentence></text></corpus>"""
    assert [(w.text, w.upos, w.id) for w in words("a.xml", content)] == [
        ("Two", "", ""),
        ("barn owls", "", ""),
        ("hunted", "VERB", "t"),
        ("mice", "", ""),
        (".", "", ""),
    ]


def test_a_lexical_sample_has_a_document_for_each_instance(load, refusal):
    first, second = load("a.xml", LEXICAL_SAMPLE)
    assert (first.document.name, second.document.name) == ("owl.1", "owl.2")
    assert first.text == "Dr . Lee did n't stir .\nTwo owls hooted , twice ."
    assert second.text == "Owl eggs are nai\u0308ve ."
    marked = [w for b in (first, second) for s in b.sentences for w in s.words if w.id]
    assert [(w.text, w.lemma, w.upos, w.id, w.keys) for w in marked] == [
        ("owls", "owl", "NOUN", "owl.1", ("owl%1:05:00::",)),
        ("Owl", "owl", "NOUN", "owl.2", ()),
    ]
    wrong = LEXICAL_SAMPLE.replace("owl%", "bat%")
    assert "line 3: bat%1:05:00:: is a sense of 'bat'" in refusal("a.xml", wrong)


def test_senseval_all_words_with_its_key_file(words, tmp_path):
    content = """<corpus><text id="d">An <head id="d.t1">owl</head>
    <head id="d.t2">sat</head></text></corpus>"""
    (tmp_path / "key").write_text("d d.t1 owl%1:05:00::\nd d.t2 U\n")
    assert [(w.text, w.id, w.keys) for w in words("a.xml", content, keys=tmp_path / "key")] == [
        ("An", "", ()),
        ("owl", "d.t1", ("owl%1:05:00::",)),
        ("sat", "d.t2", ()),
    ]


def keys_read(folder, keys, data=RAGANATO):
    (folder / "x.data.xml").write_text(data)
    (folder / "x.gold.key.txt").write_text(keys)
    [source] = find_sources([folder / "x.data.xml"])
    first, _ = read(source)
    return [word.keys for word in first.sentences[0].words if word.id]


def test_raganato_keys_come_in_any_order_and_from_any_file(tmp_path):
    keys = "t1 bat%1:05:00:: bat%1:06:00::\n\nt0\tBarn_owl%1:05:00::\n"
    expected = [("barn_owl%1:05:00::",), ("bat%1:05:00::", "bat%1:06:00::")]
    assert keys_read(tmp_path, keys) == expected
    (tmp_path / "mine").write_text("t0 owl%1:05:00::")
    [source] = find_sources([tmp_path / "x.data.xml"])
    block = next(read(source, ReadOptions(keys=tmp_path / "mine")))
    assert block.sentences[0].words[0].keys == ("owl%1:05:00::",)


@pytest.mark.parametrize(
    ("keys", "data", "message"),
    [
        ("t0 a%1\nt1\n", RAGANATO, "key.txt, line 2: expected an instance id"),
        ("u0 a%1\n", RAGANATO, "none of its ids"),
        ("t0 a%1\n", RAGANATO.replace("t1", "t0"), "line 6: the id 't0' is used twice"),
    ],
    ids=["no key", "another data set", "repeated id"],
)
def test_raganato_keys_that_do_not_fit(tmp_path, keys, data, message):
    with pytest.raises(InputError, match=message):
        keys_read(tmp_path, keys, data)


def test_ufsac(words):
    assert [(w.text, w.lemma, w.tag, w.upos, w.id, w.keys) for w in words("a.xml", UFSAC)] == [
        ("Ann Lee", "", "NNP", "", "", ()),
        ("ran", "run", "VBD", "", "a.s000.t001", ("run%2:38:00::", "run%2:38:04::")),
        ("home", "", "", "ADV", "w2", ()),
    ]


def test_ufsac_of_another_wordnet_is_refused_by_name(refusal):
    assert "WordNet 1.7.1" in refusal("a.xml", UFSAC.replace("wn30", "wn171"))


def test_the_wrong_xml_format_is_never_read_as_empty(refusal):
    assert "is this Senseval" in refusal("a.xml", LEXICAL_SAMPLE + "<a>b</a>")
    assert "is this Raganato" in refusal("a.xml", LEXICAL_SAMPLE, format="raganato")
    assert "--from ufsac" in refusal("a.xml", UFSAC, format="raganato")
    assert "--from raganato" in refusal("a.xml", RAGANATO, format="ufsac")
    assert "expected a whole SemCor" in refusal("a.xml", RAGANATO, format="semcor")


def test_a_declared_encoding_is_used(words):
    content = RAGANATO.replace("UTF-8", "koi8-r").replace("bats", "мыши")
    assert words("a.xml", content.encode("koi8-r"))[2].text == "мыши"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('<!DOCTYPE corpus [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><corpus>&b;</corpus>', "entity"),
        ('<!DOCTYPE corpus [<!ENTITY a SYSTEM "other.txt">]><corpus>&a;</corpus>', "entity"),
        ("<corpus>" + "<a>" * 400, "nesting"),
        ("<contextfile>" + "<p>" * 400, "nesting"),
        ("<corpus><sentence>" + "<wf>a</wf>" * 5001, "sentence is longer"),
        ("<corpus><sentence>" + '<word surface_form="a"/>' * 5001, "sentence is longer"),
        ("<contextfile><s>" + "<wf>a</wf>" * 5001, "sentence is longer"),
        (RAGANATO.replace("bats", "b" * 4001), "token is longer"),
        ('<corpus a="' + "b" * 1_200_000, "longer than the limit"),
    ],
    ids=range(9),
)
def test_limits(refusal, content, cause):
    assert cause in refusal("a.xml", content)
