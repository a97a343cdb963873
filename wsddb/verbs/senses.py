"""Cluster a verb and store its senses, keep them in step with the text, and describe them."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from functools import cache, partial
from typing import NamedTuple

from wsddb.lexicons.inventory import load_vocabulary
from wsddb.progress import SILENT, Progress
from wsddb.query.scope import Corpora, find_corpora
from wsddb.storage import Connection, Store, lexicons, verb_clusters, verb_contexts
from wsddb.storage.verb_clusters import Noun, Outcome, StoredVerb, VerbSet
from wsddb.verbs import VerbError, lemmas
from wsddb.verbs.associations import Associations
from wsddb.verbs.cluster_cues import cues_from_clusters
from wsddb.verbs.clustering import Group, find_groups, find_senses, too_rare
from wsddb.verbs.contexts import stored_occurrences
from wsddb.verbs.cues import propose_cues
from wsddb.verbs.overlap import STRONG_MU
from wsddb.verbs.rules import PublishedRule

CUE_LIMIT = 10
GROUP_LIMIT = 200
SENTENCES_TO_SEARCH = 300
EXAMPLE_WORDS = 20
"""The length of sentence that makes the best example."""


class DescribedSense(NamedTuple):
    number: int
    cue: str
    deviation: float
    nouns: list[Noun]
    """Those that the cue shares come first."""
    wordnet: lexicons.Sense | None
    examples: list[str]


class Verb(NamedTuple):
    verb: str
    cues: tuple[str, ...]
    outcome: Outcome
    alpha: float
    beta: float
    senses: list[DescribedSense]


def cluster(
    store: Store,
    verb: str,
    cues: Iterable[str] = (),
    *,
    learn_weights: bool = True,
    min_count: int | None = None,
    examples: int = 2,
    corpus: Corpora = None,
    progress: Progress = SILENT,
) -> Verb:
    """Find and store a sense of the verb for each cue. Without cues, some are proposed.

    A `corpus` is read even if its tags are the tagger's own, and its clusters give the proposals.
    """
    target, *given = lemmas([verb, *lemmas(cues)]) or [""]
    if not target or len(given) == 1 or len(given) > CUE_LIMIT:
        raise VerbError(
            f"name a verb and then 2 to {CUE_LIMIT} other verbs, one for each of its senses, "
            "or none to have them proposed"
        )
    with store.write() as connection:
        corpora = _names(connection, corpus)
        associations = Associations(connection, min_count, corpora=corpora)
        refuse_rare(associations, [target, *given])
        chosen = given or propose(associations, target, progress)
        if len(chosen) < 2:
            raise VerbError(
                f"{target} does not split: the text shows no two verbs that share different "
                "nouns with it. Name cue verbs yourself, or ingest more text"
            )
        verb_set = VerbSet(target, tuple(chosen), learn_weights, min_count, corpora)
        found = find_senses(associations, verb_set)
        verb_clusters.save(connection, found, verb_contexts.corpus_digest(connection, corpora))
        return _describe(connection, found, examples)


def propose(associations: Associations, verb: str, progress: Progress) -> list[str]:
    if associations.corpora:
        if len(cues := cues_from_clusters(associations, verb, progress)) >= 2:
            return cues
        progress.note(f"The clusters of {verb} give no two cues, so its nouns are asked instead.")
    return propose_cues(associations, verb)


def group(
    store: Store, verbs: Iterable[str], *, min_count: int | None = None, corpus: Corpora = None
) -> list[Group]:
    """The overlapping clusters of some verbs, by rising deviation. Nothing is stored."""
    names = lemmas(verbs)
    if not 2 <= len(names) <= GROUP_LIMIT:
        raise VerbError(f"name from 2 to {GROUP_LIMIT} different verbs")
    with store.read() as connection:
        associations = Associations(connection, min_count, corpora=_names(connection, corpus))
        refuse_rare(associations, names)
        return find_groups(associations, names)


def _names(connection: Connection, corpus: Corpora) -> tuple[str, ...]:
    return tuple(sorted(found.name for found in find_corpora(connection, corpus)))


def show(store: Store, verbs: Iterable[str] = (), *, examples: int = 2) -> list[Verb]:
    """The stored senses of these verbs, or of all. A verb that has none stored is left out."""
    with store.read() as connection:
        found = current_clusters(connection, lemmas(verbs))
        return [_describe(connection, clusters, examples) for clusters in found]


def drop(store: Store, verbs: Iterable[str]) -> None:
    """Delete the stored senses of these verbs."""
    with store.write() as connection:
        refuse_missing([v for v in lemmas(verbs) if not verb_clusters.remove(connection, v)])


def refuse_missing(verbs: Sequence[str]) -> None:
    if verbs:
        raise VerbError(
            f"no senses are stored for {', '.join(verbs)}; run `wsddb verbs cluster {verbs[0]}`"
        )


def refuse_rare(associations: Associations, verbs: Sequence[str]) -> None:
    if not associations.words:
        raise VerbError("the database holds no text yet; add some with `wsddb ingest`")
    if rare := too_rare(associations, verbs):
        vocabulary = load_vocabulary(associations.connection)
        causes = []
        for verb in rare:
            count, base = associations.count(verb), vocabulary.lemma(verb, "v", "VBD")
            hint = f"; its base form is {base}" if base != verb and not count else ""
            causes.append(f"{verb} is too rare (uses as a verb: {count:,}{hint})")
        raise VerbError(
            f"{', '.join(causes)}. A verb needs a noun that it meets {associations.min_count} or "
            f"more times with MI of {STRONG_MU:g} or more; choose another or ingest more text"
        )


def _describe(connection: Connection, clusters: StoredVerb, examples: int) -> Verb:
    entries = lexicons.describe(connection, [s.sense_id for s in clusters.senses if s.sense_id])
    sentences = _examples(connection, clusters) if examples and clusters.senses else {}
    senses = [
        DescribedSense(
            sense.number,
            sense.cue,
            sense.deviation,
            sense.nouns,
            entries.get(sense.sense_id or 0),
            sentences.get(index, [])[:examples],
        )
        for index, sense in enumerate(clusters.senses)
    ]
    verb, cues, *_ = clusters.verb_set
    return Verb(verb, cues, clusters.outcome, clusters.alpha, clusters.beta, senses)


def _examples(connection: Connection, clusters: StoredVerb) -> dict[int, list[str]]:
    """For each sense, the sentences whose nouns point most clearly to its cue."""
    verb, *_, corpora = clusters.verb_set
    occurrences = stored_occurrences(connection, verb, SENTENCES_TO_SEARCH, corpora)
    shared = [{n.noun: n.weight * n.cue_weight for n in s.nouns} for s in clusters.senses]
    ranked = []
    for occurrence, choice in zip(
        occurrences, PublishedRule(shared).choose(occurrences), strict=True
    ):
        if choice:
            strength = sum(shared[choice.sense][noun] for noun in choice.nouns)
            awkwardness = 1 + abs(len(occurrence.sentence.words) / EXAMPLE_WORDS - 1)
            score = strength * choice.confidence**2 / awkwardness
            ranked.append((-score, choice.sense, occurrence.sentence_id))
    text_of = verb_contexts.sentence_texts(connection, [id_ for _, _, id_ in ranked])
    found: dict[int, dict[str, None]] = {}
    for _, sense, id_ in sorted(ranked, key=lambda entry: entry[0]):
        found.setdefault(sense, {})[" ".join(text_of[id_].split())] = None
    return {sense: list(texts) for sense, texts in found.items()}


def refresh_clusters(store: Store, progress: Progress) -> None:
    """Cluster again each stored set that was last clustered on other text."""
    with store.read() as connection:
        if not _stale(connection):
            return
    with store.write() as connection:
        stale = _stale(connection)
        associations = cache(partial(Associations, connection))
        with progress.task("Clustering verbs", len(stale), "verbs") as advance:
            for verb_set, digest in stale.items():
                before = verb_clusters.load(connection, verb_set).outcome
                clusters = find_senses(
                    associations(verb_set.min_count, corpora=verb_set.corpora), verb_set
                )
                verb_clusters.save(connection, clusters, digest)
                if clusters.outcome != before:
                    progress.note(f"The verb {verb_set.verb}: {clusters.outcome} (was: {before}).")
                advance(1)


def current_clusters(connection: Connection, verbs: Collection[str] = ()) -> list[StoredVerb]:
    """What is stored for these verbs, or for all.

    Sets that an interrupted ingest left out of date are clustered again, in memory.
    """
    stale = _stale(connection)
    return [
        find_senses(Associations(connection, verb_set.min_count, None, verb_set.corpora), verb_set)
        if verb_set in stale
        else verb_clusters.load(connection, verb_set)
        for verb_set in verb_clusters.verb_sets_by_digest(connection)
        if not verbs or verb_set.verb in verbs
    ]


def _stale(connection: Connection) -> dict[VerbSet, str]:
    """The sets that were last clustered on other text, each with the digest of its text now."""
    digest = cache(partial(verb_contexts.corpus_digest, connection))
    return {
        verb_set: digest(verb_set.corpora)
        for verb_set, seen in verb_clusters.verb_sets_by_digest(connection).items()
        if seen != digest(verb_set.corpora)
    }
