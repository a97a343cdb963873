"""Sentences, tags and dependency trees from spaCy."""

from __future__ import annotations

import gc
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from wsddb.analysis.cleaning import Cleaner
from wsddb.analysis.edits import EditedText
from wsddb.analysis.language import English
from wsddb.analysis.vocabulary import Vocabulary
from wsddb.arrays import row_softmax
from wsddb.document import ROOT, Block, Sentence, Word

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokenizer import Tokenizer
    from spacy.tokens import Doc

UNUSED_COMPONENTS = ("senter", "attribute_ruler", "lemmatizer", "ner")
UNUSED_FILES = ("tokenizer", "strings")
TOKENIZER = "wsddb.Tokenizer.v1"
MOST_WORDS_KEPT = 30_000
PARAGRAPH = re.compile(r"\S.*?(?=\n[^\S\n]*\n|\u2029|\Z)", re.DOTALL)
# spaCy would always cut these in two. Cleaning gives an apostrophe to those that need one.
NO_CONTRACTIONS = frozenset(["id", "wed", "cant", "wont"])
TAG_STEMS = ("NN", "VB", "JJ", "RB", "NNP")
BRACKET_INSIDE_WORD = r"(?<=\w)[(\[](?=\w)"


class Parser:
    """Loads spaCy only when some text needs it."""

    def __init__(self, model: Path, vocabulary: Vocabulary | None = None) -> None:
        self._model = model
        self._english = English(vocabulary or Vocabulary())
        self._cleaner = Cleaner(self._english, self._tags)

    @cached_property
    def nlp(self) -> Language:
        import spacy
        from thinc.api import NumpyOps, set_current_ops, use_ops

        spacy.registry.tokenizers.register(TOKENIZER, func=lambda: _make_tokenizer)
        config = {"nlp": {"tokenizer": {"@tokenizers": TOKENIZER}}}
        # NumPy's matrix products are up to twice as fast as those that spaCy brings along.
        with use_ops("numpy"):
            set_current_ops(NumpyOps(use_blis=False))
            nlp = spacy.load(self._model, exclude=UNUSED_COMPONENTS + UNUSED_FILES, config=config)
        for tag in nlp.pipe_labels["tagger"]:  # all that is needed of the model's 85,000 strings
            nlp.vocab.strings.add(tag)
        return nlp

    def parse_text(self, blocks: Sequence[Block]) -> None:
        """Give raw blocks their sentences. How the lines were wrapped makes no difference."""
        self._limit_vocabulary()
        cleaned = [self._cleaner.clean(block.text) for block in blocks]
        paragraphs = [
            (block, edited, match)
            for block, edited in zip(blocks, cleaned, strict=True)
            for match in PARAGRAPH.finditer(edited.text)
        ]
        docs = self.nlp.pipe(" ".join(match[0].split()) for _, _, match in paragraphs)
        for (block, edited, match), doc in zip(paragraphs, docs, strict=True):
            words = _words_of(doc, edited, match.start(), block.start)
            for word, chances in zip(words, self._tag_chances(doc), strict=True):
                word.tag_chances = chances
            block.sentences += _sentences_of(doc, words)
            for start, end in self._english.foreign_spans(match[0]):
                start, end = edited.original_span(match.start() + start, match.start() + end)
                block.foreign_characters += end - start
                _mark_foreign(words, block.start + start, block.start + end)

    def _tags(self, sentences: list[list[str]]) -> list[list[str]]:
        from spacy.tokens import Doc

        docs = (Doc(self.nlp.vocab, words=words) for words in sentences)
        return [[token.tag_ for token in doc] for doc in self.nlp.pipe(docs, disable=["parser"])]

    def parse_tokens(self, sentences: Sequence[Sentence]) -> None:
        """Give tags and trees to sentences that are already cut into words."""
        from spacy.tokens import Doc

        self._limit_vocabulary()
        # The parser does better on a multiword's own tokens than on the joined form.
        pieces = [
            [
                (index, piece)
                for index, word in enumerate(sentence.words)
                for piece in word.text.replace("_", " ").split() or ["_"]
            ]
            for sentence in sentences
        ]
        docs = (
            Doc(
                self.nlp.vocab,
                words=[piece for _, piece in some],
                sent_starts=[index == 0 for index in range(len(some))],
            )
            for some in pieces
        )
        for sentence, some, doc in zip(sentences, pieces, self.nlp.pipe(docs), strict=True):
            _copy_tree(doc, [index for index, _ in some], sentence.words)
            for (index, _), chances in zip(some, self._tag_chances(doc), strict=True):
                sentence.words[index].tag_chances = chances

    def _tag_chances(self, doc: Doc) -> list[bytes]:
        """The tagger keeps only its best tag, so its last layer is run again."""
        layer, classes = self._tagger
        scores = np.einsum("tw,cw->tc", doc.tensor, layer.get_param("W")) + layer.get_param("b")
        return pack_chances(row_softmax(scores.astype(float)) @ classes)

    @cached_property
    def _tagger(self) -> tuple[Any, np.ndarray]:
        tagger: Any = self.nlp.get_pipe("tagger")
        classes = [[tag.startswith(stem) for stem in TAG_STEMS] for tag in tagger.labels]
        return tagger.model.get_ref("softmax"), np.array(classes, float)

    def _limit_vocabulary(self) -> None:
        """spaCy keeps every word that it meets. Loading it again changes no result."""
        if len(self.nlp.vocab) > MOST_WORDS_KEPT:
            del self.nlp
            gc.collect()


