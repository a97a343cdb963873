from itertools import product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tests.support.stetina import plain_passes
from wsddb.arrays import Ragged
from wsddb.decode import BestScores, Forest, Marginals, sweep


@st.composite
def forests(draw):
    """Sizes, parents, and a generator for the scores."""
    count = draw(st.integers(1, 6))
    order = draw(st.permutations(range(count)))
    parents = [-1] * count
    for place, node in enumerate(order):
        parents[node] = draw(st.sampled_from([-1, *order[:place]]))
    sizes = draw(st.lists(st.integers(1, 3), min_size=count, max_size=count))
    return sizes, parents, np.random.default_rng(draw(st.integers(0, 1000)))


def run(rule_class, sizes, parents, scores, matrices):
    forest = Forest(Ragged(sizes), np.array(parents))
    cells = np.concatenate([[], *(matrices[node].ravel() for node in forest.modifiers)])
    rule = rule_class(forest, np.concatenate(scores), cells)
    sweep(forest, rule)
    return rule


@given(forests(), st.sampled_from([1, 30]))
def test_marginals_equal_a_sum_over_every_choice_of_senses(forest, spread):
    sizes, parents, random = forest
    scores = [spread * random.normal(size=size) for size in sizes]
    edges = [(node, head) for node, head in enumerate(parents) if head >= 0]
    matrices = {
        node: spread * random.normal(size=(sizes[head], sizes[node])) for node, head in edges
    }

    expected = [np.zeros(size) for size in sizes]
    for choice in product(*map(range, sizes)):
        score = sum(scores[node][sense] for node, sense in enumerate(choice))
        score += sum(matrices[node][choice[head], choice[node]] for node, head in edges)
        for node, sense in enumerate(choice):
            expected[node][sense] += np.exp(score)
    total = expected[0].sum()

    rule = run(Marginals, sizes, parents, scores, matrices)
    assert np.allclose(rule.probabilities, np.concatenate(expected) / total)
    assert np.isclose(rule.log_total, np.log(total))


@given(forests(), st.sampled_from([0.0, 0.5, 0.9]))
def test_best_scores_choose_as_a_plain_loop_does(forest, emptiness):
    sizes, parents, random = forest
    scores = [random.random(size) for size in sizes]
    shapes = {node: (sizes[head], sizes[node]) for node, head in enumerate(parents) if head >= 0}
    matrices = {n: random.random(s) * (random.random(s) > emptiness) for n, s in shapes.items()}

    rule = run(BestScores, sizes, parents, scores, matrices)

    layout = Ragged(sizes)
    chosen = layout.argmax(rule.scores) - layout.starts
    assert chosen.tolist() == plain_passes(parents, scores, matrices)
