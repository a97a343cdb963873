"""Tagged text as HTML that needs no script and no other file."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from html import escape
from itertools import groupby
from typing import TextIO

from wsddb.document import Block, Tag, TaggedBlock
from wsddb.formats.rows import safe_writer

# Translucent colours suit light and dark notebooks alike.
_STYLE = """<style>
.wsddb-text { white-space: pre-wrap; overflow-wrap: anywhere; line-height: 2.1 }
.wsddb-text mark { color: inherit; border-radius: .25em; padding: .1em .15em; cursor: help }
.wsddb-text mark:focus::after { content: " [" attr(title) "]"; font-size: .8em;
  white-space: normal }
.wsddb-n { background: #3b82f633 }
.wsddb-v { background: #f9731633 }
.wsddb-a { background: #22c55e33 }
.wsddb-r { background: #a855f733 }
</style>
"""
_OPENING = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Word senses</title>
<style>body { font: 1.1rem system-ui, sans-serif; max-width: 48rem; margin: 2rem auto;
  padding: 0 1rem }</style>
</head>
<body>
<p>Point at or select a <span class="wsddb-n">noun</span>, <span class="wsddb-v">verb</span>,
<span class="wsddb-a">adjective</span> or <span class="wsddb-r">adverb</span> for its sense.</p>
"""


def write_html(blocks: Iterable[TaggedBlock], out: TextIO) -> None:
    write = safe_writer(out)
    write(_OPENING)
    for piece in _pieces(blocks):
        write(piece)
    write("</body>\n</html>\n")


def html_fragment(blocks: Iterable[TaggedBlock]) -> str:
    """The text with its tags, for a notebook or another page."""
    return "".join(_pieces(blocks))


def _pieces(blocks: Iterable[TaggedBlock]) -> Iterator[str]:
    yield _STYLE
    for document, document_blocks in groupby(blocks, lambda tagged: tagged.block.document):
        if document.path:
            yield f"<h2>{escape(document.name)}</h2>\n"
        # The last two classes stop a notebook from typesetting the text between dollar signs.
        yield '<div class="wsddb-text tex2jax_ignore mathjax_ignore">'
        for block, _, tags in document_blocks:
            yield "".join(_marked(block, tags))
        yield "</div>\n"


def _marked(block: Block, tags: list[Tag]) -> Iterator[str]:
    parts = [(span, tag) for tag in tags for span in tag.spans or [(tag.start, tag.end)]]
    done = block.start
    for (start, end), tag in sorted(parts, key=lambda part: part[0]):
        if start < done:  # the words of a contraction can share one span
            continue
        senses = "\n".join(
            f"{sense.sense_key} ({sense.confidence:.0%}): {sense.definition}"
            for sense in tag.alternatives or (tag,)
        )
        yield (
            f'{escape(block.slice(done, start))}<mark class="wsddb-{escape(tag.pos)}" tabindex="0"'
            f' title="{escape(senses)}">{escape(block.slice(start, end))}</mark>'
        )
        done = end
    yield escape(block.text[done - block.start :])
