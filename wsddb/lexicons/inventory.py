"""WordNet's senses and synsets as arrays indexed by id. Id 0 stands for none."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from wsddb.analysis.features import Level
from wsddb.analysis.lexicon import PARTS_OF_SPEECH, Lexicon
from wsddb.storage import Connection, cached
from wsddb.storage import lexicons as stored

MOST_DESCRIPTIONS_KEPT = 20_000


class Inventory:
    """WordNet never changes in a database, so one inventory serves every revision."""

    def __init__(self, connection: Connection) -> None:
        ids, lemmas, synsets, capitalised, can_be_name = stored.sense_columns(connection)
        self.synset = _by_id(ids, synsets)
        self.capitalised = _by_id(ids, capitalised).astype(bool)
        self.can_be_name = _by_id(ids, can_be_name).astype(bool)
        self.lemma = _by_id(ids, lemmas)
        self.sense_count = np.bincount(self.lemma)
        """How many senses each lemma has. They have consecutive ids from `first_sense`."""
        self.first_sense = np.cumsum(self.sense_count) - self.sense_count

        ids, classes, offsets = stored.synset_columns(connection)
        self.lexname = _by_id(ids, classes)
        self.offset = _by_id(ids, offsets)
        self.synset_pos = np.zeros(len(self.offset), np.int64)
        """As an index into PARTS_OF_SPEECH."""
        self.synset_pos[self.synset] = self.lemma % len(PARTS_OF_SPEECH)
        self.hypernym = np.arange(len(self.offset))
        """One parent for each synset, or the synset itself where it has none."""
        sources, targets = stored.links(connection, "hypernym", "instance_of")
        self.hypernym[sources] = len(self.offset)
        np.minimum.at(self.hypernym, sources, targets)

        self._described: dict[int, stored.Sense] = {}
        self._sense_of_key: dict[str, int] = {}

    @staticmethod
    def of(connection: Connection) -> Inventory:
        return cached(connection, Inventory, None)

    def owners(self, level: Level, senses: Any) -> Any:
        """The id under which a sense's features are counted at a level; for an array, an array."""
        if level is Level.SENSE:
            return senses
        synsets = self.synset[senses]
        return synsets if level is Level.SYNSET else self.lexname[synsets]

    def describe(self, connection: Connection, senses: Iterable[int]) -> dict[int, stored.Sense]:
        """A mapping that holds at least these senses."""
        known = self._described if len(self._described) < MOST_DESCRIPTIONS_KEPT else {}
        known.update(stored.describe(connection, [s for s in set(senses) if s not in known]))
        self._described = known
        return known

    def resolve(self, connection: Connection, keys: Iterable[str]) -> dict[str, int]:
        """A mapping that holds at least these sense keys, with 0 for any that WordNet lacks."""
        missing = {key: _spellings(key) for key in set(keys) if key not in self._sense_of_key}
        found = stored.sense_ids(connection, [key for some in missing.values() for key in some])
        for key, spellings in missing.items():
            self._sense_of_key[key] = next((found[s] for s in spellings if s in found), 0)
        return self._sense_of_key


def load_lexicon(connection: Connection) -> Lexicon:
    return cached(connection, _read_lexicon, None)


def _read_lexicon(connection: Connection) -> Lexicon:
    columns = {pos: stored.lemma_columns(connection, pos) for pos in PARTS_OF_SPEECH}
    return Lexicon.of(columns, stored.irregular_forms(connection))


def _spellings(key: str) -> tuple[str, ...]:
    """Corpora write satellite adjectives with either digit, and some keep a head word's marker."""
    for marker in ("(a)", "(p)", "(ip)"):
        key = key.replace(marker, "")
    return key, key.replace("%3:", "%5:"), key.replace("%5:", "%3:")


def _by_id(ids: np.ndarray, values: np.ndarray) -> np.ndarray:
    table = np.zeros(len(ids) + 1, dtype=np.int64)
    table[ids] = values
    return table
