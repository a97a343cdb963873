"""Add senses to a database. The shipped ones, a user's and another wordnet's all come this way."""

from __future__ import annotations

import hashlib
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import numpy as np

from wsddb.analysis.analyser import Analyser
from wsddb.analysis.words import normalise
from wsddb.encoder import encoding
from wsddb.errors import WsddbError
from wsddb.lexicons.examples import example_features, sense_vectors, unmark
from wsddb.lexicons.inventory import MOST_SYNSETS, Inventory, load_vocabulary, plain_name
from wsddb.progress import Progress
from wsddb.resources import parser_model
from wsddb.storage import Connection, bulk, lexicons
from wsddb.storage.vectors import as_bytes

PLAIN_LEXNAMES = {"n": "noun.Tops", "v": "verb.stative", "a": "adj.all", "r": "adv.all"}
"""For a sense that is not said to be a kind of anything, if its definition does not tell."""
ENCODED_AT_ONCE = 500

_NAME = re.compile(r"[^\W_][\w.-]{0,59}")


@dataclass
class NewSense:
    key: str
    spelling: str
    """Its lemma as written, capitals and all."""
    pos: str
    definition: str
    share: float
    examples: list[str] = field(default_factory=list)
    """Each with the word in square brackets."""
    synset: str = ""
    """The name of one that is stored, or that it shares with other new senses. Else its key."""
    kind_of: str = ""
    """The name of a synset."""
    lexname: str = ""
    ili: str | None = None

    @property
    def lemma(self) -> str:
        return normalise(self.spelling)


@dataclass
class NewLexicon:
    name: str
    senses: list[NewSense]
    notice: str = ""
    keys: list[tuple[str, str, str]] = field(default_factory=list)
    """For a wordnet: the key here of each sense that it has, its own id, and its synset's."""


def lexicon_name(name: str) -> str:
    name = plain_name(name)
    if not _NAME.fullmatch(name) or name == "none" or name.isdigit():
        raise WsddbError(
            f"{name!r} cannot name a lexicon; give --name up to 60 letters, digits and hyphens"
        )
    return name


def add_lexicon(connection: Connection, new: NewLexicon) -> None:
    """Store its senses, or those that it lacks if it is there already."""
    id_ = Inventory.of(connection).lexicons.get(new.name)
    if id_ is None:
        id_ = lexicons.next_ids(connection)["lexicons"]
        digest = add_senses(connection, id_, new.senses)
        lexicons.save(connection, {"lexicons": [(id_, new.name, digest, new.notice)]})
    else:
        lexicons.change(
            connection, "lexicons", ["digest"], [(id_, add_senses(connection, id_, new.senses))]
        )
    sense_of = lexicons.sense_ids(connection, [key for key, *_ in new.keys])
    lexicons.save(
        connection, {"lexicon_keys": ((sense_of[key], id_, *own) for key, *own in new.keys)}
    )


def add_senses(connection: Connection, lexicon: int, senses: Sequence[NewSense]) -> str:
    """Store those that are missing. The caller must store the digest that this returns."""
    from wsddb.lexicons.profiles import added_profile_rows  # it loads SciPy

    inventory, vocabulary = Inventory.of(connection), load_vocabulary(connection)
    ids = {table: count(first) for table, first in lexicons.next_ids(connection).items()}
    stored = lexicons.sense_ids(connection, [sense.key for sense in senses])
    senses = [sense for sense in senses if sense.key not in stored]
    names = {name for sense in senses for name in (sense.synset, sense.kind_of)}
    synset_of = lexicons.synset_ids(connection, sorted(names))
    term_of = lexicons.terms_of(connection, sorted({sense.lemma for sense in senses}))
    lexnames = {name: id_ for id_, name in lexicons.every(connection, "classes", "id", "name")}
    last_number = np.zeros(len(inventory.sense_count), np.int64)
    np.maximum.at(last_number, inventory.lemma, inventory.number)

    rows: dict[str, list[Any]] = {name: [] for name in ("lemmas", "synsets", "senses", "examples")}
    new_lemmas: dict[tuple[str, str], int] = {}
    numbers: dict[int, int] = defaultdict(int)
    new_synsets = []
    for sense in senses:
        known = vocabulary.entries[sense.pos].get(sense.lemma)
        if not known and (sense.lemma, sense.pos) not in new_lemmas:
            new_lemmas[sense.lemma, sense.pos] = lemma = next(ids["lemmas"])
            term = term_of.get(sense.lemma) or term_of.setdefault(sense.lemma, next(ids["terms"]))
            rows["lemmas"].append((lemma, sense.lemma, sense.pos, 1, False, term))
        lemma, name = known or new_lemmas[sense.lemma, sense.pos], sense.synset or sense.key
        if name not in synset_of:
            synset_of[name] = next(ids["synsets"])
            new_synsets.append((synset_of[name], name, sense))
        numbers[lemma] += lexicon != lexicons.NO_SENSE
        number = numbers[lemma] + int(last_number[known or 0]) if numbers[lemma] else 0
        capitalised = _is_capitalised(sense)
        can_be_name = (
            sense.pos == "n" and number > 0 and (capitalised or not known or _may_be_a_name(sense))
        )
        row = next(ids["senses"]), sense.key, lemma, number, synset_of[name], capitalised
        rows["senses"].append((*row, can_be_name, lexicon, sense.share, None))
        rows["examples"] += [(row[0], *example) for example in enumerate(sense.examples)]
    if next(ids["synsets"]) > MOST_SYNSETS:
        raise WsddbError(f"a database holds at most {MOST_SYNSETS:,} synsets; remove a lexicon")

    rows["synset_links"], texts = [], []
    for synset, name, sense in new_synsets:
        kind = synset_of.get(sense.kind_of, 0)
        is_stored = kind < len(inventory.lexname)
        if kind and kind != synset:
            rows["synset_links"].append(
                ("hypernym" if sense.pos in "nv" else "similar_to", synset, kind)
            )
        like = (kind if is_stored else 0) or _genus(connection, sense)
        plain = inventory.lexname[like] if like else lexnames.get(PLAIN_LEXNAMES[sense.pos], 0)
        lexname = lexnames.get(sense.lexname, int(plain))
        rows["synsets"].append(
            (synset, name, sense.pos, 0, lexname, sense.definition, sense.ili, False)
        )
        texts.append((synset, " ".join([sense.definition, *sense.examples]), kind))
    rows["synset_profiles"] = added_profile_rows(connection, texts)
    digest = hashlib.sha256(ascii((lexicons.version(connection), rows)).encode()).hexdigest()[:16]
    lexicons.save(connection, rows)
    lexicons.mark_names(connection)
    return digest


