"""JSON Lines and CSV: each record's text, id and other fields become a document."""

from __future__ import annotations

import csv
import json
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from wsddb.document import Block
from wsddb.errors import InputError
from wsddb.formats import limits
from wsddb.formats.decoding import decode, split_lines
from wsddb.formats.ids import DocumentNamer
from wsddb.formats.sources import ReadOptions, Source
from wsddb.formats.text import storable, text_blocks

_DELIMITERS = ",\t;|"
_NO_DELIMITER = "\0"
_HEADER_WITHIN = 50
"""How many lines may come before a CSV file's header."""

_TEXT_COLUMNS = ("text", "sentence", "content", "body")
_ID_COLUMNS = ("id", "doc_id", "document_id")

_NAME_TEXT = "name one with --text-column"

Record = tuple[int, dict[str, str]]
Lines = Iterator[tuple[int, str]]


def read_jsonl(chunks: Iterable[str], source: Source, options: ReadOptions) -> Iterator[Block]:
    records = _json_records(split_lines(chunks, source.label), source.label, options)
    return _record_blocks(records, source, options)


def _json_records(lines: Lines, label: str, options: ReadOptions) -> Iterator[Record]:
    for number, line in lines:
        if not (line := line.strip().lstrip("\ufeff")) or line.startswith(("#", "//")):
            continue
        if line.startswith("["):
            cause = "this is a JSON array, not an object on each line; convert it with jq -c '.[]'"
            raise InputError(label, cause, number)
        try:
            # pandas writes NaN where a value is missing.
            record = json.loads(line, strict=False, parse_constant=lambda name: None)
            if isinstance(record, str):
                record = {options.text_column or "text": record}
            if not isinstance(record, dict):
                raise InputError(label, "expected one JSON object on each line", number)
            fields = {_as_text(name): _as_text(value) for name, value in record.items()}
        except RecursionError:
            raise InputError(label, "the JSON is nested too deeply", number) from None
        except ValueError as error:
            cause = f"{line[:30]!r} is not one whole JSON object ({getattr(error, 'msg', error)})"
            raise InputError(label, cause, number) from None
        column = _find_text_column(record, options)
        if column is not None and isinstance(record[column], list | dict):
            raise InputError(label, f"{column!r} holds a list or an object, not text", number)
        yield number, fields


def _as_text(value: Any) -> str:
    if value is None:
        return ""
    return storable(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))


def read_csv(chunks: Iterable[str], source: Source, options: ReadOptions) -> Iterator[Block]:
    records = _csv_records(split_lines(chunks, source.label), source.label, options)
    return _record_blocks(records, source, options)


def _csv_records(lines: Lines, label: str, options: ReadOptions) -> Iterator[Record]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_CHARACTERS))
    number, line, delimiter = _header(lines, label, options)
    if not line:
        return
    width = len(_cells(line, delimiter))
    is_padded = delimiter + " " in line
    rows = _rows(chain([(number, line)], lines), delimiter, width, is_padded, label)
    header = [cell.strip() for cell in next(rows)[1]]
    if len(header) > limits.COLUMNS:
        raise InputError(
            label, f"there are more columns than the limit of {limits.COLUMNS:,}", number
        )
    text_column = _find_text_column(header, options)
    if text_column is None or header.count(text_column) > 1:
        raise InputError(label, "the header must name the text column exactly once", number)
    text_index = header.index(text_column)
    uses = Counter(header)
    names = [
        name if name and uses[name] == 1 else f"{name or 'column'} {index + 1}"
        for index, name in enumerate(header)
    ]
    for number, row in rows:
        cells = [cell.strip().lstrip("\ufeff") for cell in row]
        if not any(cells) or cells == header:  # files joined with cat repeat their header
            continue
        if any(cells[len(header) :]) or len(row) <= text_index:
            cause = (
                f"the row has {len(row)} fields and the header {len(header)};"
                f" text that holds {delimiter!r} or a line end must be in double quotes"
            )
            raise InputError(label, cause, number)
        cells[text_index] = row[text_index]  # offsets count the text's own spaces
        yield number, dict(zip(names, cells, strict=False))


