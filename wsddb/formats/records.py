"""What JSON Lines and CSV share: a record's text, id and other fields become a document."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from itertools import islice

from wsddb.document import Block
from wsddb.errors import InputError
from wsddb.formats.names import DocumentNamer
from wsddb.formats.sources import ReadOptions, Source
from wsddb.formats.text import text_blocks

_TEXT_COLUMNS = ("text", "sentence", "content", "body")
_ID_COLUMNS = ("id", "doc_id", "document_id")

Record = tuple[int, dict[str, str]]
Lines = Iterator[tuple[int, str]]


def record_blocks(
    records: Iterable[Record], source: Source, options: ReadOptions
) -> Iterator[Block]:
    namer = DocumentNamer(source)
    for line, fields in records:
        text_column = find_text_column(fields, options)
        if text_column is None:
            raise InputError(
                source.label, missing_column("text", options.text_column, fields), line
            )
        id_column = find_id_column(fields, options)
        if id_column is None and options.id_column:
            raise InputError(source.label, missing_column("id", options.id_column, fields), line)
        id = "" if id_column is None else fields[id_column]
        others = tuple(item for item in fields.items() if item[0] not in (text_column, id_column))
        yield from text_blocks(fields[text_column], namer.next(id, others))


def find_text_column(columns: Collection[str], options: ReadOptions) -> str | None:
    return _find(columns, options.text_column, _TEXT_COLUMNS)


def find_id_column(columns: Collection[str], options: ReadOptions) -> str | None:
    return _find(columns, options.id_column, _ID_COLUMNS)


def _find(columns: Collection[str], chosen: str | None, usual: tuple[str, ...]) -> str | None:
    for name in (chosen,) if chosen else usual:
        if name in columns:
            return name
        for column in columns:
            if _folded(column) == _folded(name):
                return column
    return None


def _folded(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower())) or name


def missing_column(kind: str, chosen: str | None, columns: Iterable[str]) -> str:
    listed = ", ".join(repr(column[:30]) for column in islice(columns, 12)) or "none"
    return f"there is no column {chosen or kind!r} (found {listed}); name one with --{kind}-column"
