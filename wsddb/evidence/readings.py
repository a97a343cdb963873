"""The rival readings of each word, "none" among them, and the evidence for each.

A *choice* is a token's, between its readings and no sense at all, or a multiword's, between the
whole and its parts. The evidence for senses comes later, and only for the readings chosen.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from wsddb.analysis.parser import TAG_STEMS
from wsddb.analysis.vocabulary import INFLECTED_TAGS, PARTS_OF_SPEECH
from wsddb.analysis.words import AUXILIARY_LABELS, normalise
from wsddb.arrays import Ragged
from wsddb.document import Block, Reading, Sentence, Word
from wsddb.encoder.encoding import unit
from wsddb.evidence.batch import Features
from wsddb.evidence.encoded import EncodedEvidence
from wsddb.evidence.prior import shares
from wsddb.evidence.snapshot import Snapshot
from wsddb.lexicons.written import MODERN
from wsddb.storage import Connection
from wsddb.storage.lexicons import WORDNET_NAME

TITLES = frozenset(["Mr", "Mrs", "Ms", "Miss", "Dr", "Prof", "Sir", "Lady", "Lord", "St"])
USUAL_COSINE = 0.6
"""Between a word and the examples of its right sense. A sense with no vector is given this."""
SHARPNESS = 18
"""How much a cosine counts for against the log of a share."""
USERS_OWN = "user's own"
"""The feature of a sense that a user added. It is likelier than its lack of counts suggests."""


class Choice(NamedTuple):
    sentence: Sentence
    positions: tuple[int, ...]
    """Of its tokens."""
    readings: tuple[Reading, ...]

    @property
    def word(self) -> Word:
        return self.sentence.words[self.positions[0]]


class Choices:
    """A job's choices as arrays. A multiword's comes just before those of its tokens."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self.items: list[Choice] = []
        tokens: list[int] = []
        first = 0
        for block in blocks:
            for sentence in block.sentences:
                for choice in _choices(sentence, block.is_guessed):
                    self.items.append(choice)
                    tokens += [first + position for position in choice.positions]
                first += len(sentence.words)
        self.layout = Ragged([len(choice.readings) for choice in self.items])
        self.readings = list(chain.from_iterable(choice.readings for choice in self.items))
        self.entries = np.array([reading.entry for reading in self.readings], np.int64)
        self.pos = np.array([PARTS_OF_SPEECH.index(r.pos) for r in self.readings], np.int64)
        self.tokens = Ragged([len(choice.positions) for choice in self.items])
        self._numbers = np.array(tokens, np.int64)
        self.is_multiword = self.tokens.sizes > 1
        self.vectors: np.ndarray | None = None
        if self.items and blocks[0].vectors is not None:
            rows = np.vstack([block.vectors for block in blocks])[tokens]
            self.vectors = unit(np.add.reduceat(rows, self.tokens.starts))

    def of_parts(self, values: np.ndarray) -> np.ndarray:
        """For a multiword, the greatest of its tokens' values; for a token, 0."""
        return self.tokens.max(self._by_token(values)[self._numbers]) * self.is_multiword

    def of_previous(self, values: np.ndarray) -> np.ndarray:
        """The value of the token before each choice, or 0 if that token has no choice."""
        return self._by_token(values)[self._numbers[self.tokens.starts] - 1]

    def _by_token(self, values: np.ndarray) -> np.ndarray:
        table = np.zeros(self._numbers.max() + 2)
        table[self._numbers[self.tokens.starts[~self.is_multiword]]] = values[~self.is_multiword]
        return table


def _choices(sentence: Sentence, is_guessed: bool) -> list[Choice]:
    """What the input gives is obeyed, but it does not say whether a name is one that is listed."""
    found = []
    for position, word in enumerate(sentence.words):
        if word.parts and not (word.keys or word.id):
            whole = Reading(word.lemma, word.pos, word.entry, False)
            found.append(Choice(sentence, word.parts, (whole,)))
        if word.readings and (is_guessed or word.is_name):
            readings = word.readings if word.readings[0].entry else word.readings[1:]
            found.append(Choice(sentence, (position,), readings))
    return found


