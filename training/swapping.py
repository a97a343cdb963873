"""New examples from old: a tagged word gives its place to a synonym or a near relative.

Most senses occur in no corpus, but many have a relative that does, whose contexts suit them too.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cache

import numpy as np

from training.lexicon import Entry, Lexicon
from training.passages import Passage, Target
from wsddb.encoder.subwords import Splitter, Subwords

NOUN, VERB = 1, 2
# How well each kind of neighbour stands in for a word, when a synonym does so with weight 1.
_KINSHIP = {"above": 0.3, "similar": 0.3, "below": 0.2}
_MOST_BELOW = 12
"""A synset with more hyponyms than this is too general for its contexts to suit them."""


class Swapper:
    def __init__(
        self,
        lexicon: Lexicon,
        splitter: Splitter,
        counts: Counter[tuple[Entry, int]],
        irregular_verbs: Iterable[str],
    ) -> None:
        """`irregular_verbs` is the lines of WordNet's verb.exc."""
        self._lexicon, self._splitter, self._counts = lexicon, splitter, counts
        self._irregular = defaultdict(list)
        for form, lemma, *_ in map(str.split, irregular_verbs):
            self._irregular[lemma].append(form)
        self._relatives = cache(self._find_relatives)

    def swap(self, passage: Passage, share: float, rng: np.random.Generator) -> Passage:
        """Swap about `share` of the ambiguous words, and half the others, which teach nothing."""
        old = passage.subwords
        ids: list[int] = []
        growth = np.zeros(len(old.ids) + 1, int)
        targets, copied = [], 0
        for target in passage.targets:
            start, stop = target.span.start, target.span.stop
            ids += old.ids[copied:start]
            subwords, copied = old.ids[start:stop], stop
            chance = share if self._lexicon.is_ambiguous(target.entry) else 0.5
            if rng.random() < chance and (other := self._stand_in(target, rng)):
                target, subwords = other, self._splitter.split([[other.text]]).ids
                growth[start + 1] = len(subwords) - (stop - start)
            targets.append(replace(target, span=range(len(ids), len(ids) + len(subwords))))
            ids += subwords
        starts = np.array(old.word_starts)
        starts = np.maximum.accumulate(starts + growth.cumsum()[starts]).tolist()
        return Passage(Subwords(ids + old.ids[copied:], starts, old.sentence_starts), targets)

    def _stand_in(self, target: Target, rng: np.random.Generator) -> Target | None:
        options = [x for x in self._relatives(target.gold[0]) if x[0] != target.entry]
        weights = np.array([weight for _, _, weight in options])
        # A word whose relatives are all distant or already common is mostly left alone.
        if not options or rng.random() > 2 * weights.sum():
            return None
        entry, sense, _ = options[rng.choice(len(options), p=weights / weights.sum())]
        text = self._inflect_like(target, entry[0])
        return Target(target.span, text, entry, [sense]) if text else None

    def _find_relatives(self, own: int) -> list[tuple[Entry, int, float]]:
        synsets = self._lexicon.synsets
        kin = {own: 1.0}
        for kind, weight in _KINSHIP.items():
            others = synsets[own].links.get(kind, [])
            if kind != "below" or len(others) <= _MOST_BELOW:
                kin |= {i: weight for i in others if synsets[i].pos == synsets[own].pos}
        found = [
            (entry, sense, weight / (1 + self._counts[entry, sense]) ** 0.5)
            for sense, weight in kin.items()
            for lemma in synsets[sense].lemmas
            if self._lexicon.is_ambiguous(entry := (lemma.lower(), synsets[sense].pos))
        ]
        # A lemma with two senses among the relatives could mean either here.
        times = Counter(entry for entry, _, _ in found)
        return [option for option in found if times[option[0]] == 1]

    def _inflect_like(self, target: Target, lemma: str) -> str | None:
        (old_lemma, pos), written = target.entry, target.text.lower().replace(" ", "_")
        if written == old_lemma:
            return lemma
        if pos == NOUN and written.endswith("s"):
            return _regular(lemma, "s")
        if pos != VERB or old_lemma == "be":
            return None
        written = written.partition("_")[0]
        verb, joint, particles = lemma.partition("_")
        forms = [form for form in self._irregular[verb] if _ending(form) == _ending(written)]
        # "taken" goes with "given", and "took" with "gave".
        forms.sort(key=lambda form: form.endswith("n") != written.endswith("n"))
        return (forms[0] if forms else _regular(verb, _ending(written))) + joint + particles


def _ending(verb: str) -> str:
    return next((ending for ending in ("ing", "s") if verb.endswith(ending)), "ed")


def _regular(lemma: str, ending: str) -> str:
    if ending != "ing" and re.search("[^aeiou]y$", lemma):
        return lemma[:-1] + ("ies" if ending == "s" else "ied")
    if ending == "s":
        return lemma + ("es" if lemma.endswith(("s", "x", "z", "ch", "sh")) else "s")
    if ending == "ing" and lemma.endswith("ee"):
        return lemma + ending
    return lemma.removesuffix("e") + ending
