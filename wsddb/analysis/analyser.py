"""The steps of analysis, in order."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from wsddb.analysis.lexicon import Lexicon
from wsddb.analysis.multiwords import MultiwordFinder
from wsddb.analysis.parser import Parser
from wsddb.analysis.relations import find_relations
from wsddb.analysis.words import WordClassifier
from wsddb.document import Block

ANALYSER_VERSION = "wsddb analysis 1, en_core_web_sm 3.8"
"""Stored with each document. Raise it when the same text would get other words or relations."""


class Analyser:
    def __init__(self, lexicon: Lexicon, parser_model: Path) -> None:
        self.parser = Parser(parser_model)
        self._classifier = WordClassifier(lexicon)
        self._multiwords = MultiwordFinder(lexicon)

    def analyse(self, blocks: Sequence[Block]) -> None:
        """Fill in whatever the input did not give: sentences, trees, lemmas and relations."""
        sentences = (sentence for block in blocks for sentence in block.sentences)
        if unparsed := [sentence for sentence in sentences if sentence.words[0].head is None]:
            self.parser.parse_tokens(unparsed)
        if raw := [block for block in blocks if not block.sentences]:
            self.parser.parse_text(raw)
        for block in blocks:
            for sentence in block.sentences:
                self._classifier.classify(sentence.words)
                self._multiwords.join(sentence.words)
                sentence.relations = find_relations(sentence.words)
