"""The edits that take HTML, Markdown and citation marks out of a text."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator
from functools import cache
from html.parser import HTMLParser
from itertools import accumulate
from typing import TYPE_CHECKING

from wsddb.analysis.edits import Edit

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

BREAK = "\n\n"

_ENTITY = re.compile(r"&(?:amp;)*(#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|[a-zA-Z][a-zA-Z0-9]{1,31};)")
# A bracket in prose, as in "if a <b and c> d", opens no tag.
_TAG = re.compile(
    r"""</?([a-zA-Z][\w:-]*+)(?:\s*+/?>|(?=\s[^<>=]*+=)(?:"[^"<]*+"|'[^'<]*+'|[^<>])*+>)"""
    r"|<(?:!doctype|\?xml)[^<>]*+>",
    re.IGNORECASE,
)
_HIDDEN_ELEMENTS = ("script", "style")
_INLINE_ELEMENT = re.compile(r"[abisu]|abbr|big|code|del|em|font|ins|mark|small|span|strong|wbr")
_BLOCK_ELEMENT = re.compile(
    r"p|div|h[1-6r]|[oud]l|li|d[dt]|t[rdh]|table|title|body|blockquote|pre|section|article|aside"
    r"|header|footer|main|nav|(?:fig)?caption|option|button"
)

_MARKDOWN_LINE = re.compile(r"\n *+(?:(#{1,6} |```|~~~|===|\[[^\]\n]{1,99}\]: )|[-*+>|] |\d+[.)] )")
_LINE_MARKS = re.compile(r"(?:[ \t]*+(?:>|(?:#{1,6}|[-*+]|\d+[.)]|\[[ xX]\])(?=\s)))*+")
_LINK = re.compile(r"\[([^\[\]]*+)\](?:\((?:[^\s()]|\([^\s()]*+\))*+(?: \"[^\"\n]*+\")?\))")
_REFERENCE_LINK = re.compile(r"\[([^\[\]]{4,}+)\]\[[^\[\]]*+\]")
_EMPHASIS = re.compile(r"([*~`])(?<![\w*~`].)(\1{0,2}+)(?=[^\s*~`])(?:(?!\1|\n\n).)++", re.DOTALL)
_CITATION = re.compile(
    r"\[(?:\d[\d,–\- ]{0,30}|[a-z]|\^\w{1,30}|(?:note|nb) \d+|edit|[a-z ]{1,20} needed|[a-z]+\?)\]"
    r"(?![a-z])"
)
_BARE_CITATION = re.compile(r"[.,](?<=[a-z]{4}.)(\d{1,3}(?:[,–-]\d{1,3})*+)(?=\s+[A-Za-z]|\s*\Z)")
_CUE = re.compile(r"(?m)^(?:\d+\n)?[\d:.,]{9,12} --> .*|\{\\[^{}\n]*+\}")


def entities(text: str) -> Iterator[Edit]:
    """An entity that was escaped twice, as in &amp;quot;, is read too."""
    for found in _ENTITY.finditer(text):
        if not (character := html.unescape("&" + found[1])).endswith(";") or character == ";":
            yield *found.span(), character
        elif found[0].startswith("&amp;"):
            yield found.start(), found.start(1), "&"


def html_tags(text: str) -> Iterator[Edit]:
    if "<" in text:
        finder = _MarkupFinder()
        finder.feed(_only_markup(text))
        places = [*finder.found, (len(text) - len(finder.rawdata), None)]
        for (start, new), (end, _) in zip(places, places[1:], strict=False):
            if new is not None:
                # Two elements side by side, such as links in a menu, are two words.
                is_between = text.startswith("</", start) and text[end : end + 2] != "</"
                yield start, end, new or " " * (is_between and text.startswith("<", end))


def _only_markup(text: str) -> str:
    """Blank out what opens nothing that ends, since the parser would read on from each in vain."""
    lower, last_comment = text.lower(), text.rfind("-->")
    unclosed = [name for name in _HIDDEN_ELEMENTS if f"</{name}>" not in lower]

    def bracket(found: re.Match[str]) -> str:
        tag = _TAG.match(text, found.start())
        is_comment = text.startswith("<!--", found.start()) and found.start() + 4 <= last_comment
        return "<" if is_comment or (tag and (tag[1] or "").lower() not in unclosed) else " "

    # On one line, the parser's column is the offset.
    return re.sub("<", bracket, text).replace("\n", " ").replace("&", " ")


