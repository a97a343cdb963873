"""The XML of Raganato, Camacho-Collados and Navigli's evaluation framework, with its key file."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from wsddb.document import Block, Sentence, Word
from wsddb.errors import InputError
from wsddb.formats import limits
from wsddb.formats.ids import DocumentNamer
from wsddb.formats.keys import KeyFile, check_keys
from wsddb.formats.markup import elements
from wsddb.formats.sources import ReadOptions, Source
from wsddb.formats.tokens import Parsed, sentence_blocks, surface, tidy_lemma, universal_pos


def read_raganato(chunks: Iterable[str], source: Source, options: ReadOptions) -> Iterator[Block]:
    gold = KeyFile(source, options)
    yield from sentence_blocks(_sentences(chunks, source, gold), source.label)
    gold.check_used()


def _sentences(chunks: Iterable[str], source: Source, gold: KeyFile) -> Iterator[Parsed]:
    namer = DocumentNamer(source)
    document = None
    words: list[Word] | None = None
    for name, attributes, text, line in elements(chunks, source.label):
        if name in ("/wf", "/instance"):
            if words is None:
                raise InputError(source.label, f"<{name[1:]}> is outside any <sentence>", line)
            word = _word(attributes, text)
            if name == "/instance":
                word.id = attributes.get("id", "").strip()
                if not word.id or not word.text:
                    raise InputError(source.label, "an <instance> needs an id and a word", line)
                word.keys = gold.take(word.id, line)
                check_keys(word, source.label, line)
            if word.text:
                words.append(word)
        elif text and not text.isspace():
            if words is None or name not in ("wf", "instance", "/sentence"):
                cause = (
                    f"{text.strip()[:40]!r} is no token of a <sentence>: is this Raganato's format?"
                )
                raise InputError(source.label, cause, line)
            # The older all-words files leave untagged tokens bare.
            words += [Word(surface(token), 0, 0) for token in text.split()]
        if words and len(words) > limits.SENTENCE_WORDS:
            raise InputError(source.label, limits.LONG_SENTENCE, line)
        if name == "sentence":
            if words is not None:
                raise InputError(source.label, "a <sentence> is inside another", line)
            words = []
        elif name == "/sentence":
            document = document or namer.whole_file()
            yield Parsed(document, Sentence(words or [], id=attributes.get("id", "")), line)
            words = None
        elif name == "text":
            document = namer.next(attributes.get("id", ""))
        elif name == "word":
            raise InputError(source.label, "<word> belongs to UFSAC; use --from ufsac", line)


def _word(attributes: dict[str, str], text: str) -> Word:
    lemma = tidy_lemma(attributes.get("lemma", ""))
    upos = universal_pos(attributes.get("pos", ""))
    return Word(surface(text) or surface(lemma), 0, 0, lemma, upos=upos)
