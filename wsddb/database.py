"""The one object through which programs and the command line reach everything."""

from __future__ import annotations

import os
from collections.abc import Collection, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cached_property
from itertools import chain, groupby
from pathlib import Path
from typing import Self

from wsddb.document import Block, Document, Tag, TaggedBlock
from wsddb.errors import DatabaseError
from wsddb.evidence.knowledge import Knowledge
from wsddb.formats import ReadOptions, text_blocks, token_blocks
from wsddb.learn.ingest import Ingestion, IngestReport, forget
from wsddb.learn.inputs import Input, file_inputs
from wsddb.learn.setup import install_wordnet
from wsddb.learn.vectors import add_missing_vectors
from wsddb.locations import default_database, named_database
from wsddb.methods import DEFAULT_METHOD, TagOptions
from wsddb.progress import SILENT, Progress
from wsddb.resources import nltk_corpus, parser_model
from wsddb.storage import Connection, Store, documents, revision
from wsddb.tagging.explain import Explanation, explain
from wsddb.tagging.tagger import Tagger
from wsddb.verbs.refresh import refresh_clusters
from wsddb.wordnet.inventory import Inventory, load_lexicon
from wsddb.workers import Workers

SEMCOR = "semcor"

Location = str | Path | None
Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]
Text = str | Sequence[str]
"""A string, or one sentence's tokens."""


class Database:
    """Get one from `wsddb.open` or `wsddb.init`."""

    def __init__(self, store: Store, progress: Progress, workers: int | str | None) -> None:
        self.store, self.progress = store, progress
        self._workers_wanted = workers
        self._knowledge: Knowledge | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def close(self) -> None:
        self.store.close()

    def tag(
        self,
        text: Text,
        *,
        method: str = DEFAULT_METHOD,
        top: int = 1,
        min_confidence: float = 0.0,
        only: Collection[str] = (),
    ) -> list[Tag]:
        """The senses of a text's words."""
        (tags,) = self.pipe(
            [text], method=method, top=top, min_confidence=min_confidence, only=only
        )
        return tags

    def pipe(
        self,
        texts: Iterable[Text],
        *,
        method: str = DEFAULT_METHOD,
        top: int = 1,
        min_confidence: float = 0.0,
        only: Collection[str] = (),
    ) -> Iterator[list[Tag]]:
        """Tag a stream of texts, in order, on every core if it is long."""
        blocks = chain.from_iterable(blocks_of(text, str(n)) for n, text in enumerate(texts))
        tagged = self.tag_blocks(blocks, TagOptions(method, top, min_confidence, only))
        for _, group in groupby(tagged, key=lambda result: result.block.document):
            yield [tag for result in group for tag in result.tags]

    def tag_blocks(
        self, blocks: Iterable[Block], options: TagOptions
    ) -> Generator[TaggedBlock, None, None]:
        """Tag what a reader gives, against one state of the database from first to last."""
        with (
            self.tagger(options) as tagger,
            closing(self.workers.prepare(blocks, options.needs_encoder)) as jobs,
        ):
            yield from tagger.tag(jobs)

    def explain(
        self, text: Text, word: str | int, *, method: str = DEFAULT_METHOD, examples: int = 2
    ) -> list[Explanation]:
        """The evidence for each occurrence of a word, or for the word at a character offset."""
        options = TagOptions(method)
        with (
            self.tagger(options) as tagger,
            closing(self.workers.prepare(blocks_of(text, "text"), options.needs_encoder)) as jobs,
        ):
            return explain(tagger, jobs, word, examples)

    def ingest(
        self, paths: Paths, corpus: str | None = None, options: ReadOptions | None = None
    ) -> IngestReport:
        """Learn from files and folders. Files that cannot be read are in the report's failures."""
        paths = [paths] if isinstance(paths, str | os.PathLike) else paths
        return self.learn(file_inputs(paths, options or ReadOptions()), corpus)

    def learn(self, inputs: Iterable[Input], corpus: str | None = None) -> IngestReport:
        ingestion = Ingestion(
            self.store, self.inventory, self.analyse, corpus, progress=self.progress
        )
        report = ingestion.run(inputs)
        self._catch_up()
        return report

    def forget(self, corpus: str) -> int:
        """Take a corpus out again. Returns how many documents it held."""
        forgotten = forget(self.store, self.inventory, corpus)
        self._catch_up()
        return forgotten

    def corpora(self) -> list[documents.CorpusSize]:
        with self.store.read() as connection:
            return documents.corpus_sizes(connection)

    def analyse(self, blocks: Iterable[Block]) -> Iterator[Block]:
        with closing(self.workers.prepare(blocks)) as jobs:
            yield from (prepared.block for job in jobs for prepared in job)

    @contextmanager
    def tagger(self, options: TagOptions) -> Iterator[Tagger]:
        with self.store.read() as connection:
            yield Tagger(connection, self._current_knowledge(connection), options)

    @cached_property
    def inventory(self) -> Inventory:
        with self.store.read() as connection:
            return Inventory(connection)

    @cached_property
    def workers(self) -> Workers:
        with self.store.read() as connection:
            lexicon = load_lexicon(connection)
        return Workers(lexicon, parser_model(self.progress), self._workers_wanted)

    def _catch_up(self) -> None:
        """Bring up to date what is derived from the stored documents as a whole."""
        add_missing_vectors(self.store, self.progress)
        refresh_clusters(self.store, self.progress)

    def _current_knowledge(self, connection: Connection) -> Knowledge:
        knowledge = self._knowledge
        if knowledge is None or knowledge.revision != revision(connection):
            knowledge = self._knowledge = Knowledge(connection, self.inventory)
        return knowledge


def blocks_of(text: Text, name: str) -> list[Block]:
    """At least one block, so that an empty text still gets its (empty) answer."""
    document = Document(name)
    blocks = text_blocks(text, document) if isinstance(text, str) else token_blocks(text, document)
    return list(blocks) or [Block(document, 0, "")]


def open(
    location: Location = None, *, workers: int | str | None = None, progress: Progress = SILENT
) -> Database:
    """Open a database by path or URL; else the one in WSDDB_DB; else the default one.

    The default database makes itself on first use. A named one must exist. `workers` is how many
    cores to use on long input (by default all), or the address of a Dask scheduler.
    """
    named = named_database(location)
    store = Store(named or default_database())
    if store.is_ready():
        return Database(store, progress, workers)
    store.close()
    if named:
        state = "has not been set up" if not store.file or store.file.exists() else "does not exist"
        raise DatabaseError(f"{store.name} {state}; run `wsddb init` with the same --db")
    progress.note(f"First run: building {store.name}. This takes a few minutes, once.")
    return init(workers=workers, progress=progress)


def init(
    location: Location = None,
    *,
    empty: bool = False,
    workers: int | str | None = None,
    progress: Progress = SILENT,
) -> Database:
    """Make a database with WordNet and, unless `empty`, SemCor. An unfinished one is finished."""
    database = Database(Store(named_database(location) or default_database()), progress, workers)
    install_wordnet(database.store, progress)
    if not empty:
        for failure in database.ingest(nltk_corpus(SEMCOR, progress), SEMCOR).failures:
            raise failure
    database.store.mark_ready()
    return database
