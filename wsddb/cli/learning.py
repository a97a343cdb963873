"""Commands that make, change, describe and look after a database."""

from __future__ import annotations

import sys
from importlib.metadata import version
from typing import TYPE_CHECKING, Annotated

import typer

import wsddb
from wsddb.cli import options as o
from wsddb.cli.console import ConsoleProgress, complain, counted, say
from wsddb.formats import ReadOptions, printable, write_rows

if TYPE_CHECKING:
    from wsddb.learn.changes import IngestReport


def init(
    empty: Annotated[bool, typer.Option("--empty", help="Leave out SemCor.")] = False,
    workers: o.WorkerCount = None,
    db: o.Db = None,
) -> None:
    """Make a database with WordNet and SemCor, or finish one that was interrupted."""
    with wsddb.init(db, empty=empty, workers=workers, progress=ConsoleProgress()) as database:
        say(f"{database.name} is ready.")


def ingest(
    paths: Annotated[
        list[str], typer.Argument(help="Files, folders, nltk:NAME, or - for standard input.")
    ],
    corpus: Annotated[
        str | None, typer.Option(help="The corpus to add to. Default: the file's or folder's name.")
    ] = None,
    prune: Annotated[
        bool,
        typer.Option("--prune", help="Remove the text of files that are gone from the folders."),
    ] = False,
    from_: o.From = None,
    keys: o.Keys = None,
    text_column: o.TextColumn = None,
    id_column: o.IdColumn = None,
    encoding: o.Encoding = None,
    workers: o.WorkerCount = None,
    scheduler: o.Scheduler = None,
    db: o.Db = None,
) -> None:
    """Learn from sense-tagged or untagged text."""
    with o.open_database(db, scheduler or workers) as database:
        options = ReadOptions(from_, text_column, id_column, encoding, keys)
        announce(database.ingest(paths, corpus, options, prune=prune), "add --prune")


def announce(report: IngestReport, to_remove: str) -> None:
    """Say what an ingest did, and fail if any file could not be read."""
    for failure in report.failures:
        complain(failure)
    removed = f", {report.removed:,} no longer in their files and removed" if report.removed else ""
    say(
        f"{counted(report.added, 'document')} added, {report.replaced:,} replaced, "
        f"{report.unchanged:,} unchanged{removed}."
    )
    if report.corpora:
        say(f"{'Corpora' if report.corpora[1:] else 'Corpus'}: {_some_of(report.corpora)}.")
    if report.missing:
        say(
            f"The text of {counted(len(report.missing), 'file')} no longer in the folder is still "
            f"stored: {_some_of(report.missing)}. To remove it, {to_remove}."
        )
    if report.unknown_keys:
        examples = ", ".join(key for key, _ in report.unknown_keys.most_common(3))
        skipped = counted(report.unknown_keys.total(), "tag")
        say(f"Skipped {skipped} whose keys no lexicon has, such as {examples}.")
    if report.failures:
        say(f"{counted(len(report.failures), 'file')} could not be read.")
        raise typer.Exit(1)


def _some_of(names: list[str]) -> str:
    return ", ".join(names[:5]) + (f" and {len(names) - 5:,} more" if names[5:] else "")


def forget(
    name: Annotated[str, typer.Argument(help="A corpus, as `status` lists it.")],
    yes: o.Yes = False,
    db: o.Db = None,
) -> None:
    """Take a corpus, and all that was learned from it, out again."""
    with o.open_database(db) as database:
        if not yes and sys.stdin.isatty() and (lost := database.unrestorable(name)):
            question = f"No file can restore {counted(lost, 'document')} of {name}. Forget it?"
            typer.confirm(printable(question), abort=True, err=True)
        say(f"Forgot {name}: {counted(database.forget(name), 'document')}.")


def status(to: o.RowsTo = "table", db: o.Db = None) -> None:
    """List the corpora, their sizes and the versions in use."""
    from wsddb.analysis.analyser import ANALYSER_VERSION
    from wsddb.storage.documents import CorpusSize

    with o.open_database(db) as database:
        if to == "table":
            print(f"database  {printable(database.name)}")
            print(f"versions  wsddb {version('wsddb')}, format {database.store.format()}, ", end="")
            print(f"{ANALYSER_VERSION}")
            print(f"lexicons  {', '.join(each.lexicon for each in database.lexicon_list())}\n")
        write_rows(CorpusSize._fields, database.corpora(), to, sys.stdout)


def check(
    repair: Annotated[
        bool, typer.Option("--repair", help="First replace the counts by those worked out.")
    ] = False,
    db: o.Db = None,
) -> None:
    """Work out the counts again from the stored documents, and list any that differ."""
    with o.open_database(db) as database:
        differences = database.check(repair=repair)
    for line in differences:
        print(printable(line))
    if differences:
        remedy = "" if repair else "`wsddb check --repair` mends counts. "
        say(f"{database.name} is not sound. {remedy}Other damage needs a backup or a rebuild.")
        raise typer.Exit(1)
    say(f"{database.name} is sound: its counts are those of its documents.")


def copy(
    places: Annotated[
        list[str],
        typer.Argument(
            metavar="[SOURCE] TARGET",
            help="SQLite files or postgresql:// URLs. The source is --db unless it is given here.",
        ),
    ],
    db: o.Db = None,
) -> None:
    """Copy a whole database to a new one, between SQLite and Postgres or as a backup."""
    *sources, place = [db, *places] if db else places
    if len(sources) > 1:
        raise typer.BadParameter("name one source and one target")
    with o.open_database(sources[0] if sources else None) as database:
        say(f"Copied {counted(database.copy(place), 'row')} from {database.name} to {place}.")
