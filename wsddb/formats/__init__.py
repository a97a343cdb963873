"""Readers, which turn files into blocks, and writers, which turn tags and rows into text."""

from wsddb.formats.reading import INPUT_FORMATS, read
from wsddb.formats.sources import ReadOptions, Source, find_sources, spooled
from wsddb.formats.text import text_blocks
from wsddb.formats.tokens import token_blocks

__all__ = [
    "INPUT_FORMATS",
    "ReadOptions",
    "Source",
    "find_sources",
    "read",
    "spooled",
    "text_blocks",
    "token_blocks",
]
