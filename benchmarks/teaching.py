"""Teach 1, 5 and 20 uses of each word, and score the taught sentences and the others.

python -m benchmarks.teaching TEXT_FOLDER [--db DATABASE]

The words are the development set's commonest ambiguous ones, and Senseval's four (Leacock, Towell
and Voorhees; Bruce and Wiebe). Half of a word's uses may be taught, and the rest are scored. The
lessons are forgotten again after each trial.
"""

import json
import random
import sys
import tempfile
from collections import Counter, defaultdict
from copy import copy
from dataclasses import replace
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import typer

import wsddb
from training.development import development
from wsddb.document import Block, Document
from wsddb.evidence.snapshot import Snapshot
from wsddb.formats import write_rows
from wsddb.learn.nltk_corpora import senseval_tokens
from wsddb.lexicons.inventory import Inventory
from wsddb.resources import open_nltk_corpus
from wsddb.tagging.methods import TagOptions
from wsddb.tagging.tagger import Tagger
from wsddb.workers.schedule import gather

# Model-labelled: the WordNet senses that match each of Senseval's labels. The first is taught.
SENSEVAL = {
    "line%1:": {
        "division": "09:00::",
        "cord": "06:00::",
        "formation": "14:01:: 14:03::",
        "phone": "06:07:: 06:01::",
        "product": "06:08::",
        "text": "10:02:: 10:06::",
    },
    "interest%1:": {
        "interest_1": "09:00::",
        "interest_2": "07:02::",
        "interest_3": "04:01::",
        "interest_4": "07:01:: 14:00::",
        "interest_5": "21:03::",
        "interest_6": "21:00::",
    },
    "serve%2:": {
        "SERVE10": "34:00:: 34:01::",
        "SERVE12": "33:00:: 41:13::",
        "SERVE2": "42:03:: 42:01::",
        "SERVE6": "41:00::",
    },
    "hard%": {
        "HARD1": "3:00:06:: 5:00:00:bad:00",
        "HARD2": "5:00:01:effortful:00 3:00:02:: 5:00:00:strong:00",
        "HARD3": "3:00:01::",
    },
}
WORDS, SENSEVAL_USES, SIZES, LARGE = 60, 600, (1, 5, 20), 100
CORPUS = "teaching benchmark"
COLUMNS = ("words", "taught", "lessons", "taught right", "before", "after", "worst large word")


class Use(NamedTuple):
    block: Block
    start: int
    keys: list[str]


def development_uses(db, golds):
    """Of the words with most uses outside their commonest sense."""
    uses = defaultdict(list)
    with db.store.read() as connection:
        senses = (sense for gold in golds for some in gold.senses.values() for sense in some)
        described = Inventory.of(connection).describe(connection, senses)
    for block, labels in golds:
        for start, senses in labels.items():
            if senses and "_" not in (first := described[senses[0]]).lemma:
                uses[first[1:3]].append(Use(block, start, [described[s].key for s in senses]))

    def variety(some):
        return len(some) - max(Counter(use.keys[0] for use in some).values())

    return sorted(uses.values(), key=variety, reverse=True)[:WORDS]


def senseval_uses(db, stem):
    instances = list(open_nltk_corpus("senseval").instances(f"{stem.partition('%')[0]}.pos"))
    uses = []
    for number, instance in enumerate(random.Random(0).sample(instances, SENSEVAL_USES)):
        tokens = senseval_tokens(instance)
        block = Block(Document(str(number)), 0, " ".join(tokens), needs_vectors=True)
        start = sum(len(token) + 1 for token in tokens[: instance.position])
        keys = [stem + rest for rest in SENSEVAL[stem][instance.senses[0]].split()]
        uses.append(Use(block, start, keys))
    analysed = db.analyse(use.block for use in uses)
    return [use._replace(block=block) for use, block in zip(uses, analysed, strict=True)]


def are_right(db, uses):
    """Tags copies of blocks that are analysed already, since lessons do not change that step."""
    copies = {
        id(block): replace(
            block, sentences=[replace(s, words=list(map(copy, s.words))) for s in block.sentences]
        )
        for block, _, _ in uses
    }
    with db.store.read() as connection:
        list(Tagger(connection, Snapshot.of(connection), TagOptions()).tag(gather(copies.values())))
    return [
        any(tag.start == start and tag.sense_key in keys for tag in copies[id(block)].tags)
        for block, start, keys in uses
    ]


def by_word(db, words):
    right = iter(are_right(db, [use for uses in words for use in uses]))
    return [[next(right) for _ in uses] for uses in words]


def teach(db, uses):
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "lessons.jsonl")
        rows = (
            {"text": block.slice(first, last), "start": start - first, "sense_key": keys[0]}
            for block, start, keys in uses
            for first, last in [(s.words[0].start, s.words[-1].end) for s in block.sentences]
            if first <= start < last
        )
        table.write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
        db.teach_table(table, corpus=CORPUS)


def trials(db, words, seed=0):
    """Gives a name, the lessons and the uses to score for each trial, while it is taught."""
    shuffled = [random.Random(seed).sample(uses, len(uses)) for uses in words]
    pools, tests = [uses[::2] for uses in shuffled], [uses[1::2] for uses in shuffled]
    errors = [
        [use for use, is_right in zip(pool, right, strict=True) if not is_right]
        for pool, right in zip(pools, by_word(db, pools), strict=True)
    ]
    before = by_word(db, tests)
    for kind, sources in (("errors", errors), ("random uses", pools)):
        for size in SIZES:
            lessons = [use for uses in sources for use in uses[:size]]
            teach(db, lessons)
            try:
                yield f"{size} {kind}", lessons, tests, before
            finally:
                db.forget(CORPUS)


def figures(db, lessons, tests, before):
    pairs = [(mean(a), mean(b), len(a)) for a, b in zip(before, by_word(db, tests), strict=True)]
    worst = min((new - old for old, new, size in pairs if size >= LARGE), default=0)
    shares = mean(are_right(db, lessons)), *(mean(pair[i] for pair in pairs) for i in (0, 1)), worst
    return len(lessons), *(f"{100 * share:.1f}" for share in shares)


def main(text: Path, db: str | None = None):
    with wsddb.open(db) as database:
        golds = development(database, text, ["fit", "choose"], True)
        sets = {
            "development": development_uses(database, golds),
            "Senseval": [senseval_uses(database, stem) for stem in SENSEVAL],
        }
        rows = [
            (name, taught, *figures(database, *trial))
            for name, words in sets.items()
            for taught, *trial in trials(database, words)
        ]
    write_rows(COLUMNS, rows, "table", sys.stdout)


if __name__ == "__main__":
    typer.run(main)
