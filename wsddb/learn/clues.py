"""The clues to a word's sense that its sentence offers. Learning counts them; tagging looks them up."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import NamedTuple

from wsddb.document import Sentence
from wsddb.wordnet.inventory import Inventory


class Level(IntEnum):
    """Whose count a clue adds to: the sense's own, or that of a group that the sense is in."""

    SENSE = 0
    SYNSET = 1
    HYPERNYM = 2
    CLASS = 3


class Clues(NamedTuple):
    relations: list[str]
    nearby: list[str]


LEVELS = {"relations": (Level.SENSE,), "nearby": (Level.SENSE,)}


def owners(inventory: Inventory, level: Level, senses):
    return senses


def find_clues(sentence: Sentence, targets: Iterable[int]) -> Iterator[Clues]:
    for _ in targets:
        yield Clues([], [])
