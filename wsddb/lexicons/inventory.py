"""Every lexicon's senses and synsets, as arrays indexed by id. Id 0 stands for none."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np

from wsddb.analysis.features import Level
from wsddb.analysis.vocabulary import PARTS_OF_SPEECH, Vocabulary
from wsddb.arrays import Ragged
from wsddb.document import Block
from wsddb.errors import WsddbError
from wsddb.formats.text import storable
from wsddb.storage import Connection, cached
from wsddb.storage import lexicons as stored

MOST_SYNSETS = 500_000
"""In all of a database's lexicons. Two of their ids must fit in the key of a count."""

MOST_DESCRIPTIONS_KEPT = 20_000


class Inventory:
    """It holds until a lexicon is added or removed. Ids mean nothing, and may have gaps."""

    def __init__(self, connection: Connection) -> None:
        self.lexicons = {
            name: id_ for id_, name in sorted(stored.every(connection, "lexicons", "id", "name"))
        }
        ids, lemmas, synsets, numbers = stored.sense_columns(connection)
        self.lemma, self.synset, self.number = (by_id(ids, c) for c in (lemmas, synsets, numbers))
        size = len(self.lemma)
        some, capitalised, can_be_name, lexicons, groups, shares = stored.rarer_sense_columns(
            connection
        )
        self.capitalised, self.can_be_name = np.zeros((2, size), bool)
        self.capitalised[some], self.can_be_name[some] = capitalised, can_be_name
        self.lexicon, self.group = np.full(size, stored.WORDNET), np.arange(size)
        self.lexicon[some], self.group[some] = lexicons, groups
        self.share = np.full(size, np.nan)
        """The estimated percentage of its word's uses, where there is one."""
        self.share[some] = np.where(shares < 0, np.nan, shares / 100)

        is_sense = self.lexicon[ids] != stored.NO_SENSE
        self.no_sense = np.zeros(lemmas.max(initial=0) + 1, np.int64)
        """For each lemma, the row of its uses that are no sense at all, if it has one."""
        self.no_sense[lemmas[~is_sense]] = ids[~is_sense]
        listed = np.append(0, ids[is_sense])
        self._listed = listed[np.argsort(self.lemma[listed] << 16 | self.number[listed])]
        self._lists = Ragged(np.bincount(self.lemma[listed], minlength=len(self.no_sense)))
        self.sense_count = self._lists.sizes

        ids, *columns = stored.synset_columns(connection)
        self.lexname, self.offset, self.synset_pos = (by_id(ids, column) for column in columns)
        self.offensive = np.isin(self.synset, stored.offensive_synsets(connection))
        lexnames = dict(stored.every(connection, "classes", "name", "id"))
        self.is_person = self.lexname[self.synset] == lexnames.get("noun.person", -1)
        self.hypernym = np.arange(len(self.offset))
        """One parent for each synset, or the synset itself where it has none."""
        sources, targets = stored.links(connection, "hypernym", "instance_of")
        self.hypernym[sources] = len(self.offset)
        np.minimum.at(self.hypernym, sources, targets)

        self._members: dict[tuple[int, ...], np.ndarray] = {}
        self._described: dict[int, stored.Sense] = {}
        self._sense_of_key: dict[str, int] = {}

    @staticmethod
    def of(connection: Connection) -> Inventory:
        return cached(connection, Inventory, stored.version(connection))

    def candidates(self, lemmas: np.ndarray) -> tuple[Ragged, np.ndarray]:
        """Each lemma's senses in their order, laid end to end. Lemma 0 has the sense 0."""
        layout, items = self._lists.select(lemmas)
        return layout, self._listed[items]

    @cached_property
    def has_own_vector(self) -> np.ndarray:
        """For each sense: whether it or a rival has a share, as all added senses have.

        Their vectors are made of examples and definitions. Other words' are the model's.
        """
        has_share = np.zeros(len(self.sense_count), bool)
        has_share[self.lemma[~np.isnan(self.share) & (self.lexicon != stored.NO_SENSE)]] = True
        return has_share[self.lemma]

    def wordnet_codes(self, synsets: np.ndarray) -> np.ndarray:
        """What a model knows WordNet's synsets by, whatever their ids in a database."""
        return (self.synset_pos[synsets] + 1) * 10**8 + self.offset[synsets]

    def lexicon_id(self, name: str) -> int:
        if plain_name(name) not in self.lexicons:
            known = ", ".join(self.lexicons)
            raise WsddbError(f"there is no lexicon called {name!r}; there are: {known}")
        return self.lexicons[plain_name(name)]

    def members(self, connection: Connection, names: Iterable[str]) -> np.ndarray:
        """Whether each sense is in one of these lexicons."""
        ids = tuple(map(self.lexicon_id, names))
        if ids not in self._members:
            found = np.isin(self.lexicon, ids)
            for id_ in set(ids) - {stored.WORDNET}:
                found[stored.matched_senses(connection, id_)] = True
            self._members[ids] = found
        return self._members[ids]

    def owners(self, level: Level, senses: Any) -> Any:
        """The id under which a sense's features are counted at a level; for an array, an array."""
        return senses if level is Level.SENSE else self.synset[senses]

    def describe(self, connection: Connection, senses: Iterable[int]) -> dict[int, stored.Sense]:
        """A mapping that holds at least these senses."""
        known = self._described if len(self._described) < MOST_DESCRIPTIONS_KEPT else {}
        if missing := [sense for sense in set(senses) if sense not in known]:
            found = stored.describe(connection, missing)
            known.update(found)
            self._sense_of_key.update((sense.key, id_) for id_, sense in found.items())
        self._described = known
        return known

    def resolve(self, connection: Connection, keys: Iterable[str]) -> dict[str, int]:
        """A mapping that holds at least these sense keys, with 0 for any that is unknown."""
        missing = {key: _spellings(key) for key in set(keys) if key not in self._sense_of_key}
        found = stored.sense_ids(connection, [key for some in missing.values() for key in some])
        for key, spellings in missing.items():
            self._sense_of_key[key] = next((found[s] for s in spellings if s in found), 0)
        return self._sense_of_key

    def read_keys(self, connection: Connection, block: Block) -> None:
        """Give each word with a gold key the lemma and part of speech of the key's sense."""
        keyed = [word for sentence in block.sentences for word in sentence.words if word.keys]
        sense_of = self.resolve(connection, (key for word in keyed for key in word.keys))
        first = [next(filter(None, map(sense_of.get, word.keys)), 0) for word in keyed]
        described = self.describe(connection, filter(None, first))
        for word, sense in zip(keyed, first, strict=True):
            if sense:
                word.lemma, word.pos = described[sense].lemma, described[sense].pos

    def find(self, connection: Connection, sense_key: object) -> stored.Sense:
        """The sense that a user names."""
        key = storable(str(sense_key)).strip().lower()
        if sense := self.resolve(connection, [key])[key]:
            return self.describe(connection, [sense])[sense]
        raise WsddbError(
            f"{sense_key!r} is not a known sense key, such as bank%1:14:00::; "
            "`wsddb sql senses word=WORD` lists a word's keys"
        )


def load_vocabulary(connection: Connection) -> Vocabulary:
    return cached(connection, _read_vocabulary, stored.version(connection))


def _read_vocabulary(connection: Connection) -> Vocabulary:
    columns = {pos: stored.lemma_columns(connection, pos) for pos in PARTS_OF_SPEECH}
    return Vocabulary.of(columns, stored.irregular_forms(connection))


def plain_name(lexicon: str) -> str:
    """A lexicon's name as it is stored, however it was typed."""
    return "-".join(lexicon.lower().split())


def _spellings(key: str) -> tuple[str, ...]:
    """Corpora write satellite adjectives with either digit, and some keep a head word's marker."""
    for marker in ("(a)", "(p)", "(ip)"):
        key = key.replace(marker, "")
    return key, key.replace("%3:", "%5:"), key.replace("%5:", "%3:")


def by_id(ids: np.ndarray, values: np.ndarray) -> np.ndarray:
    table = np.zeros(ids.max(initial=0) + 1, dtype=np.int64)
    table[ids] = values
    return table
