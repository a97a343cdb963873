"""A verb's occurrences, and the features of its sense that each one's sentence offers."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from wsddb.document import Sentence, Word
from wsddb.learn.counting import COUNTED, WINDOW
from wsddb.lexicons.inventory import Inventory
from wsddb.storage import Connection, verb_contexts
from wsddb.storage.sentences import sentences_by_id
from wsddb.verbs.associations import Associations

WEIGHT_OF_KIND = {
    "frame": 1.0,  # a relation that the verb takes part in
    "form": 0.7,  # its inflection
    "beside": 0.6,  # the words next to it
    "partner": 0.2,  # a relation, with the word at its other end
    "partner's class": 1.0,
    "partner's hypernym": 0.2,
    "argument": 0.35,  # a noun that it governs, or a hypernym of one, in whatever relation
    "similar argument": 0.1,  # a verb that such a noun is typical of, which its likes share
    "near": 0.4,  # a noun in the window
    "near class": 1.0,
    "topic": 0.3,  # any content word of the sentence
    "topic class": 0.2,
    "topic hypernym": 0.15,
}
"""Tuned on pseudo-verbs and SemCor's verbs; see benchmarks/verbs_accuracy.py."""

TYPICAL_VERBS = 8
UNINFORMATIVE_LEVELS = 3
"""The top of WordNet's hierarchy holds nearly every noun."""

PEOPLE = frozenset("i me my you your he him his she her we us our who whom".split())  # noqa: SIM905

Feature = tuple[str, object, object]
"""A kind, and two values that tell it from others of its kind."""


class Occurrence(NamedTuple):
    sentence: Sentence
    position: int
    sentence_id: int = 0
    """If it is stored."""

    @property
    def word(self) -> Word:
        return self.sentence.words[self.position]


class _Noun(NamedTuple):
    class_id: int | None
    hypernyms: list[int]
    typical_verbs: list[str]


def stored_occurrences(
    connection: Connection, verb: str, most: int, saved: Sequence[str] = ()
) -> list[Occurrence]:
    places = verb_contexts.places(connection, verb, most, saved)
    sentences = sentences_by_id(connection, sorted({id_ for id_, _ in places}))
    return [Occurrence(sentences[id_], position, id_) for id_, position in places]


class FeatureReader:
    def __init__(self, associations: Associations) -> None:
        self._connection = associations.connection
        self._inventory = Inventory.of(self._connection)
        self._typical_verbs = _typical_verbs(associations)
        self._nouns: dict[str, _Noun] = {}
        self._look_up(["person"])

    def read(
        self, occurrences: Collection[Occurrence], hidden: Collection[str]
    ) -> Iterator[dict[Feature, str]]:
        """Each occurrence's features, with the noun behind each. `hidden` verbs give none."""
        self._look_up(w.lemma for o in occurrences for w in o.sentence.words if w.pos == "n")
        for sentence, position, _ in occurrences:
            features = dict.fromkeys(_surroundings(sentence.words, position), "")
            self._add_topic(sentence.words, position, hidden, features)
            self._add_relations(sentence, position, hidden, features)
            yield features

    def _add_topic(
        self,
        words: list[Word],
        position: int,
        hidden: Collection[str],
        features: dict[Feature, str],
    ) -> None:
        for index, word in enumerate(words):
            lemma = word.lemma
            if word.pos not in COUNTED or index == position or lemma in hidden:
                continue
            features["topic", lemma, None] = lemma if word.pos == "n" else ""
            if word.pos == "n":
                kind = self._class_of(word)
                features["topic class", kind, None] = lemma
                for hypernym in self._nouns[lemma].hypernyms:
                    features["topic hypernym", hypernym, None] = lemma
                if abs(index - position) <= WINDOW:
                    features["near", lemma, None] = features["near class", kind, None] = lemma

    def _add_relations(
        self,
        sentence: Sentence,
        position: int,
        hidden: Collection[str],
        features: dict[Feature, str],
    ) -> None:
        has_object = False
        for head, modifier, role, functor, _ in sentence.relations:
            if position not in (head, modifier):
                continue
            governs = head == position
            has_object |= governs and role == "object"
            frame, word = (governs, role, functor), sentence.words[modifier if governs else head]
            noun = word.lemma if word.pos == "n" else ""
            features["frame", frame, None] = ""
            features["partner's class", frame, self._class_of(word)] = noun
            if word.lemma not in hidden:
                features["partner", frame, word.lemma] = noun
            if not noun:
                continue
            _, hypernyms, verbs = self._nouns[noun]
            features.update((("partner's hypernym", frame, above), noun) for above in hypernyms)
            if role != "subject":
                features.update((("argument", what, None), noun) for what in (noun, *hypernyms))
                features.update(
                    (("similar argument", v, None), noun) for v in verbs if v not in hidden
                )
        if not has_object:
            features["frame", "intransitive", None] = ""

    def _class_of(self, word: Word) -> int | str | None:
        if word.pos == "n":
            return "name" if word.tag.startswith("NNP") else self._nouns[word.lemma].class_id
        return self._nouns["person"].class_id if word.lemma in PEOPLE else word.pos

    def _look_up(self, nouns: Iterable[str]) -> None:
        new = sorted(set(nouns) - self._nouns.keys())
        first_synset = verb_contexts.first_synsets(self._connection, new)
        for noun in new:
            path, synset = [], first_synset.get(noun, 0)
            while synset and synset not in path:
                path.append(synset)
                synset = int(self._inventory.hypernym[synset])
            class_id = int(self._inventory.lexname[path[0]]) if path else None
            verbs = self._typical_verbs.get(noun, [])[:TYPICAL_VERBS]
            self._nouns[noun] = _Noun(class_id, path[:-UNINFORMATIVE_LEVELS], verbs)


def _surroundings(words: list[Word], position: int) -> list[Feature]:
    edge = Word("", 0, 0)
    before, verb, after, next_after = (
        words[i] if 0 <= i < len(words) else edge for i in range(position - 1, position + 3)
    )
    return [
        ("form", verb.tag, None),
        ("form", verb.tag, before.tag),
        ("beside", "word before", before.lemma),
        ("beside", "word after", after.lemma),
        ("beside", "tag after", after.tag),
        ("beside", "both after", (after.lemma, next_after.tag)),
    ]


def _typical_verbs(associations: Associations) -> dict[str, list[str]]:
    """Each noun's verbs, the most strongly associated first."""
    links = associations.links
    verbs, nouns = list(links.verb_names), list(links.noun_names)
    order = np.argsort(-links.mu, kind="stable")
    found = defaultdict(list)
    for verb, noun in zip(links.verbs[order].tolist(), links.nouns[order].tolist(), strict=True):
        found[nouns[noun]].append(verbs[verb])
    return found
