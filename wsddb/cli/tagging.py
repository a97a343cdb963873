"""Commands that tag."""

from __future__ import annotations

import sys
from contextlib import closing
from typing import Annotated

import typer

from wsddb.cli import options as o
from wsddb.formats import OUTPUT_FORMATS, ReadOptions, write_tags
from wsddb.methods import DEFAULT_METHOD, TagOptions


def tag(
    text: o.Text = None,
    inputs: o.Inputs = None,
    from_: o.From = None,
    to: Annotated[str, o.choice("--to", OUTPUT_FORMATS, "The output format.")] = "table",
    method: o.Method = DEFAULT_METHOD,
    top: Annotated[int, typer.Option(min=1, help="List this many senses for each word.")] = 1,
    min_confidence: Annotated[
        float, typer.Option(min=0, max=1, help="Leave out words tagged less surely than this.")
    ] = 0.0,
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="WORD", help="Tag just these words or lemmas; repeat or use commas."),
    ] = None,
    text_column: o.TextColumn = None,
    id_column: o.IdColumn = None,
    encoding: o.Encoding = None,
    workers: o.WorkerCount = None,
    scheduler: o.Scheduler = None,
    db: o.Db = None,
) -> None:
    """Tag text, files or standard input with WordNet senses."""
    words = [word for some in only or () for word in some.split(",")]
    options = TagOptions(method, top, min_confidence, words)
    with (
        o.input_blocks(
            text, inputs, ReadOptions(from_, text_column, id_column, encoding)
        ) as blocks,
        o.open_database(db, scheduler or workers) as database,
        closing(database.tag_blocks(blocks, options)) as tagged,
    ):
        write_tags(tagged, to, sys.stdout)
