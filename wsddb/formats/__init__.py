"""Readers, which turn files into blocks, and writers, which turn tags and rows into text."""

from wsddb.formats.reading import INPUT_FORMATS, read
from wsddb.formats.rows import ROW_FORMATS, printable, write_rows
from wsddb.formats.sources import ReadOptions, Source, find_sources, spooled
from wsddb.formats.text import text_blocks
from wsddb.formats.tokens import token_blocks
from wsddb.formats.writing import OUTPUT_FORMATS, TAG_FIELDS, html_fragment, write_tags

__all__ = [
    "INPUT_FORMATS",
    "OUTPUT_FORMATS",
    "ROW_FORMATS",
    "ReadOptions",
    "Source",
    "TAG_FIELDS",
    "find_sources",
    "html_fragment",
    "printable",
    "read",
    "spooled",
    "text_blocks",
    "token_blocks",
    "write_rows",
    "write_tags",
]
