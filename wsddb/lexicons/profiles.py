"""What each synset is about, from its gloss and the glosses around it in WordNet's graph.

A profile has two forms: the weightiest terms, for exact overlap with a text, and a short vector
(latent semantic analysis of those terms), for likeness where no term is shared.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
from scipy import sparse

from wsddb.analysis.vocabulary import PARTS_OF_SPEECH, Vocabulary
from wsddb.arrays import Ragged
from wsddb.lexicons.inventory import Inventory, by_id, load_vocabulary
from wsddb.storage import Connection, lexicons
from wsddb.storage.lexicons import PROFILE_TERM, PROFILE_VECTOR_SIZE

Rows = list[tuple[Any, ...]]

TERMS_KEPT = 80
TERMS_PASSED_ON = 24
"""How many of a synset's terms reach synsets that are two steps away."""
ROWS_AT_ONCE = 10_000
USUAL_RARITY, USUAL_SIZES = 7, (3, 1, 3)
"""Stand in for what an added synset lacks: its terms' weight, its links, members and examples."""

OFF_TOPIC_LINKS = ("usage", "region")
# WordNet has nouns spelled like many function words, and these are glosses' own formulas.
STOP_WORDS = re.compile(
    "an?|the|of|or|and|in|on|at|to|by|for|with|as|is|are|was|were|be|been|being|its?|s?he|they|his"
    "|her|their|you|we|that|this|which|who|not?|have|has|had|do|does|did|from|one|can|will|so|than"
    "|more|any|such|some(thing|one)?|usually|especially|etc|."
)


def profile_rows(rows: Mapping[str, Rows]) -> Rows:
    """The rows of `synset_profiles`, from those of WordNet's other tables."""
    term = np.array([0, *(row[5] for row in rows["lemmas"])])
    shape = len(rows["synsets"]) + 1, int(term.max()) + 1
    columns = {
        pos: [[row[i] for row in rows["lemmas"] if row[2] == pos] for i in (0, 1, 3, 4)]
        for pos in PARTS_OF_SPEECH
    }
    read = _GlossReader(Vocabulary.of(columns, rows["irregular_forms"])).entries
    definitions = _matrix([(r[0], term[e]) for r in rows["synsets"] for e in read(r[5])], shape)
    examples = _matrix(
        [(r[0], term[e]) for r in rows["synset_examples"] for e in read(r[2])], shape
    )
    members = _matrix([(row[4], term[row[2]]) for row in rows["senses"]], shape)
    pairs = [(a, b) for kind, a, b in rows["synset_links"] if kind not in OFF_TOPIC_LINKS]
    links = _matrix(pairs + [(b, a) for a, b in pairs], (shape[0], shape[0]))

    rarity = np.log(shape[0] / (1 + (definitions + examples + members).sign().sum(axis=0)))
    own = _unit_rows((definitions + 0.7 * examples + members) * rarity)
    degrees = np.maximum(links.sum(axis=1), 1)
    neighbours = (links / np.sqrt(degrees)[:, None]).tocsr()
    mentions = _unit_rows(definitions * rarity) @ _main_synsets(rows, term, shape[::-1])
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


def added_profile_rows(connection: Connection, added: Sequence[tuple[int, str, int]]) -> Rows:
    """Profiles for new synsets, each given as its id, its text and the synset that it is a kind of.

    A text's vector is the sum of its words', as a context's is, so it needs no new analysis.
    """
    vocabulary, inventory = load_vocabulary(connection), Inventory.of(connection)
    read, term = _GlossReader(vocabulary).entries, by_id(*lexicons.terms(connection))
    words = [np.unique(np.array(read(text), np.int64)) for _, text, _ in added]
    mentioned = inventory.synset[inventory.candidates(np.concatenate([[0], *words]))[1]]
    wanted = sorted({*mentioned.tolist(), *(kind for *_, kind in added)})
    stored = {
        row[0]: np.frombuffer(row[4], np.int8) for row in lexicons.profiles(connection, wanted)
    }
    nothing = np.zeros(PROFILE_VECTOR_SIZE)
    rows = []
    for (synset, _, kind), entries in zip(added, words, strict=True):
        rarity = np.array(
            [1 / (1 + vocabulary.frequencies.get(e, 0) / 100) for e in entries.tolist()]
        )
        layout, senses = inventory.candidates(entries)
        weights = layout.normalise(1 / (1 + layout.rank) ** 2) * layout.spread(rarity)
        vectors = [stored.get(each, nothing) for each in [*inventory.synset[senses].tolist(), kind]]
        vector = np.append(weights, 1) @ np.array(vectors)
        whole = np.round(vector * 127 / max(np.abs(vector).max(), 1e-9)).astype(np.int8)
        terms = np.rec.fromarrays(
            [term[entries], USUAL_RARITY * rarity / np.sqrt(len(entries) + 4)], PROFILE_TERM
        )
        rows.append((synset, *USUAL_SIZES, whole.tobytes(), terms.tobytes()))
    return rows


class _GlossReader:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._entry = cache(self._find_entry)

    def entries(self, text: str) -> list[int]:
        return list(filter(None, map(self._entry, re.findall("[a-z]+", text.lower()))))

    def _find_entry(self, form: str) -> int:
        """Glosses are not tagged, so a form stands for its commonest lemma."""
        if STOP_WORDS.fullmatch(form):
            return 0
        vocabulary = self._vocabulary
        entries = [
            vocabulary.entries[pos][lemma]
            for pos in PARTS_OF_SPEECH
            for lemma in (form, *vocabulary.base_forms(form, pos))
            if lemma in vocabulary.entries[pos]
        ]
        return max(entries, key=lambda id_: vocabulary.frequencies.get(id_, 0), default=0)


def _main_synsets(rows: Mapping[str, Rows], term: np.ndarray, shape: tuple[int, int]) -> Any:
    """For each term, the synset that it most likely means, where one stands out."""
    frequency = {row[0]: row[3] for row in rows["lemmas"]}
    _, _, lemmas, numbers, synsets = map(np.array, list(zip(*rows["senses"], strict=True))[:5])
    odds = numbers**-1.5
    odds *= np.array([frequency[lemma] + 1 for lemma in lemmas.tolist()]) ** 0.7
    odds /= np.bincount(lemmas, numbers**-1.5)[lemmas]
    terms = term[lemmas]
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