def _make_tokenizer(nlp: Language) -> Tokenizer:
    """spaCy's English one with two changes. Changing one that is built takes as long again."""
    from spacy import util
    from spacy.tokenizer import Tokenizer

    usual: Any = nlp.Defaults
    return Tokenizer(
        nlp.vocab,
        {k: v for k, v in usual.tokenizer_exceptions.items() if k.lower() not in NO_CONTRACTIONS},
        util.compile_prefix_regex(usual.prefixes).search,
        util.compile_suffix_regex(usual.suffixes).search,
        util.compile_infix_regex([*usual.infixes, BRACKET_INSIDE_WORD]).finditer,
        url_match=usual.url_match,
    )


def pack_chances(rows: np.ndarray) -> list[bytes]:
    """Each word's chances of the `TAG_STEMS`, in a form that is cheap to send between processes."""
    return list(rows.round(5).view(f"V{rows.itemsize * len(TAG_STEMS)}").ravel().tolist())


def unpack_chances(packed: Iterable[bytes]) -> np.ndarray:
    return np.frombuffer(b"".join(packed)).reshape(-1, len(TAG_STEMS))


def _words_of(doc: Doc, edited: EditedText, cursor: int, offset: int) -> list[Word]:
    """A paragraph's tokens, with their cleaned text and their offsets into the original."""
    words, last = [], 0
    for form in (token.text for token in doc):
        found = edited.text.index(form, cursor)
        cursor = found + len(form)
        start, end = edited.original_span(found, cursor)
        # Two tokens may come of one character, and words must not overlap.
        words.append(Word(form, offset + max(start, last), offset + end))
        last = end
    return words


def _mark_foreign(words: list[Word], start: int, end: int) -> None:
    first, last = (bisect_left(words, place, key=lambda w: w.start) for place in (start, end))
    for word in words[first:last]:
        word.is_foreign = True
        if word.text[0].isalpha():
            word.tag = "FW"


def _sentences_of(doc: Doc, words: list[Word]) -> Iterator[Sentence]:
    """Copy a parse onto the words that stand for its tokens, and cut them into sentences."""
    first = 0
    for index, (tag, label, step, starts_sentence) in enumerate(_annotations(doc)):
        if starts_sentence == 1 and index > first:
            yield Sentence(words[first:index])
            first = index
        word = words[index]
        word.tag, word.label = tag, label
        word.head = index + step - first if step else ROOT
    if words:
        yield Sentence(words[first:])


def _annotations(doc: Doc) -> list[tuple[str, str, int, int]]:
    """Each token's tag, label, distance to its head and whether it starts a sentence."""
    table: Any = doc.to_array(["TAG", "DEP", "HEAD", "SENT_START"])
    names = {code: doc.vocab.strings[code] for code in set(table[:, :2].ravel().tolist())}
    codes, numbers = table[:, :2].tolist(), table[:, 2:].astype("int64").tolist()
    return [
        (names[tag], names[label], step, start)
        for (tag, label), (step, start) in zip(codes, numbers, strict=True)
    ]


def _copy_tree(doc: Doc, owners: list[int], words: list[Word]) -> None:
    """Give each word the place of its highest token, which cannot make a cycle."""
    annotations = _annotations(doc)
    tokens = range(len(owners))
    heights = {}
    if len(owners) > len(words):
        heights = {i: sum(1 for _ in doc[i].ancestors) for i in tokens}
    for token in sorted(tokens, key=lambda i: -heights.get(i, 0)):
        word = words[owners[token]]
        tag, word.label, step, _ = annotations[token]
        word.head = owners[token + step] if step else ROOT
        # Given tags are often coarse (SemCor's verbs are all VB), so they only settle the class.
        if not word.tag or (word.tag[:2] == tag[:2] and word.tag != "NNP"):
            word.tag = tag
