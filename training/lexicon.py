"""WordNet as the recipe needs it: numbered synsets, their texts and their neighbours."""

from __future__ import annotations

import json
from collections import defaultdict
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from wsddb.resources import open_wordnet

Entry = tuple[str, int]
"""A lemma and its part of speech's digit."""

POS_DIGITS = {"n": 1, "v": 2, "a": 3, "s": 3, "r": 4}

SYNSET_LINKS = {
    "above": ("hypernyms", "instance_hypernyms"),
    "below": ("hyponyms", "instance_hyponyms"),
    "similar": ("similar_tos", "verb_groups", "also_sees", "attributes", "entailments", "causes"),
    "domain": ("topic_domains", "usage_domains", "region_domains", "in_topic_domains"),
    "part": (
        "part_holonyms",
        "part_meronyms",
        "member_holonyms",
        "member_meronyms",
        "substance_holonyms",
        "substance_meronyms",
    ),
}
LEMMA_LINKS = {
    "derived": ("derivationally_related_forms", "pertainyms"),
    "opposite": ("antonyms",),
}


@dataclass
class Synset:
    code: int
    """The part of speech's digit times 10**8, plus the offset."""
    lemmas: list[str]
    keys: list[str]
    ranks: list[int]
    """Each lemma's sense number, from 0."""
    definition: str
    examples: list[str]
    lexname: int
    frames: list[int]
    links: dict[str, list[int]]
    """Neighbours by kind, as positions in the lexicon."""

    @property
    def pos(self) -> int:
        return self.code // 10**8


class Lexicon:
    def __init__(self, synsets: list[Synset]) -> None:
        self.synsets = synsets
        self.by_key = {key: i for i, synset in enumerate(synsets) for key in synset.keys}
        ranked = defaultdict(set)
        for i, synset in enumerate(synsets):
            for lemma, rank in zip(synset.lemmas, synset.ranks, strict=True):
                ranked[lemma.lower(), synset.pos].add((rank, i))
        self.senses = {entry: [i for _, i in sorted(found)] for entry, found in ranked.items()}
        """The synsets of each entry, in WordNet's order."""
        self.ambiguous = np.unique([i for row in self.senses.values() if len(row) > 1 for i in row])
        """The synsets that some word must be told apart from another."""

    def is_ambiguous(self, entry: Entry) -> bool:
        return len(self.senses[entry]) > 1

    @classmethod
    def load(cls, cache: Path) -> Lexicon:
        if not cache.exists():
            partial = cache.with_suffix(".partial")
            partial.write_text(json.dumps([asdict(synset) for synset in _read(open_wordnet())]))
            partial.replace(cache)
        return cls([Synset(**fields) for fields in json.loads(cache.read_text())])


def _code(synset: Any) -> int:
    return POS_DIGITS[synset.pos()] * 10**8 + synset.offset()


def _read(wordnet: Any) -> list[Synset]:
    everything = sorted(wordnet.all_synsets(), key=_code)
    position = {_code(synset): i for i, synset in enumerate(everything)}
    with wordnet.open("index.sense") as lines:
        ranks = {key: int(number) - 1 for key, _, number, _ in map(str.split, lines)}
    with wordnet.open("lexnames") as lines:
        lexnames = {name: int(number) for number, name, _ in map(str.split, lines)}

    def links(synset: Any) -> dict[str, list[int]]:
        found = {
            kind: [other for name in names for other in getattr(synset, name)()]
            for kind, names in SYNSET_LINKS.items()
        }
        for kind, names in LEMMA_LINKS.items():
            found[kind] = [
                other.synset()
                for lemma in synset.lemmas()
                for name in names
                for other in getattr(lemma, name)()
            ]
        return {
            kind: sorted({position[_code(other)] for other in others})
            for kind, others in found.items()
            if others
        }

    return [
        Synset(
            code=_code(synset),
            lemmas=synset.lemma_names(),
            keys=[lemma.key() for lemma in synset.lemmas()],
            ranks=[ranks.get(lemma.key(), 0) for lemma in synset.lemmas()],
            definition=synset.definition(),
            examples=synset.examples(),
            lexname=lexnames[synset.lexname()],
            frames=sorted(set(synset.frame_ids())),
            links=links(synset),
        )
        for synset in everything
    ]
