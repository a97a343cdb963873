"""Write tags in the format that the user chose."""

from __future__ import annotations

import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from itertools import chain, groupby
from json import dumps
from json.encoder import encode_basestring_ascii as quoted
from typing import Any, TextIO

from wsddb.document import Tag, TaggedBlock
from wsddb.formats.conllu_writer import write_conllu
from wsddb.formats.page import write_html
from wsddb.formats.rows import inert, safe_writer, unknown_format, write_csv, write_table
from wsddb.formats.sources import STDIN
from wsddb.formats.tokens import instance_id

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
_DIGITS = 6


def write_tags(blocks: Iterable[TaggedBlock], format: str, out: TextIO) -> None:
    if format not in _WRITERS:
        raise unknown_format(format, OUTPUT_FORMATS)
    _WRITERS[format](_flushing(blocks, out), out)


def _flushing(blocks: Iterable[TaggedBlock], out: TextIO) -> Iterator[TaggedBlock]:
    """Let a reader down the pipe see each block before the next is waited for."""
    for tagged in blocks:
        yield tagged
        out.flush()


def _write_table(blocks: Iterable[TaggedBlock], out: TextIO) -> None:
    write_table(("word", "sense", "definition", "confidence"), _table_rows(blocks), out)


def _table_rows(blocks: Iterable[TaggedBlock]) -> Iterator[str | tuple[str, str, str, float]]:
    for block, _, tags in blocks:
        if block.start == 0 and block.document.path and block.document.name != STDIN.path:
            yield tags[0].document if tags else block.document.name
        for tag in tags:
            yield tag.text, tag.sense_key, tag.definition, float(tag.confidence)
            for other in tag.alternatives[1:]:
                yield "", other.sense_key, other.definition, float(other.confidence)


def _write_jsonl(blocks: Iterable[TaggedBlock], out: TextIO) -> None:
    for tagged in blocks:
        out.write("".join([_json_line(tag) for tag in tagged.tags]))


def _json_line(tag: Tag) -> str:
    # Several times quicker than json.dumps of a dictionary.
    alternatives = f', "alternatives": {_alternatives(tag)}' if tag.alternatives else ""
    return (
        f'{{"document": {quoted(tag.document)}, "sentence": {tag.sentence}, '
        f'"start": {tag.start}, "end": {tag.end}, "text": {quoted(tag.text)}, '
        f'"lemma": {quoted(tag.lemma)}, "pos": {quoted(tag.pos)}, '
        f'"sense_key": {quoted(tag.sense_key)}, "synset": {quoted(tag.synset)}, '
        f'"offset": {tag.offset}, "definition": {quoted(tag.definition)}, '
        f'"confidence": {round(float(tag.confidence), _DIGITS)}, '
        f'"spans": {_spans(tag)}{alternatives}}}\n'
    )


def _spans(tag: Tag) -> str:
    return f"[{', '.join([f'[{start}, {end}]' for start, end in tag.spans])}]"


def _alternatives(tag: Tag) -> str:
    return dumps(
        [
            asdict(other)
            | {"offset": int(other.offset), "confidence": round(float(other.confidence), _DIGITS)}
            for other in tag.alternatives
        ]
    )


def _write_csv(blocks: Iterable[TaggedBlock], out: TextIO) -> None:
    tags = (tag for tagged in blocks for tag in tagged.tags)
    first = next(tags, None)
    ranked = bool(first and first.alternatives)
    rows = (_csv_row(tag, ranked) for tag in chain([first] if first else [], tags))
    write_csv((*TAG_FIELDS, "alternatives") if ranked else TAG_FIELDS, rows, out)


def _csv_row(tag: Tag, ranked: bool) -> list[Any]:
    row = [
        inert(tag.document),
        tag.sentence,
        tag.start,
        tag.end,
        inert(tag.text),
        inert(tag.lemma),
        tag.pos,
        tag.sense_key,
        tag.synset,
        tag.offset,
        tag.definition,
        round(float(tag.confidence), _DIGITS),
        _spans(tag),
    ]
    return [*row, _alternatives(tag)] if ranked else row


def _write_key(blocks: Iterable[TaggedBlock], out: TextIO) -> None:
    write = safe_writer(out)
    for _, document_blocks in groupby(blocks, lambda tagged: tagged.block.document):
        with tempfile.SpooledTemporaryFile(1 << 20, "w+", encoding="utf-8") as held:
            has_ids = False
            for block, first_sentence, tags in document_blocks:
                sentences = block.sentences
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
    return "".join(
        [
            f"{instance_id(tag.document, tag.sentence, tag.position)} {tag.sense_key}\n"
            for tag in tags
        ]
    )


_WRITERS = {
    "table": _write_table,
    "jsonl": _write_jsonl,
    "csv": _write_csv,
    "conllu": write_conllu,
    "key": _write_key,
    "html": write_html,
}
OUTPUT_FORMATS = tuple(_WRITERS)
