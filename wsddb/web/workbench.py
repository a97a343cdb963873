"""The JSON API of the workbench: concordances, induced senses, comparisons and reviews."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query
from pydantic import Field

from wsddb.query import INDUCED_LEXICON, MOST_CLUSTERS, PERIODS, SORTS
from wsddb.query.comparison import Difference
from wsddb.query.concordance import Line
from wsddb.query.induction import Cluster
from wsddb.web.api import NAME_CHARACTERS, WRITES, Body, Db, Lemma, Pos
from wsddb.web.dictionary import Sense, senses_of
from wsddb.web.review import Review, review

MOST_ROWS = 1000
MOST_REVIEWED = 200
SENTENCE_CHARACTERS = 1000

router = APIRouter(prefix="/api")


class Paged(Body):
    limit: int = Field(50, ge=0, le=MOST_ROWS, description="How many rows a page has.")
    offset: int = Field(0, ge=0, lt=10**9, description="How many rows come before it.")


class Uses(Body):
    word: str = Field(max_length=NAME_CHARACTERS, description="A lemma or an inflected form.")
    pos: str | None = Field(None, description="n, v, a or r, if not all.")
    corpus: list[str] = Field([], max_length=100, description="The corpora, if not all.")


class ConcordanceQuery(Paged, Uses):
    word: str = Field("", max_length=NAME_CHARACTERS, description="A word, unless sense names it.")
    sense: str | None = Field(
        None, max_length=NAME_CHARACTERS, description="A sense key, a synset's name or none."
    )
    sort: str | None = Field(None, description=f"One of {', '.join(SORTS)}; else the text's order.")
    like: str | None = Field(
        None, max_length=SENTENCE_CHARACTERS, description="Sort by likeness to this sentence."
    )


class Clustering(Uses):
    clusters: int | None = Field(
        None, ge=1, le=MOST_CLUSTERS, description="How many to make; else the uses decide."
    )


class InductionQuery(Paged, Clustering):
    cluster: int | None = Field(None, description="The one whose lines to give, if not all.")


class AdoptRequest(Clustering):
    cluster: int = Field(description="Its number in the answer of /api/induce.")
    definition: str = Field(max_length=SENTENCE_CHARACTERS, description="What the sense means.")
    lexicon: str = Field(INDUCED_LEXICON, max_length=NAME_CHARACTERS, description="New or not.")
    kind_of: str | None = Field(
        None, max_length=NAME_CHARACTERS, description="A WordNet sense or synset above it."
    )
    size: int | None = Field(None, description="Refuse if the cluster no longer has this size.")


class ComparisonQuery(Paged, Uses):
    word: str = Field("", max_length=NAME_CHARACTERS, description="A word, if not all.")
    corpus: list[str] = Field([], max_length=100, description="Two corpora, or any number with by.")
    by: str | None = Field(None, description="A metadata field whose values are compared.")
    period: str | None = Field(None, description=f"For dates: {', '.join(PERIODS)}.")
    min_count: int = Field(1, ge=0, lt=10**9, description="Leave out rarer senses.")
    min_confidence: float = Field(0, ge=0, le=1, description="Leave out less certain tags.")


@dataclass(frozen=True)
class ConcordancePage:
    lemma: str
    total: int
    lines: list[Line]
    senses: list[Sense]
    other_lemmas: dict[str, int]
    multiwords: dict[str, int]


@dataclass(frozen=True)
class InductionPage:
    lemma: str
    clusters: list[Cluster]
    total: int
    lines: list[Line]


@dataclass(frozen=True)
class ComparisonPage:
    parts: list[str]
    """A list, since JavaScript would sort an object's keys if they were numbers."""
    words: list[int]
    period: str | None
    total: int
    senses: list[Difference]


@dataclass(frozen=True)
class Adopted:
    sense_key: str


@router.get("/concordance")
def concordance(db: Db, query: Annotated[ConcordanceQuery, Query()]) -> ConcordancePage:
    """One page of a word's or a sense's uses, each in its sentence."""
    found = db.concordance(**query.model_dump())
    senses = senses_of(db, [found.lemma], query.pos)
    return ConcordancePage(
        found.lemma, found.total, list(found), senses, found.other_lemmas, found.multiwords
    )


@router.get("/induce")
def induce(db: Db, query: Annotated[InductionQuery, Query()]) -> InductionPage:
    """A word's uses in clusters, each with its collocates, typical lines and nearest sense."""
    found = db.induce(**query.model_dump())
    return InductionPage(found.lemma, list(found), found.lines.total, list(found.lines))


@router.post("/adopt", status_code=201, dependencies=WRITES)
def adopt(db: Db, body: AdoptRequest) -> Adopted:
    """Make one of the clusters of /api/induce a sense of a lexicon."""
    found = db.induce(body.word, body.corpus, pos=body.pos, clusters=body.clusters, limit=0)
    cluster = found.cluster(body.cluster)
    if body.size not in (None, cluster.size):
        raise HTTPException(409, "the text has changed, and its clusters with it; induce again")
    return Adopted(db.adopt(cluster, body.definition, lexicon=body.lexicon, kind_of=body.kind_of))


@router.get("/compare")
def compare(db: Db, query: Annotated[ComparisonQuery, Query()]) -> ComparisonPage:
    """The senses whose frequency differs most between two corpora, or over a metadata field."""
    options: dict[str, Any] = query.model_dump(exclude={"corpus"})
    found = db.compare(*query.corpus, **options)
    parts, words = list(found.parts), list(found.parts.values())
    return ComparisonPage(parts, words, found.period, found.total, list(found))


@router.get("/fields")
def fields(db: Db) -> list[str]:
    """The documents' metadata fields, over which senses can be compared."""
    return sorted(field for (field,) in db.sql("SELECT DISTINCT field FROM document_metadata"))


@router.get("/review")
def doubtful_lines(
    db: Db,
    word: Lemma,
    pos: Pos = None,
    corpus: Annotated[
        list[str] | None, Query(description="The corpora, if not all the saved ones.")
    ] = None,
    lines: Annotated[int, Query(ge=1, le=MOST_REVIEWED, description="How many to give.")] = 30,
) -> Review:
    """A word's least certain lines that have not been taught, tagged again with every lesson."""
    return review(db, word, corpus or (), pos, lines)
