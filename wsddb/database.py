"""The Python API: one object that reaches everything, and the two functions that give it."""

from __future__ import annotations

import os
import threading
import uuid
from collections import deque
from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from dataclasses import replace
from functools import lru_cache, partial
from itertools import chain, groupby, islice
from operator import attrgetter
from pathlib import Path
from typing import Any, Self

from wsddb.document import Block, Document
from wsddb.encoder import preparing
from wsddb.encoder.model import Manifest
from wsddb.errors import DatabaseError, InputError, ResourceError, WsddbError
from wsddb.evaluation.protocol import Evaluation, evaluate
from wsddb.evidence.snapshot import Snapshot
from wsddb.formats import ReadOptions, find_sources, read, text_blocks, token_blocks
from wsddb.formats.sources import file_source
from wsddb.learn import check, corrections, learner
from wsddb.learn.changes import Changes, IngestReport, is_gone
from wsddb.learn.corrections import TeachReport
from wsddb.learn.ingest import ingest
from wsddb.learn.inputs import TAUGHT, Input, file_inputs, spelled_out
from wsddb.learn.teaching import Request, Teaching, prepare_lesson
from wsddb.lexicons import written
from wsddb.lexicons.editing import add_lexicon, describe_added
from wsddb.lexicons.inventory import Inventory, load_vocabulary
from wsddb.lexicons.reading import LexiconFile
from wsddb.lexicons.vectors import add_missing_vectors
from wsddb.locations import default_database, named_database
from wsddb.progress import SILENT, Progress
from wsddb.query import INDUCED_LEXICON, induction
from wsddb.query.comparison import CompareOptions, Comparison, compare
from wsddb.query.concordance import Concordance, Page, concordance
from wsddb.query.induction import Cluster, Induction
from wsddb.query.scope import Corpora, find_target
from wsddb.query.sketch import Sketch, SketchOptions, make_sketch
from wsddb.query.sql import Rows, run_query
from wsddb.query.vectors import ready_encoder
from wsddb.resources import nltk_corpus, parser_model
from wsddb.storage import Connection, Store, documents, lexicons
from wsddb.storage.documents import Lesson
from wsddb.storage.lexicons import Lexicon
from wsddb.storage.maintenance import copy_database
from wsddb.storage.readonly import RowStream
from wsddb.storage.vectors import SEMCOR
from wsddb.tagging.explain import Explanation, explain
from wsddb.tagging.methods import DEFAULT_METHOD, TagOptions
from wsddb.tagging.tagger import Tagger, Tags
from wsddb.verbs import DEFAULT_RULE, lemmas
from wsddb.verbs import evaluate as verb_scores
from wsddb.verbs import senses as verb_senses
from wsddb.verbs import tagger as verb_tagger
from wsddb.verbs.clustering import Group
from wsddb.workers.schedule import Job, Workers, cores_to_use

Location = str | Path | None
Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]
Text = str | Sequence[str]
"""A string, or one sentence's tokens."""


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
    """Make a database with the lexicons and, unless `empty`, SemCor, or finish making it."""
    from wsddb.lexicons.wordnet import install_wordnet  # it loads SciPy

    database = Database(Store(named_database(location) or default_database()), progress, workers)
    database.store.migrate()
    # The models are fetched meanwhile. A fetch is safe to cut short, so Ctrl-C need not wait.
    fetching = threading.Thread(target=_fetch_models, args=[progress], daemon=True)
    if not empty:
        fetching.start()
    install_wordnet(database.store, progress)
    with database.store.read() as connection:
        is_current = written.is_installed(connection)
    if not is_current:
        with progress.task("Loading examples"), database.store.write() as connection:
            if not written.is_installed(connection):  # another process may have had its turn first
                written.install_written(connection)
    if not empty:
        fetching.join()
        for failure in database.ingest(nltk_corpus(SEMCOR, progress), SEMCOR).failures:
            raise failure
    database.store.mark_ready()
    return database


