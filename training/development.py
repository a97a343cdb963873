"""The development set: real lines, drawn by token, with model-labelled senses.

`development.tsv` holds only positions and labels. A file is one of the folder of present-day text,
or one of NLTK's; a line counts from 1, and is a paragraph. A label is some sense keys, `none` for a
name or other word with no sense, or `unlisted` for an ordinary use that no listed sense fits.

The part `fit` is for fitting weights, and `choose` for choosing between designs. The part `common`
has only frequent words that the parser read rightly, so it serves for senses but not for readings.
The part `doubtful` has words whose reading was in doubt, and serves for readings alone.
"""

from __future__ import annotations

import csv
import lzma
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import wsddb
from wsddb.document import Block, Document
from wsddb.lexicons.inventory import Inventory
from wsddb.resources import nltk_corpus

LABELS = Path(__file__).with_name("development.tsv")

Labels = dict[int, list[str]]
"""By the word's offset in its paragraph."""


class Gold(NamedTuple):
    """An analysed block of raw text, and what is known of some of its words."""

    block: Block
    senses: dict[int, tuple[int, ...]]
    """By the word's offset. A word with no sense has none."""


def development(
    database: wsddb.Database, folder: Path, parts: Collection[str], encode: bool
) -> list[Gold]:
    blocks, labels = zip(*paragraphs(folder, parts), strict=True)
    with database.store.read() as connection:
        keys = (key for some in labels for label in some.values() for key in label)
        sense_of = Inventory.of(connection).resolve(connection, keys)
    analysed = database.analyse(replace(block, needs_vectors=encode) for block in blocks)
    return [
        Gold(block, {at: tuple(filter(None, map(sense_of.get, keys))) for at, keys in some.items()})
        for block, some in zip(analysed, labels, strict=True)
    ]


def labelled_lines() -> set[tuple[str, int]]:
    with LABELS.open(encoding="utf-8") as rows:
        return {(row["file"], int(row["line"])) for row in csv.DictReader(rows, delimiter="\t")}


def paragraphs(folder: Path, parts: Collection[str]) -> Iterator[tuple[Block, Labels]]:
    labels: dict[tuple[str, int], Labels] = defaultdict(dict)
    with LABELS.open(encoding="utf-8") as rows:
        for row in csv.DictReader(rows, delimiter="\t"):
            if row["part"] in parts:
                labels[row["file"], int(row["line"])][int(row["start"])] = row["label"].split()
    for file, places in groupby(labels, lambda place: place[0]):
        lines = _text(folder, file).split("\n")
        for _, line in places:
            yield Block(Document(f"{file}:{line}"), 0, lines[line - 1]), labels[file, line]


def _text(folder: Path, file: str) -> str:
    if file.startswith("nltk:"):
        corpus, _, name = file.removeprefix("nltk:").partition("/")
        return (nltk_corpus(corpus) / name).read_bytes().decode("latin-1")
    return lzma.decompress((folder / file).read_bytes()).decode()
