"""Find WordNet's multiwords in a parsed sentence: inflected, hyphenated or split."""

from __future__ import annotations

from collections.abc import Iterator
from importlib.resources import files

from wsddb.analysis.vocabulary import PARTS_OF_SPEECH, Vocabulary, regular_bases
from wsddb.analysis.words import AUXILIARY_LABELS, OTHER_CLASSES, normalise
from wsddb.document import Word

PARTICLE_LABELS = frozenset(["prt", "compound:prt"])
ADVERBIAL_LABELS = frozenset(["advmod", "prep", "npadvmod", "obl", "advcl", "intj", "cc", "ROOT"])
ADJECTIVAL_LABELS = frozenset(["amod", "acomp", "compound", "oprd"])

Match = tuple[tuple[int, ...], str, str]
"""The indices of the tokens, the lemma and its part of speech."""


class MultiwordFinder:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        listed = files(__package__).joinpath("usually_literal.txt").read_text(encoding="utf-8")
        self._usually_literal = {line for line in listed.splitlines() if not line.startswith("#")}
        self._lemmas: dict[str, list[tuple[str, str]]] = {}
        self._beginnings: set[str] = set()
        for pos in PARTS_OF_SPEECH:
            for lemma in vocabulary.entries[pos]:
                if "_" in lemma or "-" in lemma:
                    key = _key(lemma)
                    self._lemmas.setdefault(key, []).append((lemma, pos))
                    while key := key.rpartition("_")[0]:
                        self._beginnings.add(key)

    def join(self, words: list[Word]) -> None:
        """Make each multiword's first token stand for the whole, and the others for nothing."""
        taken: set[int] = set()
        for parts, lemma, pos in self._matches(words):
            if taken.isdisjoint(parts):
                taken.update(parts)
                for index in parts:
                    words[index].pos, words[index].entry = "", 0
                first = words[parts[0]]
                first.lemma, first.pos, first.parts = lemma, pos, parts
                first.entry = self._vocabulary.entries[pos][lemma]
                first.is_name = False

    def _matches(self, words: list[Word]) -> Iterator[Match]:
        """The acceptable matches: from the left, the longest first, and split ones last."""
        forms = [normalise(word.text) for word in words]
        for start, word in enumerate(words):
            if word.is_foreign:
                continue
            if word.keys and word.entry:
                # A multiword's sense key may sit on its first token alone, as in CoNLL-U.
                if parts := find_parts(words, start, word.lemma):
                    yield parts, word.lemma, word.pos
            elif forms[start] in self._beginnings or word.lemma in self._beginnings:
                for parts, key in sorted(self._runs(words, forms, start), reverse=True):
                    yield from self._readings(words, parts, key)
            if start + 2 < len(words) and forms[start + 1] == "-":
                yield from self._closed_up(words, forms, start)
        for index, word in enumerate(words):
            if word.label in PARTICLE_LABELS and word.head is not None and 0 <= word.head < index:
                verb = words[word.head]
                key = f"{verb.lemma}_{forms[index]}"
                yield from self._readings(words, (word.head, index), key)

    def _runs(
        self, words: list[Word], forms: list[str], start: int
    ) -> Iterator[tuple[tuple[int, ...], str]]:
        """Runs of tokens from `start` that spell a multiword, each as written or as its lemma."""
        uninflected = words[start].lemma if words[start].pos in ("n", "v") else forms[start]
        beginnings = {forms[start], uninflected} & self._beginnings
        for index in range(start + 1, len(words)):
            if not beginnings:
                return
            if forms[index] != "-":
                endings = {forms[index], words[index].lemma}
                if not words[index].entry:  # an added multiword may end in an unknown word
                    endings.update(regular_bases(forms[index], "n"))
                keys = {f"{first}_{last}" for first in beginnings for last in endings}
                parts = tuple(range(start, index + 1))
                yield from ((parts, key) for key in keys if key in self._lemmas)
                beginnings = keys & self._beginnings

    def _closed_up(self, words: list[Word], forms: list[str], start: int) -> Iterator[Match]:
        """A hyphenated word that WordNet spells solid, such as re-elected or passers-by."""
        first, hyphen, last = words[start : start + 3]
        is_given = first.keys or first.id or last.keys or last.id
        if is_given or first.is_name or (first.end, hyphen.end) != (hyphen.start, last.start):
            return
        nouns, parts = self._vocabulary.entries["n"], (start, start + 1, start + 2)
        for singular in self._vocabulary.base_forms(forms[start], "n"):
            spellings = (singular + joint + forms[start + 2] for joint in ("-", ""))
            yield from ((parts, lemma, "n") for lemma in spellings if lemma in nouns)
        for pos in OTHER_CLASSES.get(last.pos, OTHER_CLASSES["n"]):
            lemma = self._vocabulary.lemma(forms[start] + forms[start + 2], pos, last.tag)
            if lemma in self._vocabulary.entries[pos]:
                yield parts, lemma, pos

    def _readings(self, words: list[Word], parts: tuple[int, ...], key: str) -> Iterator[Match]:
        if key not in self._lemmas or any(words[i].keys or words[i].id for i in parts):
            return
        tops = [words[i] for i in parts if words[i].head not in parts and words[i].text != "-"]
        hyphenated = any(words[i].text == "-" for i in parts)
        inflected = key != "_".join(normalise(words[i].text) for i in parts if words[i].text != "-")
        found = [
            (lemma, pos)
            for lemma, pos in self._lemmas[key]
            if tops
            and f"{lemma} {pos}" not in self._usually_literal
            and not (inflected and pos in "ar")
            and _fits(pos, tops, words[parts[0]], hyphenated)
            and not self._is_coincidence([words[i] for i in parts], lemma, pos)
        ]
        # Of several readings, prefer the class of the phrase's head, then the spelling as written.
        found.sort(key=lambda it: (it[1] != tops[-1].pos, ("-" in it[0]) != hyphenated, it))
        yield from ((parts, lemma, pos) for lemma, pos in found)

    def _is_coincidence(self, parts: list[Word], lemma: str, pos: str) -> bool:
        entry, first, last = self._vocabulary.entries[pos][lemma], parts[0], parts[-1]
        if first.is_name and last.is_name and entry not in self._vocabulary.names:
            return True
        if entry in self._vocabulary.frequencies or any(word.text == "-" for word in parts):
            return False
        # A rare entry is seldom meant where grammar alone puts its words together: a list, live in.
        if pos == "v":
            return first.lemma == "be" or last.label in ("prep", "case")
        return pos == "n" and ("DT" in (first.tag, last.tag) or last.label in ("prep", "case"))


