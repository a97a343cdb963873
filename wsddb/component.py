"""The spaCy component. spaCy finds it through an entry point: `nlp.add_pipe("wsddb")`."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span, Token

import wsddb
from wsddb.document import BLOCK_WORDS, ROOT, Block, Document, Sentence, Tag, Word
from wsddb.formats import text_blocks
from wsddb.tagging.methods import DEFAULT_METHOD, TagOptions

# Each is a plain value, so that a Doc can be saved or sent to another process.
FIELD_OF_EXTENSION = {
    "sense_key": "sense_key",
    "synset": "synset",
    "sense_lemma": "lemma",
    "sense_definition": "definition",
    "sense_confidence": "confidence",
    "sense_lexicon": "lexicon",
    "sense_group": "sense_group",
    "supersense": "supersense",
}


@Language.factory(
    "wsddb",
    default_config={"db": None, "method": DEFAULT_METHOD, "min_confidence": 0.0, "lexicon": []},
    assigns=[f"token._.{name}" for name in FIELD_OF_EXTENSION],
)
def make_component(
    nlp: Language, name: str, db: str | None, method: str, min_confidence: float, lexicon: list[str]
) -> Any:
    return SenseTagger(
        wsddb.open(db), TagOptions(method, min_confidence=min_confidence, lexicons=lexicon)
    )


class SenseTagger:
    def __init__(self, database: wsddb.Database, options: TagOptions) -> None:
        self.database, self.options = database, options
        _register_extensions()

    def __call__(self, doc: Doc) -> Doc:
        (tagged,) = self.pipe([doc])
        return tagged

    def pipe(self, docs: Iterable[Doc], batch_size: int = 0) -> Iterator[Doc]:
        """wsddb makes its own batches, by their length in characters."""
        _register_extensions()  # a component that was unpickled has not done so
        waiting: deque[Doc] = deque()

        def blocks() -> Iterator[Block]:
            for number, doc in enumerate(docs):
                waiting.append(doc)
                yield from _blocks(doc, Document(str(number)))

        results = self.database.tag_blocks(blocks(), self.options)
        for _, group in groupby(results, lambda block: block.document):
            doc = waiting.popleft()
            _annotate(doc, (tag for block in group for tag in block.tags))
            yield doc


def _register_extensions() -> None:
    for name in FIELD_OF_EXTENSION:
        if not Token.has_extension(name):
            Token.set_extension(name, default=None)


def _blocks(doc: Doc, document: Document) -> Iterator[Block]:
    """The pipeline's own sentences and trees, or raw text if it has no tagger and parser."""
    text = doc.text
    is_tagged = doc.has_annotation("TAG") or doc.has_annotation("POS")
    if not (text.strip() and is_tagged and doc.has_annotation("DEP")):
        yield from text_blocks(text, document)
        return
    start = size = 0
    sentences: list[Sentence] = []
    for words in filter(None, map(_words, doc.sents)):
        if size >= BLOCK_WORDS:
            yield Block(document, start, text[start : words[0].start], sentences, is_guessed=True)
            start, size, sentences = words[0].start, 0, []
        sentences.append(Sentence(words))
        size += len(words)
    yield Block(document, start, text[start:], sentences, is_guessed=True)


def _words(sentence: Span) -> list[Word]:
    """spaCy makes tokens of line ends and extra spaces, which would cut multiwords in two."""
    tokens = [token for token in sentence if not token.is_space]
    place = {token.i: index for index, token in enumerate(tokens)}
    return [
        Word(
            token.text,
            token.idx,
            token.idx + len(token),
            tag=token.tag_,
            upos="" if token.tag_ else token.pos_,
            head=next((place[above.i] for above in token.ancestors if above.i in place), ROOT),
            label=token.dep_,
        )
        for token in tokens
    ]


def _annotate(doc: Doc, tags: Iterable[Tag]) -> None:
    """Every token of a multiword gets the multiword's sense."""
    for tag in tags:
        for start, end in tag.spans:
            for token in doc.char_span(start, end, alignment_mode="expand") or ():
                for name, field in FIELD_OF_EXTENSION.items():
                    token._.set(name, getattr(tag, field))
