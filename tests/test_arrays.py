from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from wsddb.arrays import KEY_BITS, CountTable

KEYS = st.integers(0, 30) | st.integers(0, 2**KEY_BITS - 1)
ENTRIES = st.lists(st.tuples(st.integers(0, 3), KEYS, st.integers(-9, 9)), max_size=60)


@given(st.lists(ENTRIES, min_size=1, max_size=4), st.lists(KEYS, max_size=10))
def test_it_answers_as_a_counter_would(additions, absent):
    arena, expected, numbers = CountTable(), Counter(), [0]
    for entries in additions:
        added = arena.add(4, *np.array(entries, np.int64).reshape(-1, 3).T).tolist()
        numbers += added
        for group, key, times in entries:
            expected[added[group], key] += times
    keys = {key for _, key in expected}.union(absent)
    asked = [(number, key) for number in numbers for key in keys]

    found = arena.get(*np.array(asked, np.int64).reshape(-1, 2).T)

    assert len(set(numbers)) == len(numbers)
    assert found.tolist() == [expected[pair] for pair in asked]
