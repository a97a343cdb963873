"""The rival readings of each word, "none" among them, and the evidence for each.

A *choice* is a token's, between its readings and no sense at all, or a multiword's, between the
whole and its parts. The evidence for senses comes later, and only for the readings chosen.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from wsddb.analysis.parser import TAG_STEMS, pack_chances, unpack_chances
from wsddb.analysis.vocabulary import INFLECTED_TAGS, PARTS_OF_SPEECH
from wsddb.analysis.words import AUXILIARY_LABELS, normalise
from wsddb.arrays import Ragged
from wsddb.document import Block, Reading, Sentence, Word
from wsddb.encoder.encoding import pool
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
        self.sentences = [sentence for block in blocks for sentence in block.sentences]
        numbers: list[list[int]] = []
        first = 0
        for block in blocks:
            for sentence in block.sentences:
                for choice in _choices(sentence, block.is_guessed):
                    self.items.append(choice)
                    numbers.append([first + position for position in choice.positions])
                first += len(sentence.words)
        self.words = [choice.word for choice in self.items]
        self.layout = Ragged([len(choice.readings) for choice in self.items])
        self.readings = list(chain.from_iterable(choice.readings for choice in self.items))
        self.entries = np.array([reading.entry for reading in self.readings], np.int64)
        self.pos = np.array([PARTS_OF_SPEECH.index(r.pos) for r in self.readings], np.int64)
        self.tokens = Ragged(list(map(len, numbers)))
        self._numbers = np.fromiter(chain.from_iterable(numbers), np.int64)
        self.first, self.last = self._numbers[self.tokens.starts], self.tokens.max(self._numbers)
        """The numbers of each choice's first and last token, among all of the job's."""
        self.is_multiword = self.tokens.sizes > 1
        self.vectors: np.ndarray | None = None
        if self.items and blocks[0].vectors is not None:
            self.vectors = pool(np.vstack([block.vectors for block in blocks]), numbers)

    def of_parts(self, values: np.ndarray) -> np.ndarray:
        """For a multiword, the greatest of its tokens' values; for a token, 0."""
        return self.tokens.max(self._by_token(values)[self._numbers]) * self.is_multiword

    def of_previous(self, values: np.ndarray) -> np.ndarray:
        """The value of the token before each choice, or 0 if that token has no choice."""
        return self._by_token(values)[self.first - 1]

    def _by_token(self, values: np.ndarray) -> np.ndarray:
        table = np.zeros(self._numbers.max() + 2)
        table[self.first[~self.is_multiword]] = values[~self.is_multiword]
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
    readings, none = _surface_features(choices)
    # Where a word's written uses with no sense are all names, they say nothing of it in lower case.
    is_apt = 1 - inventory.capitalised[no_sense] * layout.spread(none["small"])
    written = is_apt * np.nan_to_num(inventory.share[no_sense])
    none_share = np.minimum(written + 100 * taught / (taught + seen + 2), 100)

    weight = share
    if choices.vectors is not None:
        encoded, words = snapshot.part(connection, EncodedEvidence), layout.spread(choices.vectors)
        cosines = encoded.cosines(connection, every, senses, words).mean(axis=1)
        has_vector = every.max(cosines != 0)
        scores = SHARPNESS * np.where(cosines == 0, 0, cosines - USUAL_COSINE) + np.log(share)
        fit, weight = every.log_sum_exp(scores), every.softmax(scores)
        unlike = is_apt * encoded.cosines(connection, layout, no_sense, choices.vectors)[:, 1]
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


class Looks(NamedTuple):
    """What a token's spelling, tag and label say. For many tokens, each field is an array."""

    capital: Any
    capitals: Any
    short: Any
    hyphen: Any
    ends_in_mark: Any
    title: Any
    proper: Any
    inflected: Any
    participle: Any
    modifies: Any
    preposition: Any


@lru_cache(maxsize=1 << 16)
def _looks(text: str, tag: str, label: str) -> bytes:
    found = Looks(
        capital=text[0].isupper(),
        capitals=text.isupper(),
        short=len(text) < 4,
        hyphen=text == "-",
        ends_in_mark=not text[-1].isalnum(),
        title=text.rstrip(".") in TITLES,
        proper=tag.startswith("NNP"),
        inflected=tag in INFLECTED_TAGS,
        participle=tag in ("VBN", "VBG"),
        modifies=label in ("amod", "compound", "acomp"),
        preposition=label in ("prep", "case"),
    )
    return bytes(found)


