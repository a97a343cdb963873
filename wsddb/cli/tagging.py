"""Commands that tag, explain and score."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable
from contextlib import closing, suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wsddb.cli import options as o
from wsddb.cli.learning import announce
from wsddb.cli.options import input_blocks
from wsddb.document import Block, Document
from wsddb.formats import (
    OUTPUT_FORMATS,
    ReadOptions,
    printable,
    text_blocks,
    write_rows,
    write_tags,
)
from wsddb.tagging.methods import DEFAULT_METHOD, TagOptions

if TYPE_CHECKING:
    from wsddb.tagging.explain import Explanation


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
    lexicon: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Give only this lexicon's senses; may be repeated."),
    ] = None,
    coarse: Annotated[
        bool,
        typer.Option("--coarse", help="Choose between groups of senses, and sum their confidence."),
    ] = False,
    save: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Also keep the tags as a corpus, for sql and sketch."),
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
    options = TagOptions(method, top, min_confidence, words, lexicon or (), coarse)
    reading = ReadOptions(from_, text_column, id_column, encoding)

    def write(blocks: Iterable[Block]) -> None:
        write_tags(blocks, to, sys.stdout)

    def write_while_read(blocks: Iterable[Block]) -> None:
        with suppress(BrokenPipeError):  # as after `| head`; the rest is still saved
            write(blocks)

    with (
        input_blocks(text, inputs, reading) as blocks,
        o.open_database(db, scheduler or workers) as database,
    ):
        if save is None:
            with closing(database.tag_blocks(blocks, options)) as tagged:
                write(tagged)
        else:
            from wsddb.learn.inputs import Input, file_inputs

            typed = [
                Input(partial(text_blocks, text or "", Document("text")), "text", "text", "", save)
            ]
            sources = (
                file_inputs(inputs or ["-"], reading, name_apart=True) if text is None else typed
            )
            report = database.save_inputs(sources, save, options, write_while_read, inputs or ())
            announce(report, "forget the corpus and save it again")


CONTEXT_CHARACTERS = 60


def explain(
    text: Annotated[str, typer.Argument(help="The text.")],
    word: Annotated[str, typer.Argument(help="A word of the text, or its lemma.")],
    method: o.Method = DEFAULT_METHOD,
    top: Annotated[int, typer.Option(min=1, help="In a table, how many senses to show.")] = 5,
    examples: Annotated[
        int, typer.Option(min=0, help="Examples and stored sentences for each sense.")
    ] = 2,
    to: Annotated[str, o.choice("--to", ("table", "jsonl"), "The output format.")] = "table",
    db: o.Db = None,
) -> None:
    """Rank a word's senses, with the evidence and the training sentences behind them."""
    with o.open_database(db) as database:
        for explanation in database.explain(text, word, method=method, examples=examples):
            if to == "jsonl":
                print(json.dumps(asdict(explanation)))
            else:
                _show(explanation, top)


def _show(explanation: Explanation, top: int) -> None:
    senses = explanation.senses[:top]
    shown = f"{len(senses)} of {len(explanation.senses)} senses"
    print(printable(f"{explanation.text} (offset {explanation.start}): {shown}\n"))
    rivals = [r for r in explanation.readings if r.confidence >= 0.0005 or not r.pos]
    readings = (" ".join(f"{r.lemma} {r.pos} {r.confidence:.3f}".split()) for r in rivals)
    print(printable(f"readings: {', '.join(readings)}"))
    print("It gets no tag. These would be its senses.\n" if explanation.is_withheld else "")
    columns = ("sense", "confidence", "score", *senses[0].evidence)
    rows = [
        (s.sense_key, s.confidence, *(round(x, 3) + 0.0 for x in (s.score, *s.evidence.values())))
        for s in senses
    ]
    write_rows(columns, rows, "table", sys.stdout)
    for sense in senses:
        print(printable(f"\n{sense.sense_key}  {sense.definition}  (seen {sense.count:,}x)"))
        for written in sense.written:
            print(printable(f"  example: {written}"))
        for example in sense.examples:
            text, start, end = example.text, example.start, example.end
            before, after = text[:start][-CONTEXT_CHARACTERS:], text[end:][:CONTEXT_CHARACTERS]
            line = " ".join(f"{before}[{text[start:end]}]{after}".split())
            print(printable(f"  {example.corpus}/{example.document}: {line}"))
            if example.shared:
                print(printable(f"    shares {', '.join(example.shared[:4])}"))
    print()


def evaluate(
    data: Annotated[
        Path | None, typer.Argument(help="Gold data. Default: SemCor's test files, held out.")
    ] = None,
    method: o.Method = DEFAULT_METHOD,
    keys: o.Keys = None,
    answers: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="Score this key file instead of a method."),
    ] = None,
    prose: Annotated[
        bool, typer.Option("--prose", help="Give the tagger plain text, and match by offsets.")
    ] = False,
    from_: o.From = None,
    to: o.RowsTo = "table",
    workers: o.WorkerCount = None,
    db: o.Db = None,
) -> None:
    """Score a method against gold senses, beside the first-sense baseline."""
    with o.open_database(db, workers) as database:
        options = ReadOptions(from_, keys=keys)
        result = database.evaluate(data, method, options, answers=answers, prose=prose)
    columns, error = result.scores[0]._fields, result.calibration_error
    if to == "table":
        rows: list[tuple[object, ...]]
        rows = [(*row[:2], *(f"{x:.1f}" for x in row[2:])) for row in result.scores]
        write_rows(columns, rows, to, sys.stdout)
        print("" if error is None else f"\ncalibration error {error:.3f}")
        print(f"signature {result.signature}")
    else:
        rows = [
            (*row, error if row is result.scores[0] else None, result.signature)
            for row in result.scores
        ]
        write_rows((*columns, "calibration_error", "signature"), rows, to, sys.stdout)
