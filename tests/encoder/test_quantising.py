import numpy as np

from wsddb.encoder.model import dequantise, quantise


def test_the_low_half_of_a_byte_comes_first():
    rows = dequantise(np.array([[0xF0, 0x78]], np.uint8), np.array([2], np.float32))
    assert rows.tolist() == [[-15, 15, 1, -1]]


def test_rows_of_any_size_lose_about_as_little_as_four_bits_can():
    sizes = np.array([1e-6, 1, 1e4], np.float32)[:, None, None]
    rows = np.random.default_rng(0).normal(size=(3, 20, 256)).astype(np.float32) * sizes
    packed, steps = quantise(rows)
    assert packed.nbytes == rows.size // 2
    lost = np.square(dequantise(packed, steps) - rows).sum((1, 2)) / np.square(rows).sum((1, 2))
    assert (lost < 0.0125).all()  # The best even steps lose 1.15% of a normal variable.


def test_zeros_stay_zeros():
    assert np.allclose(dequantise(*quantise(np.zeros((2, 4), np.float32))), 0)