def _surface_features(choices: Choices) -> tuple[Features, Features]:
    """What the spelling, the neighbours and the parser say."""
    sentences = Ragged([len(sentence.words) for sentence in choices.sentences])
    tokens = [word for sentence in choices.sentences for word in sentence.words]
    packed = b"".join([_looks(word.text, word.tag, word.label) for word in tokens])
    table = np.frombuffer(packed, np.uint8).reshape(len(tokens), -1).T.astype(np.int64)
    is_only_a_name = np.array([word.is_name and _is_only_a_name(word) for word in tokens])

    first, last = choices.first, choices.last
    position, sentence_of = sentences.rank[first], sentences.owner[first]
    has_previous, has_next = position > 0, last + 1 < sentences.bounds[sentence_of + 1]
    previous, following = first - has_previous, last + has_next
    word, before, after = (
        Looks(*table[:, numbers] * exists)
        for numbers, exists in ((first, 1), (previous, has_previous), (following, has_next))
    )
    hyphens = np.append(0, np.cumsum(Looks(*table).hyphen))
    is_first = (position == 0) | (position == 1) * before.ends_in_mark
    inside = word.capital * (1 - is_first)
    no_verb = np.array([not any(map(_is_main_verb, s.words)) for s in choices.sentences])
    own = np.array([PARTS_OF_SPEECH.find(_own_pos(choice) or "-") for choice in choices.items])
    chances = unpack_chances(word.tag_chances or _usual_chances(word.tag) for word in choices.words)
    logs = np.log(chances + 1e-4) * ~choices.is_multiword[:, None]
    none = {
        "tagger's name": logs[:, -1],
        "always": np.ones(len(first)),
        "small": 1 - word.capital,
        "capital": inside,
        "capitals": word.capitals,
        "proper": word.proper,
        "after a capital": inside * before.capital * (position > 1),
        "before a capital": word.capital * after.capital,
        "after a title": inside * before.title,
        "after a name": inside * is_only_a_name[previous],
        "before a name": word.capital * is_only_a_name[following] * has_next,
        "hyphen": hyphens[following + 1] > hyphens[previous],
        "short": word.short,
        "split": last - first >= choices.tokens.sizes,
        "preposition": Looks(*table).preposition[last],
        "tokens": choices.tokens.sizes > 2,
        "unknown tag": own < 0,
    }
    spread, pos = choices.layout.spread, choices.pos
    owners = choices.layout.owner.tolist()
    forms = [normalise(word.text) for word in choices.words]
    firsts = [word.readings and word.readings[0] for word in choices.words]
    is_bare = np.array([r.lemma == forms[i] for i, r in zip(owners, choices.readings, strict=True)])
    is_own = np.array([r == firsts[i] for i, r in zip(owners, choices.readings, strict=True)])
    is_other, is_verb = pos != spread(own), pos == 1
    readings = {
        "parser's": is_own,
        "tagger's class": logs[choices.layout.owner, pos],
        "tagger's chance": chances[choices.layout.owner, pos] * ~spread(choices.is_multiword),
        "parser's, as a name": is_own * spread(word.proper),
        "other lemma": ~is_own & ~is_other,
        "bare though inflected": is_bare * spread(word.inflected) * ~is_other,
        "inflected though bare": ~is_bare * spread(1 - word.inflected) * ~is_other,
        "inflected": ~is_bare,
        "other class for a name": is_other * spread(word.proper),
        "other class, verb lacking": is_other * is_verb * spread(no_verb[sentence_of]) * is_bare,
        "other class, imperative": is_other * is_verb * spread(is_first) * is_bare,
        "adjective for a participle": (pos == 2) * spread(word.participle),
        "adjective for a modifier": (pos == 2) * spread(word.modifies),
    }
    for number, name in enumerate(PARTS_OF_SPEECH):
        readings[name] = pos == number
        for old, old_name in enumerate(PARTS_OF_SPEECH):
            if old != number:
                readings[f"{name} for {old_name}"] = readings[name] & spread(own == old)
    return readings, none


@cache
def _usual_chances(tag: str) -> bytes:
    """For a tag that came with the input, and so with no chances."""
    return pack_chances(np.where([tag.startswith(stem) for stem in TAG_STEMS], 0.98, 0.003))[0]


def _own_pos(choice: Choice) -> str:
    word = choice.word
    return word.readings[0].pos if word.readings and len(choice.positions) == 1 else word.pos


def _is_only_a_name(word: Word) -> bool:
    return word.text.istitle() and all(r.is_name for r in word.readings)


def _is_main_verb(word: Word) -> bool:
    return word.tag.startswith("VB") and word.label not in AUXILIARY_LABELS and word.lemma != "do"
