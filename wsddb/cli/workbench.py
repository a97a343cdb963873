"""Commands for reading a corpus: concordances, induced senses and comparisons."""

from __future__ import annotations

import re
import shutil
import sys
import textwrap
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

from wsddb.analysis.words import normalise
from wsddb.cli import options as o
from wsddb.cli.console import counted, say
from wsddb.formats import printable, write_rows
from wsddb.query import INDUCED_LEXICON, MOST_CLUSTERS, PERIODS, SORTS

if TYPE_CHECKING:
    from wsddb.query.comparison import Comparison
    from wsddb.query.concordance import Concordance, Line
    from wsddb.query.induction import Cluster

TABLE_ROWS = 40
NAMED_MULTIWORDS = 8
LONGEST_NAME = 16
NARROWEST, WIDEST = 80, 160

Corpus = Annotated[list[str] | None, typer.Option(help="Use just this corpus; may be repeated.")]
Pos = Annotated[str | None, o.choice("--pos", list("nvar"), "Default: all.")]
Limit = Annotated[
    int | None,
    typer.Option(min=0, help=f"How many to show. Default: {TABLE_ROWS} in a table, else all."),
]
Offset = Annotated[int, typer.Option(min=0, help="How many to skip first.")]


def concordance(
    word: Annotated[
        str | None, typer.Argument(help="A lemma, an inflected form or a sense key.")
    ] = None,
    corpus: Corpus = None,
    sense: Annotated[
        str | None, typer.Option(help="Just this sense key or synset, or none for no sense.")
    ] = None,
    pos: Pos = None,
    sort: Annotated[str | None, o.choice("--sort", SORTS, "Default: as in the text.")] = None,
    like: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Sort by likeness to the word's use here.")
    ] = None,
    limit: Limit = None,
    offset: Offset = 0,
    to: o.RowsTo = "table",
    db: o.Db = None,
) -> None:
    """Show a word's uses in their sentences."""
    with o.open_database(db) as database:
        page: dict[str, Any] = {"limit": _limit(limit, to), "offset": offset}
        found = database.concordance(
            word, corpus, sense=sense, pos=pos, sort=sort, like=like, **page
        )
    _introduce(word, found)
    if to == "table":
        _print(_concordance_table(found))
        _say_more(len(found), offset, found.total)
    else:
        write_rows(*found.as_rows(*["score"] * (sort == "unusual" or bool(like))), to, sys.stdout)


def induce(
    word: Annotated[str, typer.Argument(help="A lemma or an inflected form.")],
    corpus: Corpus = None,
    pos: Pos = None,
    clusters: Annotated[
        int | None,
        typer.Option(min=1, max=MOST_CLUSTERS, help="How many to make. Default: as the uses show."),
    ] = None,
    lines: Annotated[int, typer.Option(min=0, max=20, help="Typical lines for each cluster.")] = 3,
    adopt: Annotated[
        int | None, typer.Option(metavar="CLUSTER", help="Make this cluster a sense of your own.")
    ] = None,
    definition: Annotated[str | None, typer.Option(help="The adopted sense's definition.")] = None,
    lexicon: Annotated[
        str, typer.Option(metavar="NAME", help="The lexicon to add it to.")
    ] = INDUCED_LEXICON,
    kind_of: Annotated[
        str | None, typer.Option(metavar="SENSE", help="The WordNet sense that it is a kind of.")
    ] = None,
    to: o.RowsTo = "table",
    db: o.Db = None,
) -> None:
    """Find a word's senses by clustering its uses."""
    if (adopt is None) != (definition is None) or (kind_of and adopt is None):
        raise typer.BadParameter("--adopt and --definition go together, and --kind-of needs both")
    with o.open_database(db) as database:
        limit = 0 if to == "table" or definition else None
        found = database.induce(word, corpus, pos=pos, clusters=clusters, limit=limit)
        if adopt is not None and definition is not None:
            chosen = found.cluster(adopt)
            key = database.adopt(chosen, definition, lexicon=lexicon, kind_of=kind_of)
            _print(_cluster_lines(chosen, lines) if to == "table" else iter([key]))
            say(f"Added this as {key}. Saved text keeps its tags until it is saved again.")
            return
    _introduce(word, found.lines)
    if to == "table":
        _print(line for cluster in found for line in _cluster_lines(cluster, lines))
    else:
        write_rows(*found.lines.as_rows("cluster", "score"), to, sys.stdout)


