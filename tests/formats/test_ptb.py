import re

import pytest

from wsddb.document import ROOT

FULTON = """
( (S (NP-SBJ (DT The) (NNP Fulton) (NNP County) (NNP Grand) (NNP Jury))
     (VP (VBD said) (NP-TMP (NNP Friday))
       (SBAR (-NONE- 0)
         (S (NP-SBJ (NP (DT an) (NN investigation))
              (PP (IN of) (NP (NP (NNP Atlanta) (POS 's)) (JJ recent) (JJ primary) (NN election))))
            (VP (VBD produced)
              (NP (DT no) (NN evidence)
                (SBAR (IN that)
                  (S (NP-SBJ (DT any) (NNS irregularities)) (VP (VBD took) (NP (NN place))))))))))
     (. .)) )
"""
# Each tree, with the arcs that it must have as label(head, modifier).
TREES = {
    FULTON: """nsubj(said,Jury) npadvmod(said,Friday) ccomp(said,produced) compound(Jury,County)
        nsubj(produced,investigation) dobj(produced,evidence) prep(investigation,of)
        pobj(of,election) poss(election,Atlanta) case(Atlanta,'s) amod(election,recent)
        acl(evidence,took) mark(took,that) nsubj(took,irregularities) dobj(took,place)
        det(evidence,no) punct(said,.)""",
    """(S (NP-SBJ-1 (NNS Mice)) (VP (MD may) (RB not) (VP (VB have) (VP (VBN been)
        (VP (VBN eaten) (NP (-NONE- *-1)) (PRT (RP up))
        (PP (IN by) (NP-LGS (NNS owls))))))))""": """
        nsubjpass(eaten,Mice) aux(eaten,may) aux(eaten,have) auxpass(eaten,been) neg(eaten,not)
        prt(eaten,up) agent(eaten,by) pobj(by,owls)""",
    """(S (NP-SBJ-1 (PRP She)) (VP (VBZ has) (VP (VBN tried) (S (NP-SBJ (-NONE- *-1))
        (VP (TO to) (VP (VB give) (NP (PRP him)) (NP (CD two) (NNS owls))))))))""": """
        nsubj(tried,She) xcomp(tried,give) aux(give,to) dative(give,him) dobj(give,owls)
        nummod(owls,two)""",
    """(S (NP-SBJ (NP (NNP Ann)) (, ,) (NP (PRP$ my) (NN aunt)) (, ,)) (VP (VP (VBZ is)
        (NP-PRD (DT a) (NN vet))) (CC and) (VP (VBZ seems) (ADJP-PRD (RB very) (JJ glad)))))""": """
        appos(Ann,aunt) poss(aunt,my) nsubj(is,Ann) attr(is,vet) conj(is,seems) cc(is,and)
        acomp(seems,glad) advmod(glad,very)""",
    """(S (SBAR-ADV (IN If) (S (NP-SBJ (PRP it)) (VP (VBZ rains)))) (, ,)
        (NP-SBJ (NNS cats) (, ,) (NNS rats) (CC and) (JJ big) (NNS dogs))
        (VP (VBP hide) (PP (IN by) (S-NOM (VP (VBG digging))))))""": """advcl(hide,rains)
        mark(rains,If) nsubj(hide,cats) conj(cats,rats) conj(rats,dogs) amod(dogs,big)
        prep(hide,by) pcomp(by,digging)""",
    """(NP (NP (DT the) (NN oil) (CC and) (NN gas) (NN firm)) (SBAR (WHNP-1 (WDT that))
        (S (NP-SBJ (-NONE- *T*-1)) (VP (VBD hired) (NP (NP (NNS men))
        (SBAR (WHNP (WP whom)) (S (NP-SBJ (PRP we)) (VP (VBP know)))))))))""": """
        compound(firm,oil) conj(oil,gas) relcl(firm,hired) nsubj(hired,that) relcl(men,know)
        dobj(know,whom)""",
    """(ROOT (SBARQ (WHNP (WP What)) (SQ (VBP do) (NP-SBJ (NNS owls)) (VP (VB eat))) (. ?)))""": """
        dobj(eat,What) aux(eat,do) nsubj(eat,owls)""",
    """(NP (NAC (NNP Salem) (, ,) (NNP Ore.)) (NN firm))""": "compound(firm,Salem)",
    """(SQ (VBZ Is) (NP-SBJ (NN tea)) (NP-PRD (DT a) (NN drug)))""": "nsubj(Is,tea) attr(Is,drug)",
    """(SINV (S-TPC (NP-SBJ (NNS Prices)) (VP (VBD fell) (NP-TMP (JJ last) (NN week)))) (, ,)
        (VP (VBD said)) (NP-SBJ (NNP Ann)))""": """ccomp(said,fell) nsubj(said,Ann)
        npadvmod(fell,week)""",
    """(S (NP-SBJ (PRP We)) (VP (VBD paid) (NP ($ $) (CD 5)) (SBAR-PRP (IN because)
        (S (NP-SBJ (EX there)) (VP (VBD was) (NP-PRD (NN time)))))))""": """dobj(paid,5)
        advcl(paid,was) expl(was,there) attr(was,time)""",
}


@pytest.mark.parametrize("function_tags", [True, False])
@pytest.mark.parametrize("tree", TREES, ids=range(len(TREES)))
def test_arcs(words, tree, function_tags):
    found = words("a.mrg", tree if function_tags else re.sub(r"(?<=\w)-[A-Z]{3}\b", "", tree))
    arcs = {f"{w.label}({found[w.head].text},{w.text})" for w in found if w.head != ROOT}
    assert set(TREES[tree].split()) - arcs == set()
    assert len(found) - sum(word.head != ROOT for word in found) == 1


def test_modifiers_keep_their_phrase_labels(words):
    phrases = {word.text: word.phrases for word in words("a.mrg", FULTON)}
    assert phrases["County"] == "NP NNP NNP"
    assert phrases["Jury"] == "S NP VP"
    assert phrases["of"] == "NP PP NP"
    assert phrases["produced"] == "VP SBAR VBD"
    assert phrases["said"] == ""


def test_traces_and_comments_are_dropped_and_escapes_undone(load):
    trees = "*x* a header *x*\n(NP (-LRB- -LRB-) (CD 1\\/2) (-NONE- *))(NP (-NONE- *)) (NP (NN x))"
    assert load("a.mrg", trees)[0].text == "( 1/2\nx"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("(NP (NN a))\n(S (NP (NN a)\n)", "line 2: the tree that starts here lacks"),
        ("( (S (NN a) )\n( (S (NN b)) )\n)", "line 1: the tree that starts here lacks"),
        ("(NP (NN a))\n)", "line 2: ')' is outside any tree"),
        ("(S (NN a) b)", "line 1: 'b' needs a bracket"),
        ("(S " * 100_000, "line 1: the nesting is deeper"),
        ("(S " + "(NN a)" * 5001, "line 1: a sentence is longer"),
    ],
    ids=range(6),
)
def test_broken_trees(refusal, content, message):
    assert message in refusal("a.mrg", content)
