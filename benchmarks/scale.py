"""How memory and time grow with the input and the database. Each measure runs alone.

python benchmarks/scale.py stream DATABASE [--words 3000000] [--shape one many]
python benchmarks/scale.py growth DATABASE [--times 10] [--scratch NEW_POSTGRES_URL]
python benchmarks/scale.py postgres NEW_POSTGRES_URL [--documents 352] [--words 100000]
python benchmarks/scale.py writer DATABASE [--words 200000]

DATABASE is left as it was. A Postgres database that is named is made, and left for you to drop.
"""

import argparse
import filecmp
import shutil
import statistics
import sys
import tempfile
import time
from contextlib import closing
from itertools import chain
from pathlib import Path

import psutil
from measuring import WSDDB, timed

import wsddb
from wsddb.formats import write_rows
from wsddb.learn.nltk_corpora import nltk_texts
from wsddb.resources import nltk_corpus
from wsddb.storage import Store
from wsddb.storage.maintenance import copy_database
from wsddb.storage.tables import metadata

WORDS_PER_FILE = 500
DOCUMENT_TABLES = ("documents", "sentences", "words", "word_senses", "relations")
PADDED_IDS = ("id", "document_id", "sentence_id")
PADDED_TEXT = ("origin", "path", "lemma", "head_lemma", "clue", "noun")


def prose(words):
    """Real text with no repeats, in pieces of about WORDS_PER_FILE words."""
    piece, size = [], 0
    for _, text in chain.from_iterable(map(nltk_texts, ("reuters", "brown", "gutenberg"))):
        for paragraph in text.replace("\r\n", "\n").split("\n\n"):
            piece.append(paragraph)
            size += len(paragraph.split())
            if size >= WORDS_PER_FILE:
                yield "\n\n".join(piece)
                piece, size, words = [], 0, words - size
                if words <= 0:
                    return
    sys.exit("the corpora do not hold so many words")


def save(pieces, path, shape="one"):
    if shape == "one":
        path.write_text("\n\n".join(pieces), encoding="utf-8")
        return path
    path.mkdir()
    for number, piece in enumerate(pieces):
        (path / f"{number:06}.txt").write_text(piece, encoding="utf-8")
    return path


def stream(options, folder):
    """Tag all the words and every tenth piece of them. Targets: 1.2 in memory and 11 in time."""
    pieces = list(prose(options.words))
    yield "files", "words", "seconds", "MB", "time ratio", "memory ratio"
    for shape in options.shape:
        first = None
        for some in (pieces[::10], pieces):
            path = save(some, folder / f"{shape}{len(some)}", shape)
            tag = "tag", "-i", path, "--to=jsonl", "--method", options.method
            seconds, memory = timed(*WSDDB, *tag, "--db", options.database)
            first = first or (seconds, memory)
            words = sum(len(piece.split()) for piece in some)
            yield shape, words, seconds, round(memory), seconds / first[0], memory / first[1]


def growth(options, folder):
    """Ingest one more document before and after the database is enlarged. Target: 1.5.

    It is timed as a command, and with the parser loaded already, where start-up cannot flatter it.
    """
    location = options.scratch or folder / "grown.sqlite"
    with wsddb.open(options.database) as source, closing(Store(location)) as target:
        if source.store.file and target.file:
            source.close()
            shutil.copyfile(source.store.file, target.file)
        else:
            copy_database(source.store, target)
    files = sorted(nltk_corpus("semcor").rglob("br-a*.xml"))[: options.repeats + 1]
    yield "stored words", "command ms", "loaded ms", "command ratio", "loaded ratio"
    with wsddb.open(location, workers=1) as db:
        first = None
        for times in (1, options.times):
            pad(db.store, times)
            words = sum(size.words for size in db.corpora())
            loaded = statistics.median([ingest_ms(db, file) for file in files][1:])
            db.forget("more")
            ingest = *WSDDB, "ingest", "--corpus=more", "--db", location
            command = statistics.median(1000 * timed(*ingest, file)[0] for file in files[1:])
            db.forget("more")
            first = first or (command, loaded)
            yield words, round(command), round(loaded), command / first[0], loaded / first[1]