def _header(lines: Lines, label: str, options: ReadOptions) -> tuple[int, str, str]:
    """Skip to the first line that names the text column. Give its number and its delimiter."""
    first = None
    for number, line in islice(lines, _HEADER_WITHIN):
        splits = [(_cells(line, each), each) for each in (_NO_DELIMITER, *_DELIMITERS)]
        splits.sort(key=lambda split: -len(split[0]))
        for cells, delimiter in splits:
            if _find_text_column(cells, options) is None:
                continue
            # Below a line as full as itself, a cell that says "text" is data.
            has_id = _find_id_column(cells, options) is not None
            if has_id or not first or len(first[1]) < max(2, len(cells)):
                return number, line, delimiter
        filled = [cell for cell in splits[0][0] if cell.strip()]
        if len(filled) > (len(first[1]) if first else 0):
            first = number, filled
    if first:
        raise InputError(label, _missing_column("text", options.text_column, first[1]), first[0])
    if any(line.strip() for _, line in lines):
        raise InputError(label, f"there is no header in the first {_HEADER_WITHIN} lines")
    return 0, "", ""


def _cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line[:100_000]], delimiter=delimiter, skipinitialspace=True), [])


def _rows(
    lines: Lines, delimiter: str, width: int, is_padded: bool, label: str
) -> Iterator[tuple[int, list[str]]]:
    taken: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        size = 0
        for number, line in lines:
            size = len(line) + 100 + (size if taken else 0)
            taken.append((number, line))
            if size > limits.LINE_CHARACTERS:
                raise InputError(label, "the row is too long: is a quote left open?", taken[0][0])
            yield line + "\n"

    reader = csv.reader(feed(), delimiter=delimiter, skipinitialspace=is_padded, strict=True)
    while True:
        try:
            row = next(reader)
            if delimiter == "\t" and sum(line.count("\t") + 1 >= width for _, line in taken) > 1:
                raise csv.Error("a stray quotation mark joins rows")
            yield taken[0][0], row
        except StopIteration:
            return
        except csv.Error as error:
            # Tab-separated files and plain lists often take quotation marks as ordinary text.
            literal = [(number, line.split(delimiter)) for number, line in taken if line]
            if delimiter not in ("\t", _NO_DELIMITER) or any(len(r) != width for _, r in literal):
                cause = f'a quoted field is broken ({error}); write a quote inside one as ""'
                raise InputError(label, cause, taken[0][0]) from None
            yield from literal
        taken.clear()


def read_table(
    source: Source, encoding: str | None, required: Sequence[str], optional: Sequence[str]
) -> Iterator[Record]:
    """The cells of some columns of a CSV or JSON Lines file. An optional one may be empty."""
    lines = split_lines(decode(source, encoding), source.label)
    options = ReadOptions(text_column=required[0])
    read = (
        _json_records if re.search(r"(?i)\.(nd)?jsonl?(\.gz|\.xz)?$", source.path) else _csv_records
    )
    needs = f"it needs the columns {', '.join(required)}"
    try:
        for line, fields in read(lines, source.label, options):
            found = {name: _find(fields, name, ()) for name in (*required, *optional)}
            for name in (name for name in required if found[name] is None):
                raise InputError(source.label, f"the {name} is missing: {needs}", line)
            yield line, {name: fields[column] if column else "" for name, column in found.items()}
    except InputError as error:
        raise InputError(error.source, error.cause.replace(_NAME_TEXT, needs), error.line) from None


def _record_blocks(
    records: Iterable[Record], source: Source, options: ReadOptions
) -> Iterator[Block]:
    namer = DocumentNamer(source)
    for line, fields in records:
        text_column = _find_text_column(fields, options)
        if text_column is None:
            raise InputError(
                source.label, _missing_column("text", options.text_column, fields), line
            )
        id_column = _find_id_column(fields, options)
        if id_column is None and options.id_column:
            raise InputError(source.label, _missing_column("id", options.id_column, fields), line)
        id = "" if id_column is None else fields[id_column]
        others = tuple(item for item in fields.items() if item[0] not in (text_column, id_column))
        yield from text_blocks(fields[text_column], namer.next(id, others))


def _find_text_column(columns: Collection[str], options: ReadOptions) -> str | None:
    return _find(columns, options.text_column, _TEXT_COLUMNS)


def _find_id_column(columns: Collection[str], options: ReadOptions) -> str | None:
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


def _missing_column(kind: str, chosen: str | None, columns: Iterable[str]) -> str:
    listed = ", ".join(repr(column[:30]) for column in islice(columns, 12)) or "none"
    return f"there is no column {chosen or kind!r} (found {listed}); name one with --{kind}-column"
