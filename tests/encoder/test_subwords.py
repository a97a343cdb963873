from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wsddb.encoder.subwords import WINDOW, WORD_SUBWORDS, Splitter


@pytest.fixture(scope="module")
def splitter(tiny):
    return Splitter(tiny.base / "tokenizer.json")


@pytest.mark.parametrize(
    ("word", "subwords"),
    [
        ("Bank", "bank"),
        ("banks", "bank ##s"),
        ("the bank", "the bank"),
        ("the_bank", "the bank"),
        ("``", '"'),
        ("''", '"'),
        ("”", '"'),
        ("’s", "' s"),
        ("n’t", "not"),
        ("-LRB-", "("),
        ("--", "-"),
        ("—", "-"),
        ("é", "e"),
        ("[SEP]", "[ s ##e ##p ]"),
        ("\u200b", "[UNK]"),
        ("bank\ud800", "bank"),
        ("a" * 1_000_000, "a" + " ##a" * (WORD_SUBWORDS - 1)),
    ],
    ids=lambda text: ascii(text[:12]),
)
def test_spellings(splitter, tiny, word, subwords):
    assert [tiny.vocabulary[i] for i in splitter.split([[word]]).ids] == subwords.split()


def test_spans_count_from_the_start_of_the_text(splitter):
    subwords = splitter.split([["the", "banks"], [], ["abc", "."]])
    assert [subwords.span(0, 1), subwords.span(2, 0)] == [range(1, 3), range(3, 6)]


def test_windows_hold_whole_sentences_and_even_parts_of_long_ones(splitter):
    subwords = splitter.split([["a"] * length for length in (60, 60, 10, 200, 5)])
    assert [len(window) for window in subwords.windows()] == [120, 10, 100, 105]


@given(
    st.lists(st.tuples(st.integers(0, 300), st.integers(1, 20)), max_size=8),
    st.integers(1, WINDOW),
)
def test_windows_cover_every_word_once_and_split_none(splitter, shapes, limit):
    subwords = splitter.split([["a" * letters] * words for words, letters in shapes])
    windows = list(subwords.windows(limit))
    assert [i for window in windows for i in window] == list(range(len(subwords.ids)))
    assert all(0 < len(window) <= WINDOW for window in windows)
    assert {window.start for window in windows} <= set(subwords.word_starts)


@given(st.lists(st.text(st.characters(), max_size=8), max_size=5))
def test_any_word_has_a_subword(splitter, words):
    starts = splitter.split([words]).word_starts
    assert len(starts) == len(words) + 1
    assert all(start < end for start, end in pairwise(starts))
