import random
from collections import Counter, defaultdict

import numpy as np
import pytest

from tests.support.corpora import clause, write
from tests.support.stetina import plain_matrix, plain_passes
from wsddb.document import RelationType
from wsddb.evidence.snapshot import Snapshot
from wsddb.formats import find_sources, read
from wsddb.resources import open_wordnet
from wsddb.storage import Store, counts, lexicons
from wsddb.storage.counts import Tally
from wsddb.tagging.methods import TagOptions
from wsddb.tagging.stetina import Hits

# The depths that the paper's WordNet gave these nouns, below the two levels that wsddb cuts.
PATHS = [
    "top upper entity object artifact facility airfield airport",
    "top upper entity object artifact structure building1",
    "top other act activity pastime music3",
    "top other act activity creation making building2",
]
ADJECTIVES = ["modern1", "modern2", "modern3", "modern4", "new", "classical"]


def test_the_papers_modern_building(server):
    nouns = list(dict.fromkeys(" ".join(PATHS).split()))
    ids = {name: id_ for id_, name in enumerate(nouns + ADJECTIVES, 1)}
    steps = {pair for path in PATHS for pair in zip(path.split()[1:], path.split(), strict=False)}
    links = [("hypernym", ids[below], ids[above]) for below, above in steps]
    links += [("similar_to", ids["modern3"], ids["classical"])]
    links += [("similar_to", ids["classical"], ids["modern3"])]
    pos = {name: "n" if name in nouns else "a" for name in ids}
    rows = {
        "classes": [(0, "noun.all"), (1, "adj.all")],
        "synsets": [
            (i, name, pos[name], i, int(pos[name] == "a"), "", None, False)
            for name, i in ids.items()
        ],
        "synset_links": links,
        "lemmas": [(i, name, pos[name], 0, False, i) for name, i in ids.items()],
        "senses": [(i, name, i, 1, i, False, False, 1, None, None) for name, i in ids.items()],
    }
    kind = RelationType("adjective", "", "n", "a", "before")
    pairs = [("airport", "new"), ("music3", "classical")]
    tally = Tally(relation_counts=Counter((*kind, h, ids[h], m, ids[m]) for h, m in pairs))
    store = Store(server.blank())
    store.migrate()
    with store.write() as connection:
        lexicons.save(connection, rows)
        counts.change(connection, tally, Tally())
        hits = Hits(connection, Snapshot(connection))
        building = ids["building1"], ids["building2"]
        modern = tuple(ids[name] for name in ADJECTIVES[:5])  # its fifth sense is that of "new"
        matrix = hits.matrix(connection, kind, building, modern)
    store.close()

    first, second = 1 - 0.45**2, (1 - 0.55**2) * 0.75
    expected = np.zeros((2, 5))
    expected[0, 4], expected[1, 2] = first / (first + second), second / (first + second)
    assert matrix == pytest.approx(expected)
    assert matrix.round(1)[[0, 1], [4, 2]].tolist() == [0.6, 0.4]


NOUNS = ["bank", "boss", "plant", "fish", "window", "meeting", "zorble"]
VERBS = ["fire", "open", "build", "eat"]


@pytest.mark.parametrize("seed", range(3))
def test_the_whole_method_against_plain_loops(db, tmp_path, seed):
    reader, chance = open_wordnet(), random.Random(seed)
    senses = {word: reader.lemmas(word, "n") for word in NOUNS}
    senses |= {word: reader.lemmas(word, "v") for word in VERBS}

    def sentences(count):
        return [[chance.choice(some) for some in (NOUNS, VERBS, NOUNS)] for _ in range(count)]

    def content(word, sense):
        return senses[word][sense].synset() if senses[word] else word

    training = [
        [(w, chance.randrange(min(len(senses[w]), 3) or 1)) for w in s] for s in sentences(40)
    ]
    keyed = [[senses[w][i].key() if senses[w] else w for w, i in s] for s in training]
    db.ingest(write(tmp_path / "training.conllu", *(clause(*s) for s in keyed)))

    seen, last, repeats = Counter(), {}, defaultdict(list)
    for number, sentence in enumerate(training):
        for word, sense in (pair for pair in sentence if senses[pair[0]]):
            seen[word, sense] += 1
            if word in last:
                repeats[word in VERBS].append((number - last[word][0], sense == last[word][1]))
            last[word] = number, sense

    def initial(word, number):
        scores = [seen[word, sense] + 1 for sense in range(len(senses[word]) or 1)]
        scores = [score / sum(scores) for score in scores]
        if word not in last or not senses[word]:
            return scores
        band = next(band for band in (2, 3, 10, 1000) if number - last[word][0] < band)
        same = [is_same for distance, is_same in repeats[word in VERBS] if distance < band]
        e = sum(same) / len(same)
        return [score * (e if i == last[word][1] else 1 - e) for i, score in enumerate(scores)]

    test, expected, last = sentences(15), [], {}
    for number, sentence in enumerate(test):
        options = [[content(w, i) for i in range(len(senses[w]) or 1)] for w in sentence]
        matrices = {
            place: plain_matrix(
                options[1], options[place], [(content(*s[1]), content(*s[place])) for s in training]
            )
            for place in (0, 2)
        }
        chosen = plain_passes([1, -1, 1], [initial(w, number) for w in sentence], matrices)
        last |= {word: (number, sense) for word, sense in zip(sentence, chosen, strict=True)}
        expected += [senses[w][i].key() for w, i in zip(sentence, chosen, strict=True) if senses[w]]

    (source,) = find_sources([write(tmp_path / "test.conllu", *(clause(*s) for s in test))])
    (tagged,) = db.tag_blocks(read(source), TagOptions("stetina"))
    assert [tag.sense_key for tag in tagged.tags] == expected
