"""The recipe's swapping of words for their relatives, which must keep every span right."""

from collections import Counter

import numpy as np
import pytest

from training.lexicon import Lexicon, Synset
from training.passages import Passage, Target
from training.swapping import Swapper
from wsddb.encoder.subwords import Splitter


def verbs(*synsets):
    return Lexicon(
        [
            Synset(2 * 10**8 + i, lemmas, [], [i] * len(lemmas), "", [], 0, [], {})
            for i, lemmas in enumerate(synsets)
        ]
    )


@pytest.mark.parametrize(
    ("written", "lemma", "expected"),
    [
        ("grab", "take", "take"),
        ("grabs", "catch", "catches"),
        ("grabbing", "take", "taking"),
        ("grabbed", "take", "took"),
        ("grabbed", "carry_off", "carried off"),
    ],
)
def test_a_synonym_takes_the_words_place_and_inflection(tiny, written, lemma, expected):
    splitter = Splitter(tiny.base / "tokenizer.json")
    lexicon = verbs(["grab", lemma], ["grab"], [lemma], ["go"])
    subwords = splitter.split([["we", written, "it"], ["go"]])
    targets = [
        Target(subwords.span(0, 1), written, ("grab", 2), [0]),
        Target(subwords.span(1, 0), "go", ("go", 2), [3]),
    ]
    swapper = Swapper(lexicon, splitter, Counter(), ["taken take", "took take"])
    swapped = swapper.swap(Passage(subwords, targets), 1, np.random.default_rng(0))

    wanted = splitter.split([["we", expected, "it"], ["go"]])
    assert swapped.subwords == wanted
    assert [(target.span, target.entry, target.gold) for target in swapped.targets] == [
        (wanted.span(0, 1), (lemma, 2), [0]),
        (wanted.span(1, 0), ("go", 2), [3]),
    ]
