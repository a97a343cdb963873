"""Rows as a table, CSV or JSON Lines, escaped so that terminals and spreadsheets obey no text."""

from __future__ import annotations

import csv
import json
import math
import re
import shutil
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from functools import partial
from itertools import islice
from typing import Any, TextIO

from wsddb.errors import WsddbError

ROW_FORMATS = ("table", "csv", "jsonl")

PAGE_ROWS = 1000
"""Columns are fitted to this many rows at a time, so that a table can stream."""

_NARROWEST_WRAP = 24
_GAP = 2
_NUMBER = re.compile(r"-?[0-9][0-9.e+-]*")
_STAND_IN = "\ud800" * 100
"""As wide as a column gets. No printable cell holds this character."""

# Control characters other than tab and line feed, overrides of text direction, and surrogates.
_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# Text that only looks guarded gets an apostrophe too, so that `without_guard` is exact.
_FORMULA = re.compile(r"'*+(?:[\t\r]|\s*+(?![-+]\d+(?:\.\d+)?\Z)[-+=@])")


def write_rows(
    columns: Sequence[str], rows: Iterable[Sequence[Any]], format: str, out: TextIO
) -> None:
    if format == "table":
        write_table(columns, ([_plain(value) for value in row] for row in rows), out)
    elif format == "csv":
        writer = csv.writer(_UnixLines(safe_writer(out)))
        writer.writerow(map(_without_formula, columns))
        writer.writerows(map(_csv_cell, row) for row in rows)
    elif format == "jsonl":
        names = _distinct(columns)
        encode = json.JSONEncoder(default=str).encode
        for row in rows:
            out.write(encode(dict(zip(names, map(_plain, row), strict=True))) + "\n")
    else:
        raise unknown_format(format, ROW_FORMATS)


def unknown_format(format: str, choices: Sequence[str]) -> WsddbError:
    return WsddbError(f"cannot write {format!r}; choose from {', '.join(choices)}")


class _UnixLines:
    """Told to end rows with a bare line feed, the csv module would not quote a carriage return."""

    def __init__(self, write: Callable[[str], object]) -> None:
        self._write = write

    def write(self, row: str) -> None:
        self._write(row[:-2] + "\n")


def _csv_cell(value: Any) -> Any:
    value = _plain(value)
    return (
        value if value is None or isinstance(value, int | float) else _without_formula(str(value))
    )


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


def write_table(columns: Sequence[str], rows: Iterable[Sequence[Any]], out: TextIO) -> None:
    """Align rows, wrapping them to fit a terminal."""
    if not columns:  # Postgres allows a SELECT of nothing
        return
    rows = iter(rows)
    room = shutil.get_terminal_size().columns if out.isatty() else None
    out.write(_page(columns, list(islice(rows, PAGE_ROWS)), room))
    while page := list(islice(rows, PAGE_ROWS)):
        out.write("\n" + _page(columns, page, room))


def _page(columns: Sequence[str], rows: list[Sequence[Any]], room: int | None) -> str:
    from tabulate import tabulate

    cells = [[table_cell(value) for value in row] for row in (columns, *rows)]
    sides = [
        "right" if any(values) and all(map(_NUMBER.fullmatch, filter(None, values))) else "left"
        for _name, *values in zip(*cells, strict=True)
    ]
    lay_out = partial(tabulate, colalign=sides, disable_numparse=True)
    if room:
        table = lay_out(cells, maxcolwidths=_fit(cells, room))
    else:
        # A long cell sticks out, rather than have every other row padded to its length.
        long = (cell for row in cells for cell in row if len(cell) > len(_STAND_IN))
        short = [[_STAND_IN if len(c) > len(_STAND_IN) else c for c in row] for row in cells]
        table = re.sub(_STAND_IN, lambda _: next(long), lay_out(short))
    # The header went in as a row, since as a header it would widen each column by two.
    rule, header, *body, _rule = table.split("\n")
    return "\n".join([header, rule, *body, ""])


def _fit(cells: list[list[str]], room: int) -> list[int | None]:
    """Narrow the widest columns until the table fits. None is for a column that need not wrap."""
    whole = [max(map(len, values)) for values in zip(*cells, strict=True)]
    widths = [min(width, room) for width in whole]
    while sum(widths) + _GAP * (len(widths) - 1) > room and max(widths) > _NARROWEST_WRAP:
        widths[widths.index(max(widths))] -= 1
    return [width if width < needed else None for width, needed in zip(widths, whole, strict=True)]


def table_cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.3f}" if value == 0 or 0.001 <= abs(value) < 1e15 else f"{value:.2e}"
    text = "" if value is None else str(value)
    return text if text.isprintable() else printable(" ".join(text.split()))


def printable(text: str) -> str:
    """Spell out the characters that a terminal would obey."""
    return text if text.isprintable() else _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def safe_writer(out: TextIO) -> Callable[[str], object]:
    """A file gets text unchanged, and a terminal gets it printable."""
    return (lambda text: out.write(printable(text))) if out.isatty() else out.write


def _without_formula(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run."""
    return "'" + text if _FORMULA.match(text) else text


def without_guard(cell: str) -> str:
    """A cell as it was before `write_rows` put an apostrophe in front of it."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell[1:]) else cell
