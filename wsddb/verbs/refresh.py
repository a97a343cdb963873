"""Keep the stored clusters in step with the stored text."""

from __future__ import annotations

from collections.abc import Collection
from functools import cache, partial

from wsddb.progress import Progress
from wsddb.storage import Connection, Store, verb_clusters, verb_contexts
from wsddb.storage.verb_clusters import VerbClusters, VerbSet
from wsddb.verbs.associations import Associations
from wsddb.verbs.clustering import find_senses


def refresh_clusters(store: Store, progress: Progress) -> None:
    """Cluster again each stored set that was last clustered on other text."""
    with store.read() as connection:
        if not _stale(connection):
            return
    with store.write() as connection:
        stale, digest = _stale(connection), verb_contexts.corpus_digest(connection)
        associations = cache(partial(Associations, connection))
        with progress.task("Clustering verbs", len(stale), "verbs") as advance:
            for verb_set in stale:
                before = verb_clusters.load(connection, verb_set).outcome
                clusters = find_senses(associations(verb_set.min_count), verb_set)
                verb_clusters.save(connection, clusters, digest)
                if clusters.outcome != before:
                    progress.note(f"The verb {verb_set.verb}: {clusters.outcome} (was: {before}).")
                advance(1)


def current_clusters(connection: Connection, verbs: Collection[str] = ()) -> list[VerbClusters]:
    """What is stored for these verbs, or for all.

    Sets that an interrupted ingest left out of date are clustered again, in memory.
    """
    stale = _stale(connection)
    return [
        find_senses(Associations(connection, verb_set.min_count), verb_set)
        if verb_set in stale
        else verb_clusters.load(connection, verb_set)
        for verb_set in verb_clusters.verb_sets_by_digest(connection)
        if not verbs or verb_set.verb in verbs
    ]


def _stale(connection: Connection) -> list[VerbSet]:
    stored = verb_clusters.verb_sets_by_digest(connection)
    digest = verb_contexts.corpus_digest(connection) if stored else ""
    return [verb_set for verb_set, seen in stored.items() if seen != digest]
