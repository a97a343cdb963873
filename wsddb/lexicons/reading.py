"""Read a lexicon's file: a table of senses in CSV or JSON Lines, or a wordnet in WN-LMF."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import Any
from xml.parsers.expat import ExpatError

from wsddb.analysis.vocabulary import Vocabulary
from wsddb.analysis.words import LONGEST_LEMMA, normalise
from wsddb.errors import InputError, WsddbError
from wsddb.formats.records import read_table
from wsddb.formats.sources import file_source
from wsddb.formats.text import storable
from wsddb.lexicons.editing import NewLexicon, NewSense, lexicon_name
from wsddb.lexicons.examples import mark
from wsddb.lexicons.inventory import MOST_SYNSETS, Inventory, load_vocabulary
from wsddb.storage import Connection, lexicons

USUAL_SHARE = 25.0
"""Of a sense whose row gives none. A user adds the senses that their own text has."""
LONGEST_TEXT, LONGEST_KEY, MOST_SENSES_OF_A_WORD = 2000, 200, 200

COLUMNS = ("lemma", "pos", "definition"), ("example", "examples", "key", "kind_of", "share")
POS_NAMES = {
    "n": "n noun propn nn",
    "v": "v verb vb",
    "a": "a s adj adjective jj",
    "r": "r adv adverb rb",
}
POS_OF_NAME = {name: pos for pos, names in POS_NAMES.items() for name in names.split()}

_WORDNET_FILE = re.compile(r"(?i)\.(xml|lmf)(\.gz|\.xz)?$|\.tar(\.\w+)?$")
_KEY = re.compile(rf"[^\s,;|=]{{1,{LONGEST_KEY}}}")


class LexiconFile:
    """Its name is known at once. Its senses are checked against a database."""

    def __init__(self, path: Path, name: str | None, encoding: str | None) -> None:
        self._path, self._encoding = path, encoding
        self._wordnet = _load_wordnet(path) if _WORDNET_FILE.search(path.name) else None
        own = self._wordnet["id"] if self._wordnet else path.name.lstrip(".").partition(".")[0]
        self.name = lexicon_name(name or own)

    def read(self, connection: Connection) -> NewLexicon:
        if self._wordnet:
            return _match_wordnet(connection, self._wordnet, self.name, str(self._path))
        source = file_source(self._path, self._path.name)
        table = _Table(connection, self.name)
        for line, row in read_table(source, self._encoding, *COLUMNS):
            try:
                table.add({name: " ".join(value.split()) for name, value in row.items()})
            except (WsddbError, ValueError) as error:
                raise InputError(source.label, str(error), line) from None
        if not table.senses:
            raise InputError(source.label, "it has no senses")
        return NewLexicon(self.name, table.finish())


def read_rows(connection: Connection, name: str, rows: Iterable[dict[str, str]]) -> NewLexicon:
    """Senses to add to a lexicon that may have some already, from rows as its file would have."""
    table, blank = _Table(connection, name), dict.fromkeys(COLUMNS[1], "")
    table.keys.update(lexicons.keys_with(connection, f"%{name}:"))
    try:
        for row in rows:
            table.add(blank | {name: " ".join(storable(row[name]).split()) for name in row})
    except ValueError as error:
        raise WsddbError(str(error)) from None
    return NewLexicon(name, table.finish())


class _Table:
    """Rows that agree in lemma, part of speech and definition are one sense."""

    def __init__(self, connection: Connection, name: str) -> None:
        self._connection, self._name = connection, name
        self._vocabulary = load_vocabulary(connection)
        self.senses: dict[tuple[str, str, str], NewSense] = {}
        self.keys: set[str] = set()
        self._numbers: Counter[tuple[str, str]] = Counter()

    def add(self, row: dict[str, str]) -> None:
        for column in COLUMNS[0]:
            if not any(map(str.isalnum, row[column])):
                raise ValueError(f"the {column} is missing")
        if len(row["lemma"]) > LONGEST_LEMMA or len(row["definition"]) > LONGEST_TEXT:
            raise ValueError(
                f"the limit is {LONGEST_LEMMA} letters for a lemma, {LONGEST_TEXT:,} for a text"
            )
        if not (pos := POS_OF_NAME.get(row["pos"].lower().rstrip("."))):
            raise ValueError(f"{row['pos'][:30]!r} is no part of speech; write n, v, a or r")
        lemma = normalise(row["lemma"])
        if (identity := (lemma, pos, row["definition"].lower())) not in self.senses:
            self._numbers[lemma, pos] += 1
            if (
                self._numbers[lemma, pos] > MOST_SENSES_OF_A_WORD
                or len(self.senses) >= MOST_SYNSETS
            ):
                raise ValueError(
                    f"the limit is {MOST_SENSES_OF_A_WORD} senses a word, {MOST_SYNSETS:,} in all"
                )
            self.senses[identity] = NewSense("", row["lemma"], pos, row["definition"], 0)
        sense = self.senses[identity]
        for column, read in (("key", self._key), ("kind_of", self._kind_of), ("share", _share)):
            if row[column] and (value := read(row[column], sense)) != getattr(sense, column):
                if getattr(sense, column):
                    raise ValueError(f"an earlier row gives this sense another {column}")
                setattr(sense, column, value)
        for cell in filter(None, (row["example"], row["examples"])):
            for text in json.loads(cell) if cell.startswith('["') or cell == "[]" else [cell]:
                self._add_example(str(text), sense)

    def finish(self) -> list[NewSense]:
        for sense in self.senses.values():
            keys = (f"{sense.lemma}%{self._name}:{sense.pos}:{n}" for n in count(1))
            keys = (re.sub("[,;|=]", "_", key) for key in keys)
            sense.key = sense.key or next(key for key in keys if key not in self.keys)
            sense.share = sense.share or USUAL_SHARE
            self.keys.add(sense.key)
        return list(self.senses.values())

    def _key(self, text: str, sense: NewSense) -> str:
        key, connection = text.lower(), self._connection
        if not _KEY.fullmatch(key):
            raise ValueError(f"a key has at most {LONGEST_KEY} characters, and no space or , ; | =")
        is_stored = lexicons.sense_ids(connection, [key]) or lexicons.synset_ids(connection, [key])
        if is_stored or (key in self.keys and key != sense.key):
            raise ValueError(f"the key {text!r} belongs to another sense")
        self.keys.add(key)
        return key

    def _kind_of(self, text: str, sense: NewSense) -> str:
        connection, name = self._connection, normalise(text)
        inventory = Inventory.of(connection)
        if id_ := inventory.resolve(connection, [name])[name]:
            name = inventory.describe(connection, [id_])[id_].synset
        synset = lexicons.synset_ids(connection, [name]).get(name, 0)
        if not inventory.offset[synset] or "nvar"[inventory.synset_pos[synset]] != sense.pos:
            raise ValueError(
                f"{text[:60]!r} is no WordNet sense or synset of this part of speech, such as "
                "software.n.01; `wsddb sql senses word=WORD` lists a word's"
            )
        return name

    def _add_example(self, text: str, sense: NewSense) -> None:
        if len(text) > LONGEST_TEXT:
            raise ValueError(f"an example has at most {LONGEST_TEXT:,} characters")
        # Brackets also mark a form that no rule would find, as in "two [kubernetii]".
        is_marked = re.fullmatch(r"[^][]*\[[^][]*[^\W\d][^][]*\][^][]*", text)
        if not (
            example := mark(text, sense.lemma, sense.pos, self._vocabulary) or (is_marked and text)
        ):
            raise ValueError(
                f"the example has no form of {sense.spelling!r}; put the word in [brackets]"
            )
        if example not in sense.examples:
            sense.examples.append(example)


def _share(text: str, _sense: NewSense) -> float:
    number = re.fullmatch(r"(\d+(?:[.,]\d+)?) ?%?", text)
    if not number or not 0 < (share := float(number[1].replace(",", "."))) <= 100:
        raise ValueError(f"the share {text[:20]!r} is not a percentage above 0")
    return share


def _load_wordnet(path: Path) -> dict[str, Any]:
    from wn import Error, lmf, project  # a twentieth of a second that other commands need not wait

    try:
        path.stat()
        resources = [
            lmf.load(p.resource_file(), progress_handler=None) for p in project.iterpackages(path)
        ]
    except (Error, ExpatError, AssertionError, KeyError, EOFError, OSError, ValueError) as error:
        cause = error.__cause__ or error
        raise InputError(
            str(path), f"it is not a wordnet in WN-LMF ({cause})", getattr(cause, "lineno", None)
        ) from None
    english: list[Any] = [
        each for some in resources for each in some["lexicons"] if each["language"][:2] == "en"
    ]
    if len(english) != 1 or english[0].get("extends"):
        raise InputError(str(path), "it must hold just one English lexicon, and no extension")
    return dict(english[0])


def _match_wordnet(
    connection: Connection, wordnet: dict[str, Any], name: str, label: str
) -> NewLexicon:
    """Senses are matched by key, or else by lemma and interlingual id. The rest are new."""
    from wn.compat.sensekey import unescape

    synsets = {synset["id"]: synset for synset in wordnet.get("synsets", ())}
    stored = lexicons.every(connection, "synsets", "id", "name", "ili")
    name_of_id, by_ili = (
        {id_: name for id_, name, _ in stored},
        {i: name for _, name, i in stored if i},
    )
    here = {id_: by_ili.get(synset.get("ili"), "") for id_, synset in synsets.items()}
    senses = lexicons.every(connection, "senses", "sense_key", "lemma_id", "synset_id")
    by_key = {key: name_of_id[synset] for key, _, synset in senses}
    by_place = {(lemma, name_of_id[synset]): key for key, lemma, synset in senses}
    listed = list(_listed_senses(wordnet, synsets, label))

    matched: dict[str, Any] = {}
    unmatched = []
    for entry in listed:
        sense = entry[-1]
        written = (sense.get("meta") or {}).get("identifier")
        key = (written or unescape(sense["id"].removeprefix(f"{wordnet['id']}-"))).lower()
        if key in by_key and key not in matched:
            matched[key] = sense
            here[sense["synset"]] = here[sense["synset"]] or by_key[key]
        else:
            unmatched.append(entry)

    vocabulary = load_vocabulary(connection)
    licence = f"{wordnet['label']} {wordnet['version']}: {wordnet['license']}"
    new = NewLexicon(name, [], licence)
    for spelling, pos, rank, sense in unmatched:
        lemma, synset = normalise(spelling), synsets[sense["synset"]]
        key = by_place.get((vocabulary.entries[pos].get(lemma), here[synset["id"]]), "")
        if not key:
            key = sense["id"].lower()
            new.senses.append(_new_sense(key, spelling, pos, rank, synset, here, vocabulary))
        matched.setdefault(key, sense)
    new.keys = [(key, sense["id"].lower(), sense["synset"]) for key, sense in matched.items()]
    return new


def _listed_senses(
    wordnet: dict[str, Any], synsets: dict[str, Any], label: str
) -> Iterator[tuple[str, str, int, Any]]:
    for entry in wordnet.get("entries", ()):
        spelling, pos = (
            entry["lemma"]["writtenForm"],
            POS_OF_NAME.get(entry["lemma"]["partOfSpeech"]),
        )
        for rank, sense in enumerate(entry.get("senses", ()), 1):
            if (
                sense["synset"] not in synsets
                or max(len(sense["id"]), len(sense["synset"])) > LONGEST_KEY
            ):
                raise InputError(
                    label, f"the sense {sense['id'][:80]} has no synset, or too long an id"
                )
            if pos and spelling.strip():
                yield spelling, pos, rank, sense


def _new_sense(
    key: str,
    spelling: str,
    pos: str,
    rank: int,
    synset: Any,
    here: dict[str, str],
    vocabulary: Vocabulary,
) -> NewSense:
    texts = (example["text"][:LONGEST_TEXT] for example in synset.get("examples", ()))
    marked = (mark(text, normalise(spelling), pos, vocabulary) for text in texts)
    kinds = ("hypernym", "instance_hypernym", "similar")
    above = next((r["target"] for r in synset.get("relations", ()) if r["relType"] in kinds), "")
    ili = synset.get("ili") or ""
    return NewSense(
        key,
        spelling,
        pos,
        "; ".join(definition["text"] for definition in synset.get("definitions", ())),
        USUAL_SHARE / rank**2,  # a wordnet lists a word's commonest senses first
        [example for example in marked if example],
        here[synset["id"]] or synset["id"],
        here.get(above) or above,
        synset.get("lexfile", ""),
        ili if ili[1:].isdigit() else None,
    )