class ReadingEvidence(NamedTuple):
    readings: Features
    """A value for each reading."""
    none: Features
    """A value for each choice."""


def gather(connection: Connection, snapshot: Snapshot, choices: Choices) -> ReadingEvidence:
    inventory, layout = snapshot.inventory, choices.layout
    is_name = np.array([reading.is_name for reading in choices.readings])
    every, senses = inventory.candidates(choices.entries)
    possible = inventory.can_be_name[senses] | ~every.spread(is_name)
    share = every.normalise(shares(snapshot, every, senses) * possible + 1e-9)
    no_sense = inventory.no_sense[choices.entries]
    seen = every.sum(snapshot.sense_counts[senses] * possible)
    taught = snapshot.sense_counts[no_sense] * (no_sense > 0)
    none_share = np.nan_to_num(inventory.share[no_sense]) + 100 * taught / (taught + seen + 2)
    none_share = none_share.clip(max=100)

    readings, none = _surface_features(choices)
    weight = share
    if choices.vectors is not None:
        encoded, words = snapshot.part(connection, EncodedEvidence), layout.spread(choices.vectors)
        cosines = encoded.cosines(connection, every, senses, words).mean(axis=1)
        has_vector = every.max(cosines != 0)
        scores = SHARPNESS * np.where(cosines == 0, 0, cosines - USUAL_COSINE) + np.log(share)
        fit, weight = every.log_sum_exp(scores), every.softmax(scores)
        unlike = np.vecdot(encoded.vectors(connection, no_sense)[:, 1], words)
        readings |= {"fit": fit, "poor fit": np.minimum(fit + 3, 0), "has vector": has_vector}
        none |= {
            "fit": layout.max(SHARPNESS * np.maximum(unlike - 0.3, 0)),
            "parts' fit": choices.of_parts(layout.max(fit) + 6),
        }
    shipped = [inventory.lexicons.get(name, 0) for name in (WORDNET_NAME, MODERN)]
    capitalised = every.sum(weight * inventory.capitalised[senses])
    has_capital = layout.spread(none["capital"])
    readings |= {
        "seen": np.log1p(seen),
        "never seen": seen == 0,
        "senses": np.log(every.sizes),
        "has examples": inventory.has_own_vector[senses[every.starts]],
        "share": np.log(1.02 - none_share / 100),
        "capital wanted": capitalised * layout.spread(none["small"]),
        "capital unwanted": (1 - capitalised) * has_capital,
        "capital and common": has_capital * np.log1p(seen),
        USERS_OWN: every.sum(weight * ~np.isin(inventory.lexicon[senses], shipped)),
        "someone": every.sum(weight * inventory.is_person[senses]) * capitalised,
    }
    most = layout.max(none_share)
    is_person = np.maximum(most / 100, layout.max(readings["someone"]))
    none |= {
        "share": np.log1p(most),
        "share with capital": np.log1p(most) * (1 - none["small"]),
        "after a first name": none["capital"]
        * choices.of_previous(is_person * (1 - none["small"])),
        "parts seen": choices.of_parts(layout.max(np.log1p(seen))),
    }
    return ReadingEvidence(readings, none)


