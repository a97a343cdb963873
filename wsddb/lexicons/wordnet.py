"""Import WordNet 3.0, as NLTK reads it, into a database."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from wsddb.analysis.words import POS_OF_KEY
from wsddb.lexicons.profiles import Rows, profile_rows
from wsddb.progress import SILENT, Progress
from wsddb.resources import open_wordnet
from wsddb.storage import Connection, Store, bulk, lexicons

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

OFFENSIVE_USAGES = ("ethnic_slur.n.01", "disparagement.n.01", "obscenity.n.02")
OFFENSIVE_DEFINITION = re.compile(
    r"(offensive|derogatory|disparaging) (terms?|names?) for|now considered offensive|ethnic slur"
)
# NLTK takes the quotations out of a gloss, and leaves their authors, semicolons and broken ends.
DEBRIS = re.compile(r'[ ,]*$| *-+ *[A-Za-z`]|.*"| {2,}(?!\(|or |and )')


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
                tidy_wordnet(connection)
        advance(1)


def tidy_wordnet(connection: Connection) -> None:
    """Clean the definitions, mark the offensive synsets, and store WordNet's licence."""
    usages = set(lexicons.synset_ids(connection, OFFENSIVE_USAGES).values())
    marked = {a for a, b in zip(*lexicons.links(connection, "usage"), strict=True) if b in usages}
    changed = []
    for id_, definition in lexicons.every(connection, "synsets", "id", "definition"):
        is_offensive = id_ in marked or bool(OFFENSIVE_DEFINITION.search(definition))
        if (clean := clean_definition(definition)) != definition or is_offensive:
            changed.append((id_, clean, is_offensive))
    lexicons.change(connection, "synsets", ("definition", "offensive"), changed)
    notice = (Path(__file__).parent / "WORDNET.txt").read_text(encoding="utf-8")
    lexicons.change(
        connection, "lexicons", ("digest", "notice"), [(lexicons.WORDNET, "3.0", notice)]
    )


def clean_definition(definition: str) -> str:
    first, *others = definition.split(";")
    kept = [first.partition('"')[0], *(part for part in others if not DEBRIS.match(part))]
    return "; ".join(part.strip() for part in kept).rstrip(":;, ")


def wordnet_rows(reader: Any, synsets: Iterable[Any]) -> dict[str, Rows]:
    """The rows for these synsets of an NLTK reader, by table, in an order that keys allow."""
    by_place = {_place(synset): synset for synset in synsets}
    ids = {place: id_ for id_, place in enumerate(sorted(by_place), 1)}
    class_ids = {name: i for i, name in enumerate(sorted({s.lexname() for s in by_place.values()}))}
    rows: dict[str, Rows] = defaultdict(list, classes=[(i, name) for name, i in class_ids.items()])
    links, ilis = set(), _interlingual_ids(reader)
    for place, id_ in ids.items():
        synset = by_place[place]
        class_id = class_ids[synset.lexname()]
        rows["synsets"].append(
            (id_, synset.name(), *place, class_id, synset.definition(), ilis[place], False)
        )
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


def _interlingual_ids(reader: Any) -> dict[tuple[str, int], str]:
    """The published ids number the synsets: adjectives, adverbs, verbs and nouns, by offset."""
    places = {(POS_OF_KEY[code[0]], offset) for _, code, offset, *_ in _sense_index(reader)}
    ranked = sorted(places, key=lambda place: ("arvn".index(place[0]), place[1]))
    return {place: f"i{rank}" for rank, place in enumerate(ranked, 1)}


def _sense_index(reader: Any) -> Iterator[tuple[str, str, int, int, int]]:
    """Each sense's lemma, the rest of its key, its offset, its number and its frequency."""
    with reader.open("index.sense") as index:
        for key, offset, number, frequency in map(str.split, index.read().splitlines()):
            lemma, _, code = key.partition("%")
            yield lemma, code, int(offset), int(number), int(frequency)


def _links(synset: Any) -> Iterator[tuple[str, tuple[str, int]]]:
    for kind, method in SYNSET_LINKS.items():
        yield from ((kind, _place(target)) for target in getattr(synset, method)())
    for word in synset.lemmas():
        for kind, method in WORD_LINKS.items():
            yield from ((kind, _place(target.synset())) for target in getattr(word, method)())


def _lemmas_and_senses(
    reader: Any, synsets: dict[tuple[str, int], Any], ids: dict[tuple[str, int], int]
) -> tuple[Rows, Rows]:
    entries = defaultdict(list)
    for lemma, code, offset, number, frequency in _sense_index(reader):
        if (place := (POS_OF_KEY[code[0]], offset)) in ids:
            entries[place[0], lemma].append((number, f"{lemma}%{code}", place, frequency))
    lemmas: Rows = []
    senses: Rows = []
    terms = {lemma: term for term, lemma in enumerate(sorted({key[1] for key in entries}), 1)}
    for id_, (pos, lemma) in enumerate(sorted(entries, key=lambda key: key[::-1]), 1):
        found = entries[pos, lemma]
        for number, key, place, frequency in sorted(found):
            spellings = [name for name in synsets[place].lemma_names() if name.lower() == lemma]
            capitalised = any(name != lemma for name in spellings)
            is_name = capitalised and not _is_one_person(lemma, synsets[place], frequency)
            facts = capitalised, is_name, lexicons.WORDNET, None, None
            senses.append((len(senses) + 1, key, id_, number, ids[place], *facts))
        can_be_name = any(sense[6] for sense in senses[-len(found) :])
        lemmas.append(
            (id_, lemma, pos, sum(sense[3] for sense in found), can_be_name, terms[lemma])
        )
    return lemmas, senses


def _is_one_person(lemma: str, synset: Any, frequency: int) -> bool:
    """A bare Anne or Walter is hardly ever the queen or the conductor that WordNet lists."""
    is_one_person = synset.lexname() == "noun.person" and synset.instance_hypernyms()
    return bool(is_one_person) and "_" not in lemma and not frequency


def _irregular_forms(reader: Any) -> Iterator[tuple[str, str, str]]:
    for pos, name in IRREGULAR_FORM_FILES.items():
        with reader.open(name) as file:
            for form, *lemmas in map(str.split, file.read().splitlines()):
                yield from ((form, pos, lemma) for lemma in lemmas)
