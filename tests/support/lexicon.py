"""A small part of the real WordNet, which loads in a moment."""

from functools import cache

import numpy as np

from wsddb.lexicons import written
from wsddb.resources import open_wordnet

WORDS = """
    airport bank beer beverage boss bread building cheque coffee deck door election engine evidence
    fish house huge investigation jury kettle large management meeting milk money mouse music oak
    owl picnic plant post_office radio river shop stamina stamen tea ticket water window wine year
    be build close drink eat end fire have hunt like open pay produce run say serve swim take_place
    turn turn_off classical modern new old recent small fast quickly slowly
""".split()  # noqa: SIM905


@cache
def small_wordnet():
    """Every sense of the words above, with all their hypernyms and similar adjectives."""
    reader = open_wordnet()
    chosen = {synset for word in WORDS for synset in reader.synsets(word)}
    for synset in list(chosen):
        chosen.update(synset.similar_tos(), *synset.hypernym_paths())
    return sorted(chosen)


@cache
def _written_for_a_few_words():
    senses = written.read_written([written.FOLDER / "b.txt"])
    return [sense for sense in senses if sense.lemma in ("bank", "boss")]


def few_examples(patch):
    """Spare a small database the seconds that all the shipped examples take."""
    senses = _written_for_a_few_words()
    patch.setattr(written, "read_written", lambda paths: iter(senses))
    patch.setattr(written, "_read_features", lambda: ())
    patch.setattr(written, "read_example_vectors", lambda: ([], np.zeros((0, 256))))
