"""Commands that teach, list and remove lessons."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wsddb.cli import options as o
from wsddb.cli.console import counted, say
from wsddb.formats import write_rows
from wsddb.tagging.methods import DEFAULT_METHOD

if TYPE_CHECKING:
    from wsddb.learn.corrections import TeachReport

COLUMNS = ("id", "corpus", "text", "start", "end", "word", "sense_key", "definition")
REACH = (
    "Every method now gives a taught sentence its answer. Only the contextual method carries a "
    "lesson over to similar sentences; relational and stetina count it as one more example."
)


def teach(
    text: Annotated[str | None, typer.Argument(help="A sentence.")] = None,
    word: Annotated[
        str | None, typer.Argument(help="A word of it, its lemma, or its character offset.")
    ] = None,
    sense: Annotated[str | None, typer.Argument(help="The word's sense key, or none.")] = None,
    table: Annotated[
        Path | None,
        typer.Option(
            "--input",
            "-i",
            metavar="FILE",
            help="Lessons, or a corrected concordance, as CSV or JSON Lines.",
        ),
    ] = None,
    corpus: Annotated[str, typer.Option(help="The corpus that keeps the lessons.")] = "taught",
    method: o.Method = DEFAULT_METHOD,
    encoding: o.Encoding = None,
    workers: o.WorkerCount = None,
    db: o.Db = None,
) -> None:
    """Teach the right sense of a word in a sentence, or a table of them."""
    if (text is not None) if table else (sense is None):
        raise typer.BadParameter("give either TEXT, WORD and SENSE, or --input")
    with o.open_database(db, workers) as database:
        if table:
            _announce(database.teach_table(table, corpus=corpus, encoding=encoding, method=method))
        elif text is not None and word is not None and sense is not None:
            is_offset = word.isascii() and word.isdigit() and word not in text.split()
            lesson = database.teach(text, int(word) if is_offset else word, sense, corpus=corpus)
            say(f"Taught {lesson.sense_key}, as the lesson {lesson.id}.")
    say(REACH)


def _announce(report: TeachReport) -> None:
    unchanged = f", and left out {counted(report.unchanged, 'unchanged row')}"
    say(f"Taught {counted(len(report.lessons), 'lesson')}{unchanged * bool(report.unchanged)}.")
    if report.stored:
        of = f"the first {report.checked:,} of " * (report.checked < report.stored)
        say(
            f"{counted(report.would_change, 'stored tag')} would change, of {of}{report.stored:,} "
            "for these words. To change them, save the corpus again."
        )


def lessons(
    remove: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Take this lesson out; may be repeated.")
    ] = None,
    to: o.RowsTo = "table",
    db: o.Db = None,
) -> None:
    """List the lessons. `teach -i` reads them back as CSV or JSON Lines."""
    with o.open_database(db) as database:
        for id in remove or ():
            database.unteach(id)
            say(f"Removed the lesson {id}.")
        if not remove:
            rows = ([getattr(each, name) for name in COLUMNS] for each in database.lessons())
            write_rows(COLUMNS, rows, to, sys.stdout)
