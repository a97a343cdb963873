"""Measure the workbench. Each part adds corpora to the database, so give it a copy.

python benchmarks/workbench.py purity DATABASE
python benchmarks/workbench.py speed DATABASE SAVED_CORPUS...
python benchmarks/workbench.py fit DATABASE SAVED_CORPUS...
python benchmarks/workbench.py cues DATABASE SAVED_CORPUS...
"""

import argparse
import statistics
import sys
import tempfile
import time
from collections import Counter, defaultdict
from functools import partial
from pathlib import Path
from xml.sax.saxutils import escape

from sqlalchemy import text

import wsddb
from wsddb.document import letters
from wsddb.formats import write_rows
from wsddb.learn.nltk_corpora import senseval_tokens
from wsddb.progress import SILENT
from wsddb.query.induction import FITS, known_senses, partition
from wsddb.query.scope import find_target
from wsddb.resources import open_nltk_corpus
from wsddb.storage import bulk, documents, tables, uses
from wsddb.storage.sentences import sentences_by_id
from wsddb.storage.verb_clusters import VerbSet
from wsddb.verbs.associations import Associations
from wsddb.verbs.clustering import find_senses
from wsddb.verbs.contexts import Occurrence
from wsddb.verbs.cues import LIGHT_VERBS, propose_cues
from wsddb.verbs.rules import Rules
from wsddb.verbs.senses import propose

SENSEVAL = {"hard": "a", "interest": "n", "line": "n", "serve": "v"}
LARGE, LARGE_WORDS = "replicated", 10_000_000
TIMED_WORDS = ("bank", "market", "make", "be")
PAGE = 50


def purity_of(pairs):
    """The share of uses that have the commonest label of their cluster."""
    labels = defaultdict(Counter)
    for cluster, label in pairs:
        labels[cluster][label] += 1
    return sum(max(some.values()) for some in labels.values()) / len(pairs)


def save_senseval(db, word):
    """Save a word's instances without their labels, and give each one's label and context by id."""
    labels, parts = {}, [f'<corpus><lexelt item="{word}.{SENSEVAL[word]}">']
    for number, instance in enumerate(open_nltk_corpus("senseval").instances(f"{word}.pos")):
        plain, place = senseval_tokens(instance), instance.position
        sides = letters("".join(plain[:place])), letters("".join(plain[place + 1 :]))
        tokens = list(map(escape, plain))
        tokens[place] = f"<head>{tokens[place]}</head>"
        labels[id_ := f"{word}.{number}"] = instance.senses[0], *sides
        parts.append(f'<instance id="{id_}"><context>{" ".join(tokens)}</context></instance>')
    if word not in [size.corpus for size in db.corpora()]:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, f"{word}.xml")
            file.write_text("\n".join([*parts, "</lexelt></corpus>"]), encoding="utf-8")
            for failure in db.save_tags(file, word, wsddb.ReadOptions("senseval")).failures:
                raise failure
    return labels


def purity(db, _args):
    yield "word", "instances", "labels", "commonest label", "clusters", "purity", "seconds"
    for word, pos in SENSEVAL.items():
        labels = save_senseval(db, word)
        start = time.perf_counter()
        found = db.induce(word, word, pos=pos)
        seconds = time.perf_counter() - start
        # A context may hold other uses of the word. They are clustered, but have no label.
        pairs = [
            (line.cluster, label)
            for line in found.lines
            for label, before, after in [labels[line.document]]
            if before.endswith(letters(line.left)) and after.startswith(letters(line.right))
        ]
        baseline = purity_of([(0, label) for _, label in pairs])
        sizes = len(pairs), len({label for _, label in pairs})
        yield word, *sizes, baseline, len(found), purity_of(pairs), seconds


