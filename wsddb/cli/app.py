"""The list of commands, and how the program starts and ends."""

from __future__ import annotations

import io
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from wsddb.cli import learning, maintenance, querying, serving, tagging, verbs
from wsddb.cli.console import complain
from wsddb.errors import WsddbError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # they would print local variables, passwords among them
    rich_markup_mode=None,
)

app.command()(tagging.tag)
app.command()(learning.init)
app.command()(learning.ingest)
app.command()(learning.forget)
app.command()(learning.status)
app.add_typer(querying.commands)
app.add_typer(verbs.commands, name="verbs")
app.add_typer(serving.commands)
app.add_typer(maintenance.commands)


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
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(prog_name="wsddb")
    except (WsddbError, OSError) as error:
        complain(error)
        sys.exit(1)
