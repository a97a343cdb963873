"""XML as a stream of tags, with entity declarations refused."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain
from xml.parsers import expat

from wsddb.errors import InputError
from wsddb.formats import limits

Element = tuple[str, dict[str, str], str, int]
"""A name ("/name" at the element's end), its attributes, the text before the tag, and the line."""


def elements(chunks: Iterable[str], label: str) -> Iterator[Element]:
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.specified_attributes = True  # a DTD's defaults could multiply the input
    found: list[Element] = []
    texts: list[str] = []
    opened: list[dict[str, str]] = []

    def start(name: str, attributes: dict[str, str]) -> None:
        opened.append(attributes)
        if len(opened) > limits.NESTING:
            raise InputError(label, limits.DEEP_NESTING, parser.CurrentLineNumber)
        found.append((name.lower(), attributes, "".join(texts), parser.CurrentLineNumber))
        texts.clear()

    def end(name: str) -> None:
        found.append(("/" + name.lower(), opened.pop(), "".join(texts), parser.CurrentLineNumber))
        texts.clear()

    def refuse_entity(name: str, *_: object) -> None:
        cause = f"the XML entity {name!r} is not allowed; write its text in place"
        raise InputError(label, cause, parser.CurrentLineNumber)

    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.CharacterDataHandler = texts.append
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse_entity
    since_tag = 0
    blank_lines: int | None = None
    for chunk in chain(chunks, [None]):
        if blank_lines is None and chunk:
            # Blank lines before the declaration are a common slip; move them behind it.
            body = chunk.lstrip()
            blank_lines = chunk.count("\n", 0, len(chunk) - len(body))
            if body.startswith("<?xml"):
                chunk = body.replace("?>", "?>" + "\n" * blank_lines, 1)
        try:
            parser.Parse(chunk or "", chunk is None)
        except expat.ExpatError as error:
            cause = "the file is cut short" if chunk is None else expat.ErrorString(error.code)
            raise InputError(label, f"this is not well-formed XML: {cause}", error.lineno) from None
        since_tag = 0 if found else since_tag + len(chunk or "")
        if since_tag > limits.MARKUP_CHARACTERS:
            raise InputError(label, limits.LONG_MARKUP, parser.CurrentLineNumber)
        yield from found
        found.clear()
