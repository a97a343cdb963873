"""The model-written examples, shares, groups and present-day senses that wsddb carries.

docs/examples.md describes the files. `python -m training.build_examples` makes their features and
vectors, which are shipped so that a first run need not parse and encode them.
"""

from __future__ import annotations

import hashlib
import lzma
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from wsddb.analysis.vocabulary import Vocabulary
from wsddb.encoder.model import Manifest, read_example_vectors
from wsddb.errors import InputError
from wsddb.lexicons.editing import NewLexicon, NewSense, add_lexicon, add_senses
from wsddb.lexicons.examples import is_marked
from wsddb.lexicons.inventory import Inventory, load_vocabulary
from wsddb.storage import Connection, lexicons
from wsddb.storage.bulk import Row
from wsddb.storage.lexicons import NO_SENSE, WORDNET
from wsddb.storage.vectors import as_bytes

FOLDER = Path(__file__).parent / "written"
FEATURES = "features.tsv.xz"
MODERN = "modern"
NOTICE = "Model-written for wsddb, under its licence."


class WrittenSense(NamedTuple):
    key: str
    lemma: str
    pos: str
    share: float
    group: str
    kind_of: str
    """This and the definition are empty unless the sense is of the lexicon `modern`."""
    definition: str
    examples: list[str]
    place: tuple[str, int]
    """Its file and line."""

    @property
    def is_no_sense(self) -> bool:
        return self.key == no_sense_key(self.lemma, self.pos)

    @property
    def has_capitals(self) -> bool:
        """In all its examples, as when a word's uses with no sense are names."""
        marked = [example.partition("[")[2].partition("]")[0] for example in self.examples]
        return bool(marked) and not any(map(str.islower, marked))


def no_sense_key(lemma: str, pos: str) -> str:
    return f"{lemma}%none:{pos}"


def files() -> list[Path]:
    return sorted(FOLDER.glob("*.txt"))


def read_written(paths: Iterable[Path]) -> Iterator[WrittenSense]:
    for path in paths:
        heading: list[str] = []
        for number, line in enumerate(path.read_text(encoding="utf-8").split("\n"), 1):
            try:
                if line.startswith("#"):
                    heading = line[1:].split()
                elif line:
                    lemma, pos = heading
                    key, share, group, *examples = line.split("|")
                    key = no_sense_key(lemma, pos) if key == "none" else key
                    is_modern = f"%{MODERN}:" in key
                    kind_of, definition, *examples = examples if is_modern else ["", "", *examples]
                    facts = float(share), group, kind_of, definition
                    yield WrittenSense(key, lemma, pos, *facts, examples, (path.name, number))
            except ValueError:
                cause = "expected `# lemma pos`, and under it lines of `key|share|group|examples`"
                raise InputError(str(path), cause, number) from None


def faults(
    connection: Connection, vocabulary: Vocabulary, senses: list[WrittenSense]
) -> Iterator[str]:
    """A line for each thing that is wrong with the files, given a database that has WordNet."""
    known = lexicons.sense_ids(connection, [sense.key for sense in senses])
    described = lexicons.describe(connection, list(known.values()))
    synsets = lexicons.synset_ids(connection, sorted({sense.kind_of for sense in senses}))
    keys = Counter(sense.key for sense in senses)
    sentences = Counter((s.lemma, s.pos, e.lower()) for s in senses for e in s.examples)
    for sense in senses:
        found = ["the key is listed twice"] * (keys[sense.key] > 1)
        found += ["the share is no percentage"] * (not 0 <= sense.share <= 100)
        if sense.definition:
            found += ["it is a kind of no WordNet synset"] * (sense.kind_of not in synsets)
            is_own = sense.key.startswith(f"{sense.lemma}%{MODERN}:{sense.pos}:")
        else:
            stored = described.get(known.get(sense.key, 0))
            is_own = sense.is_no_sense or bool(stored and stored[1:3] == (sense.lemma, sense.pos))
        found += ["the key is no sense of this word"] * (not is_own)
        for example in sense.examples:
            if not is_marked(example, sense.lemma, vocabulary):
                found.append(f"no form of the word is in brackets: {example}")
            if sentences[sense.lemma, sense.pos, example.lower()] > 1:
                found.append(f"the word has this example twice: {example}")
        yield from ("{}, line {}: {}".format(*sense.place, fault) for fault in found)


def digest() -> str:
    hashed = hashlib.sha256(Manifest.read().identity.encode())
    for path in sorted(FOLDER.iterdir()):
        hashed.update(path.read_bytes())
    return hashed.hexdigest()[:16]


def is_installed(connection: Connection) -> bool:
    return (
        lexicons.version(connection)[0] == digest() and MODERN in Inventory.of(connection).lexicons
    )


def install_written(connection: Connection) -> None:
    """Store the files' content, in place of any that an earlier release stored."""
    written = list(read_written(files()))
    added = [
        NewSense(s.key, s.lemma, s.pos, s.definition, s.share, s.examples, kind_of=s.kind_of)
        for s in written
        if s.definition
    ]
    add_lexicon(connection, NewLexicon(MODERN, added, NOTICE))
    words = {(s.lemma, s.pos) for s in written if s.is_no_sense}
    add_no_senses(connection, words)

    sense_of = lexicons.sense_ids(connection, [sense.key for sense in written])
    stored = [(sense_of[sense.key], sense) for sense in written if sense.key in sense_of]
    first: dict[tuple[str, str, str], int] = {}
    facts = [
        (id_, s.share, id_ if s.is_no_sense else first.setdefault((s.lemma, s.pos, s.group), id_))
        for id_, s in stored
    ]
    lexicons.change(connection, "senses", ("share", "group_id"), facts)
    names = [(id_, s.has_capitals) for id_, s in stored if s.is_no_sense]
    lexicons.change(connection, "senses", ["capitalised"], names)
    lexicons.delete_examples(
        connection, [NO_SENSE, WORDNET, Inventory.of(connection).lexicons[MODERN]]
    )
    encoder, (keys, vectors) = Manifest.read().identity, read_example_vectors()
    rows: dict[str, list[Row]] = {
        "examples": [(id_, *example) for id_, s in stored for example in enumerate(s.examples)],
        "example_features": [
            (sense_of[k], int(n), text) for k, n, text in _read_features() if k in sense_of
        ],
        "example_vectors": [
            (sense_of[key], encoder, vector.tobytes())
            for key, vector in zip(keys, as_bytes(vectors), strict=True)
            if key in sense_of
        ],
    }
    lexicons.save(connection, rows)
    lexicons.change(connection, "lexicons", ["digest"], [(WORDNET, digest())])


def _read_features() -> Iterable[list[str]]:
    """For each sense: its key, how many examples it has, and their features."""
    lines = lzma.decompress((FOLDER / FEATURES).read_bytes()).decode().split("\n")
    return (line.split("\t", 2) for line in lines if line)


def add_no_senses(connection: Connection, words: Iterable[tuple[str, str]]) -> None:
    """Give these words a row for their uses that are no sense at all, where they lack one."""
    known = load_vocabulary(connection).entries
    rows = [
        NewSense(no_sense_key(lemma, pos), lemma, pos, "", 0, synset="none")
        for lemma, pos in sorted(words)
        if lemma in known[pos]
    ]
    if len(lexicons.sense_ids(connection, [row.key for row in rows])) < len(rows):
        changed = add_senses(connection, NO_SENSE, rows)
        lexicons.change(connection, "lexicons", ["digest"], [(WORDNET, changed)])
