"""The features of a word in its sentence. Learning counts them, and tagging weighs them.

Each is a short text, such as `object=money` or `next=of`, so that the counts can be read in SQL.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import NamedTuple

from wsddb.analysis.words import normalise
from wsddb.document import Sentence

TOPIC_REACH = 12
"""How many tokens on each side count as a word's topic."""

ARGUMENT_ROLES = frozenset(["object", "recipient", "predicate", "complement"])
TOPIC_POS = ("n", "v", "a")


class Level(IntEnum):
    """Whose count a feature adds to: the sense's own, or its synset's."""

    SENSE = 0
    SYNSET = 1


class WordFeatures(NamedTuple):
    partners: list[str]
    """The words that it is related to, and how."""
    grammar: list[str]
    """Its relations without their words, and its neighbours' tags."""
    arguments: list[str]
    """The whole set of arguments that it takes."""
    form: list[str]
    """Its inflection and capital."""
    adjacent: list[str]
    farther: list[str]
    topic: list[str]


LEVELS = {
    "partners": Level.SYNSET,
    "grammar": Level.SENSE,
    "arguments": Level.SENSE,
    "form": Level.SENSE,
    "adjacent": Level.SENSE,
    "farther": Level.SENSE,
    "topic": Level.SYNSET,
}
"""In the order of `WordFeatures`. Other pairings were worth less than their rows."""


def find_features(sentence: Sentence, targets: Iterable[int]) -> Iterator[WordFeatures]:
    words = sentence.words
    forms = ["^", "^", *[normalise(word.text) for word in words], "$", "$"]
    tags = ["^", *[word.tag for word in words], "$"]
    topics = [f"near={word.lemma}" if word.pos in TOPIC_POS else "" for word in words]
    partners: list[list[str]] = [[] for _ in words]
    grammar: list[list[str]] = [[] for _ in words]
    arguments: dict[int, set[str]] = {}
    for head, modifier, role, functor, _phrases in sentence.relations:
        name = f"{role}:{functor}" if functor else role
        partners[head].append(f"{name}={words[modifier].lemma}")
        partners[modifier].append(f"is-{name}-of={words[head].lemma}")
        grammar[head].append(f"{name}/{words[modifier].pos}")
        grammar[modifier].append(f"is-{name}-of/{words[head].pos}")
        if role in ARGUMENT_ROLES:
            arguments.setdefault(head, set()).add(name)
    for index in targets:
        word = words[index]
        capital = ",capital" if index and word.text[:1].isupper() else ""
        nearby = dict.fromkeys(topics[max(index - TOPIC_REACH, 0) : index + TOPIC_REACH + 1])
        nearby.pop("", None)
        nearby.pop(topics[index], None)
        yield WordFeatures(
            partners[index],
            [*grammar[index], f"previous/{tags[index]}", f"next/{tags[index + 2]}"],
            [
                "takes=" + ",".join(sorted(arguments[index]))
                if index in arguments
                else "takes=nothing"
            ],
            [f"form={word.tag}{capital}"],
            [f"previous={forms[index + 1]}", f"next={forms[index + 3]}"],
            [f"previous2={forms[index]}", f"next2={forms[index + 4]}"],
            list(nearby),
        )
