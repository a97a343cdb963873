import io

import conllu
import pytest

from wsddb.analysis.relations import find_relations
from wsddb.document import ROOT, Block, Document, Sentence, Word
from wsddb.formats import write_tags


def tabbed(text):
    lines = text.split("\n")
    return "\n".join(line if line.startswith("#") else line.replace(" ", "\t") for line in lines)


TREEBANK = tabbed("""# newdoc id = owls
# sent_id = s1
# text = Owls  don't hunt.
1 Owls Owl NOUN NNS Number=Plur 4 nsubj 4:nsubj Sense=owl%1:18:00::|Note=x
2-3 don't _ _ _ _ _ _ _ _
2 do do AUX VBP _ 4 aux _ Sense=do%2:41:01::
3 n't not PART RB _ 4 advmod _ _
4 hunt hunt VERB VB _ 0 root _ SpaceAfter=No
4.1 hunt hunt VERB VB _ _ _ 4:conj _
5 . . PUNCT . _ 4 punct _ _

# newdoc
1 Mice _ _ _ _ _ _ _ SpaceAfter=No
2 ! _ _ _ _ _ _ _ _
# the end

""")
SENSES = {"Owls": "owl%1:05:00::", "hunt": "hunt%2:33:00::"}


def test_reading(load):
    owls, mice = load("a.conllu", TREEBANK)
    assert (owls.document.name, owls.text, owls.sentences[0].id) == (
        "owls",
        "Owls  don't hunt.",
        "s1",
    )
    words = owls.sentences[0].words
    assert [(owls.slice(w.start, w.end), w.lemma, w.head, w.label) for w in words] == [
        ("Owls", "owl", 3, "nsubj"),
        ("do", "do", 3, "aux"),
        ("n't", "not", 3, "advmod"),
        ("hunt", "hunt", ROOT, "root"),
        (".", ".", 3, "punct"),
    ]
    assert (words[0].keys, words[0].upos, words[0].tag) == (("owl%1:18:00::",), "NOUN", "NNS")
    assert (mice.document.name, mice.text) == ("a.conllu:2", "Mice!")
    assert [word.head for word in mice.sentences[0].words] == [None, None]


def test_a_text_comment_that_does_not_match_is_not_used(load):
    assert load("a.conllu", TREEBANK.replace("Owls  d", "Bats d"))[0].text == "Owls don't hunt."


def test_a_round_trip_changes_only_the_senses(load, tag, written):
    expected = (
        TREEBANK.replace("Sense=owl%1:18:00::|Note=x", "Note=x|Sense=owl%1:05:00::")
        .replace("Sense=do%2:41:01::", "_")
        .replace("root\t_\tSpaceAfter=No", "root\t_\tSpaceAfter=No|Sense=hunt%2:33:00::")
    )
    assert written(tag(load("a.conllu", TREEBANK), SENSES), "conllu") == expected


@pytest.mark.parametrize("name", ["a.conllulex", "a.cupt", "no suffix"])
def test_columns_past_the_tenth_are_kept(load, tag, written, name):
    content = tabbed(
        "1 Owls owl NOUN NNS _ 2 nsubj _ _ N x\n2 fly fly VERB VB _ 0 root _ _ V y\n\n"
    )
    expected = content.replace("_\tN", "Sense=owl%1:05:00::\tN")
    assert written(tag(load(name, content), SENSES), "conllu") == expected


def test_columns_in_another_order_are_refused(refusal):
    content = "# global.columns = ID LEMMA FORM\n" + TREEBANK
    assert "line 1: global.columns must begin" in refusal("a.conllup", content)


def test_two_files_stay_two_documents(load, tag, written):
    blocks = [load(name, tabbed("1 Owls _ _ _ _ _ _ _ _"))[0] for name in ("a.conllu", "b.conllu")]
    again = load("both.conllu", written(tag(blocks, {}), "conllu"))
    assert [block.document.name for block in again] == ["both.conllu", "b.conllu"]


