"""The lemmas that have senses, and how inflected forms lead to them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import compress
from typing import Any

PARTS_OF_SPEECH = "nvar"
LONGEST_COMPOUND = 30

_PLURAL = (
    *(("s", ""), ("ses", "s"), ("xes", "x"), ("zes", "z"), ("ches", "ch"), ("shes", "sh")),
    *(("men", "man"), ("ies", "y"), ("oes", "o")),
)
_VERBAL = (
    *(("s", ""), ("ies", "y"), ("es", ""), ("ed", "e"), ("ed", ""), ("ied", "y")),
    *(("ing", "e"), ("ing", ""), ("in'", "e"), ("in'", "")),
)
_GRADED = (("er", ""), ("est", ""), ("er", "e"), ("est", "e"))
ENDINGS = {"n": _PLURAL, "v": _VERBAL, "a": _GRADED, "r": ()}

INFLECTED_TAGS = frozenset(
    ["NNS", "NNPS", "VBD", "VBG", "VBN", "VBZ", "JJR", "JJS", "RBR", "RBS"],
)
CONTRACTED_VERBS = {"'s": "be", "'re": "be", "'m": "be", "ai": "be", "'ve": "have", "'d": "have"}


_JOINT = re.compile(r"[\s_.-]+")


@lru_cache(maxsize=1 << 12)
def regular_bases(form: str, pos: str) -> tuple[str, ...]:
    return tuple([form[: -len(old)] + new for old, new in ENDINGS[pos] if form.endswith(old)])


@dataclass
class Vocabulary:
    entries: dict[str, dict[str, int]] = field(default_factory=dict)
    """For each part of speech, each lemma's id."""
    frequencies: dict[int, int] = field(default_factory=dict)
    """How often WordNet's makers met a lemma, where they did. An added lemma has 1."""
    names: set[int] = field(default_factory=set)
    """The lemmas with a sense that a name can have."""
    irregular: dict[tuple[str, str], list[str]] = field(default_factory=dict)

    @classmethod
    def of(
        cls, columns: Mapping[str, Iterable[Sequence[Any]]], irregular: Iterable[Sequence[str]]
    ) -> Vocabulary:
        """`columns` has, for each part of speech, its lemmas' ids, names, frequencies and whether
        they can be names. `irregular` has rows of a form, its part of speech and its lemma."""
        vocabulary = cls()
        for pos, (ids, lemmas, frequencies, can_be_name) in columns.items():
            vocabulary.entries[pos] = dict(zip(lemmas, ids, strict=True))
            vocabulary.frequencies.update(compress(zip(ids, frequencies, strict=True), frequencies))
            vocabulary.names.update(compress(ids, can_be_name))
        for form, pos, lemma in irregular:
            vocabulary.irregular.setdefault((form, pos), []).append(lemma)
        return vocabulary

    def base_forms(self, form: str, pos: str) -> list[str]:
        """The lemmas of which this could be an inflection, irregular ones first."""
        known = self.entries[pos]
        irregular = [base for base in self.irregular.get((form, pos), ()) if base in known]
        stems = regular_bases(form, pos)
        listed = [base for base in stems if base in known]
        # WordNet lists its own doubled consonants as irregular, but added words have them too.
        return (
            irregular
            or [base for base in listed if not self._would_double(base, form, pos)]
            or listed
            or [base[:-1] for base in stems if base[-2:-1] == base[-1:] and base[:-1] in known]
            or self._compounds(form, stems, pos)
        )

    def _would_double(self, base: str, form: str, pos: str) -> bool:
        """Taped is no form of tap, which has tapped."""
        doubled = base + base[-1:] + form.removeprefix(base)
        return base in self.irregular.get((doubled, pos), ())

    def _compounds(self, form: str, stems: Sequence[str], pos: str) -> list[str]:
        """Lemmas for a word that no class has: life_cycle for lifecycle, cupful for cupsful."""
        if not 5 < len(form) <= LONGEST_COMPOUND or self._is_listed(form):
            return []
        spellings = [
            f"{stem[:cut]}{joint}{stem[cut:]}"
            for stem in (form, *stems)
            for cut in range(3, len(stem) - 2)
            for joint in "_-"
        ]
        if form.endswith("sful"):
            spellings += [base + "ful" for base in regular_bases(form[:-3], pos)]
        return [lemma for lemma in spellings if lemma in self.entries[pos]]

    def _is_listed(self, form: str) -> bool:
        return any(form in known for known in self.entries.values()) or any(
            base in known
            for pos, known in self.entries.items()
            for base in regular_bases(form, pos)
        )

    def is_form(self, form: str, lemma: str) -> bool:
        """Whether these lower-case words can spell a lemma, be it known or not."""
        words, wanted = _JOINT.split(form), _JOINT.split(lemma)
        if len(words) == len(wanted) and all(map(self._inflects, words, wanted)):
            return True
        return self._inflects("".join(words), "".join(wanted))

    def _inflects(self, form: str, word: str) -> bool:
        if word in (form, form.removesuffix("'s"), CONTRACTED_VERBS.get(form)):
            return True
        return (form, word) == ("'s", "have") or any(
            word in self.irregular.get((form, pos), ())
            or not {word, word + word[-1:]}.isdisjoint(regular_bases(form, pos))
            for pos in PARTS_OF_SPEECH
        )

    def lemma(self, form: str, pos: str, tag: str) -> str:
        """The likeliest lemma of a lower-case form, or the form if WordNet lacks it."""
        known = self.entries[pos]
        if pos == "v" and form in CONTRACTED_VERBS:
            return CONTRACTED_VERBS[form]
        if form in known and tag not in INFLECTED_TAGS:
            return form
        choices = self.base_forms(form, pos)
        if form in known and not (choices and pos == "v"):
            # Some plurals are words in their own right, and commoner than their singulars.
            choices.insert(0, form)
        return max(choices, key=lambda base: self.frequencies.get(known[base], 0), default=form)
