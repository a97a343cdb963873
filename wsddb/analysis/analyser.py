"""The steps of analysis, in order."""

from __future__ import annotations

import threading
from functools import cached_property
from pathlib import Path

from wsddb.analysis.cleaning import clean_words
from wsddb.analysis.multiwords import MultiwordFinder
from wsddb.analysis.parser import Parser
from wsddb.analysis.relations import find_relations
from wsddb.analysis.vocabulary import Vocabulary
from wsddb.analysis.words import WordClassifier
from wsddb.document import Block
from wsddb.encoder import encoding

ANALYSER_VERSION = "wsddb analysis 2, en_core_web_sm 3.8"
"""Stored with each document. Raise it when the same text would get other words or relations."""


class Analyser:
    """What a worker does with a job, wherever it runs. Models are loaded when first used."""

    def __init__(self, vocabulary: Vocabulary, parser_model: Path, threads: int = 1) -> None:
        self.vocabulary, self.parser_model, self._threads = vocabulary, parser_model, threads
        self.parser = Parser(parser_model, vocabulary)
        self._classifier = WordClassifier(vocabulary)
        self._lock = threading.Lock()  # spaCy's pipeline is not safe in threads

    @cached_property
    def _multiwords(self) -> MultiwordFinder:
        return MultiwordFinder(self.vocabulary)

    def __call__(self, blocks: list[Block]) -> list[Block]:
        """Fill in what the input did not give: sentences, trees, lemmas, relations and vectors."""
        for block in blocks:
            words = (word for sentence in block.sentences for word in sentence.words)
            block.is_guessed |= not any(word.tag or word.upos or word.lemma for word in words)
        sentences = [sentence for block in blocks for sentence in block.sentences]
        clean_words(word for sentence in sentences for word in sentence.words)
        with self._lock:
            if unparsed := [sentence for sentence in sentences if sentence.words[0].head is None]:
                self.parser.parse_tokens(unparsed)
            if raw := [block for block in blocks if not block.sentences]:
                self.parser.parse_text(raw)
        for block in blocks:
            for sentence in block.sentences:
                self._classifier.classify(sentence.words, block.is_guessed)
                self._multiwords.join(sentence.words)
                sentence.relations = find_relations(sentence.words)
            if block.needs_vectors:
                block.vectors = encoding.load_encoder().token_vectors(block, self._threads)
        return blocks
