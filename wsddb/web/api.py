"""The JSON API. Its docstrings and descriptions are what /api/openapi.json and the page show."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Query, Request
from pydantic import BaseModel, ConfigDict, Field

from wsddb.database import Database
from wsddb.document import Tag
from wsddb.learn.inputs import TAUGHT
from wsddb.query.sketch import Sketch, SketchOptions
from wsddb.storage.documents import Lesson
from wsddb.tagging.explain import Explanation
from wsddb.tagging.methods import DEFAULT_METHOD, METHOD_NAMES, TagOptions
from wsddb.web.dictionary import Sense, senses_of, similar_lemmas
from wsddb.web.words import Words, tag_words

TEXT_CHARACTERS = 100_000
MOST_TEXTS = 1000
NAME_CHARACTERS = 200

router = APIRouter(prefix="/api")


async def _database(request: Request) -> Database:
    database: Database = request.app.state.database
    return database


async def _writing(request: Request) -> None:
    if not request.app.state.access.may_write:
        raise HTTPException(403, "this server is read-only")


Db = Annotated[Database, Depends(_database)]
Word = Annotated[
    str | int, Field(description="A word or lemma of the text, or a character offset into it.")
]
Text = Annotated[
    str, Field(max_length=TEXT_CHARACTERS, description="Offsets count its code points.")
]
Method = Annotated[str, Field(description=f"One of {', '.join(METHOD_NAMES)}.")]
Lemma = Annotated[
    str, Query(max_length=NAME_CHARACTERS, description="A lemma or an inflected form.")
]
Pos = Annotated[str | None, Query(description="n, v, a or r, if not all.")]
WRITES = [Depends(_writing)]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class TextRequest(Body):
    text: Text


class TagSettings(Body):
    method: Method = DEFAULT_METHOD
    top: int = Field(1, ge=1, le=100, description="How many senses to list for each word.")
    min_confidence: float = Field(0, ge=0, le=1, description="Leave out less certain words.")
    lexicon: list[str] = Field([], max_length=20, description="Give only these lexicons' senses.")
    coarse: bool = Field(False, description="Choose between groups of senses.")


class TagRequest(TagSettings, TextRequest):
    pass


class PipeRequest(TagSettings):
    texts: list[Text] = Field(max_length=MOST_TEXTS, description="Each is tagged on its own.")


class ExplainRequest(TextRequest):
    word: Word
    method: Method = DEFAULT_METHOD
    examples: int = Field(2, ge=0, le=20, description="Training sentences for each sense.")


class TeachRequest(TextRequest):
    word: Word
    sense_key: str = Field(
        max_length=NAME_CHARACTERS, description="A sense of any reading of the word, or none."
    )
    corpus: str = Field(TAUGHT, max_length=NAME_CHARACTERS, description="Where to keep the lesson.")


@dataclass(frozen=True)
class Status:
    corpora: list[dict[str, str | bool | int]]
    methods: tuple[str, ...]
    default_method: str
    read_only: bool
    longest_text: int


@dataclass(frozen=True)
class WeightedNoun:
    noun: str
    weight: float


@dataclass(frozen=True)
class VerbSense:
    sense: int
    cue: str
    nouns: list[WeightedNoun]
    sense_key: str | None
    definition: str | None
    examples: list[str]


@dataclass(frozen=True)
class VerbClusters:
    verb: str
    outcome: str
    senses: list[VerbSense]


@router.get("/status")
def status(db: Db, request: Request) -> Status:
    """The corpora and their sizes, the methods, and whether this server can be taught."""
    corpora = [size._asdict() for size in db.corpora()]
    read_only = not request.app.state.access.may_write
    return Status(corpora, METHOD_NAMES, DEFAULT_METHOD, read_only, TEXT_CHARACTERS)


@router.get("/lexicons")
def lexicons(db: Db) -> list[dict[str, str | int]]:
    """The lexicons, with their numbers of senses and examples."""
    return [lexicon._asdict() for lexicon in db.lexicon_list()]


@router.post("/tag")
def tag(db: Db, body: TagRequest) -> list[Tag]:
    """The sense of each content word of a text."""
    return db.tag(**body.model_dump())


@router.post("/pipe")
def pipe(db: Db, body: PipeRequest) -> list[list[Tag]]:
    """The tags of many texts, in order. It is quicker than a request for each."""
    return list(db.pipe(**body.model_dump()))


@router.post("/words")
def words(db: Db, body: TagRequest) -> Words:
    """A text's tags, its words that got none but could be taught one, and its lessons."""
    options = TagOptions(body.method, body.top, body.min_confidence, (), body.lexicon, body.coarse)
    return tag_words(db, [body.text], options)[0]


