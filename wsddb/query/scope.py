"""From the word, sense and corpora that a user names to the stored uses that they mean."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from wsddb.analysis.vocabulary import PARTS_OF_SPEECH, regular_bases
from wsddb.analysis.words import normalise
from wsddb.errors import WsddbError
from wsddb.formats.text import storable
from wsddb.lexicons.inventory import Inventory
from wsddb.storage import Connection, documents, lexicons, sentences, uses
from wsddb.storage.documents import Corpus
from wsddb.storage.uses import UNTAGGED, Scope

Corpora = str | Sequence[str] | None
"""The name of a corpus, several, or None for all."""

MOST_INFLECTED_PARTS = 6
"""Each part multiplies the spellings to look for."""


class Target(NamedTuple):
    scope: Scope
    total: int
    other_lemmas: dict[str, int]
    """Those that the word could also be a form of, with their numbers of uses."""


def find_corpora(connection: Connection, names: Corpora) -> list[Corpus]:
    listed = [names] if isinstance(names, str) else names or ()
    return [documents.require_corpus(connection, storable(name)) for name in dict.fromkeys(listed)]


def check_pos(pos: str | None) -> str:
    if pos and pos not in list(PARTS_OF_SPEECH):
        raise WsddbError(f"pos must be n, v, a or r, not {pos!r}")
    return pos or ""


def find_target(
    connection: Connection,
    word: str | None,
    corpus: Corpora = None,
    pos: str | None = None,
    sense: str | None = None,
) -> Target:
    """`word` may be inflected, or a sense key. `sense` is a key, a synset's name or "none"."""
    scope = Scope("", check_pos(pos), tuple(c.id for c in find_corpora(connection, corpus)))
    word, sense = storable(word or "").strip(), storable(sense or "").strip().lower()
    if not sense and (re.search(r"%\w+:", word) or lexicons.sense_ids(connection, [word])):
        word, sense = "", word.lower()
    if not word and sense in ("", "none"):
        raise WsddbError("name a word, or a sense by its key")
    spellings = _possible_lemmas(connection, normalise(word))
    if sense not in ("", "none"):
        id_, found = _find_sense(connection, sense, spellings)
        if (word and found.lemma not in spellings) or scope.pos not in ("", found.pos):
            asked = f"{word or found.lemma!r}" + (f" with the part of speech {pos}" if pos else "")
            raise WsddbError(f"{sense} is a sense of {found.lemma!r} ({found.pos}), not of {asked}")
        scope = scope._replace(lemma=found.lemma, pos=found.pos, sense=id_)
        return Target(scope, uses.count(connection, scope), {})
    lemma, counts = _choose_lemma(connection, word, spellings, scope)
    scope, total = (
        scope._replace(lemma=lemma, sense=UNTAGGED if sense else None),
        counts.pop(lemma, 0),
    )
    return Target(scope, uses.count(connection, scope) if sense else total, counts)


def multiwords(connection: Connection, scope: Scope) -> dict[str, int]:
    """Those that hold the lemma and occur in its corpora, the commonest first."""
    names = [row.lemma for row in sentences.rows_of(connection, "multiwords", word=scope.lemma)]
    return _commonest_first(uses.lemma_counts(connection, scope._replace(pos=""), names))


def _possible_lemmas(connection: Connection, form: str) -> dict[str, set[str]]:
    """What the form could be an inflection of, each with the parts of speech that allow it."""
    parts = form.split("_")
    bases = [
        [(pos, base) for pos in PARTS_OF_SPEECH for base in regular_bases(part, pos) if base]
        for part in parts
    ]
    for irregular, pos, lemma in uses.irregular_bases(connection, parts):
        bases[parts.index(irregular)].append((pos, lemma))
    found = {form: set(PARTS_OF_SPEECH)}
    for pos in PARTS_OF_SPEECH if len(parts) <= MOST_INFLECTED_PARTS else ():
        choices = (
            {part, *(base for its, base in some if its == pos)}
            for part, some in zip(parts, bases, strict=True)
        )
        for chosen, joint in product(product(*choices), "_-"):
            found.setdefault(joint.join(chosen), set()).add(pos)
    return found


def _choose_lemma(
    connection: Connection, word: str, spellings: dict[str, set[str]], scope: Scope
) -> tuple[str, dict[str, int]]:
    """The word itself, unless it is unused or just a name. Else its commonest base form."""
    form, listed = normalise(word), uses.senses_of(connection, sorted(spellings))
    known = {lemma for _, lemma, pos, _ in listed if pos in spellings[lemma] and scope.pos in pos}
    # A lexicon may have a spelling in the wrong class: "rune" is no verb, so "runing" is not it.
    misfits = {lemma for _, lemma, _, _ in listed} - known - {form}
    counts = _commonest_first(
        uses.lemma_counts(connection, scope, sorted(spellings.keys() - misfits))
    )
    is_common = any(lemma == form and not capital for _, lemma, _, capital in listed)
    ranked = [lemma for lemma in counts if lemma != form and lemma in known]
    if form in counts and (is_common or not ranked or not word.islower()):
        ranked.insert(0, form)
    ranked += [*counts, *sorted(known, key=lambda lemma: (is_common != (lemma == form), lemma))]
    if not ranked:
        kind = f" with the part of speech {scope.pos}" if scope.pos else ""
        raise WsddbError(
            f"neither a lexicon nor the text has the word {word!r}{kind}; "
            "words such as 'the' and 'of', which have no senses, cannot be looked up"
        )
    return ranked[0], counts


def _find_sense(
    connection: Connection, name: str, spellings: dict[str, set[str]]
) -> tuple[int, lexicons.Sense]:
    own = [row.id for row in uses.senses_of(connection, sorted(spellings))]
    own += lexicons.sense_ids(connection, [name]).values()  # quicker than loading the inventory
    for id_, sense in sorted(lexicons.describe(connection, own).items()):
        if name in (sense.key, sense.synset):
            return id_, sense
    sense = Inventory.of(connection).find(connection, name)
    return lexicons.sense_ids(connection, [sense.key])[sense.key], sense


def _commonest_first(counts: dict[str, int]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))
