"""The list of commands, and how the program starts and ends."""

from __future__ import annotations

import io
import logging
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from wsddb.cli import (
    learning,
    lexicons,
    querying,
    tagging,
    teaching,
    verbs,
    workbench,
)
from wsddb.cli.console import ConsoleLog, complain
from wsddb.errors import WsddbError
from wsddb.locations import hide_passwords
from wsddb.workers.local import relax_garbage_collector

CLOSED_PIPE = 141
"""The status that a shell reports for any program whose reader has gone."""


class _Commands(TyperGroup):
    """What holds for every command, at the one place that Typer runs them all through."""

    def invoke(self, ctx: Any) -> Any:
        try:
            with _flushed_output():
                return super().invoke(ctx)
        except BrokenPipeError:
            raise typer.Exit(CLOSED_PIPE) from None
        except Exception as error:
            # Typer's usage errors repeat stray arguments, and one may be a database's URL.
            if isinstance(message := getattr(error, "message", None), str):
                vars(error)["message"] = hide_passwords(message)
            raise


@contextmanager
def _flushed_output() -> Iterator[None]:
    """Meet a closed pipe or a full disk here, and not in Python's own flush at exit."""
    try:
        yield
    finally:
        try:
            sys.stdout.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise


app = typer.Typer(
    cls=_Commands,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # they would print local variables, passwords among them
    rich_markup_mode=None,
)

for command in (
    *(tagging.tag, tagging.explain, tagging.evaluate),
    *(learning.init, learning.ingest, learning.forget, learning.status),
    *(teaching.teach, teaching.lessons),
    *(querying.sql, querying.sketch, querying.serve, learning.check, learning.copy),
    *(workbench.concordance, workbench.induce, workbench.compare),
):
    app.command()(command)
app.add_typer(lexicons.commands, name="lexicon")
app.add_typer(verbs.commands, name="verbs")


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"wsddb {version('wsddb')}")
        raise typer.Exit


@app.callback()
def about(
    _version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Tag English words with WordNet senses, using a model that is a database."""


def main() -> None:
    # The cores go to whole jobs. NumPy's own threads would only spin against them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    relax_garbage_collector()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    logging.getLogger("wsddb").addHandler(ConsoleLog())
    # Else Dask and the drivers log a traceback for each thing that wsddb reports in a line.
    logging.getLogger().addHandler(logging.NullHandler())
    for number in (signal.SIGINT, signal.SIGTERM):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _stop)
    try:
        app(prog_name="wsddb")
    except (WsddbError, OSError) as error:
        complain(error)
        sys.exit(1)
    except MemoryError:
        complain("out of memory; try fewer --workers")
        sys.exit(1)


def _stop(number: int, _frame: object) -> None:
    """Unwind, so that workers end and transactions roll back. A second signal ends it at once."""
    signal.signal(number, signal.SIG_DFL)
    raise KeyboardInterrupt if number == signal.SIGINT else SystemExit(128 + number)
