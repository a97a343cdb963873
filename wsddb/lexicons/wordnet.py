"""Import WordNet 3.0, as NLTK reads it, into a database."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from wsddb.analysis.lexicon import lemma_id
from wsddb.analysis.words import POS_OF_KEY
from wsddb.lexicons.profiles import Rows, profile_rows
from wsddb.progress import SILENT, Progress
from wsddb.resources import open_wordnet
from wsddb.storage import Store, bulk, lexicons

IRREGULAR_FORM_FILES = {"n": "noun.exc", "v": "verb.exc", "a": "adj.exc", "r": "adv.exc"}

# Each link is stored in one direction only: a hyponym is the source of a hypernym link.
SYNSET_LINKS = {
    "hypernym": "hypernyms",
    "instance_of": "instance_hypernyms",
    "member_of": "member_holonyms",
    "part_of": "part_holonyms",
    "substance_of": "substance_holonyms",
    "topic": "topic_domains",
    "region": "region_domains",
    "usage": "usage_domains",
    "attribute": "attributes",
    "entails": "entailments",
    "causes": "causes",
    "see_also": "also_sees",
    "verb_group": "verb_groups",
    "similar_to": "similar_tos",
}
WORD_LINKS = {
    "antonym": "antonyms",
    "derivation": "derivationally_related_forms",
    "pertains_to": "pertainyms",
}


def wordnet_rows(reader: Any, synsets: Iterable[Any]) -> dict[str, Rows]:
    """The rows for these synsets of an NLTK reader, by table, in an order that keys allow."""
    by_place = {_place(synset): synset for synset in synsets}
    ids = {place: id_ for id_, place in enumerate(sorted(by_place), 1)}
    class_ids = {name: i for i, name in enumerate(sorted({s.lexname() for s in by_place.values()}))}
    rows: dict[str, Rows] = defaultdict(list, classes=[(i, name) for name, i in class_ids.items()])
    links = set()
    for place, id_ in ids.items():
        synset = by_place[place]
        class_id = class_ids[synset.lexname()]
        rows["synsets"].append((id_, synset.name(), *place, class_id, synset.definition()))
        rows["synset_examples"] += [(id_, *example) for example in enumerate(synset.examples())]
        rows["verb_frames"] += [(id_, frame) for frame in sorted(set(synset.frame_ids()))]
        links |= {(kind, id_, ids[target]) for kind, target in _links(synset) if target in ids}
    rows["synset_links"] = sorted(links)
    rows["lemmas"], rows["senses"] = _lemmas_and_senses(reader, by_place, ids)
    rows["irregular_forms"] = sorted(set(_irregular_forms(reader)))
    rows["synset_profiles"] = profile_rows(rows)
    return rows


def _place(synset: Any) -> tuple[str, int]:
    return synset.pos().replace("s", "a"), synset.offset()


def _links(synset: Any) -> Iterator[tuple[str, tuple[str, int]]]:
    for kind, method in SYNSET_LINKS.items():
        yield from ((kind, _place(target)) for target in getattr(synset, method)())
    for word in synset.lemmas():
        for kind, method in WORD_LINKS.items():
            yield from ((kind, _place(target.synset())) for target in getattr(word, method)())


def _lemmas_and_senses(
    reader: Any, synsets: dict[tuple[str, int], Any], ids: dict[tuple[str, int], int]
) -> tuple[Rows, Rows]:
    """A lemma's senses get consecutive ids, in WordNet's order. Tagging relies on that."""
    entries = defaultdict(list)
    with reader.open("index.sense") as index:
        for line in index.read().splitlines():
            key, offset, number, frequency = line.split()
            lemma, _, code = key.partition("%")
            place = POS_OF_KEY[code[0]], int(offset)
            if place in ids:
                entries[place[0], lemma].append((int(number), key, place, int(frequency)))
    lemmas: Rows = []
    senses: Rows = []
    terms = {lemma: term for term, lemma in enumerate(sorted({key[1] for key in entries}), 1)}
    for id_, pos, lemma in sorted((lemma_id(terms[key[1]], key[0]), *key) for key in entries):
        found = entries[pos, lemma]
        for number, key, place, frequency in sorted(found):
            spellings = [name for name in synsets[place].lemma_names() if name.lower() == lemma]
            capitalised = any(name != lemma for name in spellings)
            is_name = capitalised and not _is_namesake(lemma, synsets[place], frequency)
            senses.append((len(senses) + 1, key, id_, number, ids[place], capitalised, is_name))
        can_be_name = any(sense[-1] for sense in senses[-len(found) :])
        lemmas.append((id_, lemma, pos, sum(sense[3] for sense in found), can_be_name))
    return lemmas, senses


def _is_namesake(lemma: str, synset: Any, frequency: int) -> bool:
    """A bare Anne or Walter is hardly ever the queen or the conductor that WordNet lists."""
    is_one_person = synset.lexname() == "noun.person" and synset.instance_hypernyms()
    return bool(is_one_person) and "_" not in lemma and not frequency


def _irregular_forms(reader: Any) -> Iterator[tuple[str, str, str]]:
    for pos, name in IRREGULAR_FORM_FILES.items():
        with reader.open(name) as file:
            for form, *lemmas in map(str.split, file.read().splitlines()):
                yield from ((form, pos, lemma) for lemma in lemmas)


def install_wordnet(
    store: Store, progress: Progress = SILENT, synsets: Iterable[Any] | None = None
) -> None:
    """`synsets` limits the database to some of NLTK's synsets."""
    store.migrate()
    with store.read() as connection:
        if lexicons.is_loaded(connection):
            return
    reader = open_wordnet(progress)
    with progress.task("Loading WordNet", total=2, unit="steps") as advance:
        rows = wordnet_rows(reader, reader.all_synsets() if synsets is None else synsets)
        advance(1)
        with store.write() as connection:
            if not lexicons.is_loaded(connection):
                with bulk.keys_checked_last(connection, rows):
                    lexicons.save(connection, rows)
        advance(1)
