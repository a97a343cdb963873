"""What each synset is about, from its gloss and the glosses around it in WordNet's graph.

A profile has two forms: the weightiest terms, for exact overlap with a text, and a short vector
(latent semantic analysis of those terms), for likeness where no term is shared.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

import numpy as np
from scipy import sparse

from wsddb.analysis.lexicon import PARTS_OF_SPEECH, Lexicon, term_of
from wsddb.arrays import Ragged
from wsddb.storage.lexicons import PROFILE_TERM, PROFILE_VECTOR_SIZE

Rows = list[tuple[Any, ...]]

TERMS_KEPT = 80
TERMS_PASSED_ON = 24
"""How many of a synset's terms reach synsets that are two steps away."""
ROWS_AT_ONCE = 10_000

OFF_TOPIC_LINKS = ("usage", "region")
# WordNet has nouns spelled like many function words, and these are glosses' own formulas.
STOP_WORDS = re.compile(
    "an?|the|of|or|and|in|on|at|to|by|for|with|as|is|are|was|were|be|been|being|its?|s?he|they|his"
    "|her|their|you|we|that|this|which|who|not?|have|has|had|do|does|did|from|one|can|will|so|than"
    "|more|any|such|some(thing|one)?|usually|especially|etc|."
)


def profile_rows(rows: Mapping[str, Rows]) -> Rows:
    """The rows of `synset_profiles`, from those of WordNet's other tables."""
    shape = len(rows["synsets"]) + 1, term_of(rows["lemmas"][-1][0]) + 1
    glosses = _GlossReader(rows)
    definitions = _matrix(glosses.terms((row[0], row[-1]) for row in rows["synsets"]), shape)
    examples = _matrix(glosses.terms((row[0], row[-1]) for row in rows["synset_examples"]), shape)
    members = _matrix([(row[4], term_of(row[2])) for row in rows["senses"]], shape)
    pairs = [(a, b) for kind, a, b in rows["synset_links"] if kind not in OFF_TOPIC_LINKS]
    links = _matrix(pairs + [(b, a) for a, b in pairs], (shape[0], shape[0]))

    rarity = np.log(shape[0] / (1 + (definitions + examples + members).sign().sum(axis=0)))
    own = _unit_rows((definitions + 0.7 * examples + members) * rarity)
    degrees = np.maximum(links.sum(axis=1), 1)
    neighbours = (links / np.sqrt(degrees)[:, None]).tocsr()
    mentions = _unit_rows(definitions * rarity) @ _main_synsets(rows, shape[::-1])
    one_step = neighbours + 0.5 * mentions + 0.7 * _unit_rows(mentions.T, floor=1)
    second_step = 0.7 * (neighbours / degrees**0.25).tocsr()
    passed_on = _heaviest(neighbours @ own, TERMS_PASSED_ON)
    pieces = [slice(start, start + ROWS_AT_ONCE) for start in range(0, shape[0], ROWS_AT_ONCE)]
    spread = (own[some] + one_step[some] @ own + second_step[some] @ passed_on for some in pieces)
    terms = sparse.vstack([_heaviest(_unit_rows(piece), TERMS_KEPT) for piece in spread])

    vectors = _reduce(terms)
    vectors = np.round(vectors * 127 / np.abs(vectors).max(axis=1, keepdims=True)).astype(np.int8)
    packed = np.rec.fromarrays([terms.indices, terms.data * rarity[terms.indices]], PROFILE_TERM)
    sizes = [np.diff(matrix.indptr).tolist() for matrix in (links, members, examples)]
    # Overlap is only asked of senses that have rivals.
    contested_lemmas = {row[2] for row in rows["senses"] if row[3] > 1}
    contested = {row[4] for row in rows["senses"] if row[2] in contested_lemmas}
    return [
        (
            synset,
            *(size[synset] for size in sizes),
            vectors[synset].tobytes(),
            packed[slice(*terms.indptr[synset : synset + 2])].tobytes() * (synset in contested),
        )
        for synset in range(1, shape[0])
    ]


