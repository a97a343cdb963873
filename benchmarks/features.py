"""Time teaching, lexicons and the workbench through each interface, on a small and a large corpus.

python benchmarks/features.py DATABASE [--words 100000]

DATABASE is a SQLite file or a Postgres URL. What is added to it is taken out again. The command
line is timed as a whole process, and Python and HTTP with their models loaded.
"""

import argparse
import csv
import os
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from measuring import WSDDB, timed
from speed import SENTENCE, Bench
from web import served

import wsddb
from wsddb.formats import write_rows

WORD, SENSE, CORPUS, LESSONS = "man", "man%1:18:03::", "timed", "timed lessons"
LESSON = {"text": "No man can know.", "word": WORD, "sense_key": SENSE, "corpus": LESSONS}


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def table(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def features(db, http, text, folder, size):
    """For each: its name, its command, its call, its request, and what undoes it."""

    def get(path, **query):
        return lambda: http.get(path, params={"limit": 40, **query}).raise_for_status()

    def forget(corpus):
        return partial(db.forget, corpus)

    save = "tag", "-i", text, "--save", CORPUS, "--to=jsonl"
    yield "tag --save", save, partial(db.save_tags, text, CORPUS), None, forget(CORPUS)
    db.save_tags(text, CORPUS)
    uses, options = (WORD, "--corpus", CORPUS), {"word": WORD, "corpus": CORPUS, "limit": 40}
    for name, more in [("concordance", {"sort": "left"}), ("induce", {})]:
        command = name, *uses, *(f"--{option}={value}" for option, value in more.items())
        call = partial(getattr(db, name), **options, **more)
        yield name, command, call, get(f"/{name}", **options, **more), None
    both = [CORPUS, "semcor"]
    call = partial(db.compare, *both, limit=40)
    yield "compare", ("compare", *both), call, get("/compare", corpus=both), None

    command = "teach", LESSON["text"], WORD, SENSE, "--corpus", LESSONS
    request = partial(http.post, "/lessons", json=LESSON)
    teach = partial(db.teach, **LESSON)
    yield "teach", command, teach, lambda: request().raise_for_status(), forget(LESSONS)

    columns, rows = db.concordance(WORD, CORPUS, pos="n", limit=size // 1000).as_rows()
    corrected = ([*row[:5], SENSE, *row[6:]] for row in rows)
    file = table(folder / "lessons.csv", [columns, *corrected])
    call = partial(db.teach_table, file, corpus=LESSONS)
    yield "teach -i", ("teach", "-i", file, "--corpus", LESSONS), call, None, forget(LESSONS)

    known = db.sql("SELECT lemma, pos, definition FROM v_senses LIMIT :n", n=size // 100)
    file = table(folder / "timed.csv", [known.columns, *known])
    remove = partial(db.lexicon_remove, "timed")
    yield "lexicon add", ("lexicon", "add", file), partial(db.lexicon_add, file), None, remove
    db.forget(CORPUS)


def measure(db, http, text, folder, size):
    for name, command, call, request, undo in features(db, http, text, folder, size):
        whole, memory = timed(*WSDDB, *command)
        warm = []
        for work in (call, request):
            if undo and work:
                undo()
            db.tag(SENTENCE)
            http.post("/tag", json={"text": SENTENCE}).raise_for_status()
            warm.append(work and seconds(work))
        if undo:
            undo()
        yield name, size, whole, round(memory), *warm


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database")
    parser.add_argument("--words", type=int, default=100_000)
    args = parser.parse_args()
    os.environ["WSDDB_DB"], rows = args.database, []
    with tempfile.TemporaryDirectory() as name, wsddb.open() as db, served(None) as http:
        bench = Bench(Path(name), args.words, None)
        db.induce("bank", "semcor")
        http.get("/induce", params={"word": "bank", "corpus": "semcor"}).raise_for_status()
        for share in (0.1, 1):
            text, words = bench.text(share)
            rows += measure(db, http, text, Path(name), words)
    columns = "feature", "words", "command, s", "MB", "Python, s", "HTTP, s"
    write_rows(columns, rows, "table", sys.stdout)


if __name__ == "__main__":
    main()
