"""UFSAC, the XML of Vial, Lecouteux and Schwab's collection of sense-annotated corpora."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from wsddb.document import Block, Sentence, Word
from wsddb.errors import InputError
from wsddb.formats import limits
from wsddb.formats.ids import DocumentNamer, instance_id
from wsddb.formats.keys import check_keys, split_keys
from wsddb.formats.markup import elements
from wsddb.formats.sources import ReadOptions, Source
from wsddb.formats.tokens import (
    Parsed,
    sentence_blocks,
    surface,
    tidy_lemma,
)

_OTHER_VERSION = re.compile(r"wn(\d)(\d+)_key")
_UNIVERSAL = {"NOUN", "PROPN", "VERB", "AUX", "ADJ", "ADV", "ADP", "DET", "PRON", "NUM", "PUNCT"}
# Corpora converted from SemCor tag a name with its class.
_NAME_CLASSES = {("person%1:03:00::",), ("group%1:03:00::",), ("location%1:03:00::",)}


def read_ufsac(chunks: Iterable[str], source: Source, options: ReadOptions) -> Iterator[Block]:
    return sentence_blocks(_sentences(chunks, source), source.label)


def _sentences(chunks: Iterable[str], source: Source) -> Iterator[Parsed]:
    namer = DocumentNamer(source)
    document = None
    words: list[Word] | None = None
    count = keyed = keyed_otherwise = 0
    version = ""
    for name, attributes, _, line in elements(chunks, source.label):
        if name == "word":
            if words is None or "surface_form" not in attributes:
                cause = "a <word> must have a surface_form and be inside a <sentence>"
                raise InputError(source.label, cause, line)
            if len(words) == limits.SENTENCE_WORDS:
                raise InputError(source.label, limits.LONG_SENTENCE, line)
            if "wn30_key" in attributes:
                keyed += 1
            elif other := _OTHER_VERSION.search(" ".join(attributes)):
                keyed_otherwise += 1
                version = f"{other[1]}.{'.'.join(other[2])}"
            if (word := _word(attributes)).text:
                check_keys(word, source.label, line)
                words.append(word)
        elif name == "sentence":
            if words is not None:
                raise InputError(source.label, "a <sentence> is inside another", line)
            words = []
        elif name == "/sentence" and words is not None:
            document = document or namer.whole_file()
            for position, word in enumerate(words):
                if word.keys and not word.id:
                    word.id = instance_id(document.name, count, position)
            yield Parsed(document, Sentence(words, id=attributes.get("id") or str(count)), line)
            count += bool(words)
            words = None
        elif name == "document":
            document, count = namer.next(attributes.get("id", "")), 0
        elif name in ("wf", "instance"):
            raise InputError(source.label, f"<{name}> is not UFSAC; try --from raganato", line)
    if keyed_otherwise > keyed:
        cause = f"its senses are from WordNet {version}; convert them to 3.0, in wn30_key"
        raise InputError(source.label, cause)


def _word(attributes: dict[str, str]) -> Word:
    text, lemma = surface(attributes["surface_form"]), tidy_lemma(attributes.get("lemma", ""))
    keys = split_keys(attributes.get("wn30_key", ""))
    pos = attributes.get("pos", "").upper()
    if keys in _NAME_CLASSES and pos.startswith("NNP") and keys[0][:5] != text.lower()[:5]:
        lemma, keys = "", ()
    tag, upos = ("", pos) if pos in _UNIVERSAL else (pos, "")
    return Word(text, 0, 0, lemma, tag, upos, id=attributes.get("id", "").strip(), keys=keys)