class _MarkupFinder(HTMLParser):
    """Notes where each piece begins and what replaces it, which is None for text."""

    def __init__(self) -> None:
        super().__init__(convert_charrefs=False)
        self.found: list[tuple[int, str | None]] = []
        self._is_hidden = False

    def _add(self, new: str | None) -> None:
        self.found.append((self.getpos()[1], new))

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.handle_endtag(tag)
        self._is_hidden = tag in _HIDDEN_ELEMENTS

    def handle_startendtag(self, tag: str, attrs: object) -> None:
        self.handle_endtag(tag)

    def handle_endtag(self, tag: str) -> None:
        self._is_hidden = False
        if _BLOCK_ELEMENT.fullmatch(tag):
            self._add(BREAK)
        else:
            self._add("" if _INLINE_ELEMENT.fullmatch(tag) else "\n" if tag == "br" else " ")

    def handle_data(self, data: str) -> None:
        self._add(" " if self._is_hidden else None)

    def handle_comment(self, data: str) -> None:
        self._add(" ")

    def handle_decl(self, decl: str) -> None:
        self._add(" ")

    handle_pi = handle_comment


@cache
def _markdown() -> MarkdownIt:
    from markdown_it import MarkdownIt

    # Plain text indents its paragraphs, so an indent does not make code.
    parser = MarkdownIt("commonmark", {"html": False, "inline_definitions": True})
    return parser.enable("table").disable(["code", "inline"])


def markdown_blocks(text: str) -> Iterator[Edit]:
    """Make a paragraph of each heading, list item and cell, and drop code and link targets."""
    marks = _MARKDOWN_LINE.findall("\n" + text)
    if len(marks) < 2 and not any(marks):  # wrapped prose may begin a line with a dash
        return
    lines = text.replace("\r", " ").split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    for token in _markdown().parse("\n".join(lines)):
        if not token.map:
            continue
        first, last = token.map
        start, end = starts[first], starts[last] - 1
        is_closed = last - first > token.content.count("\n") + 1
        if token.type in ("hr", "definition") or (token.type == "fence" and is_closed):
            yield start, end, BREAK
        elif token.type == "tr_open":
            yield from ((i, i + 1, BREAK) for i in range(start, end) if text[i] == "|")
        elif token.type in ("paragraph_open", "heading_open"):
            for line in range(first, last):
                if found := _LINE_MARKS.match(text, starts[line]):
                    yield *found.span(), BREAK if line == first else ""
            yield end, end, BREAK


def links(text: str) -> Iterator[Edit]:
    """A link leaves its words, and an image nothing."""
    for found in _LINK.finditer(text):
        if text.endswith("!", 0, found.start()):
            yield found.start() - 1, found.end(), " "
        else:
            yield from _keep_label(found)


def reference_links(text: str) -> Iterator[Edit]:
    for found in _REFERENCE_LINK.finditer(text):
        yield from _keep_label(found)


def _keep_label(found: re.Match[str]) -> Iterator[Edit]:
    yield found.start(), found.start(1), ""
    yield found.end(1), found.end(), ""


def emphasis(text: str) -> Iterator[Edit]:
    for found in _EMPHASIS.finditer(text):
        mark, end = found[1] + found[2], found.end()
        is_old_quote = found[1] == "`" and "'" in found[0]
        if text.startswith(mark, end) and not text[end - 1].isspace() and not is_old_quote:
            yield found.start(), found.end(2), ""
            yield end, end + len(mark), ""


def citations(text: str) -> Iterator[Edit]:
    return ((*found.span(), " ") for found in _CITATION.finditer(text))


def bare_citations(text: str) -> Iterator[Edit]:
    """A footnote's number that is no longer raised, as in "the flood.3 Few"."""
    return ((*found.span(1), "") for found in _BARE_CITATION.finditer(text))


def subtitle_cues(text: str) -> Iterator[Edit]:
    if " --> " in text or "{\\" in text:
        yield from ((*found.span(), " ") for found in _CUE.finditer(text))
