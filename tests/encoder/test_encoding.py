from dataclasses import replace

import numpy as np
import pytest
from scipy.special import erf, softmax

from tests.encoder.blocks import block_of, every_word


def plain_bert(tensors, heads, ids):
    """The textbook computation, in floating point."""

    def dense(x, name):
        return x @ tensors[f"{name}.weight"].T + tensors[f"{name}.bias"]

    def norm(x, name):
        x = (x - x.mean(1, keepdims=True)) / x.std(1, keepdims=True)
        return x * tensors[f"{name}.LayerNorm.weight"] + tensors[f"{name}.LayerNorm.bias"]

    x = tensors["embeddings.word_embeddings.weight"][ids]
    x = x + tensors["embeddings.position_embeddings.weight"][: len(ids)]
    layers = [norm(x + tensors["embeddings.token_type_embeddings.weight"][0], "embeddings")]
    for name in (f"encoder.layer.{number}" for number in range(3)):
        x = layers[-1]
        parts = [dense(x, f"{name}.attention.self.{part}") for part in ("query", "key", "value")]
        mixed = [
            softmax(query @ key.T / np.sqrt(key.shape[1]), 1) @ value
            for query, key, value in zip(*(np.hsplit(part, heads) for part in parts), strict=True)
        ]
        x = x + dense(np.hstack(mixed), f"{name}.attention.output.dense")
        x = norm(x, f"{name}.attention.output")
        wide = dense(x, f"{name}.intermediate.dense")
        wide = wide * (1 + erf(wide / np.sqrt(2))) / 2
        layers.append(norm(x + dense(wide, f"{name}.output.dense"), f"{name}.output"))
    return dense(np.hstack(layers[-2:]), "projection")


@pytest.fixture
def encoder(tiny_encoder):
    return tiny_encoder


@pytest.fixture(scope="module")
def long_block():
    rng = np.random.default_rng(0)
    words = ["the", "bank", "abc", "not", "zy", "."]
    return block_of(*(" ".join(rng.choice(words, length)) for length in (5, 700, 40, 90, 1)))


def test_vectors_are_those_of_the_adapted_model(encoder, tiny):
    block = block_of("The banks .", "not a bank")
    block.sentences[1].words[0].parts = (0, 2)
    subwords = ["[CLS]", "the", "bank", "##s", ".", "not", "a", "bank", "[SEP]"]
    plain = plain_bert(tiny.tensors, tiny.heads, [tiny.vocabulary.index(p) for p in subwords])
    expected = np.array([plain[5] + plain[7], plain[1], plain[2] + plain[3]])
    expected /= np.linalg.norm(expected, axis=1, keepdims=True)
    vectors = encoder.encode(block, [(1, 0), (0, 0), (0, 1)])
    assert vectors.dtype == np.float32
    assert ((vectors * expected).sum(1) > 0.997).all()


def test_a_sentence_longer_than_the_window_loses_no_word(encoder, long_block):
    vectors = encoder.encode(long_block, every_word(long_block))
    assert vectors.shape == (836, encoder.width)
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1)


def test_a_multiword_may_span_windows(encoder):
    block = block_of("the " * 200)
    ends = encoder.encode(block, [(0, 0), (0, 199)])
    block.sentences[0].words[0].parts = (0, 199)
    joined = encoder.encode(block, [(0, 0)])[0]
    shares = np.linalg.lstsq(ends.T, joined)[0]
    assert (shares > 0.2).all()
    assert np.allclose(shares @ ends, joined, atol=1e-5)


def test_vectors_depend_on_no_thread_other_target_or_earlier_block(encoder, long_block):
    targets = every_word(long_block)
    vectors = encoder.encode(long_block, targets)
    encoder.encode(block_of("zzz qqq"), [(0, 0)])
    assert np.array_equal(encoder.encode(long_block, targets, threads=3), vectors)
    assert np.array_equal(encoder.encode(long_block, targets[::-300]), vectors[::-300])


def test_a_passage_gets_the_same_vectors_alone_as_in_its_block(encoder):
    rng = np.random.default_rng(0)
    lengths = [*rng.integers(1, 60, 20), 300, *rng.integers(1, 60, 10)]
    block = block_of(*(" ".join(rng.choice(["the", "bank", "ab"], n)) for n in lengths))
    passages = encoder.passages(block)
    alone = [encoder.token_vectors(replace(block, sentences=some)) for some in passages]
    assert len(passages) > 8
    assert np.array_equal(np.vstack(alone), encoder.token_vectors(block))


def test_no_targets(encoder):
    assert encoder.encode(block_of(), []).shape == (0, encoder.width)