class _GlossReader:
    def __init__(self, rows: Mapping[str, Rows]) -> None:
        columns = {
            pos: [[row[i] for row in rows["lemmas"] if row[2] == pos] for i in (0, 1, 3, 4)]
            for pos in PARTS_OF_SPEECH
        }
        self._lexicon = Lexicon.of(columns, rows["irregular_forms"])
        self._term = cache(self._find_term)

    def terms(self, texts: Iterable[tuple[int, str]]) -> list[tuple[int, int]]:
        return [
            (synset, term)
            for synset, text in texts
            for form in re.findall("[a-z]+", text.lower())
            if (term := self._term(form))
        ]

    def _find_term(self, form: str) -> int:
        """Glosses are not tagged, so a form stands for its commonest lemma."""
        if STOP_WORDS.fullmatch(form):
            return 0
        lexicon = self._lexicon
        entries = [
            lexicon.entries[pos][lemma]
            for pos in PARTS_OF_SPEECH
            for lemma in (form, *lexicon.base_forms(form, pos))
            if lemma in lexicon.entries[pos]
        ]
        return term_of(max(entries, key=lambda id_: lexicon.frequencies.get(id_, 0), default=0))


def _main_synsets(rows: Mapping[str, Rows], shape: tuple[int, int]) -> Any:
    """For each term, the synset that it most likely means, where one stands out."""
    frequency = {row[0]: row[3] for row in rows["lemmas"]}
    _, _, lemmas, numbers, synsets, *_ = map(np.array, zip(*rows["senses"], strict=True))
    odds = numbers**-1.5
    odds *= np.array([frequency[lemma] + 1 for lemma in lemmas.tolist()]) ** 0.7
    odds /= np.bincount(lemmas, numbers**-1.5)[lemmas]
    terms = term_of(lemmas)
    shares = (odds / np.bincount(terms, odds)[terms]).astype(np.float32)
    clear = shares > 0.45
    return sparse.csr_array((shares[clear], (terms[clear], synsets[clear])), shape)


def _matrix(cells: list[tuple[int, int]], shape: tuple[int, int]) -> Any:
    rows, columns = np.array(cells, dtype=np.int32).reshape(-1, 2).T
    return sparse.csr_array((np.ones(len(cells), np.float32), (rows, columns)), shape).sign()


def _unit_rows(matrix: Any, floor: float = 1e-9) -> Any:
    matrix = matrix.tocsr().astype(np.float32)
    lengths = np.maximum(np.sqrt(matrix.power(2).sum(axis=1)), floor)
    matrix.data /= np.repeat(lengths, np.diff(matrix.indptr))
    return matrix


def _heaviest(matrix: Any, count: int) -> Any:
    """Each row's largest entries."""
    rows = Ragged(np.diff(matrix.indptr))
    kept = np.ones(matrix.nnz, dtype=bool)
    for row in np.flatnonzero(rows.sizes > count).tolist():
        span = rows.span(row)
        kept[span][np.argsort(-matrix.data[span], kind="stable")[count:]] = False
    bounds = Ragged(np.minimum(rows.sizes, count)).bounds
    data = matrix.data[kept].astype(np.float32)
    return sparse.csr_array((data, matrix.indices[kept], bounds), matrix.shape)


def _reduce(matrix: Any) -> np.ndarray:
    """Centred unit vectors for the rows, by a seeded, randomised singular value decomposition."""
    random = np.random.default_rng(0)
    sample = random.standard_normal((matrix.shape[0], PROFILE_VECTOR_SIZE + 20), dtype=np.float32)
    basis = matrix @ (matrix.T @ (matrix @ (matrix.T @ sample)))
    values, axes = np.linalg.eigh((basis.T @ basis).astype(np.float64))
    basis = basis @ (axes / np.sqrt(np.maximum(values, values[-1] * 1e-7))).astype(np.float32)
    projected = matrix.T @ basis
    values, axes = np.linalg.eigh((projected.T @ projected).astype(np.float64))
    scaled = (axes * np.maximum(values, 0) ** 0.25)[:, -PROFILE_VECTOR_SIZE:]
    vectors = basis @ scaled.astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
    return vectors - vectors.mean(axis=0)