def ingest_ms(db, file):
    start = time.perf_counter()
    assert db.ingest(file, "more").added == 1
    return 1000 * (time.perf_counter() - start)


def pad(store, times):
    """Multiply the documents and the counts in SQL, which takes a fraction of parsing's time.

    Each copy gets lemmas of its own, which sort among the real ones. So the tables of counts grow
    in proportion too: faster than they would on real text.
    """
    sums = [name for name in metadata.tables if name.endswith("_counts")]
    with store.write() as connection:
        for name in (*DOCUMENT_TABLES, *sums) if times > 1 else ():
            columns = metadata.tables[name].columns.keys()
            values = [
                f"t.{c} + n * 100000000" if c in PADDED_IDS
                else f"t.{c} || '~' || n" if c in PADDED_TEXT
                else f"t.{c}"
                for c in columns
            ]  # fmt: skip
            if set(columns) & {*PADDED_IDS, *PADDED_TEXT}:
                copies = " UNION ALL ".join(f"SELECT {n} AS n" for n in range(1, times))
                connection.exec_driver_sql(
                    f"INSERT INTO {name} ({', '.join(columns)}) "
                    f"SELECT {', '.join(values)} FROM ({copies}) AS copies CROSS JOIN {name} t"
                )


def writer(options, folder):
    """How many workers the one process that reads, scores and stores could keep busy."""
    warm, text = (save(prose(n), folder / f"{n}.txt") for n in (options.words // 5, options.words))
    yield "work", "writer's CPU s", "workers' CPU s", "workers kept busy"
    with wsddb.open(options.database) as db:
        db.keep_workers()
        for name, work in (("ingest", db.ingest), ("tag --save", db.save_tags)):
            work(warm, "warm")
            db.forget("warm")
            before = cpu_seconds()
            work(text, "more")
            own, workers = (now - then for now, then in zip(cpu_seconds(), before, strict=True))
            db.forget("more")
            yield name, own, workers, workers / own


def cpu_seconds():
    return time.process_time(), sum(sum(p.cpu_times()[:2]) for p in psutil.Process().children())


def postgres(options, folder):
    """Build from nothing, then tag, on both databases. Target: 1.5."""
    files = sorted(nltk_corpus("semcor").rglob("br-*.xml"))[: options.documents]
    text, columns = save(prose(options.words), folder / "text.txt"), []
    for number, location in enumerate((folder / "local.sqlite", options.url)):
        wordnet, _ = timed(*WSDDB, "init", "--empty", "--db", location)
        semcor, _ = timed(*WSDDB, "ingest", *files, "--corpus=semcor", "--db", location)
        with (folder / f"{number}.jsonl").open("wb") as output:
            tag = "tag", "-i", text, "--to=jsonl", "--method", options.method
            tagging, _ = timed(*WSDDB, *tag, "--db", location, output=output)
        columns.append((wordnet, semcor, wordnet + semcor, tagging))
    if not filecmp.cmp(folder / "0.jsonl", folder / "1.jsonl", shallow=False):
        sys.exit("the two databases gave different tags")
    yield "seconds for", "SQLite", "Postgres", "ratio"
    steps = "WordNet", "SemCor", "the whole build", "tagging (same output)"
    for step, local, shared in zip(steps, *columns, strict=True):
        yield step, local, shared, shared / local


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    measures = parser.add_subparsers(required=True)

    def measure(function, place, **defaults):
        command = measures.add_parser(function.__name__, description=function.__doc__)
        command.set_defaults(measure=function)
        command.add_argument(place)
        for name, default in defaults.items():
            command.add_argument(f"--{name}", default=default, type=type(default))
        return command

    shapes = ["one", "many"]
    measure(stream, "database", words=3_000_000, method="relational").add_argument(
        "--shape", nargs="+", choices=shapes, default=shapes
    )
    measure(growth, "database", times=10, repeats=5, scratch="")
    measure(writer, "database", words=200_000)
    measure(postgres, "url", documents=352, words=100_000, method="relational")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        header, *rows = options.measure(options, Path(folder))
    rounded = [[round(v, 2) if isinstance(v, float) else v for v in row] for row in rows]
    write_rows(header, rounded, "table", sys.stdout)


if __name__ == "__main__":
    main()
