"""Check the written examples, and make their features and vectors again.

python -m training.build_examples [--disputed FILE]

What is worked out for a sentence is kept in the cache folder, so only new ones cost time.
"""

from __future__ import annotations

import lzma
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby, islice
from pathlib import Path
from typing import Any

import numpy as np
import typer
from safetensors.numpy import save
from tqdm import tqdm

import wsddb
from wsddb.analysis.analyser import ANALYSER_VERSION, Analyser
from wsddb.analysis.features import LEVELS
from wsddb.encoder.model import EXAMPLES, Manifest, model_folder, quantise
from wsddb.encoder.preparing import prepare
from wsddb.lexicons import written
from wsddb.lexicons.examples import centroid, example_features, example_vectors, passages
from wsddb.lexicons.inventory import load_vocabulary
from wsddb.lexicons.written import WrittenSense
from wsddb.resources import cache_folder, parser_model
from wsddb.storage import lexicons
from wsddb.workers.schedule import cores_to_use

AT_ONCE = 2000
MARGIN = 0.08
"""An example is disputed if its cosine with another group's sense is this much above its own."""


def remembered(kind: str, items: Sequence[Any], make: Callable[[list[Any]], Iterable[Any]]) -> dict:
    with sqlite3.connect(cache_folder() / "examples.sqlite", timeout=600) as cache:
        cache.execute("CREATE TABLE IF NOT EXISTS made (kind, item, value)")
        known = dict(cache.execute("SELECT item, value FROM made WHERE kind = ?", [kind]))
        missing = [item for item in dict.fromkeys(items) if repr(item) not in known]
        for first in tqdm(range(0, len(missing), AT_ONCE), kind, mininterval=10):
            some = missing[first : first + AT_ONCE]
            made = dict(zip(map(repr, some), make(some), strict=True))
            cache.executemany(
                "INSERT INTO made VALUES (?, ?, ?)", [(kind, *m) for m in made.items()]
            )
            cache.commit()
            known |= made
    return {item: known[repr(item)] for item in items}


def encoded(texts: Sequence[str], threads: int) -> dict[str, np.ndarray]:
    def encode(some: list[str]) -> Iterable[bytes]:
        return (vector.astype(np.float16).tobytes() for vector in example_vectors(some, threads))

    found = remembered(Manifest.read().identity, texts, encode)
    return {
        text: np.frombuffer(vector, np.float16).astype(np.float32) for text, vector in found.items()
    }


def write_features(analyser: Analyser, senses: list[WrittenSense]) -> None:
    items = [(s.lemma, s.pos, text) for s in senses for text in s.examples]
    kind = f"{ANALYSER_VERSION} {tuple(LEVELS)}"
    found = remembered(kind, items, lambda some: example_features(analyser, some))
    lines = (
        "\t".join(
            [
                s.key,
                str(len(s.examples)),
                *sorted(f for e in s.examples for f in found[s.lemma, s.pos, e].split()),
            ]
        )
        for s in senses
        if s.examples
    )
    (written.FOLDER / written.FEATURES).write_bytes(lzma.compress("\n".join(lines).encode()))


def disputes(
    senses: list[WrittenSense], vectors: dict[str, np.ndarray], centroids: np.ndarray, made_of: list
) -> Iterable[str]:
    """The examples that, left out of their own sense, look more like one of another group."""
    rows = iter(range(len(senses)))
    for _, some in groupby(senses, lambda sense: (sense.lemma, sense.pos)):
        word = list(islice(rows, len(list(some))))
        for own in word:
            others = [i for i in word if senses[i].group not in (senses[own].group, "-")]
            for example in senses[own].examples if others and not senses[own].is_no_sense else ():
                rest = [(vectors[text], worth) for text, worth in made_of[own] if text != example]
                home = centroid(*map(np.array, zip(*rest, strict=True))) @ vectors[example]
                cosines = centroids[others] @ vectors[example]
                if cosines.max() > home + MARGIN:
                    rival = senses[others[cosines.argmax()]]
                    yield f"{cosines.max() - home:.2f}\t{senses[own].key}\t{rival.key}\t{example}\n"


def main(db: str | None = None, disputed: Path | None = None, workers: int | None = None) -> None:
    """DISPUTED gets the examples to read again. Run `wsddb init` afterwards to store the rest."""
    senses = list(written.read_written(written.files()))
    with wsddb.open(db) as database, database.store.read() as connection:
        vocabulary = load_vocabulary(connection)
        if faults := list(written.faults(connection, vocabulary, senses)):
            raise SystemExit("\n".join(faults))
        ids = lexicons.sense_ids(connection, [sense.key for sense in senses])
        definitions = {
            s.key: s.definition for s in lexicons.describe(connection, [*ids.values()]).values()
        }
    for sense in senses:  # the database may not have the newest words yet
        vocabulary.entries[sense.pos].setdefault(sense.lemma, -1)
    write_features(Analyser(vocabulary, parser_model()), senses)

    prepare()
    senses = [sense for sense in senses if sense.examples or not sense.is_no_sense]
    made_of = [
        passages(s.lemma, s.definition or definitions.get(s.key, ""), s.examples) for s in senses
    ]
    vectors = encoded([text for some in made_of for text, _ in some], cores_to_use(workers))
    centroids = np.array(
        [
            centroid(np.array([vectors[t] for t, _ in some]), [w for _, w in some])
            for some in made_of
        ]
    )
    packed, steps = quantise(centroids)
    keys = np.frombuffer(" ".join(sense.key for sense in senses).encode(), np.uint8)
    (model_folder() / EXAMPLES).write_bytes(save({"keys": keys, "packed": packed, "steps": steps}))
    if disputed:
        disputed.write_text(
            "".join(disputes(senses, vectors, centroids, made_of)), encoding="utf-8"
        )


if __name__ == "__main__":
    typer.run(main)
