"""Word sketches: each sense's frequency, its typical partners by relation, and example lines."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import log2
from typing import Any

from wsddb.analysis.vocabulary import PARTS_OF_SPEECH
from wsddb.analysis.words import normalise
from wsddb.errors import WsddbError
from wsddb.formats.text import storable
from wsddb.query.scope import find_target
from wsddb.storage import Connection, documents, lexicons, uses
from wsddb.storage import sentences as stored
from wsddb.storage.documents import Place

POSITIONS = 1_000_000
"""The sketch's queries give a word's place as sentence id × POSITIONS + position."""

# What to call a role's partners: when the word is their head, and when it modifies them.
TITLES = {
    "subject": ("subjects", "subject of"),
    "object": ("objects", "object of"),
    "recipient": ("recipients", "recipient of"),
    "predicate": ("predicates", "predicate of"),
    "adjective": ("modifiers", "modifies"),
    "compound": ("modifiers", "modifies"),
    "adverb": ("adverbials", "modifies"),
    "possessor": ("possessors", "possessor of"),
    "complement": ("complements", "complement of"),
    "clause": ("clauses", "clause of"),
    "conjunct": ("and/or", "and/or"),
    "apposition": ("in apposition", "in apposition"),
}


@dataclass(frozen=True)
class Line:
    """A keyword in its sentence."""

    corpus: str
    document: str
    left: str
    keyword: str
    right: str


@dataclass(frozen=True)
class Partner:
    lemma: str
    pos: str
    count: int
    log_dice: float
    line: Line
    """The first sentence that has the two together."""


@dataclass(frozen=True)
class RelationSketch:
    relation: str
    """In words, as 'object of' or 'bank of …'."""
    count: int
    partners: tuple[Partner, ...]


@dataclass(frozen=True)
class SenseSketch:
    sense_key: str | None
    """None for the uses that have no sense tag."""
    pos: str
    synset: str | None
    definition: str | None
    count: int
    automatic: int
    """How many of `count` the tagger gave."""
    relations: tuple[RelationSketch, ...]
    lines: tuple[Line, ...]
    written: tuple[str, ...]
    """Its lexicon's example sentences, with the word in square brackets."""


@dataclass(frozen=True)
class Sketch:
    lemma: str
    corpus: str | None
    senses: tuple[SenseSketch, ...]
    """The commonest first, then the uses without a tag, then the senses never seen."""


@dataclass(frozen=True)
class SketchOptions:
    pos: str | None = None
    corpora: Sequence[str] = ()
    relations: int = 8
    partners: int = 6
    lines: int = 3
    min_count: int = 1

    def __post_init__(self) -> None:
        if self.pos and self.pos not in list(PARTS_OF_SPEECH):
            raise WsddbError(f"pos must be n, v, a or r, not {self.pos!r}")
        sizes = (self.relations, self.partners, self.lines, self.min_count)
        if not all(0 <= size < 10**9 for size in sizes):
            raise WsddbError("relations, partners, lines and min_count must be from 0 to a billion")


_Pair = tuple[float, int, str, str, Place]
"""logDice, count, the partner's lemma and part of speech, and the first place."""
_Ranked = list[tuple[str, int, list[_Pair]]]
"""Each relation's title, its total count and its best pairs."""


def log_dice(together: int, first: int, second: int) -> float:
    return 14 + log2(2 * together / (first + second))


def make_sketch(connection: Connection, word: str, options: SketchOptions) -> Sketch:
    names = [documents.require_corpus(connection, storable(c)).name for c in options.corpora if c]
    lemma = find_lemma(connection, word, options.pos or "")
    scope = {"word": lemma, "pos": options.pos or "", "corpora": "".join(f"<{n}>" for n in names)}
    senses = stored.rows_of(connection, "sketch_senses", **scope)
    if not senses:
        raise WsddbError(f"{lemma!r} has no sense or use of the kind asked for")
    pairs, examples = defaultdict(list), defaultdict(list)
    for row in stored.rows_of(connection, "sketch_partners", **scope):
        pairs[row.pos, row.sense_key].append(row)
    for row in stored.rows_of(connection, "sketch_lines", **scope, lines=options.lines):
        examples[row.pos, row.sense_key].append((row.sentence_id, row.position))
    ranked = [_rank(lemma, s.uses, pairs[s.pos, s.sense_key], options) for s in senses]

    places = [pair[-1] for relations in ranked for *_, best in relations for pair in best]
    places += [place for some in examples.values() for place in some]
    lines = {place: Line(*parts) for place, parts in stored.lines(connection, places).items()}
    sense_of = lexicons.sense_ids(connection, [s.sense_key for s in senses if s.sense_key])
    written = lexicons.examples_of(connection, list(sense_of.values()))
    sketches = (
        SenseSketch(
            *(s.sense_key, s.pos, s.synset, s.definition, s.uses, s.automatic),
            _with_lines(relations, lines),
            tuple(lines[place] for place in examples[s.pos, s.sense_key]),
            tuple(written[sense_of.get(s.sense_key, 0)][: options.lines]),
        )
        for s, relations in zip(senses, ranked, strict=True)
    )
    return Sketch(lemma, ", ".join(names) or None, tuple(sketches))


def find_lemma(connection: Connection, word: str, pos: str = "") -> str:
    """The word itself if it is a lemma, or else the lemma of which it is an inflection.

    A name counts only if it has its capital: "banks" is a form of bank, and "Banks" a botanist.
    """
    form = normalise(storable(word))
    for sense in uses.senses_of(connection, [form]):
        if pos in sense.pos and not (sense.capitalised and word.islower()):
            return form
    return find_target(connection, word, pos=pos).scope.lemma


def _rank(lemma: str, frequency: int, rows: Sequence[Any], options: SketchOptions) -> _Ranked:
    # Some roles share a title, so a partner's counts under one title are summed.
    found: dict[str, dict[tuple[str, str, int], tuple[int, int]]] = defaultdict(dict)
    for _pos, _sense, role, functor, is_head, partner, pos, together, alone, place in rows:
        if title := _title(lemma, role, functor, is_head):
            count, first = found[title].get((partner, pos, alone), (0, place))
            found[title][partner, pos, alone] = count + together, min(first, place)
    ranked: _Ranked = []
    for title, partners in found.items():
        pairs = [
            (log_dice(count, frequency, alone), count, partner, pos, divmod(place, POSITIONS))
            for (partner, pos, alone), (count, place) in partners.items()
            if count >= options.min_count
        ]
        pairs.sort(key=lambda pair: (-pair[0], pair[2:]))
        if best := pairs[: options.partners]:
            ranked.append((title, sum(count for count, _ in partners.values()), best))
    return sorted(ranked, key=lambda relation: (-relation[1], relation[0]))[: options.relations]


def _title(lemma: str, role: str, functor: str, is_head: bool) -> str | None:
    if role == "preposition":
        title = f"{lemma} {functor} …" if is_head else f"… {functor} {lemma}"
        return title.replace("_", " ")
    return TITLES[role][not is_head] if role in TITLES else None


def _with_lines(ranked: _Ranked, lines: Mapping[Place, Line]) -> tuple[RelationSketch, ...]:
    def partner(score: float, count: int, lemma: str, pos: str, place: Place) -> Partner:
        return Partner(lemma, pos, count, round(score, 2), lines[place])

    return tuple(
        RelationSketch(title, total, tuple(partner(*pair) for pair in best))
        for title, total, best in ranked
    )
