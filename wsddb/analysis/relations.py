"""Head-modifier relations from a dependency tree, in one inventory for every source.

A prepositional phrase or subordinate clause counts as its content word, and the preposition or
subordinator becomes the relation's functor: *investigation* is modified by of(*election*).
"""

from __future__ import annotations

from wsddb.analysis.words import normalise
from wsddb.document import ROOT, Relation, Word

LABELS_OF_ROLE = {
    "subject": "nsubj csubj nsubj:outer",
    # What a passive is about is what the active form would have as its object.
    "object": "dobj obj nsubjpass csubjpass nsubj:pass csubj:pass",
    "recipient": "dative iobj",
    "predicate": "attr acomp oprd",
    "adjective": "amod",
    "compound": "compound nmod flat",
    "possessor": "poss nmod:poss",
    "number": "nummod",
    "adverb": "advmod npadvmod obl nmod:unmarked nmod:tmod nmod:npmod",
    "complement": "ccomp xcomp",
    "clause": "advcl acl relcl",
    "conjunct": "conj",
    "apposition": "appos",
}
ROLE_OF_LABEL = {label: role for role, labels in LABELS_OF_ROLE.items() for label in labels.split()}
PREPOSITIONAL, OTHER = "preposition", "other"

PREPOSITION_ARGUMENTS = ("pobj", "pcomp")
CLAUSE_DEPENDANTS = ("nsubj", "csubj", "mark", "aux", "advcl", "expl", "parataxis")

NOUN_MODIFIERS = ("compound", "nmod")
OWN_LABELS = {
    ("n", "amod"): "compound",
    ("a", "compound"): "amod",
    ("a", "advmod"): "acomp",
    ("r", "amod"): "advmod",
    ("r", "acomp"): "advmod",
    ("v", "amod"): "acl",
}
CHILD_LABELS = {
    ("v", "compound"): "nsubj",
    ("v", "amod"): "advmod",
    ("v", "appos"): "dobj",
    ("n", "nsubj"): "compound",
    ("n", "advmod"): "amod",
    ("n", "dobj"): "dep",
}
"""By a word's new part of speech and an old label, its own or a child's: the new label."""


def find_relations(words: list[Word]) -> list[Relation]:
    heads = [ROOT if word.head is None else word.head for word in words]
    labels = [word.label for word in words]
    if "cop" in labels:
        _raise_copulas(heads, labels)
    first_part = {part: index for index, word in enumerate(words) for part in word.parts}
    markers = {
        heads[index]: normalise(word.text)
        for index, word in enumerate(words)
        if index not in first_part and _is_marker(word)
    }
    relations = []
    for index, word in enumerate(words):
        if not word.pos:
            continue
        top = _highest(word.parts, heads) if word.parts else index
        head, functor = heads[top], markers.get(top, "")
        role = ROLE_OF_LABEL.get(labels[top]) or ROLE_OF_LABEL.get(labels[top].partition(":")[0])
        if labels[top] in PREPOSITION_ARGUMENTS and head in first_part:
            role = "object"  # the preposition is part of a multiword: look after [the house]
        elif labels[top] in PREPOSITION_ARGUMENTS and head != ROOT:
            role, functor, top = PREPOSITIONAL, normalise(words[head].text), head
            head = heads[head]
            while head != ROOT and words[head].tag == "IN" and head not in first_part:
                head = heads[head]  # from [behind [the house]]
        elif functor and labels[top].startswith(("nmod", "obl")):
            role = PREPOSITIONAL
        head = first_part.get(head, head)
        if head not in (ROOT, index) and words[head].pos:
            relations.append(Relation(head, index, role or OTHER, functor, words[top].phrases))
    return relations


def follow_reading(words: list[Word], index: int, pos: str) -> None:
    """Mend the tree around a word whose part of speech is `pos`, and not what the parser chose."""
    word = words[index]
    if pos == "v" and word.label in NOUN_MODIFIERS and (word.head or 0) > index:
        # "Water plants": what seemed its head is its object.
        assert word.head is not None
        noun = words[word.head]
        word.head, word.label, noun.head, noun.label = noun.head, noun.label, index, "dobj"
    word.label = OWN_LABELS.get((pos, word.label), word.label)
    for child in (other for other in words if other.head == index):
        child.label = CHILD_LABELS.get((pos, child.label), child.label)


def _is_marker(word: Word) -> bool:
    """Whether this is a functor that hangs below its content word."""
    if word.label == "case":
        return word.tag != "POS" and word.upos != "PART"
    return word.label == "mark" or (word.label == "aux" and word.tag == "TO")


def _highest(parts: tuple[int, ...], heads: list[int]) -> int:
    """The token of a multiword that is nearest to the root; joining there makes no cycle."""

    def depth(index: int) -> int:
        steps = 0
        while (index := heads[index]) != ROOT:
            steps += 1
        return steps

    return min(reversed(parts), key=depth)


def _raise_copulas(heads: list[int], labels: list[str]) -> None:
    """Universal Dependencies hangs 'be' below its predicate; the other sources do the reverse."""
    for copula in [index for index, label in enumerate(labels) if label == "cop"]:
        predicate = heads[copula]
        if predicate == ROOT:
            continue
        is_prepositional = False
        for index in [index for index, head in enumerate(heads) if head == predicate]:
            is_prepositional |= labels[index] == "case"
            if labels[index].startswith(CLAUSE_DEPENDANTS):
                heads[index] = copula
        heads[copula], labels[copula] = heads[predicate], labels[predicate]
        heads[predicate], labels[predicate] = copula, "obl" if is_prepositional else "attr"
