"""Commands that add, list and remove lexicons."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Annotated

import typer

from wsddb.cli import options as o
from wsddb.cli.console import counted, say
from wsddb.formats import write_rows

commands = typer.Typer(no_args_is_help=True, help="Add senses of your own, or another wordnet's.")

Force = Annotated[
    bool, typer.Option("--force", help="Go on even if stored tags would lose their senses.")
]


@commands.command()
def add(
    file: Annotated[
        Path, typer.Argument(help="CSV or JSON Lines with lemma, pos and definition; or WN-LMF.")
    ],
    name: Annotated[
        str | None, typer.Option(help="Default: the file's name, or the wordnet's id.")
    ] = None,
    force: Force = False,
    encoding: o.Encoding = None,
    workers: o.WorkerCount = None,
    db: o.Db = None,
) -> None:
    """Add a lexicon's senses, or replace the lexicon of that name."""
    with o.open_database(db, workers) as database:
        added = database.lexicon_add(file, name, encoding=encoding, force=force)
    matched = f" It shares {added.matched:,} more with other lexicons." if added.matched else ""
    sizes = f"{counted(added.senses, 'sense')} and {counted(added.examples, 'example')}"
    say(f"Added the lexicon {added.lexicon}, with {sizes}.{matched}")


@commands.command("list")
def list_all(to: o.RowsTo = "table", db: o.Db = None) -> None:
    """List the lexicons and their sizes."""
    with o.open_database(db) as database:
        found = database.lexicon_list()
    write_rows(found[0]._fields, found, to, sys.stdout)


@commands.command()
def remove(
    name: Annotated[str, typer.Argument(help="A lexicon, as `lexicon list` names it.")],
    force: Force = False,
    db: o.Db = None,
) -> None:
    """Take a lexicon out again."""
    with o.open_database(db) as database:
        database.lexicon_remove(name, force=force)
    say(f"Removed the lexicon {name}.")
