"""Options and inputs that several commands share."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import wsddb
from wsddb.cli.console import ConsoleProgress, complain
from wsddb.document import Block, Document
from wsddb.errors import InputError
from wsddb.formats import INPUT_FORMATS, ROW_FORMATS, ReadOptions, find_sources, read, text_blocks
from wsddb.tagging.methods import METHOD_NAMES

if TYPE_CHECKING:
    from wsddb.database import Database


def choice(flag: str, names: Sequence[str], help: str) -> Any:
    """An option that takes one of some names, in any letter case."""

    def parse(value: str) -> str:
        if value.lower() not in names:
            raise typer.BadParameter(f"{value!r} is not one of {', '.join(names)}")
        return value.lower()

    return typer.Option(flag, parser=parse, metavar="|".join(names), help=help)


Db = Annotated[
    str | None,
    typer.Option(
        "--db",
        metavar="PATH_OR_URL",
        help="A SQLite file or postgresql:// URL. Default: $WSDDB_DB, else your own database.",
    ),
]
Text = Annotated[str | None, typer.Argument(help="The text. Default: standard input.")]
Inputs = Annotated[
    list[str] | None,
    typer.Option("--input", "-i", metavar="PATH", help="A file or folder; may be repeated."),
]
From = Annotated[
    str | None, choice("--from", INPUT_FORMATS, "Default: from the file's name or root element.")
]
RowsTo = Annotated[str, choice("--to", ROW_FORMATS, "The output format.")]
Method = Annotated[str, choice("--method", METHOD_NAMES, "How senses are chosen.")]
TextColumn = Annotated[str | None, typer.Option(help="In CSV or JSON Lines, the text's column.")]
IdColumn = Annotated[str | None, typer.Option(help="In CSV or JSON Lines, the id's column.")]
Encoding = Annotated[str | None, typer.Option(help="The input's encoding, if it is misjudged.")]
Keys = Annotated[
    Path | None, typer.Option(help="A Raganato file's gold keys, if they are not beside it.")
]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")]
WorkerCount = Annotated[
    int | None, typer.Option("--workers", min=1, help="Cores to use on long input. Default: all.")
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Do the work on this Dask cluster.")
]


def open_database(location: str | None, workers: int | str | None = None) -> Database:
    return wsddb.open(location, workers=workers, progress=ConsoleProgress())


@contextmanager
def input_blocks(
    text: str | None, paths: Sequence[str] | None, options: ReadOptions
) -> Iterator[Iterator[Block]]:
    """The blocks of a command's input. A broken file is reported and the rest go on."""
    if text is not None and paths:
        raise typer.BadParameter("give either TEXT or --input, not both")
    if text is not None and options.format not in (None, "text"):
        raise typer.BadParameter("TEXT is plain text; give other formats by --input or a pipe")
    if text and os.path.exists(text) and re.search(r"[./\\]\w", text):  # noqa: PTH110 (never raises)
        raise typer.BadParameter(f"{text!r} is a file or folder; to read it, write -i before it")
    failed = False

    def from_files() -> Iterator[Block]:
        nonlocal failed
        for source in find_sources(paths or ["-"]):
            try:
                yield from read(source, options)
            except InputError as error:
                complain(error)
                failed = True

    yield from_files() if text is None else text_blocks(text, Document("text"))
    if failed:
        raise typer.Exit(1)
