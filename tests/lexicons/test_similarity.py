import numpy as np
import pytest

from wsddb.lexicons.inventory import Inventory
from wsddb.lexicons.similarity import SynsetList, Taxonomy


@pytest.fixture(scope="module")
def distance(full_db):
    ids = dict(full_db.sql("SELECT name, id FROM synsets"))
    with full_db.store.read() as connection:
        taxonomy = Taxonomy(connection, Inventory(connection))
    return lambda a, b: SynsetList(taxonomy, np.array([ids[b]])).distances(ids[a])[0]


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("dog.n.01", "dog.n.01", 0),
        ("airport.n.01", "management.n.01", 1),
        # object > whole > artifact, then facility > airfield > airport and structure > building
        ("airport.n.01", "building.n.01", (3 / 6 + 2 / 5) / 2),
        ("eat.v.01", "think.v.03", 1),
        ("walk.v.01", "travel.v.01", (1 / 2 + 0) / 2),
        ("hot.a.01", "cold.a.01", 0),
        ("hot.a.01", "torrid.s.03", 0.5),
        ("scorching.s.01", "torrid.s.03", 0.5),
        ("torrid.s.03", "cold.a.01", 0.5),
        ("hot.a.01", "large.a.01", 1),
        ("quickly.r.01", "slowly.r.01", 0),
        ("quickly.r.01", "here.r.01", 1),
    ],
)
def test_distances(distance, a, b, expected):
    assert distance(a, b) == pytest.approx(expected)
    assert distance(b, a) == pytest.approx(expected)


def test_the_verbs_that_are_each_others_hypernyms_have_a_distance(distance):
    assert 0 <= distance("inhibit.v.04", "restrain.v.01") < 1
