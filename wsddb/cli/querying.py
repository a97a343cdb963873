"""Commands that show what a database holds: SQL, sketches and the web page."""

from __future__ import annotations

import json
import re
import shutil
import sys
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from wsddb.cli import options as o
from wsddb.cli.console import counted, say
from wsddb.errors import WsddbError
from wsddb.formats import printable, write_rows

if TYPE_CHECKING:
    from wsddb.query.sketch import Line, SenseSketch, Sketch

NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,17})(\.[0-9]+)?")


def sql(
    query: Annotated[
        str | None,
        typer.Argument(help="SQL, a query's name, or - for standard input. Default: list names."),
    ] = None,
    parameters: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME=VALUE]...", help="A value for :NAME.")
    ] = None,
    to: o.RowsTo = "table",
    show: Annotated[bool, typer.Option("--show", help="Print a named query's SQL.")] = False,
    db: o.Db = None,
) -> None:
    """Run read-only SQL, or a named query."""
    from wsddb.query.sql import find_query, named_queries

    if query is None:
        listed = [(name, each.usage, each.summary) for name, each in named_queries().items()]
        write_rows(("query", "parameters", "answers"), listed, to, sys.stdout)
        return
    if query == "-":
        query = sys.stdin.buffer.read().decode("utf-8-sig", "replace")
    found = find_query(query)
    if show:
        print(printable(found.text.rstrip()))
        return
    with o.open_database(db) as database:
        # Postgres takes a parameter's type from the query, and a named query declares it. SQLite
        # would rank the text "5" above every number.
        values = _values(parameters or [], bool(database.store.file) and not found.is_named)
        with database.stream_sql(query, values) as (columns, rows):
            write_rows(columns, rows, to, sys.stdout)


def _values(parameters: Sequence[str], read_numbers: bool) -> dict[str, object]:
    values: dict[str, object] = {}
    for parameter in parameters:
        name, equals, value = parameter.partition("=")
        if not equals:
            raise typer.BadParameter(f"{parameter!r} is not NAME=VALUE; put SQL in quotes")
        values[name] = json.loads(value) if read_numbers and NUMBER.fullmatch(value) else value
    return values


POS_NAMES = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb"}
SKETCH_COLUMNS = (
    "sense_key",
    "pos",
    "sense_count",
    "relation",
    "partner",
    "count",
    "log_dice",
    "lines",
)
WIDEST = 110


def sketch(
    word: Annotated[str, typer.Argument(help="A lemma or an inflected form.")],
    pos: Annotated[str | None, o.choice("--pos", list(POS_NAMES), "Default: all.")] = None,
    corpus: Annotated[
        list[str] | None, typer.Option(help="Use just this corpus; may be repeated.")
    ] = None,
    relations: Annotated[int, typer.Option(min=0, help="Relations for each sense.")] = 8,
    partners: Annotated[int, typer.Option(min=0, help="Partners for each relation.")] = 4,
    lines: Annotated[int, typer.Option(min=0, help="Example lines for each sense.")] = 3,
    min_count: Annotated[int, typer.Option(min=1, help="Leave out rarer partners.")] = 1,
    to: o.RowsTo = "table",
    db: o.Db = None,
) -> None:
    """Show a word's typical partners, by sense and relation."""
    with o.open_database(db) as database:
        sizes = {"relations": relations, "partners": partners, "lines": lines}
        found = database.sketch(word, pos=pos, corpus=corpus, min_count=min_count, **sizes)
    if to == "jsonl":
        print(*(json.dumps({"lemma": found.lemma, **asdict(s)}) for s in found.senses), sep="\n")
    elif to == "csv":
        write_rows(SKETCH_COLUMNS, _partner_rows(found), to, sys.stdout)
    else:
        width = min(shutil.get_terminal_size((100, 0)).columns, WIDEST)
        print(*map(printable, _sketch_lines(found, max(width, 60))), sep="\n")


def _partner_rows(found: Sketch) -> Iterator[tuple[object, ...]]:
    for sense in found.senses:
        lines = " | ".join(" ".join(f"{x.left}[{x.keyword}]{x.right}".split()) for x in sense.lines)
        for relation in sense.relations:
            start = sense.sense_key, sense.pos, sense.count, relation.relation
            yield from ((*start, p.lemma, p.count, p.log_dice, lines) for p in relation.partners)


def _sketch_lines(found: Sketch, width: int) -> Iterator[str]:
    uses = counted(sum(sense.count for sense in found.senses), "use")
    yield f"{found.lemma}: {uses} in {found.corpus or 'all corpora'}. Partner (count, logDice)."
    tagged = sum(sense.count for sense in found.senses if sense.sense_key)
    for sense in found.senses:
        if sense.count:
            yield ""
            yield from _sense_lines(sense, tagged, width)
    if unseen := [sense for sense in found.senses if not sense.count]:
        yield "\nNot seen"
        for sense in unseen:
            yield _wrapped(f"  {sense.sense_key}  ", sense.definition or "", width)
            yield from (f"    example: {text}" for text in sense.written[:1])


def _sense_lines(sense: SenseSketch, tagged: int, width: int) -> Iterator[str]:
    uses = counted(sense.count, "use")
    if sense.sense_key:
        automatic = f", {sense.automatic:,} automatic" if sense.automatic else ""
        yield f"{sense.sense_key}  {sense.synset}  {uses} ({sense.count / tagged:.0%}{automatic})"
        yield _wrapped("  ", sense.definition or "", width)
    else:
        yield f"No sense tag, {POS_NAMES.get(sense.pos, 'other')}  {uses}"
    for relation in sense.relations:
        # Unbreakable spaces keep a partner on one line with its figures.
        listed = (f"{p.lemma}\xa0({p.count},\xa0{p.log_dice:.1f})" for p in relation.partners)
        label = f"    {relation.relation:<18} "
        yield _wrapped(label, "  ".join(listed), width).replace("\xa0", " ")
    yield from (f"    {_in_context(line, width - 4)}" for line in sense.lines)
    yield from (f"    example: {text}" for text in sense.written)


def _wrapped(label: str, text: str, width: int) -> str:
    indent = " " * len(label)
    return textwrap.fill(
        text, width, initial_indent=label, subsequent_indent=indent, break_on_hyphens=False
    )


def _in_context(line: Line, width: int) -> str:
    left, keyword, right = (re.sub(r"\s+", " ", s) for s in (line.left, line.keyword, line.right))
    room = width // 2 - 4
    return f"{left[-room:]:>{room}}[{keyword}]{right}"[:width].rstrip()


def serve(
    host: Annotated[
        str, typer.Option(help="The address to listen on. Beyond loopback it is read-only.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free port.")] = 8000,
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Also answer to this name, read-only; may be repeated."),
    ] = None,
    read_only: Annotated[bool, typer.Option("--read-only", help="Refuse teaching.")] = False,
    workers: o.WorkerCount = None,
    db: o.Db = None,
) -> None:
    """Serve the web page and the JSON API."""
    try:
        from wsddb.web import server
        from wsddb.web.guard import Access
    except ModuleNotFoundError as error:
        raise WsddbError(f"{error.name} is missing; run `pip install 'wsddb[web]'`") from None

    access = Access(host, allow_host or (), read_only)
    with (
        server.listen(host, port) as listening,
        o.open_database(db, workers) as database,
    ):
        database.keep_workers()
        database.tag("The models are loaded before the first request.")
        mode = "" if access.may_write else ", read-only"
        say(f"Serving {database.name} at {server.url_of(listening)}{mode}. Ctrl-C stops it.")
        server.make_server(server.create_app(database, access)).run([listening])