def replicate(db, sources):
    """Copy saved corpora's rows, all but their relations, into one of ten million words."""
    copied = ("sentences", "words", "word_senses", "word_vectors")
    with db.store.write() as connection, bulk.keys_checked_last(connection, copied):
        ids = ", ".join(str(documents.require_corpus(connection, name).id) for name in sources)
        corpus = documents.add_corpus(connection, LARGE, automatic=True)
        own = f"SELECT id FROM documents WHERE corpus_id IN ({ids})"
        words, first = connection.execute(
            text(f"SELECT SUM(word_count), MIN(id) FROM documents WHERE id IN ({own})")
        ).one()
        in_own = f"SELECT id FROM sentences WHERE document_id IN ({own})"
        first_sentence = connection.scalar(text(f"SELECT MIN(id) FROM ({in_own}) AS own"))
        for copy in range(-(-LARGE_WORDS // int(words))):
            document = bulk.next_id(connection, tables.documents) - first
            sentence = bulk.next_id(connection, tables.sentences) - first_sentence
            place = {"corpus_id": str(corpus.id), "origin": f"origin || ' {copy}'"}
            of_word = {"sentence_id": f"sentence_id + {sentence}"}, f"sentence_id IN ({in_own})"
            for name, changed, condition in [
                ("documents", {"id": f"id + {document}", **place}, f"id IN ({own})"),
                (
                    "sentences",
                    {"id": f"id + {sentence}", "document_id": f"document_id + {document}"},
                    f"id IN ({in_own})",
                ),
                *((name, *of_word) for name in copied[1:]),
            ]:
                table = tables.metadata.tables[name]
                values = ", ".join(changed.get(c.name, c.name) for c in table.columns)
                order = ", ".join(f"{name}.{c.name}" for c in table.primary_key)
                connection.exec_driver_sql(
                    f"INSERT INTO {name} SELECT {values} FROM {name} "
                    f"WHERE {condition} ORDER BY {order}"
                )
    if not db.store.file:  # as autovacuum would within minutes
        with db.store.read() as connection:
            connection.rollback()
            connection.execution_options(isolation_level="AUTOCOMMIT")
            connection.exec_driver_sql("VACUUM ANALYZE")


def first_page_ms(db, ask, repeats):
    times = []
    for _ in range(repeats):
        with db.store.write():  # a write makes the database forget the orders that it has kept
            pass
        db.corpora()
        start = time.perf_counter()
        ask()
        times.append(time.perf_counter() - start)
    return round(1000 * statistics.median(times))


def speed(db, args):
    if LARGE not in [size.corpus for size in db.corpora()]:
        replicate(db, args.corpora)
    orders = [{}, *({"sort": sort} for sort in ("left", "right", "confidence", "unusual"))]
    yield "word", "uses", "text", "left", "right", "confidence", "unusual", "like", "next page"
    for word in TIMED_WORDS:
        ask = partial(db.concordance, word, LARGE, limit=PAGE)
        page = ask()
        like = {"like": f"{page[0].left}[{page[0].text}]{page[0].right}"}
        times = [first_page_ms(db, partial(ask, **o), args.repeats) for o in [*orders, like]]
        start = time.perf_counter()
        ask(**like, offset=PAGE)
        yield word, page.total, *times, round(1000 * (time.perf_counter() - start))


def ambiguous_words(db, corpora, pos, most):
    """The commonest in the corpora of those whose commonest saved tag has under 80% of uses."""
    tags = defaultdict(Counter)
    for corpus in corpora:
        query = "SELECT lemma, sense_key, count FROM v_corpus_senses WHERE corpus = :c AND pos = :p"
        for lemma, key, count in db.sql(query, c=corpus, p=pos):
            tags[lemma][key] += count
    mixed = [
        w for w, n in tags.items() if max(n.values()) < 0.8 * n.total() and w not in LIGHT_VERBS
    ]
    return sorted(mixed, key=lambda word: (-tags[word].total(), word))[:most]


def fit(db, args):
    """Whether a cluster is called new: as things are, and with its sense's group hidden."""
    rows = []
    for pos in "nv":
        for word in ambiguous_words(db, args.corpora, pos, 50):
            found = db.induce(word, args.corpora, pos=pos)
            with db.store.read() as connection:
                scope = find_target(connection, word, args.corpora, pos).scope
                centroids = partition(connection, scope, None, SILENT).centroids
                senses, vectors = known_senses(connection, scope.lemma, SILENT)
            for cluster, centroid in zip(found, centroids, strict=True):
                tags = Counter(x.sense_key for x in found.lines if x.cluster == cluster.number)
                key, times = tags.most_common(1)[0]
                if key not in (None, "none") and times >= 0.7 * cluster.size:
                    group = next(sense.group for sense in senses if sense.key == key)
                    rivals = [
                        vector @ centroid
                        for sense, vector in zip(senses, vectors, strict=True)
                        if sense.group != group and sense.pos == pos
                    ]
                    rows.append((cluster.is_new, max(rivals, default=0) < FITS))
    yield "clusters", "called new", "called new without their sense"
    yield len(rows), *(sum(column) / len(rows) for column in zip(*rows, strict=True))


def cues(db, args):
    """The purity of the 1999 method's tags against the saved ones, by where the cues came from."""
    yield "verb", "commonest tag", "cues from nouns", "purity", "cues from clusters", "purity"
    rows, corpora = [], tuple(args.corpora)
    for verb in ambiguous_words(db, corpora, "v", 20):
        with db.store.read() as connection:
            associations = Associations(connection, corpora=corpora)
            scope = find_target(connection, verb, corpora, "v").scope._replace(lemma=verb)
            places = uses.places(connection, scope)
            tags, sentences = uses.at(connection, scope, places), [id_ for id_, _ in places]
            keys = [tags[place].sense_key for place in places]
            by_id = sentences_by_id(connection, sentences)
            occurrences = [Occurrence(by_id[id_], position) for id_, position in places]
            row = [verb, baseline := purity_of([(0, key) for key in keys])]
            for proposed in (
                propose_cues(associations, verb),
                propose(associations, verb, SILENT),
            ):
                score = baseline
                if len(proposed) > 1:
                    clusters = find_senses(associations, VerbSet(verb, tuple(proposed)))
                    choices = Rules(associations).make("grown", clusters).choose(occurrences)
                    score = purity_of([(c.sense, k) for c, k in zip(choices, keys, strict=True)])
                row += [" ".join(proposed), score]
        rows.append(row)
    yield from rows
    columns = list(zip(*rows, strict=True))
    yield "mean", *(statistics.mean(c) if i % 2 == 0 else "" for i, c in enumerate(columns[1:]))


def main():
    parts = {part.__name__: part for part in (purity, speed, fit, cues)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("database", help="a path or URL")
    parser.add_argument("corpora", nargs="*", help="saved with the default method")
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    with wsddb.open(args.database, workers=1) as db:
        columns, *rows = parts[args.part](db, args)
    write_rows(columns, rows, "table", sys.stdout)


if __name__ == "__main__":
    main()
