"""Give a database its tables and WordNet. Running it again, or twice at once, does no harm."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from wsddb.progress import SILENT, Progress
from wsddb.resources import open_wordnet
from wsddb.storage import Store, bulk, wordnet
from wsddb.wordnet.importer import wordnet_rows


def install_wordnet(
    store: Store, progress: Progress = SILENT, synsets: Iterable[Any] | None = None
) -> None:
    """`synsets` limits the database to some of NLTK's synsets."""
    store.migrate()
    with store.read() as connection:
        if wordnet.is_loaded(connection):
            return
    reader = open_wordnet(progress)
    with progress.task("Loading WordNet", total=2, unit="steps") as advance:
        rows = wordnet_rows(reader, reader.all_synsets() if synsets is None else synsets)
        advance(1)
        with store.write() as connection:
            if not wordnet.is_loaded(connection):
                with bulk.keys_checked_last(connection, rows):
                    wordnet.save(connection, rows)
        advance(1)