def test_analysed_text_is_written_so_that_it_reads_back(load, tag, written):
    words = [
        Word("Owls", 0, 4, "owl", "NNS", "NOUN", 1, "nsubj"),
        Word("hunt", 5, 9, "hunt", "VBP", "VERB", ROOT, "ROOT"),
        Word(".", 9, 10, ".", ".", "PUNCT", 1, "punct"),
    ]
    block = Block(Document("my notes"), 0, "Owls\nhunt.", [Sentence(words)])
    output = written(tag([block], SENSES), "conllu")
    [theirs] = conllu.parse(output)
    assert theirs.metadata == {"newdoc id": "my notes", "sent_id": "1", "text": "Owls hunt."}
    assert [token["head"] for token in theirs] == [2, 0, 2]
    assert theirs[1]["misc"] == {"SpaceAfter": "No", "Sense": "hunt%2:33:00::"}
    [ours] = load("a.conllu", output)
    assert ours.sentences[0].words[0] == Word(
        "Owls", 0, 4, "owl", "NNS", "NOUN", 1, "nsubj", keys=("owl%1:05:00::",)
    )


@pytest.mark.parametrize(
    ("text", "given", "lemma", "upos"),
    [
        ("that", {"lemma": "that", "upos": "ADP", "label": "mark"}, "that", "SCONJ"),
        ("of", {"lemma": "of", "upos": "ADP", "label": "prep"}, "of", "ADP"),
        ("to", {"lemma": "to", "upos": "PART", "label": "mark"}, "to", "PART"),
        ("to", {"lemma": "to", "upos": "AUX", "tag": "TO", "label": "aux"}, "to", "PART"),
        ("New", {"lemma": "new_york", "parts": (0, 1), "pos": "n"}, "new", "_"),
        ("Adam", {"lemma": "adam's_apple", "parts": (0, 1, 2), "pos": "n"}, "adam", "_"),
        ("bit", {"lemma": "bite_off", "parts": (0, 1), "pos": "v"}, "bite", "_"),
        ("e", {"lemma": "email", "parts": (0, 1, 2), "pos": "v"}, "e", "_"),
        ("New York", {"lemma": "new_york", "pos": "n"}, "new_york", "_"),
    ],
)
def test_a_token_is_written_with_its_own_lemma_and_class(tag, written, text, given, lemma, upos):
    block = Block(Document("a"), 0, text, [Sentence([Word(text, 0, len(text), **given)])])
    [[token]] = conllu.parse(written(tag([block], {}), "conllu"))
    assert (token["lemma"], token["upos"]) == (lemma, upos)


def test_lines_end_with_a_line_feed_on_windows_too(load, tag):
    out = io.TextIOWrapper(io.BytesIO(), encoding="utf-8", newline="\r\n")
    write_tags(tag(load("a.conllu", TREEBANK), SENSES), "conllu", out)
    assert out.buffer.getvalue().endswith(b"# the end\n\n")
    assert b"\r" not in out.buffer.getvalue()


@pytest.mark.parametrize("kind", ["nmod", "obl"])
@pytest.mark.parametrize("subtype", ["unmarked", "tmod", "npmod"])
def test_old_and_new_labels_of_a_bare_noun_phrase_give_one_role(kind, subtype):
    words = [
        Word("hunts", 0, 5, head=ROOT, label="root", pos="n"),
        Word("tonight", 6, 13, head=0, label=f"{kind}:{subtype}", pos="n"),
    ]
    assert [relation.role for relation in find_relations(words)] == ["adverb"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0\troot", "1\tacl", "line 4: the heads form a cycle"),
        ("4\taux", "2\taux", "line 6: the heads form a cycle"),
        ("4\taux", "9\taux", "line 6: the HEAD 9 is no word"),
        ("4\taux", "_\taux", "line 6: this word has no HEAD"),
        ("4\taux", "-1\taux", "line 6: the HEAD -1 is no word"),
        ("4\taux", "four\taux", "line 6: the ID or HEAD is malformed"),
        ("2-3", "2-x", "line 5: the ID or HEAD is malformed"),
        ("\tAUX\t", " AUX ", "line 6: expected 10 columns"),
        ("\n\n# newdoc", "", "line 11: expected the ID 6, not '1'; is a blank line missing"),
        ("\tAUX\t", "\t\tAUX\t", "line 6: expected 10 columns"),
        ("2-3", "2-7", "line 10: a range runs to word 7"),
    ],
)
def test_broken_sentences(refusal, old, new, message):
    assert message in refusal("a.conllu", TREEBANK.replace(old, new))


def test_a_huge_sentence_is_refused(refusal):
    content = tabbed("".join(f"{id} a _ _ _ _ {id - 1} dep _ _\n" for id in range(1, 5002)))
    assert "line 1: a sentence is longer" in refusal("a.conllu", content)
