import pytest

from wsddb.analysis.words import is_meant
from wsddb.document import Block, Document, Sentence, Word

TEXT = "Turned it off"
WORDS = [Word("Turned", 0, 6, "turn_off", parts=(0, 2)), Word("it", 7, 9), Word("off", 10, 13)]


def names_the_multiword(wanted):
    return is_meant(wanted, Block(Document("a"), 0, TEXT), Sentence(WORDS), 0)


@pytest.mark.parametrize("wanted", ["turn off", "turned", "OFF", "turned off", TEXT, 0, 5, 10])
def test_the_ways_to_name_a_split_multiword(wanted):
    assert names_the_multiword(wanted)


@pytest.mark.parametrize("wanted", ["it", "turn", 6, 7, 13])
def test_what_lies_between_or_beyond_its_parts_is_not_it(wanted):
    assert not names_the_multiword(wanted)