def find_parts(words: list[Word], start: int, lemma: str) -> tuple[int, ...]:
    """The tokens of a multiword that is known to begin here. Empty if one token is all of it."""
    form = normalise(words[start].text)
    wanted = _key(lemma).split("_")[1:]
    if not wanted or "_" in form or "-" in form:
        return ()
    parts = [start]
    for index in range(start + 1, len(words)):
        other = words[index]
        adjacent = index == parts[-1] + 1
        if wanted and not other.keys and (adjacent or other.head == start):
            form = normalise(other.text)
            if wanted[0] in (form, other.lemma, *(reading.lemma for reading in other.readings)):
                parts.append(index)
                wanted.pop(0)
            elif adjacent and form == "-":
                parts.append(index)
    return () if wanted else tuple(parts)


def _key(lemma: str) -> str:
    """A lemma's tokens joined by underscores alone, so that hyphens and spaces match alike."""
    return lemma.replace("-", "_").replace("'s_", "_'s_")


def _fits(pos: str, tops: list[Word], first: Word, hyphenated: bool) -> bool:
    """Whether tokens whose heads lie outside them are `tops` act as one word of this class."""
    top = tops[-1]
    if pos == "v":
        return first.pos == "v" and first.label not in AUXILIARY_LABELS and tops[0] is first
    if len({word.head for word in tops}) > 1 and not hyphenated:
        return False
    if pos == "n":
        return top.pos == "n" or (hyphenated and top.label not in ("amod", "advmod"))
    if pos == "a":
        return hyphenated or top.pos == "a" or top.label in ADJECTIVAL_LABELS
    return top.pos == "r" or top.label in ADVERBIAL_LABELS
