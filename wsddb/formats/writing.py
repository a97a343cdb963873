"""Write tags in the format that the user chose."""

from __future__ import annotations

import json
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from functools import cache
from itertools import chain, groupby
from operator import attrgetter
from typing import Any, TextIO

from wsddb.document import Block, Tag
from wsddb.formats.conllu_writer import write_conllu
from wsddb.formats.ids import instance_id
from wsddb.formats.rows import safe_writer, table_cell, unknown_format, write_rows, write_table
from wsddb.formats.sources import STDIN

TAG_FIELDS = (
    "document",
    "sentence",
    "start",
    "end",
    "text",
    "lemma",
    "pos",
    "sense_key",
    "synset",
    "offset",
    "definition",
    "confidence",
    "spans",
)
SENSE_FIELDS = ("lexicon", "sense_group", "supersense", "synonyms", "ili")
"""These come last, after any alternatives."""
_TABLE_COLUMNS = ("word", "sense", "definition", "confidence")

_values, _sense_values = attrgetter(*TAG_FIELDS), attrgetter(*SENSE_FIELDS)
_as_json = json.JSONEncoder(check_circular=False).encode


def write_tags(blocks: Iterable[Block], format: str, out: TextIO) -> None:
    if format not in _WRITERS:
        raise unknown_format(format, OUTPUT_FORMATS)
    _WRITERS[format](_flushing(blocks, out), out)


def _flushing(blocks: Iterable[Block], out: TextIO) -> Iterator[Block]:
    """Let a reader down the pipe see each block before the next is waited for."""
    for block in blocks:
        yield block
        out.flush()


def _write_table(blocks: Iterable[Block], out: TextIO) -> None:
    for document, some in groupby(blocks, attrgetter("document")):
        if document.path and document.name != STDIN.path:
            out.write(f"\n# {table_cell(document.name)}\n")
        write_table(_TABLE_COLUMNS, _table_rows(some), out)


def _table_rows(blocks: Iterable[Block]) -> Iterator[tuple[str, str, str, float]]:
    for block in blocks:
        for tag in block.tags:
            yield tag.text, tag.sense_key, tag.definition, tag.confidence
            for other in tag.alternatives[1:]:
                yield "", other.sense_key, other.definition, other.confidence


def _write_jsonl(blocks: Iterable[Block], out: TextIO) -> None:
    for block in blocks:
        out.write("".join([_as_json(_record(tag)) + "\n" for tag in block.tags]))


def _write_csv(blocks: Iterable[Block], out: TextIO) -> None:
    records = (_record(tag) for block in blocks for tag in block.tags)
    first = next(records, None)
    rows = (
        [_as_json(value) if isinstance(value, tuple) else value for value in record.values()]
        for record in chain([first] if first else [], records)
    )
    write_rows(list(first or TAG_FIELDS + SENSE_FIELDS), rows, "csv", out)


def _record(tag: Tag) -> dict[str, Any]:
    record = dict(zip(TAG_FIELDS, _values(tag), strict=True))
    if tag.alternatives:
        record["alternatives"] = tuple(map(asdict, tag.alternatives))
    record.update(zip(SENSE_FIELDS, _sense_values(tag), strict=True))
    return record


def _write_key(blocks: Iterable[Block], out: TextIO) -> None:
    """A line of `instance-id sense-key` for each instance, or else for each tagged word."""
    write = safe_writer(out)
    for _, document_blocks in groupby(blocks, attrgetter("document")):
        with tempfile.SpooledTemporaryFile(1 << 20, "w+", encoding="utf-8") as held:
            has_ids = False
            for block in document_blocks:
                sentences, first_sentence, tags = block.sentences, block.first_sentence, block.tags
                has_ids = has_ids or any(word.id for each in sentences for word in each.words)
                if has_ids:
                    for tag in tags:
                        if id := sentences[tag.sentence - first_sentence].words[tag.position].id:
                            write(f"{id} {tag.sense_key}\n")
                elif tags:
                    # A corpus that numbers its sentences may yet mark instances in a later block.
                    (held.write if sentences[0].id else write)(_made_up_keys(tags))
            held.seek(0)
            for line in () if has_ids else held:
                write(line)


def _made_up_keys(tags: list[Tag]) -> str:
    lines = (f"{instance_id(t.document, t.sentence, t.position)} {t.sense_key}\n" for t in tags)
    return "".join(lines)


def _write_html(blocks: Iterable[Block], out: TextIO) -> None:
    write = safe_writer(out)
    for piece in _render("page.html", blocks):
        write(piece)


def html_fragment(blocks: Iterable[Block]) -> str:
    """The text with its tags, for a notebook or another page."""
    return "".join(_render("text.html", blocks))


def _render(template: str, blocks: Iterable[Block]) -> Iterator[str]:
    by_document = groupby(blocks, attrgetter("document"))
    documents = ((document, _pieces(some)) for document, some in by_document)
    return _templates().get_template(template).generate(documents=documents)


@cache
def _templates() -> Any:
    from jinja2 import Environment, PackageLoader

    loader = PackageLoader("wsddb.formats")
    return Environment(loader=loader, autoescape=True, keep_trailing_newline=True)


def _pieces(blocks: Iterable[Block]) -> Iterator[tuple[str, str, str]]:
    """Stretches of text, each with its part of speech and senses if it is a tagged word."""
    for block in blocks:
        done = block.start
        parts = [(span, tag) for tag in block.tags for span in tag.spans]
        for (start, end), tag in sorted(parts, key=lambda part: part[0]):
            if start < done:  # the words of a contraction can share one span
                continue
            senses = "\n".join(
                f"{sense.sense_key} ({sense.confidence:.0%}): {sense.definition}"
                for sense in tag.alternatives or (tag,)
            )
            yield block.slice(done, start), "", ""
            yield block.slice(start, end), tag.pos, senses
            done = end
        yield block.text[done - block.start :], "", ""


_WRITERS = {
    "table": _write_table,
    "jsonl": _write_jsonl,
    "csv": _write_csv,
    "conllu": write_conllu,
    "key": _write_key,
    "html": _write_html,
}
OUTPUT_FORMATS = tuple(_WRITERS)
