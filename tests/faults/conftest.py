import pytest

from tests.faults.harness import quick_encoder
from tests.support.lexicon import small_wordnet
from wsddb.lexicons.wordnet import wordnet_rows
from wsddb.resources import open_wordnet


@pytest.fixture(scope="session")
def wordnet():
    """The small WordNet's rows, so that no other process need load NLTK's reader."""
    tables = wordnet_rows(open_wordnet(), small_wordnet())
    return {name: list(rows) for name, rows in tables.items()}


@pytest.fixture(autouse=True)
def _quick_encoder(monkeypatch):
    quick_encoder(monkeypatch)
