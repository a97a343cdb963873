"""The ids of a file's documents and words."""

from __future__ import annotations

import re
import sqlite3
import weakref
from urllib.parse import quote

from wsddb.document import Document
from wsddb.formats.sources import Source

_UNFIT_FOR_ID = re.compile(r"\s|%|^#|!!")


class IdTable:
    """A mapping of strings in a temporary file, so that memory stays flat."""

    def __init__(self) -> None:
        self._db = sqlite3.connect("", check_same_thread=False)
        weakref.finalize(self, self._db.close)
        self._db.execute("CREATE TABLE ids (id TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID")

    def get(self, id: str) -> str | None:
        row = self._db.execute("SELECT value FROM ids WHERE id = ?", (id,)).fetchone()
        return row[0] if row else None

    def set(self, id: str, value: str) -> None:
        self._db.execute("REPLACE INTO ids VALUES (?, ?)", (id, value))


class DocumentNamer:
    """Names the documents of one file. A repeated id becomes id#2, id#3 and so on."""

    def __init__(self, source: Source) -> None:
        self._path = source.path
        self._uses = IdTable()
        self._count = 0

    def whole_file(self) -> Document:
        """The document of text that the file puts in no document of its own."""
        return self.next(self._path)

    def next(self, id: str, metadata: tuple[tuple[str, str], ...] = ()) -> Document:
        self._count += 1
        name = id = id.strip() or f"{self._path}:{self._count}"
        uses = int(self._uses.get(id) or 0) + 1
        if uses > 1:
            while self._uses.get(name := f"{id}#{uses}"):
                uses += 1
            self._uses.set(name, "1")
        self._uses.set(id, str(uses))
        return Document(name, self._path, metadata)


def instance_id(document: str, sentence: int, position: int) -> str:
    """Make up a word's id, in a form that a key file can hold."""
    name = _UNFIT_FOR_ID.sub(lambda found: quote(found[0]), document)
    return f"{name}.s{sentence:03}.t{position:03}"