@router.post("/explain")
def explain(db: Db, body: ExplainRequest) -> list[Explanation]:
    """A word's rival readings and relations, and its ranked senses with evidence and examples."""
    return db.explain(body.text, body.word, method=body.method, examples=body.examples)


@router.get("/senses")
def senses(db: Db, word: Lemma, pos: Pos = None) -> list[Sense]:
    """The senses, in every lexicon, of the lemmas that a word could be a form of."""
    found = db.concordance(word, pos=pos, limit=0)
    return senses_of(db, [found.lemma, *found.other_lemmas, word], pos)


@router.get("/spellings")
def spellings(db: Db, word: Lemma) -> list[str]:
    """The lemmas that a misspelt word is most like."""
    return similar_lemmas(db, word)


@router.get("/sketch")
def sketch(
    db: Db,
    word: Lemma,
    pos: Pos = None,
    corpus: Annotated[str | None, Query(description="A corpus, if not all.")] = None,
    partners: Annotated[
        int, Query(ge=0, le=50, description="Partners for each relation.")
    ] = SketchOptions.partners,
    lines: Annotated[
        int, Query(ge=0, le=50, description="Example lines for each sense.")
    ] = SketchOptions.lines,
) -> Sketch:
    """Each sense's frequency and its typical partners by relation, ranked by logDice."""
    return db.sketch(word, pos=pos, corpus=corpus, partners=partners, lines=lines)


@router.get("/lessons")
def lessons(db: Db) -> list[Lesson]:
    """The taught examples, the oldest first."""
    return db.lessons()


@router.post("/lessons", status_code=201, dependencies=WRITES)
def teach(db: Db, body: TeachRequest) -> Lesson:
    """Teach one example. Teaching the same word of the same sentence again replaces it."""
    return db.teach(body.text, body.word, body.sense_key, corpus=body.corpus)


@router.delete("/lessons/{id}", status_code=204, dependencies=WRITES)
def unteach(db: Db, id: str) -> None:
    """Take one taught example out again."""
    db.unteach(id)


@router.get("/verbs")
def verbs(db: Db) -> list[str]:
    """The verbs whose clusters are stored."""
    return [verb for (verb,) in db.sql("SELECT DISTINCT verb FROM v_verb_clusters ORDER BY verb")]


@router.get("/verbs/{verb}")
def verb_senses(
    db: Db,
    verb: str,
    nouns: Annotated[int, Query(ge=1, le=1000, description="Nouns for each sense.")] = 12,
) -> VerbClusters:
    """A verb's stored senses, each with its cue verb, nouns, nearest WordNet sense and examples."""
    if verb not in verbs(db):
        raise HTTPException(404, f"no clusters are stored for {verb!r}")
    (stored,) = db.verbs_show([verb])
    senses = [
        VerbSense(
            sense.number,
            sense.cue,
            [WeightedNoun(noun.noun, noun.weight) for noun in sense.nouns[:nouns]],
            sense.wordnet.key if sense.wordnet else None,
            sense.wordnet.definition if sense.wordnet else None,
            sense.examples,
        )
        for sense in stored.senses
    ]
    return VerbClusters(verb, stored.outcome, senses)