def _capitals(sense: NewSense) -> list[bool]:
    """Whether the word has one in each example that it does not begin."""
    unmarked = map(unmark, sense.examples)
    return [text[spans[0][0]].isupper() for text, spans in unmarked if spans[0][0] > 1]


def _is_capitalised(sense: NewSense) -> bool:
    capitals = _capitals(sense)
    return (
        2 * sum(capitals) > len(capitals) if capitals else sense.spelling != sense.spelling.lower()
    )


def _may_be_a_name(sense: NewSense) -> bool:
    return not sense.examples or any(_capitals(sense)) or sense.spelling != sense.spelling.lower()


def _genus(connection: Connection, sense: NewSense) -> int:
    """A guess at what it is a kind of: the first sense of the word that heads its definition."""
    if sense.lexname or sense.pos not in "nv":
        return 0
    vocabulary, inventory = load_vocabulary(connection), Inventory.of(connection)
    plain = re.sub(r"\(.*?\)|^(in [\w ]+,)? *(to|an?|the) ", "", sense.definition.lower())
    opening = re.split(r"[,;]| (?:of|that|which|who|for|in|on|to|with|by|from|used|such)\b", plain)[
        0
    ]
    entries = [vocabulary.entries[sense.pos].get(word) for word in opening.split()]
    known = [entry for entry in entries if entry][:: -1 if sense.pos == "n" else 1]
    return int(inventory.synset[inventory.candidates(np.array(known or [0]))[1][0]])


def describe_added(connection: Connection, encode: bool, threads: int, progress: Progress) -> None:
    """Store the features and vectors that senses lack, added ones and their rivals included."""
    inventory, vocabulary = Inventory.of(connection), load_vocabulary(connection)
    wanted = np.flatnonzero(inventory.has_own_vector).tolist()
    done = {id_ for (id_,) in lexicons.every(connection, "example_features", "sense_id")}
    examples = lexicons.examples_of(connection, [id_ for id_ in wanted if id_ not in done])
    if examples:
        senses = lexicons.describe(connection, list(examples))
        flat = [(senses[i].lemma, senses[i].pos, text) for i in examples for text in examples[i]]
        features = example_features(Analyser(vocabulary, parser_model(progress)), flat)
        rows = [
            (id_, len(texts), bulk.SEPARATOR.join(next(features) for _ in texts))
            for id_, texts in examples.items()
        ]
        lexicons.save(connection, {"example_features": rows})
    if not encode:
        return
    encoder = encoding.load_encoder().identity
    stored = lexicons.every(connection, "example_vectors", "sense_id", "encoder")
    missing = sorted(set(wanted) - {id_ for id_, name in stored if name == encoder})
    with progress.task("Encoding senses", len(missing), "senses") as advance:
        for first in range(0, len(missing), ENCODED_AT_ONCE):
            senses = lexicons.describe(connection, missing[first : first + ENCODED_AT_ONCE])
            vectors = sense_vectors(connection, vocabulary, senses, threads)
            encoded = [(id_, encoder, as_bytes(vector).tobytes()) for id_, vector in vectors]
            lexicons.save(connection, {"example_vectors": encoded})
            advance(len(senses))
