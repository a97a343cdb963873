"""XML as a stream of tags, with entity declarations refused."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain
from xml.parsers import expat

from wsddb.errors import InputError
from wsddb.formats import limits

Element = tuple[str, dict[str, str], str, int]
"""A name ("/name" at the element's end), its attributes, the text before the tag, and the line."""

_SECOND_ROOT = expat.errors.codes[expat.errors.XML_ERROR_JUNK_AFTER_DOC_ELEMENT]


def elements(chunks: Iterable[str], label: str) -> Iterator[Element]:
    """Yield each tag. Several roots may follow each other, as in files joined with cat."""
    parser = _RootParser(label, 0)
    previous, since_tag = b"", 0
    for chunk in chain(chunks, [None]):
        data = (chunk or "").encode(errors="replace")
        recent, previous = previous + data, data
        while unread := parser.feed(data, is_last=chunk is None):
            yield from parser.found
            parser, data = _RootParser(label, parser.line - 1), recent[-unread:]
        since_tag = 0 if parser.found else since_tag + len(data)
        if since_tag > limits.MARKUP_CHARACTERS:
            raise InputError(label, limits.LONG_MARKUP, parser.line)
        yield from parser.found
        parser.found.clear()


class _RootParser:
    """Collects the tags of one root element in `found`."""

    def __init__(self, label: str, lines_before: int) -> None:
        self.found: list[Element] = []
        self._label, self._lines_before, self._size = label, lines_before, 0
        self._texts: list[str] = []
        self._opened: list[dict[str, str]] = []
        self._expat = expat.ParserCreate("utf-8")
        self._expat.buffer_text = True
        self._expat.specified_attributes = True  # a DTD's defaults could multiply the input
        self._expat.StartElementHandler = self._start
        self._expat.EndElementHandler = self._end
        self._expat.CharacterDataHandler = self._texts.append
        self._expat.EntityDeclHandler = self._expat.SkippedEntityHandler = self._refuse_entity

    @property
    def line(self) -> int:
        return self._lines_before + self._expat.CurrentLineNumber

    def feed(self, data: bytes, is_last: bool) -> int:
        """Parse more, and return how many of the last bytes belong to the next root."""
        if not self._size:  # blank lines before the declaration are a common slip
            self._lines_before += data.count(b"\n") - data.lstrip().count(b"\n")
            data = data.lstrip()
        self._size += len(data)
        try:
            self._expat.Parse(data, is_last)
        except expat.ExpatError as error:
            if error.code == _SECOND_ROOT:
                return self._size - self._expat.ErrorByteIndex
            cause = "the file is cut short" if is_last else expat.ErrorString(error.code)
            cause = f"this is not well-formed XML: {cause}"
            raise InputError(self._label, cause, self.line) from None
        return 0

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self._opened.append(attributes)
        if len(self._opened) > limits.NESTING:
            raise InputError(self._label, limits.DEEP_NESTING, self.line)
        self._add(name, attributes)

    def _end(self, name: str) -> None:
        self._add("/" + name, self._opened.pop())

    def _add(self, name: str, attributes: dict[str, str]) -> None:
        self.found.append((name.lower(), attributes, "".join(self._texts), self.line))
        self._texts.clear()

    def _refuse_entity(self, name: str, *_: object) -> None:
        cause = f"the XML entity {name!r} is not allowed; write its text in place"
        raise InputError(self._label, cause, self.line)
