"""Rows as an aligned table, CSV or JSON Lines, with the user's text kept inert."""

from __future__ import annotations

import csv
import json
import math
import re
import shutil
import textwrap
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from itertools import chain, islice, zip_longest
from typing import Any, TextIO

from wsddb.errors import WsddbError

ROW_FORMATS = ("table", "csv", "jsonl")

_SAMPLE_ROWS = 1000
"""A table's columns are fitted to this many rows, so that it can stream."""
_WIDEST_PADDING = 100
_NARROWEST_WRAP = 24
_GAP = "  "
# Control characters other than tab and line feed, overrides of text direction, and surrogates.
_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_FORMULA = re.compile(r"[\t\r]|\s*+(?![-+]\d+(?:\.\d+)?\Z)[-+=@]")


def write_rows(
    columns: Sequence[str], rows: Iterable[Sequence[Any]], format: str, out: TextIO
) -> None:
    if format == "table":
        write_table(columns, rows, out)
    elif format == "csv":
        write_csv(columns, ([_csv_cell(value) for value in row] for row in rows), out)
    elif format == "jsonl":
        names = _distinct(columns)
        encode = json.JSONEncoder(default=str).encode
        for row in rows:
            out.write(encode(dict(zip(names, map(_plain, row), strict=True))) + "\n")
    else:
        raise unknown_format(format, ROW_FORMATS)


def unknown_format(format: str, choices: Sequence[str]) -> WsddbError:
    return WsddbError(f"cannot write {format!r}; choose from {', '.join(choices)}")


def printable(text: str) -> str:
    """Spell out the characters that a terminal would obey."""
    return text if text.isprintable() else _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def safe_writer(out: TextIO) -> Callable[[str], object]:
    """A file gets text unchanged, and a terminal gets it printable."""
    return (lambda text: out.write(printable(text))) if out.isatty() else out.write


def inert(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return "'" + text if _FORMULA.match(text) else text


def write_csv(columns: Sequence[str], rows: Iterable[Sequence[Any]], out: TextIO) -> None:
    """Write rows whose text is already inert."""
    writer = csv.writer(_UnixLines(safe_writer(out)))
    writer.writerow([inert(column) for column in columns])
    writer.writerows(rows)


class _UnixLines:
    """Told to end rows with a bare line feed, the csv module would not quote a carriage return."""

    def __init__(self, write: Callable[[str], object]) -> None:
        self._write = write

    def write(self, row: str) -> None:
        self._write(row[:-2] + "\n")


def write_table(columns: Sequence[str], rows: Iterable[Sequence[Any]], out: TextIO) -> None:
    """Align rows, wrapping them to fit a terminal. A row that is a string is a heading."""
    rows = iter(rows)
    sample = list(islice(rows, _SAMPLE_ROWS))
    header = [_table_cell(column) for column in columns]
    by_column = list(
        zip(columns, *(row for row in sample if not isinstance(row, str)), strict=True)
    )
    widths = [
        min(_WIDEST_PADDING, max(_width(_table_cell(value)) for value in values))
        for values in by_column
    ]
    numeric = [any(isinstance(v, int | float | Decimal) for v in values) for values in by_column]
    wrapped = _fit(widths, shutil.get_terminal_size().columns) if out.isatty() else set()

    def line(cells: Sequence[str]) -> str:
        padded = []
        for cell, width, is_number in zip(cells, widths, numeric, strict=True):
            width += len(cell) - _width(cell)
            padded.append(cell.rjust(width) if is_number else cell.ljust(width))
        return _GAP.join(padded).rstrip() + "\n"

    out.write(line(header) + line(["-" * width for width in widths]))
    for row in chain(sample, rows):
        if isinstance(row, str):
            out.write(f"\n# {_table_cell(row)}\n")
            continue
        cells = [_table_cell(value) for value in row]
        if any(len(cells[column]) > widths[column] for column in wrapped):
            pieces = [
                textwrap.wrap(cell, widths[column]) if column in wrapped else [cell]
                for column, cell in enumerate(cells)
            ]
            out.writelines(map(line, zip_longest(*pieces, fillvalue="")))
        else:
            out.write(line(cells))


def _fit(widths: list[int], room: int) -> set[int]:
    """Narrow the widest columns until the table fits, and say which must wrap."""
    wrapped = {column for column, width in enumerate(widths) if width == _WIDEST_PADDING}
    room -= len(_GAP) * (len(widths) - 1)
    while widths and sum(widths) > room and max(widths) > _NARROWEST_WRAP:
        widest = widths.index(max(widths))
        widths[widest] -= 1
        wrapped.add(widest)
    return wrapped


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def _table_cell(value: Any) -> str:
    if isinstance(value, str):
        return value if value.isprintable() else printable(" ".join(value.split()))
    if isinstance(value, float):
        return f"{value:.3f}" if value == 0 or 0.001 <= abs(value) < 1e15 else f"{value:.2e}"
    if isinstance(value, Decimal | bytes | memoryview):
        return _table_cell(_plain(value))
    return "" if value is None else _table_cell(str(value))


def _csv_cell(value: Any) -> Any:
    value = _plain(value)
    return value if value is None or isinstance(value, int | float) else inert(str(value))


def _plain(value: Any) -> Any:
    """Give SQLite's and Postgres's values one form that JSON can hold."""
    if isinstance(value, Decimal):
        value = int(value) if value.as_tuple().exponent == 0 else float(value)
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    return value.hex() if isinstance(value, bytes | memoryview) else value


def _distinct(columns: Sequence[str]) -> list[str]:
    """A query may name two columns alike, and a JSON object would keep only one."""
    names: list[str] = []
    for column in columns:
        name, number = column, 1
        while name in names or (number > 1 and name in columns):
            number += 1
            name = f"{column}_{number}"
        names.append(name)
    return names