def compare(
    corpora: Annotated[
        list[str] | None,
        typer.Argument(metavar="[CORPUS OTHER]", help="Two corpora. With --by, any or none."),
    ] = None,
    by: Annotated[
        str | None, typer.Option(metavar="FIELD", help="Compare the values of this metadata field.")
    ] = None,
    period: Annotated[
        str | None, o.choice("--period", list(PERIODS), "Group dates so. Default: to fit.")
    ] = None,
    corpus: Corpus = None,
    word: Annotated[str | None, typer.Option(help="Just this word's senses.")] = None,
    pos: Pos = None,
    min_count: Annotated[int, typer.Option(min=1, help="Leave out rarer senses.")] = 1,
    min_confidence: Annotated[
        float, typer.Option(min=0, max=1, help="Leave out saved tags less sure than this.")
    ] = 0.0,
    limit: Limit = None,
    offset: Offset = 0,
    to: o.RowsTo = "table",
    db: o.Db = None,
) -> None:
    """List the senses whose frequency differs most between corpora, or over a field."""
    with o.open_database(db) as database:
        found = database.compare(
            *(corpora or ()),
            *(corpus or ()),
            by=by,
            period=period,
            word=word,
            pos=pos,
            min_count=min_count,
            min_confidence=min_confidence,
            limit=_limit(limit, to),
            offset=offset,
        )
    if by:
        sizes = f"{counted(len(found.parts), found.period or 'value')} of {by}"
        say(f"{sizes}, with {counted(sum(found.parts.values()), 'word')}.")
    else:
        say(" against ".join(f"{n} ({counted(size, 'word')})" for n, size in found.parts.items()))
    lay_out = _corpus_rows if not by else _peak_rows if to == "table" else _value_rows
    write_rows(*lay_out(found), to, sys.stdout)
    if to == "table":
        _say_more(len(found), offset, found.total)


Table = tuple[Sequence[str], Iterator[Sequence[Any]]]


def _corpus_rows(found: Comparison) -> Table:
    rates = "count", "other_count", "per_million", "other_per_million"
    return ("sense_key", *rates, "log_ratio", "log_likelihood", "definition"), (
        (s.sense_key, *s.counts, *s.per_million, s.log_ratio, s.log_likelihood, s.definition)
        for s in found
    )


def _value_rows(found: Comparison) -> Table:
    figures = "words", "count", "per_million", "log_ratio", "log_likelihood"
    return ("sense_key", "value", *figures, "definition"), (
        (s.sense_key, *part, *own, s.log_likelihood, s.definition)
        for s in found
        for part, *own in zip(
            found.parts.items(), s.counts, s.per_million, s.log_ratios, strict=True
        )
    )


def _peak_rows(found: Comparison) -> Table:
    parts = list(found.parts)
    figures = "peak", "per_million", "log_ratio", "log_likelihood"
    return ("sense_key", "count", *figures, "definition"), (
        (s.sense_key, sum(s.counts), s.peak, s.per_million[parts.index(s.peak)])
        + (s.log_ratio, s.log_likelihood, s.definition)
        for s in found
    )


def _limit(limit: int | None, to: str) -> int | None:
    return TABLE_ROWS if limit is None and to == "table" else limit


def _say_more(shown: int, offset: int, total: int) -> None:
    if shown and offset + shown < total:
        say(f"Shown: {offset + 1:,} to {offset + shown:,} of {total:,}. Use --offset, or --to csv.")


def _introduce(word: str | None, found: Concordance) -> None:
    is_changed = word and "%" not in word and normalise(word) != found.lemma
    say(f"{found.lemma}{f' (for {word})' if is_changed else ''}: {counted(found.total, 'use')}.")
    for title, counts in [
        ("Not shown, though spelled alike:", found.other_lemmas),
        ("Counted apart, as multiwords:", found.multiwords),
    ]:
        named = [f"{lemma} ({count:,})" for lemma, count in counts.items()]
        if rest := named[NAMED_MULTIWORDS:]:
            named[NAMED_MULTIWORDS:] = [f"and {len(rest):,} more"]
        if named:
            say(f"{title} {', '.join(named)}.")


def _print(lines: Iterator[str]) -> None:
    for line in lines:
        print(printable(line))


def _width() -> int:
    return min(max(shutil.get_terminal_size((120, 0)).columns, NARROWEST), WIDEST)


def _concordance_table(found: Concordance) -> Iterator[str]:
    keys = max((len(line.sense_key or "") for line in found), default=0)
    names = min(max((len(line.document) for line in found), default=0), LONGEST_NAME)
    width = max(_width() - names - keys - 10, NARROWEST // 2)
    for line in found:
        confidence = "" if line.confidence is None else f"{line.confidence:.2f}"
        name = " ".join(line.document.split())[-LONGEST_NAME:]
        context = f"{name:{names}}  {_centred(line, width):{width}}"
        yield f"{context}  {line.sense_key or '':{keys}}  {confidence}".rstrip()


def _cluster_lines(cluster: Cluster, lines: int) -> Iterator[str]:
    verdict = "no known sense fits" if cluster.is_new else cluster.sense_key
    yield f"\n{cluster.number}. {counted(cluster.size, 'use')} ({cluster.share:.0%}): {verdict}"
    nearest = f"{cluster.sense_key} " * cluster.is_new + f"{cluster.definition}"
    for label, text in [
        ("nearest", f"({cluster.similarity:.2f}) {nearest}" if cluster.sense_key else ""),
        ("with", ", ".join(collocate.lemma for collocate in cluster.collocates)),
    ]:
        yield from textwrap.wrap(
            text, _width(), initial_indent=f"   {label:9}", subsequent_indent=" " * 12
        )
    yield from (f"   {_centred(line, _width() - 3)}".rstrip() for line in cluster.typical[:lines])


def _centred(line: Line, width: int) -> str:
    left, text, right = (re.sub(r"\s+", " ", part) for part in (line.left, line.text, line.right))
    room = width // 2 - 4
    return f"{left[-room:]:>{room}}[{text}]{right}"[:width]
