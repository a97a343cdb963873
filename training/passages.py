"""Sense-tagged text to learn from: corpora, and WordNet's own examples and definitions."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from training.lexicon import Entry, Lexicon, Synset
from wsddb.encoder.subwords import Splitter, Subwords
from wsddb.formats import find_sources, read

_TOKEN = re.compile(r"\w+(?=n't)|n't|\w+(?:-\w+)*|'s\b|\S")
_LONGEST_LEMMA = 3
# In a definition these are nearly always function words, whatever else WordNet lists them as.
_FUNCTION_WORDS = re.compile(
    "are|been|being|can|does|had|has|have|its|may|not|one|out|some|that|was|were|who|will"
)


@dataclass(slots=True)
class Target:
    """A word, and which of its senses are right."""

    span: range
    text: str
    entry: Entry
    gold: list[int]
    prior: np.ndarray | None = None
    """What frequency alone says of each sense, as logarithms. None if all are as likely."""


@dataclass(slots=True)
class Passage:
    subwords: Subwords
    targets: list[Target]


def corpus_passages(paths: Iterable[Path], lexicon: Lexicon, splitter: Splitter) -> list[Passage]:
    passages = []
    for source in find_sources([str(path) for path in paths]):
        for block in read(source):
            sentences = [sentence.words for sentence in block.sentences]
            subwords = splitter.split([word.text for word in words] for words in sentences)
            targets = [
                Target(subwords.span(s, w), word.text, *tagged)
                for s, words in enumerate(sentences)
                for w, word in enumerate(words)
                if (tagged := resolve(word.keys, lexicon))
            ]
            passages.append(Passage(subwords, targets))
    return passages


def resolve(keys: Iterable[str], lexicon: Lexicon) -> tuple[Entry, list[int]] | None:
    known = [key for key in keys if key in lexicon.by_key]
    if not known:
        return None
    gold = [lexicon.by_key[key] for key in known]
    return (known[0].partition("%")[0], lexicon.synsets[gold[0]].pos), gold


def count_senses(passages: Iterable[Passage]) -> Counter[tuple[Entry, int]]:
    return Counter(
        (target.entry, target.gold[0]) for passage in passages for target in passage.targets
    )


def set_priors(
    passages: Iterable[Passage], counts: Counter[tuple[Entry, int]], lexicon: Lexicon, counted: bool
) -> None:
    """Give each target its prior. If the passages were `counted`, each leaves itself out.

    Trained beside such a prior, the vectors need not learn frequency, and a sense that one
    document alone uses must be recognised as an unseen one would be.
    """
    for passage in passages:
        own = count_senses([passage] if counted else [])
        for target in passage.targets:
            senses = [(target.entry, sense) for sense in lexicon.senses[target.entry]]
            seen = np.array([counts[sense] - own[sense] for sense in senses])
            weights = seen + 1 / np.arange(1, len(senses) + 1)
            target.prior = np.log(weights / weights.max()).astype(np.float32)


class WordNetText:
    """Tags the words of examples and definitions whose senses WordNet's structure gives away."""

    def __init__(self, wordnet: Any, lexicon: Lexicon, splitter: Splitter) -> None:
        self._wordnet, self._lexicon, self._splitter = wordnet, lexicon, splitter
        self._entries = cache(self._find_entries)

    def examples(self) -> Iterator[Passage]:
        """An example shows a word of its own synset."""
        for i, synset in enumerate(self._lexicon.synsets):
            for example in synset.examples:
                passage = self._tag(_TOKEN.findall(example), {i})
                if passage.targets:
                    yield passage

    def definitions(self, rng: np.random.Generator) -> Iterator[Passage]:
        """In "lemma: definition", a word with just one sense near the synset has that sense."""
        for i, synset in enumerate(self._lexicon.synsets):
            lemmas = [lemma.lower() for lemma in synset.lemmas]
            ambiguous = [x for x in lemmas if self._lexicon.is_ambiguous((x, synset.pos))]
            lemma = str(rng.choice(ambiguous or lemmas))
            words = [lemma, ":", *_TOKEN.findall(synset.definition)]
            passage = self._tag(words, self._near(synset), start=2)
            if ambiguous:
                target = Target(passage.subwords.span(0, 0), lemma, (lemma, synset.pos), [i])
                passage.targets.insert(0, target)
            if any(self._lexicon.is_ambiguous(target.entry) for target in passage.targets):
                yield passage

    def _near(self, synset: Synset) -> set[int]:
        near = {other for others in synset.links.values() for other in others}
        for kind in ("above", "derived", "similar"):
            for other in synset.links.get(kind, []):
                links = self._lexicon.synsets[other].links
                for onward in ("above", "derived", "domain", "part"):
                    near.update(links.get(onward, []))
        return near

    def _tag(self, words: list[str], likely: set[int], start: int = 0) -> Passage:
        subwords = self._splitter.split([words])
        targets = []
        while start < len(words):
            for end in range(min(start + _LONGEST_LEMMA, len(words)), start, -1):
                found = {
                    sense: entry
                    for entry in self._entries("_".join(words[start:end]).lower())
                    for sense in self._lexicon.senses[entry]
                    if sense in likely
                }
                if found:
                    break
            if len(found) == 1:
                [(sense, entry)] = found.items()
                span = range(subwords.word_starts[start], subwords.word_starts[end])
                targets.append(Target(span, " ".join(words[start:end]), entry, [sense]))
            start = end
        return Passage(subwords, targets)

    def _find_entries(self, form: str) -> list[Entry]:
        if _FUNCTION_WORDS.fullmatch(form) or (len(form) < 3 and form not in ("go", "do")):
            return []
        first, joint, rest = form.partition("_")
        if rest:  # "took place" and "post offices"
            lemmas = [(form, pos) for pos in (1, 2, 3, 4)] + [(form.removesuffix("s"), 1)]
            lemmas += [(verb + joint + rest, 2) for verb, pos in self._entries(first) if pos == 2]
        else:
            lemmas = [
                (lemma, digit)
                for digit, pos in enumerate("nvar", 1)
                for lemma in self._wordnet._morphy(form, pos)
            ]
        return [entry for entry in lemmas if entry in self._lexicon.senses]
