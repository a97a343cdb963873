"""WordNet's lemmas, and how inflected forms lead to them."""

from __future__ import annotations

from dataclasses import dataclass, field

PARTS_OF_SPEECH = "nvar"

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


@dataclass
class Lexicon:
    entries: dict[str, dict[str, int]] = field(default_factory=dict)
    """For each part of speech, each lemma's id."""
    frequencies: dict[int, int] = field(default_factory=dict)
    """How often WordNet's makers met a lemma, where they did."""
    names: set[int] = field(default_factory=set)
    """The lemmas that have a capitalised sense."""
    irregular: dict[tuple[str, str], list[str]] = field(default_factory=dict)

    def base_forms(self, form: str, pos: str) -> list[str]:
        """The lemmas of which this could be an inflection, irregular ones first."""
        regular = [form[: -len(old)] + new for old, new in ENDINGS[pos] if form.endswith(old)]
        known = self.entries[pos]
        irregular = [base for base in self.irregular.get((form, pos), ()) if base in known]
        return irregular or [base for base in regular if base in known]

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
