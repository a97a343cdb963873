"""Looking words up: a lemma's senses, and the lemmas that a misspelt word is like."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher, get_close_matches

from wsddb.analysis.words import normalise
from wsddb.database import Database
from wsddb.formats.text import storable

SUGGESTIONS, CANDIDATES = 5, 30
LEAST_LIKENESS = 0.72
FREQUENT_WORTH = 0.05
"""What it adds to a lemma's likeness that WordNet's makers met it in text."""

_SENSES = """
    SELECT sense_key, lemma, pos, synset, definition, lexicon, count FROM v_senses
    WHERE lemma = :lemma AND :pos IN ('', pos) AND sense_key <> lemma || :none || pos
    ORDER BY pos, number
"""
_LEMMAS = """
    SELECT lemma, MAX(frequency) FROM lemmas
    WHERE length(lemma) BETWEEN :shortest AND :longest GROUP BY lemma
"""


@dataclass(frozen=True)
class Sense:
    sense_key: str
    lemma: str
    pos: str
    synset: str
    definition: str
    lexicon: str
    count: int


def senses_of(db: Database, lemmas: Iterable[str], pos: str | None = None) -> list[Sense]:
    return [
        Sense(*row)
        for lemma in dict.fromkeys(normalise(storable(each)) for each in lemmas)
        for row in db.sql(_SENSES, lemma=lemma, pos=pos or "", none="%none:")
    ]


def similar_lemmas(db: Database, word: str) -> list[str]:
    form = normalise(storable(word))
    # The word may have an ending that its lemma lacks.
    frequencies = dict(db.sql(_LEMMAS, shortest=len(form) - 3, longest=len(form) + 2))

    def score(lemma: str) -> float:
        in_order = SequenceMatcher(None, lemma, form)
        # The quick ratio ignores order, and so forgives two letters that were swapped.
        likeness = (in_order.ratio() + in_order.quick_ratio()) / 2
        return likeness + FREQUENT_WORTH * bool(frequencies[lemma])

    close = get_close_matches(form, frequencies, CANDIDATES, LEAST_LIKENESS)
    return sorted(close, key=score, reverse=True)[:SUGGESTIONS]