def _surface_features(choices: Choices) -> tuple[Features, Features]:
    """What the spelling, the neighbours and the parser say."""
    verbless: dict[int, bool] = {}
    rows = []
    for sentence, positions, _ in choices.items:
        words, first, last = sentence.words, positions[0], positions[-1]
        word = words[first]
        if id(sentence) not in verbless:
            verbless[id(sentence)] = not any(map(_is_main_verb, words))
        own = word.readings[0].pos if word.readings and first == last else word.pos
        rows.append(
            (
                PARTS_OF_SPEECH.find(own or "-"),
                first == 0 or not words[first - 1].text[-1].isalnum() and first == 1,
                word.text[0].isupper(),
                word.text.isupper(),
                word.tag.startswith("NNP"),
                word.tag in INFLECTED_TAGS,
                word.tag in ("VBN", "VBG"),
                word.label in ("amod", "compound", "acomp"),
                first > 1 and words[first - 1].text[0].isupper(),
                last + 1 < len(words) and words[last + 1].text[0].isupper(),
                "-" in [other.text for other in words[max(first - 1, 0) : last + 2]],
                len(word.text) < 4,
                verbless[id(sentence)],
                last - first >= len(positions),
                words[last].label in ("prep", "case"),
                first > 0 and words[first - 1].text.rstrip(".") in TITLES,
                first > 0 and _is_only_a_name(words[first - 1]),
                last + 1 < len(words) and _is_only_a_name(words[last + 1]),
            )
        )
    own, *flags = np.array(rows, dtype=np.int64).T
    is_first, capital, capitals, proper, inflected, participle, modifies, *flags = flags
    after_capital, before_capital, hyphen, short, no_verb, split, preposition, *flags = flags
    after_title, after_name, before_name = flags
    inside = capital * (1 - is_first)
    chances = np.array([c.word.tag_chances or _usual_chances(c.word.tag) for c in choices.items])
    logs = np.log(chances + 1e-4) * ~choices.is_multiword[:, None]
    none = {
        "tagger's name": logs[:, -1],
        "always": np.ones(len(rows)),
        "small": 1 - capital,
        "capital": inside,
        "capitals": capitals,
        "proper": proper,
        "after a capital": inside * after_capital,
        "before a capital": capital * before_capital,
        "after a title": inside * after_title,
        "after a name": inside * after_name,
        "before a name": capital * before_name,
        "hyphen": hyphen,
        "short": short,
        "split": split,
        "preposition": preposition,
        "tokens": choices.tokens.sizes > 2,
        "unknown tag": own < 0,
    }
    spread, pos = choices.layout.spread, choices.pos
    forms = [normalise(choice.word.text) for choice in choices.items for _ in choice.readings]
    is_bare = np.array([r.lemma == form for r, form in zip(choices.readings, forms, strict=True)])
    is_own = np.array([c.word.readings[:1] == (r,) for c in choices.items for r in c.readings])
    is_other, is_verb = pos != spread(own), pos == 1
    readings = {
        "parser's": is_own,
        "tagger's class": logs[choices.layout.owner, pos],
        "tagger's chance": chances[choices.layout.owner, pos] * ~spread(choices.is_multiword),
        "parser's, as a name": is_own * spread(proper),
        "other lemma": ~is_own & ~is_other,
        "bare though inflected": is_bare * spread(inflected) * ~is_other,
        "inflected though bare": ~is_bare * spread(1 - inflected) * ~is_other,
        "inflected": ~is_bare,
        "other class for a name": is_other * spread(proper),
        "other class, verb lacking": is_other * is_verb * spread(no_verb) * is_bare,
        "other class, imperative": is_other * is_verb * spread(is_first) * is_bare,
        "adjective for a participle": (pos == 2) * spread(participle),
        "adjective for a modifier": (pos == 2) * spread(modifies),
    }
    for number, name in enumerate(PARTS_OF_SPEECH):
        readings[name] = pos == number
        for old, old_name in enumerate(PARTS_OF_SPEECH):
            if old != number:
                readings[f"{name} for {old_name}"] = readings[name] & spread(own == old)
    return readings, none


@cache
def _usual_chances(tag: str) -> list[float]:
    """For a tag that came with the input, and so with no chances."""
    return [0.98 if tag.startswith(stem) else 0.003 for stem in TAG_STEMS]


def _is_only_a_name(word: Word) -> bool:
    return word.is_name and word.text.istitle() and all(r.is_name for r in word.readings)


def _is_main_verb(word: Word) -> bool:
    return word.tag.startswith("VB") and word.label not in AUXILIARY_LABELS and word.lemma != "do"
