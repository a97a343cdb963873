"""SemCor, as NLTK's XML or as Princeton's SGML.

An XML parser refuses the SGML's unquoted attributes and bare ampersands, so one pattern reads both.
"""

from __future__ import annotations

import html
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from wsddb.document import Block, Sentence, Word
from wsddb.errors import InputError
from wsddb.formats import limits
from wsddb.formats.ids import DocumentNamer
from wsddb.formats.sources import ReadOptions, Source
from wsddb.formats.tokens import Parsed, sentence_blocks, surface, tidy_lemma

_MARKUP = re.compile(
    r"""\s*+(?:
        <(?P<token>wf|punc)\b(?P<fields>[^<>]*+)>
            (?P<text>[^<]*+|\s*+<!\[CDATA\[.{0,4000}?\]\]>\s*+)</(?P=token)\s*+>
      | <!--.*?-->
      | <(?!wf\b|punc\b|!--)(?P<name>[/!?]?\w++)(?P<attributes>[^<>]*+)>
    )""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""(?<![\w-])([\w-]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'(?!\S)|(\S++))""")
_REFERENCE = re.compile(r"&#?\w{1,10};")
_ADJECTIVE_MARKER = re.compile(r"\((?:a|p|ip)\)")


def read_semcor(chunks: Iterable[str], source: Source, options: ReadOptions) -> Iterator[Block]:
    return sentence_blocks(_sentences(chunks, source), source.label)


def _sentences(chunks: Iterable[str], source: Source) -> Iterator[Parsed]:
    namer = DocumentNamer(source)
    document = None
    words: list[Word] = []
    opened: list[str] = []
    sentence_id, line = "", 1
    for item in _scan(chunks, source.label):
        if isinstance(item, Word):
            if not opened or opened[-1] != "s":
                raise InputError(source.label, f"{item.text!r} is outside any <s> element", line)
            if len(words) == limits.SENTENCE_WORDS:
                raise InputError(source.label, limits.LONG_SENTENCE, line)
            words.append(item)
            continue
        name, attributes, line = item
        if name.startswith("/"):
            if not opened or opened.pop() != name[1:]:
                raise InputError(source.label, f"<{name}> does not close the open element", line)
            if name == "/s":
                document = document or namer.whole_file()
                yield Parsed(document, Sentence(words, id=sentence_id), line)
                words = []
        elif name[0] not in "!?" and not attributes.endswith("/"):
            opened.append(name)
            if len(opened) > limits.NESTING:
                raise InputError(source.label, limits.DEEP_NESTING, line)
            if name == "s":
                sentence_id = _attributes(attributes).get("snum", "")
            elif name == "context":
                document = namer.next(_attributes(attributes).get("filename", source.path))
    if opened:
        raise InputError(
            source.label, f"the file ends inside <{opened[-1]}>: is it cut short?", line
        )


def _scan(chunks: Iterable[str], label: str) -> Iterator[Word | tuple[str, str, int]]:
    """Yield words, and the name, attributes and line of every other tag."""
    rest, line = "", 1
    match = _MARKUP.match
    for chunk in chunks:
        rest += chunk
        position = counted = 0
        while found := match(rest, position):
            position = found.end()
            token, fields, text, name, attributes = found.groups()
            if token:
                if len(fields) + len(text) > 2 * limits.TOKEN_CHARACTERS:
                    raise InputError(
                        label, limits.LONG_TOKEN, line + rest.count("\n", counted, position)
                    )
                text, lemma, tag, keys = _describe(fields, text)
                if text:
                    yield Word(text, 0, 0, lemma, tag, keys=keys)
            elif name:
                line += rest.count("\n", counted, position)
                counted = position
                yield name.lower(), attributes, line
        unread = rest[position:].lstrip()
        line += rest.count("\n", counted, len(rest) - len(unread))
        rest = unread
        if len(rest) > limits.MARKUP_CHARACTERS:
            break
    if rest:
        found_instead = rest[:60].partition("\n")[0]
        raise InputError(label, f"expected a whole SemCor element, not {found_instead!r}", line)


@lru_cache(maxsize=8192)
def _describe(fields: str, text: str) -> tuple[str, str, str, tuple[str, ...]]:
    """Work out a token's text, lemma, tag and keys."""
    text = surface(text.strip()[9:-3] if "<" in text else _unescape(text))
    attributes = _attributes(fields)
    if "pn" in attributes:  # the lemma and sense are those of the name's class
        return text, "", "NNP", ()
    lemma = tidy_lemma(attributes.get("lemma", ""))
    senses = _ADJECTIVE_MARKER.sub("", attributes.get("lexsn", "")).lower().split(";")
    keys = tuple([f"{lemma}%{sense.strip()}" for sense in senses if lemma and sense])
    return text, lemma, attributes.get("pos", "").upper(), keys


def _attributes(text: str) -> dict[str, str]:
    return {
        name.lower(): _unescape(double or single or bare)
        for name, double, single, bare in _ATTRIBUTE.findall(text)
    }


def _unescape(text: str) -> str:
    # Only references that end in a semicolon: "R&regs" in the SGML is no registered sign.
    return _REFERENCE.sub(lambda found: html.unescape(found[0]), text) if "&" in text else text