class Database:
    """Get one from `wsddb.open` or `wsddb.init`. Threads may share it, and it can be pickled."""

    def __init__(self, store: Store, progress: Progress, workers: int | str | None) -> None:
        self.progress, self.name = progress, store.name
        self._store, self._cores = store, workers
        self._id, self._process, self._lock = uuid.uuid4(), os.getpid(), threading.Lock()
        self._workers: Workers | None = None
        self._keeps_workers = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<wsddb.Database {self.name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _copy, (self.store.location, self._id)

    @property
    def store(self) -> Store:
        if self._process != os.getpid():
            # A forked process must neither use nor free its parent's connections and locks.
            inherited = dict(vars(self))
            own = Database(Store(self._store.location), self.progress, workers=1)
            vars(self).update(vars(own), _inherited=inherited)
        return self._store

    def keep_workers(self) -> None:
        """Keep the worker processes between calls, as a server should, until `close`."""
        self._keeps_workers = True

    def close(self) -> None:
        self.store.close()
        if self._workers:
            self._workers.close()
            self._workers = None

    # Tagging

    def tag(
        self,
        text: Text,
        *,
        method: str = DEFAULT_METHOD,
        top: int = 1,
        min_confidence: float = 0.0,
        only: Collection[str] = (),
        lexicon: Collection[str] = (),
        coarse: bool = False,
    ) -> Tags:
        """The senses of a text's words."""
        options = TagOptions(method, top, min_confidence, only, lexicon, coarse)
        return Tags(self.tag_blocks(blocks_of(text, "0"), options))

    def pipe(
        self,
        texts: Iterable[Text],
        *,
        method: str = DEFAULT_METHOD,
        top: int = 1,
        min_confidence: float = 0.0,
        only: Collection[str] = (),
        lexicon: Collection[str] = (),
        coarse: bool = False,
    ) -> Iterator[Tags]:
        """Tag a stream of texts, in order, on every core if it is long."""
        if isinstance(texts, str):
            raise InputError("pipe", "it takes many texts; give one string to `tag`")
        blocks = chain.from_iterable(blocks_of(text, str(n)) for n, text in enumerate(texts))
        tagged = self.tag_blocks(
            blocks, TagOptions(method, top, min_confidence, only, lexicon, coarse)
        )
        return (Tags(group) for _, group in groupby(tagged, attrgetter("document")))

    def tag_blocks(
        self, blocks: Iterable[Block], options: TagOptions
    ) -> Generator[Block, None, None]:
        """Give a reader's blocks their tags, all from one state of the database."""
        with self._analysing(blocks, options.needs_encoder) as (connection, jobs):
            # The database and the models take about as long to load, and can load together.
            with ThreadPoolExecutor(1) as thread:
                snapshot = thread.submit(Snapshot.of, connection)
                first = list(islice(jobs, 1))
            tagger = Tagger(connection, snapshot.result(), options)
            yield from tagger.tag(chain(first, jobs), self.store.location)

    def analyse(self, blocks: Iterable[Block]) -> Generator[Block, None, None]:
        """Give a reader's blocks their sentences, lemmas and relations, but no tags."""
        with self.store.read() as connection:
            workers = self._workers_for(connection)
        with closing(workers.analyse(blocks)) as jobs:
            yield from (block for job in jobs for block in job.blocks)

    def explain(
        self, text: Text, word: str | int, *, method: str = DEFAULT_METHOD, examples: int = 2
    ) -> list[Explanation]:
        """The evidence for each occurrence of a word, or for the word at a character offset."""
        options = TagOptions(method)
        with self._analysing(_blocks_to_search(text, word), options.needs_encoder) as run:
            return explain(*run, options, word, examples)

    def evaluate(
        self,
        data: str | os.PathLike[str] | None = None,
        method: str = DEFAULT_METHOD,
        options: ReadOptions | None = None,
        *,
        answers: str | os.PathLike[str] | None = None,
        prose: bool = False,
    ) -> Evaluation:
        """Score on a gold file or folder, or else on SemCor's test files, hidden from the counts.

        `answers` is another system's key file, to score in place of a method. With `prose` the
        tagger gets only the text, and its tags are matched to instances by their offsets.
        """
        wanted = TagOptions(method)
        with self.store.read() as connection:
            analyse = partial(self._jobs, connection, encode=wanted.needs_encoder)
            gold = Path(data) if data else None, options or ReadOptions()
            return evaluate(
                connection, analyse, *gold, wanted, Path(answers) if answers else None, prose
            )

    # Learning

    def ingest(
        self,
        paths: Paths,
        corpus: str | None = None,
        options: ReadOptions | None = None,
        *,
        prune: bool = False,
    ) -> IngestReport:
        """Learn from files and folders. Files that cannot be read are in the report's failures.

        With `prune`, the documents of files that are gone from those folders are removed.
        """
        paths = _listed(paths)
        return self._learn(file_inputs(paths, options or ReadOptions()), corpus, paths, prune)

    def save_tags(
        self,
        paths: Paths,
        corpus: str,
        options: ReadOptions | None = None,
        *,
        method: str = DEFAULT_METHOD,
        min_confidence: float = 0.0,
        lexicon: Collection[str] = (),
    ) -> IngestReport:
        """Tag files and keep the result for SQL and sketches. It never trains the tagger."""
        wanted, paths = (
            TagOptions(method, min_confidence=min_confidence, lexicons=lexicon),
            _listed(paths),
        )
        return self.save_inputs(
            file_inputs(paths, options or ReadOptions(), name_apart=True),
            corpus,
            wanted,
            paths=paths,
        )

    def save_inputs(
        self,
        inputs: Iterable[Input],
        corpus: str,
        options: TagOptions,
        write: Callable[[Iterable[Block]], object] = lambda blocks: None,
        paths: Iterable[str | os.PathLike[str]] = (),
    ) -> IngestReport:
        """As `save_tags`, while `write` sees the blocks. All are saved, however few it takes."""
        model = Manifest.read() if options.needs_encoder else None
        changes = Changes(self.store, corpus, True, model)
        tag = partial(self.tag_blocks, options=options)
        with closing(
            ingest(self.store, changes, inputs, tag, self.progress, _folders(paths))
        ) as saved:
            write(chain(saved))  # which `write` cannot close
            deque(saved, maxlen=0)
        verb_senses.refresh_clusters(self.store, self.progress)
        return changes.report

    def teach(self, text: Text, word: str | int, sense_key: str, *, corpus: str = TAUGHT) -> Lesson:
        """Learn that a word of the text, or the word at a character offset, has this sense.

        The key "none" says that it has no sense here, as a name or a phrase meant literally.
        """
        with self.store.read() as connection:
            request = Request(word, corrections.find_sense(connection, sense_key), corpus)
            vocabulary = load_vocabulary(connection)
        analysed = self.analyse(_blocks_to_search(text, word))
        return self._teach([prepare_lesson(analysed, request, vocabulary)])[0]

    def teach_table(
        self,
        path: str | os.PathLike[str],
        *,
        corpus: str = TAUGHT,
        encoding: str | None = None,
        method: str = DEFAULT_METHOD,
    ) -> TeachReport:
        """Teach the rows of a CSV or JSON Lines file; of a concordance, those that were changed.

        If any row is wrong, none is taught. `method` tags the saved text again, to count changes.
        """
        source, options = file_source(Path(path), Path(path).name), TagOptions(method)
        with self.store.read() as connection:
            rows, unchanged = corrections.read_rows(connection, source, encoding, corpus)
            vocabulary = load_vocabulary(connection)
        wanted = []
        blocks = (Block(Document(str(row.line)), 0, row.text) for row in rows)
        for row, block in zip(rows, list(self.analyse(blocks)), strict=True):
            try:
                wanted.append(prepare_lesson([block], row.request, vocabulary))
            except WsddbError as error:
                raise InputError(source.label, str(error), row.line) from None
        lessons, saved = self._teach(wanted), [row.saved for row in rows if row.saved]
        where = (
            {tag.corpus for tag in saved},
            {tag.lemma for tag in saved} | {w.lemma for w in wanted},
        )
        encoder = ready_encoder(self.progress) if saved and options.needs_encoder else None
        with self.store.read() as connection:
            tag = partial(self.tag_blocks, options=options)
            counts = corrections.count_changes(connection, *where, tag, encoder)
        return TeachReport(lessons, unchanged, *counts)

    def unteach(self, lesson: Lesson | str) -> None:
        """Take one taught example out again. Give what `teach` returned, or its id."""
        learner.unteach(self.store, lesson if isinstance(lesson, str) else lesson.id)
        self._catch_up()

    def forget(self, corpus: str) -> int:
        """Take a corpus out again. Returns how many documents it held."""
        self._catch_up()  # a run killed just after forgetting this corpus left that undone
        forgotten = learner.forget(self.store, corpus, self.progress)
        self._catch_up()
        return forgotten

    def unrestorable(self, corpus: str) -> int:
        """How many of a corpus's documents no file holds: lessons, piped text and lost files."""
        with self.store.read() as connection:
            stored = documents.in_corpus(
                connection, documents.require_corpus(connection, spelled_out(corpus))
            )
        return sum(
            d.origin.startswith((documents.LESSON_ORIGIN, "text:")) or is_gone(d.origin)
            for d in stored
        )

    # Lexicons

    def lexicon_add(
        self,
        path: str | os.PathLike[str],
        name: str | None = None,
        *,
        encoding: str | None = None,
        force: bool = False,
    ) -> Lexicon:
        """Add the senses of a CSV, JSON Lines or WN-LMF file, in place of any lexicon of its name.

        `force` lets that lose the stored tags that have the old one's senses.
        """
        file, encode = LexiconFile(Path(path), name, encoding), _prepare_encoder(self.progress)
        with self.store.write() as connection:
            if file.name in Inventory.of(connection).lexicons:
                learner.remove_lexicon(connection, file.name, force)
            add_lexicon(connection, file.read(connection))
            describe_added(connection, encode, cores_to_use(self._cores), self.progress)
            return next(each for each in lexicons.sizes(connection) if each.lexicon == file.name)

    def lexicon_list(self) -> list[Lexicon]:
        with self.store.read() as connection:
            return lexicons.sizes(connection)

    def lexicon_remove(self, name: str, *, force: bool = False) -> None:
        """Take a lexicon out. If stored tags have its senses, that needs `force` and loses them."""
        with self.store.write() as connection:
            learner.remove_lexicon(connection, name, force)

    # Looking after it

    def check(self, *, repair: bool = False) -> list[str]:
        """Work out the counts again from the stored documents. Gives a line for each fault."""
        if repair:
            check.repair(self.store, self.progress)
            self._catch_up()
        return check.check(self.store, self.progress)

    def copy(self, target: str | Path) -> int:
        """Copy everything into a new SQLite or Postgres database. Returns the number of rows."""
        with closing(Store(target)) as store:
            return copy_database(self.store, store, self.progress)

    # Asking

    def sql(self, query: str, parameters: Mapping[str, Any] | None = None, /, **named: Any) -> Rows:
        """Run read-only SQL, or a query from sql/ by name. Write a parameter as `:name`."""
        with self.stream_sql(query, parameters, **named) as (columns, rows):
            return Rows(rows, columns)

    def stream_sql(
        self, query: str, parameters: Mapping[str, Any] | None = None, /, **named: Any
    ) -> AbstractContextManager[RowStream]:
        """As `sql`, for an answer too large to hold: `with ... as (columns, rows)`."""
        return run_query(self.store, query, {**(parameters or {}), **named}, self.progress)

    def sketch(
        self,
        word: str,
        *,
        pos: str | None = None,
        corpus: str | Sequence[str] | None = None,
        relations: int = SketchOptions.relations,
        partners: int = SketchOptions.partners,
        lines: int = SketchOptions.lines,
        min_count: int = SketchOptions.min_count,
    ) -> Sketch:
        """Each sense's frequency, its typical partners by relation, and lines that show it."""
        options = SketchOptions(
            pos,
            [corpus] if isinstance(corpus, str) else corpus or (),
            relations,
            partners,
            lines,
            min_count,
        )
        with self.store.read() as connection:
            return make_sketch(connection, word, options)

    def corpora(self) -> list[documents.CorpusSize]:
        with self.store.read() as connection:
            return documents.corpus_sizes(connection)

    def lessons(self) -> list[Lesson]:
        """The taught examples, the oldest first."""
        with self.store.read() as connection:
            return documents.list_lessons(connection)

    # The workbench

    def concordance(
        self,
        word: str | None = None,
        corpus: Corpora = None,
        *,
        sense: str | None = None,
        pos: str | None = None,
        sort: str | None = None,
        like: str | None = None,
        limit: int | None = None,
        offset: int = 0,
    ) -> Concordance:
        """A word's or a sense's uses in their sentences, in the text's order unless sorted."""
        with self.store.read() as connection:
            target = find_target(connection, word, corpus, pos, sense)
            return concordance(connection, target, sort, like, Page(limit, offset), self.progress)

    def induce(
        self,
        word: str,
        corpus: Corpora = None,
        *,
        pos: str | None = None,
        clusters: int | None = None,
        cluster: int | None = None,
        limit: int | None = None,
        offset: int = 0,
    ) -> Induction:
        """Cluster a word's uses. The last three arguments choose the result's `lines`."""
        with self.store.read() as connection:
            target, page = find_target(connection, word, corpus, pos), Page(limit, offset)
            return induction.induce(connection, target, clusters, cluster, page, self.progress)

    def adopt(
        self,
        cluster: Cluster,
        definition: str,
        *,
        lexicon: str = INDUCED_LEXICON,
        kind_of: str | None = None,
    ) -> str:
        """Make one of `induce`'s clusters a sense of a lexicon, new or not. Returns its key."""
        encode = _prepare_encoder(self.progress)
        with self.store.write() as connection:
            key = induction.adopt(connection, cluster, definition, lexicon, kind_of)
            describe_added(connection, encode, cores_to_use(self._cores), self.progress)
            return key

    def compare(
        self, *corpora: str, limit: int | None = None, offset: int = 0, **options: Any
    ) -> Comparison:
        """The senses whose frequency differs most between two corpora, or `by` a metadata field.

        The other options are `period`, `word`, `pos`, `min_count` and `min_confidence`.
        """
        with self.store.read() as connection:
            return compare(connection, corpora, CompareOptions(**options), Page(limit, offset))

    # Verb senses from untagged text

    def verbs_cluster(
        self, verb: str, cues: Iterable[str] = (), **options: Any
    ) -> verb_senses.Verb:
        """Find and store a sense of the verb for each cue. Without cues, some are proposed."""
        return verb_senses.cluster(self.store, verb, cues, progress=self.progress, **options)

    def verbs_group(
        self, verbs: Iterable[str], *, min_count: int | None = None, corpus: Corpora = None
    ) -> list[Group]:
        """The overlapping clusters of some verbs, the tightest first."""
        return verb_senses.group(self.store, verbs, min_count=min_count, corpus=corpus)

    def verbs_show(self, verbs: Iterable[str] = (), *, examples: int = 2) -> list[verb_senses.Verb]:
        """The stored senses of these verbs, or of all."""
        found = verb_senses.show(self.store, verbs, examples=examples)
        verb_senses.refuse_missing([v for v in lemmas(verbs) if v not in [f.verb for f in found]])
        return found

    def verbs_drop(self, verbs: Iterable[str]) -> None:
        verb_senses.drop(self.store, verbs)

    def verbs_tag(
        self, text: str | Iterable[Block], *, only: Iterable[str] = (), rule: str = DEFAULT_RULE
    ) -> Generator[verb_tagger.VerbTag, None, None]:
        """Tag the stored verbs of a text, or of a reader's blocks, with their learned senses."""
        blocks = blocks_of(text, "text") if isinstance(text, str) else text
        return verb_tagger.tag(self.store, self.analyse(blocks), only, rule)

    def verbs_evaluate(
        self,
        pseudo_verb: dict[str, str] | None = None,
        key: str | os.PathLike[str] | None = None,
        options: ReadOptions | None = None,
        *,
        rule: str = DEFAULT_RULE,
        sets: int = 5,
        seed: int = 0,
    ) -> list[verb_scores.VerbScore]:
        """Score on a key file, or on verbs (with their cues) merged into one, or on random ones."""
        if key:
            blocks = (block for source in find_sources([key]) for block in read(source, options))
            scores = verb_scores.score_key(self.store, self.analyse(blocks), rule)
        else:
            merged = (
                [pseudo_verb]
                if pseudo_verb
                else verb_scores.draw_pseudo_verbs(self.store, sets, seed)
            )
            scores = verb_scores.score_pseudo_verbs(self.store, merged, rule, self.progress)
        return scores + verb_scores.by_number_of_senses(scores)

    # The steps that those share

    @contextmanager
    def _analysing(
        self, blocks: Iterable[Block], encode: bool
    ) -> Iterator[tuple[Connection, Iterator[Job]]]:
        with (
            self.store.read() as connection,
            closing(self._jobs(connection, blocks, encode)) as jobs,
        ):
            yield connection, jobs

    def _jobs(
        self, connection: Connection, blocks: Iterable[Block], encode: bool
    ) -> Generator[Job, None, None]:
        if encode and not preparing.is_prepared():
            preparing.prepare(progress=self.progress)
        marked = (replace(block, needs_vectors=encode) for block in blocks)
        return self._workers_for(connection).analyse(marked)

    def _workers_for(self, connection: Connection) -> Workers:
        """Workers that know the words that this connection sees."""
        vocabulary = load_vocabulary(connection)
        with self._lock:
            if not self._workers or self._workers.here.vocabulary is not vocabulary:
                self._workers = Workers(vocabulary, parser_model(self.progress), self._cores)
            if self._keeps_workers:
                self._workers.keep()
            return self._workers

    def _learn(
        self,
        inputs: Iterable[Input],
        corpus: str | None,
        paths: Iterable[str | os.PathLike[str]] = (),
        prune: bool = False,
    ) -> IngestReport:
        model = Manifest.read() if preparing.is_prepared() else None
        changes = Changes(self.store, corpus, False, model)
        deque(
            ingest(
                self.store, changes, inputs, self.analyse, self.progress, _folders(paths), prune
            ),
            maxlen=0,
        )
        self._catch_up()
        return changes.report

    def _teach(self, wanted: list[Teaching]) -> list[Lesson]:
        newest = {each.id: each for each in wanted}.values()
        if words := {
            (each.lemma, each.pos)
            for each in newest
            if each.sense_key == written.no_sense_key(each.lemma, each.pos)
        }:
            with self.store.write() as connection:
                written.add_no_senses(connection, words)
        for failure in self._learn([each.source for each in newest], None).failures:
            raise failure
        with self.store.read() as connection:
            return [x for each in newest for x in documents.list_lessons(connection, each.id)]

    def _catch_up(self) -> None:
        """Bring up to date what is derived from the stored documents as a whole."""
        add_missing_vectors(self.store, self.progress, cores_to_use(self._cores))
        verb_senses.refresh_clusters(self.store, self.progress)


@lru_cache(maxsize=4)
def _copy(location: str, _original: uuid.UUID) -> Database:
    """Kept, so that a worker that is sent the database with each task loads its models once."""
    return Database(Store(location), SILENT, workers=1)


def _prepare_encoder(progress: Progress) -> bool:
    try:
        preparing.prepare(progress=progress)
    except ResourceError as error:
        progress.note(f"Only the contextual method needs the encoder, so going on: {error}")
        return False
    return True


def _fetch_models(progress: Progress) -> None:
    with suppress(ResourceError):  # the ingest that needs the parser will say so
        parser_model(progress)
    _prepare_encoder(progress)


def _listed(paths: Paths) -> list[str | os.PathLike[str]]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


def _folders(paths: Iterable[str | os.PathLike[str]]) -> list[str]:
    return [os.path.realpath(path) for path in paths if os.path.isdir(path)]  # noqa: PTH112


def blocks_of(text: Text, name: str) -> list[Block]:
    """At least one block, so that an empty text still gets its (empty) answer."""
    if isinstance(text, bytes) or not isinstance(text, Collection):
        kind = type(text).__name__
        raise InputError(f"text {name}", f"expected a string or a list of tokens, not {kind}")
    document = Document(name)
    blocks = text_blocks(text, document) if isinstance(text, str) else token_blocks(text, document)
    return list(blocks) or [Block(document, 0, "")]


def _blocks_to_search(text: Text, word: str | int) -> list[Block]:
    """Context stays inside a block, so the word at an offset needs no other."""
    if not isinstance(word, str | int):
        raise WsddbError(f"the word must be a string or a character offset, not {word!r}")
    blocks = blocks_of(text, "text")
    return blocks if isinstance(word, str) else [b for b in blocks if b.start <= word][-1:]
