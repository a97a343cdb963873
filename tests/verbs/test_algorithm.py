"""The paper's formulas, on cases small enough to work out by hand."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from wsddb.verbs.overlap import deviation, lump, overlapping_clusters, split, strong
from wsddb.verbs.weights import extract_collocations, intended_split, learn_weights

NAN = np.nan
coordinates = st.sampled_from([0.0, 0.0, 3.0, 4.5, 9.0])


def vectors(*rows):
    return [np.array(row, float) for row in rows]


def test_a_vector_keeps_mu_from_three_up():
    assert strong(np.array([-1, 2.999, 3, 7])).tolist() == [0, 0, 3, 7]


def test_deviation():
    # The centroid (3, 4) has length 5, and each verb lies 1 from it.
    assert deviation(vectors([3, 3], [3, 5])) == pytest.approx(math.sqrt(2) / (5 * 1.433))
    # The centroid (1, 1, 1) has length √3, and each verb lies √6 from it.
    assert deviation(list(3 * np.eye(3))) == pytest.approx(math.sqrt(18 / 3) / 2.397)
    assert deviation(vectors([4, 5], [4, 5])) == 0


def test_split_gives_shared_nouns_to_both_and_unclaimed_ones_to_the_nearer():
    like_p, like_q = split(*vectors([3, 4, 5, 6], [9, 9, 0, 0], [0, 9, 9, 0]))
    assert like_p.tolist() == [3, 4, 0, 0]
    assert like_q.tolist() == [0, 4, 5, 6]


def test_lump_adds_only_what_differs():
    assert lump(*vectors([3, 4, 0, 3], [0, 4, 5, 4])).tolist() == [3, 4, 5, 7]


@given(arrays(float, (3, 6), elements=coordinates))
def test_lump_undoes_split(rows):
    assert lump(*split(*rows)).tolist() == rows[0].tolist()


def test_a_verb_with_two_senses_is_in_two_clusters():
    rows = vectors([4, 4, 6, 6], [4, 4, 0, 0], [0, 0, 6, 3])
    first, second, *_ = overlapping_clusters(dict(zip(["close", "open", "end"], rows, strict=True)))
    assert (first.verbs, first.parts, first.deviation) == ({"close", "open"}, {"close"}, 0)
    assert first.vectors["close"].tolist() == [4, 4, 0, 0]
    assert second.vectors["close"].tolist() == [0, 0, 6, 6]
    assert second.deviation == pytest.approx(math.sqrt(4.5) / (7.5 * 1.433))


def test_verbs_that_mean_the_same_merge():
    rows = vectors([4, 4], [4, 5], [7, 4])
    clusters = overlapping_clusters(dict(zip("abc", rows, strict=True)))
    assert [(sorted(c.verbs), c.parts) for c in clusters] == [
        (["a", "b"], set()),
        (["a", "b", "c"], set()),
    ]


def test_a_cue_that_shares_no_noun_gives_no_sense():
    assert intended_split("vab", np.array([[5.0, 5, 0], [5, 5, 0], [0, 0, 5]])) is None


@given(arrays(float, (5, 6), elements=coordinates), st.permutations("abcde"))
def test_clustering_places_every_verb_whatever_their_order(rows, order):
    named = dict(zip("abcde", rows, strict=True))
    clusters = overlapping_clusters(named)
    assert set().union(*(cluster.verbs for cluster in clusters)) == set(named)
    assert [c.deviation for c in clusters] == sorted(c.deviation for c in clusters)
    shuffled = overlapping_clusters({verb: named[verb] for verb in order})
    assert [(c.verbs, c.deviation) for c in shuffled] == [(c.verbs, c.deviation) for c in clusters]


def test_the_weight_rules():
    cases = {  # Mu with v, p and q; the sets that some similar verb vouches for; the factors
        "weak for p, and likely": ([4, 2, NAN], ["p"], [2, 2, 1]),
        "weak for p, and unlikely": ([4, 2, NAN], ["q"], [0.5, 0.5, 1]),
        "weak for q, and likely": ([4, NAN, 2], ["q"], [2, 1, 2]),
        "strong for p already": ([4, 3, NAN], ["p"], [1, 1, 1]),
        "never seen with v": ([NAN, 2, NAN], ["p"], [1, 1, 1]),
        "strong for both, and general": ([4, 3, 5], ["pq"], [0.5, 0.5, 0.5]),
        "strong for both, not general": ([4, 3, 5], ["p", "q"], [1, 1, 1]),
        "seen with both, weak for one": ([4, 2, 5], ["p", "q", "pq"], [1, 1, 1]),
    }
    mu, vouched, factors = zip(*cases.values(), strict=True)
    found = extract_collocations(
        np.array(mu).T, "pq", lambda verbs: np.array(["".join(verbs) in some for some in vouched])
    )
    assert found.weigh(np.ones((3, len(cases))), 2, 0.5).T.tolist() == list(factors)


def test_weights_stop_at_the_first_step_that_splits():
    # q's only noun in common with v reaches 3 when alpha is 3 / 2.3 = 1.3043...
    mu = np.array([[5, 4, NAN], [5, NAN, NAN], [NAN, 2.3, 3]])
    assert intended_split("vpq", np.nan_to_num(mu)) is None
    found = learn_weights("vpq", mu, lambda verbs: np.ones(3, bool))
    assert (found.alpha, found.beta) == (1.305, 0.695)
    assert found.clusters[1].vectors["v"].tolist() == pytest.approx([0, 4 * 1.305, 0])


def test_the_search_for_weights_ends():
    mu = np.array([[5, 4, NAN], [5, NAN, NAN], [NAN, 1.4, 3]])  # alpha would have to pass 2
    assert learn_weights("vpq", mu, lambda verbs: np.ones(3, bool)) is None
