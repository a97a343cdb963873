"""Hide one sense each of 200 words, add it back as a user would, and score it on real lines.

python -m benchmarks.added_senses TEXT_FOLDER DATABASE.sqlite

It works on a copy of the database. A sense comes back with its definition and two of its examples,
and without its share, its counts or its trained vector. The lines are the development set's.
"""

import csv
import random
import shutil
import sqlite3
import sys
import tempfile
from collections import Counter, defaultdict
from contextlib import closing
from pathlib import Path

import typer

import wsddb
from training.development import paragraphs
from wsddb.formats import write_rows
from wsddb.tagging.methods import TagOptions

WORDS, FEWEST_LINES = 200, 2
PARTS = ["fit", "choose"]
SENSES = """
    SELECT s.sense_key, s.lemma, s.pos, s.definition, e.text FROM v_senses s
    JOIN v_examples e ON e.sense_key = s.sense_key AND e.position < 2
    WHERE s.lexicon = 'wordnet-3.0' ORDER BY s.sense_key, e.position
"""


def choose(db, labels):
    """Rows for the lexicon, by key. Each word has lines of the hidden sense, and of another."""
    uses = Counter(keys[0] for some in labels for keys in some.values())
    rows, by_word = defaultdict(list), defaultdict(set)
    for key, lemma, pos, definition, example in db.sql(SENSES):
        if uses[key]:
            rows[key].append((lemma, pos, definition, example))
            by_word[lemma, pos].add(key)
    draw = random.Random(0)
    chosen = [
        draw.choice(enough)
        for keys in by_word.values()
        if len(keys) > 1 and (enough := sorted(k for k in keys if uses[k] >= FEWEST_LINES))
    ]
    return {key: rows[key] for key in draw.sample(chosen, WORDS)}


def hide(file, keys):
    """The senses go to a lemma that no text has."""
    with closing(sqlite3.connect(file)) as connection, connection:
        (id_,) = connection.execute("SELECT MAX(id) + 1 FROM lemmas").fetchone()
        connection.execute("INSERT INTO lemmas VALUES (?, '(hidden)', 'n', 0, 0, 0)", [id_])
        move = "UPDATE senses SET lemma_id = ?, number = ? WHERE sense_key = ?"
        connection.executemany(move, [(id_, *row) for row in enumerate(keys, 1)])


def write_lexicon(file, hidden, examples):
    with file.open("w", encoding="utf-8", newline="") as out:
        writer = csv.writer(out)
        writer.writerow(["key", "lemma", "pos", "definition", "example"])
        for key, rows in hidden.items():
            writer.writerows((f"new-{key}", *row[:3], row[3] * examples) for row in rows)


def scores(db, text, hidden):
    stems = {key.partition(":")[0] for key in hidden}
    lines = [
        (block, own)
        for block, some in paragraphs(text, PARTS)
        if (own := {at: keys for at, keys in some.items() if keys[0].partition(":")[0] in stems})
    ]
    right = given = wanted = 0
    tagged = db.tag_blocks((block for block, _ in lines), TagOptions())
    for block, (_, labels) in zip(tagged, lines, strict=True):
        tags = {start: tag.sense_key for tag in block.tags for start, _ in tag.spans}
        for start, keys in labels.items():
            key = tags.get(start, "")
            is_right = key.startswith("new-") and key.removeprefix("new-") in keys
            right, given = right + is_right, given + key.startswith("new-")
            wanted += is_right or keys[0] in hidden
    shares = right / given, right / wanted, 2 * right / (given + wanted)
    return wanted, *(f"{100 * share:.1f}" for share in shares)


def main(text: Path, database: Path):
    with wsddb.open(database) as db:
        hidden = choose(db, [labels for _, labels in paragraphs(text, PARTS)])
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        copy, lexicon = shutil.copy(database, folder), Path(folder, "mine.csv")
        hide(copy, hidden)
        with wsddb.open(copy) as db:
            for examples in (False, True):
                write_lexicon(lexicon, hidden, examples)
                db.lexicon_add(lexicon)
                rows.append((2 * examples, *scores(db, text, hidden)))
    write_rows(("examples", "lines", "precision", "recall", "F1"), rows, "table", sys.stdout)


if __name__ == "__main__":
    typer.run(main)
