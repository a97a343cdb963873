"""The development set: real lines, drawn by token, with model-labelled senses.

`development.tsv` holds only positions and labels. A file is one of the folder of present-day text,
or one of NLTK's; a line counts from 1, and is a paragraph. A label is some sense keys, `none` for a
name or other word with no sense, or `unlisted` for an ordinary use that no listed sense fits.
"""

from __future__ import annotations

import csv
import lzma
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from wsddb.document import Block, Document
from wsddb.resources import nltk_corpus

LABELS = Path(__file__).with_name("development.tsv")
NO_SENSE = ("none", "unlisted")

Labels = dict[int, tuple[str, ...]]
"""By the word's offset in its paragraph."""


def paragraphs(folder: Path, part: str) -> Iterator[tuple[Block, Labels]]:
    """`part` is `fit`, for fitting weights, or `choose`, for choosing between designs."""
    labels: dict[tuple[str, int], Labels] = defaultdict(dict)
    with LABELS.open(encoding="utf-8") as rows:
        for row in csv.DictReader(rows, delimiter="\t"):
            if row["part"] == part:
                labels[row["file"], int(row["line"])][int(row["start"])] = tuple(
                    row["label"].split()
                )
    for file, places in groupby(labels, lambda place: place[0]):
        lines = _text(folder, file).split("\n")
        for _, line in places:
            yield Block(Document(f"{file}:{line}"), 0, lines[line - 1]), labels[file, line]


def _text(folder: Path, file: str) -> str:
    if file.startswith("nltk:"):
        corpus, _, name = file.removeprefix("nltk:").partition("/")
        return (nltk_corpus(corpus) / name).read_bytes().decode("latin-1")
    return lzma.decompress((folder / file).read_bytes()).decode()
