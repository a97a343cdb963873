"""A sense's examples: where its word is in each, and the features and the vector that they give.

An example is a sentence with the word in square brackets: "Please [turn] the lights [off]."
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

import numpy as np

from wsddb.analysis.analyser import Analyser
from wsddb.analysis.features import find_features
from wsddb.analysis.relations import find_relations
from wsddb.analysis.vocabulary import Vocabulary
from wsddb.analysis.words import normalise
from wsddb.document import Block, Document, Sentence, Spans, Word
from wsddb.encoder import encoding
from wsddb.storage import Connection, lexicons
from wsddb.storage.bulk import SEPARATOR
from wsddb.storage.lexicons import Sense

DEFINITION_WORTH = 1.0
"""How many examples a definition counts for in a sense's vector."""
LONGEST_GAP = 4
"""How many tokens may stand between a verb and its particle."""
PARSED_AT_ONCE = 1000

_MARKED = re.compile(r"\[([^][]+)\]")
_TOKEN = re.compile(r"\w+?(?=n['’]t\b)|n['’]t\b|['’]\w{1,2}\b|\w+|\S")


def unmark(example: str) -> tuple[str, Spans]:
    """The plain sentence, and the offsets of each part of its word."""
    marks = enumerate(_MARKED.finditer(example))
    spans = tuple((mark.start() - 2 * n, mark.end() - 2 * n - 2) for n, mark in marks)
    return _MARKED.sub(r"\1", example), spans


def is_marked(example: str, lemma: str, vocabulary: Vocabulary) -> bool:
    """Whether what stands in its brackets is a form of the lemma."""
    return vocabulary.is_form(normalise(" ".join(_MARKED.findall(example))), lemma)


def mark(text: str, lemma: str, pos: str, vocabulary: Vocabulary) -> str | None:
    """Put the first form of a lemma in brackets, unless one is. None if the text has none."""
    if is_marked(text, lemma, vocabulary):
        return text
    text = text.replace("[", "(").replace("]", ")")
    tokens = [token.span() for token in _TOKEN.finditer(text)]
    verb, _, particle = lemma.partition("_")
    for index, (start, verb_end) in enumerate(tokens):
        for _, end in tokens[index : index + len(_TOKEN.findall(lemma.replace("_", " - ")))]:
            if vocabulary.is_form(normalise(text[start:end]), lemma):
                return f"{text[:start]}[{text[start:end]}]{text[end:]}"
        if pos == "v" and particle and vocabulary.is_form(normalise(text[start:verb_end]), verb):
            for first, last in tokens[index + 2 : index + 2 + LONGEST_GAP]:
                if text[first:last].lower() == particle:
                    parts = text[:start], text[start:verb_end], text[verb_end:first]
                    return "{}[{}]{}[{}]{}".format(*parts, text[first:last], text[last:])
    return None


def tokenise(example: str) -> tuple[list[str], list[int]]:
    """Its tokens, and the indices of those of its word."""
    tokens: list[str] = []
    parts: list[int] = []
    for index, stretch in enumerate(_MARKED.split(example)):
        found = _TOKEN.findall(stretch)
        parts += list(range(len(tokens), len(tokens) + len(found))) * (index % 2)
        tokens += found
    return tokens, parts


def example_vectors(examples: Sequence[str], threads: int = 1) -> np.ndarray:
    """The vector of each one's word. Each is read alone, as it has no text around it."""
    encoder = encoding.load_encoder()

    def encode(example: str) -> np.ndarray:
        tokens, parts = tokenise(example)
        words = [Word(token, 0, 0) for token in tokens]
        words[parts[0]].parts = tuple(parts)
        return encoder.encode(Block(Document(""), 0, "", [Sentence(words)]), [(0, parts[0])])[0]

    with ThreadPoolExecutor(threads) as pool:
        return np.array(list(pool.map(encode, examples))).reshape(len(examples), encoder.width)


def passages(lemma: str, definition: str, examples: Sequence[str]) -> list[tuple[str, float]]:
    """What a sense's vector is made of, and what each is worth. The encoder has learned to read
    "word: definition" as a use of the word."""
    plain = f"{lemma}\n{definition}".translate(str.maketrans("[]_", "() ")).split("\n", 1)
    defined = [("[{}]: {}".format(*plain), DEFINITION_WORTH)] if definition else []
    return defined + [(example, 1.0) for example in examples]


def centroid(vectors: np.ndarray, worths: Sequence[float]) -> np.ndarray:
    return encoding.unit(np.asarray(worths, np.float32) @ vectors)


def sense_vectors(
    connection: Connection, vocabulary: Vocabulary, senses: dict[int, Sense], threads: int = 1
) -> Iterator[tuple[int, np.ndarray]]:
    """From stored senses' definitions and examples. One that has none borrows WordNet's."""
    written = lexicons.examples_of(connection, list(senses))
    for id_, texts in lexicons.wordnet_examples(
        connection, sorted(senses.keys() - written)
    ).items():
        marked = (mark(text, senses[id_].lemma, senses[id_].pos, vocabulary) for text in texts)
        written[id_] = [example for example in marked if example]
    wanted = [passages(s.lemma, s.definition, written[id_]) for id_, s in senses.items()]
    vectors = example_vectors([text for some in wanted for text, _ in some], threads)
    for id_, some in zip(senses, wanted, strict=True):
        own, vectors = vectors[: len(some)], vectors[len(some) :]
        yield id_, centroid(own, [worth for _, worth in some])


def example_features(analyser: Analyser, examples: Sequence[tuple[str, str, str]]) -> Iterator[str]:
    """For each lemma, part of speech and example: the word's features there, as one string."""
    for first in range(0, len(examples), PARSED_AT_ONCE):
        some = [
            (lemma, pos, *unmark(text)) for lemma, pos, text in examples[first:][:PARSED_AT_ONCE]
        ]
        blocks = [Block(Document(""), 0, text) for _, _, text, _ in some]
        analyser.parser.parse_text(blocks)
        targets = [_target(block, *example) for block, example in zip(blocks, some, strict=True)]
        analyser(blocks)
        for sentence, parts in targets:
            for part in parts[1:]:
                sentence.words[part].pos = ""
            if parts[1:]:
                sentence.words[parts[0]].parts = parts
                sentence.relations = find_relations(sentence.words)
            yield SEPARATOR.join(
                chain.from_iterable(chain.from_iterable(find_features(sentence, parts[:1])))
            )


def _target(
    block: Block, lemma: str, pos: str, _text: str, spans: Spans
) -> tuple[Sentence, tuple[int, ...]]:
    """Mark the example's word as an instance of its lemma, whatever the parser made of it."""
    for sentence in block.sentences:
        words = sentence.words
        if parts := [
            i for i, w in enumerate(words) if any(w.start < b and a < w.end for a, b in spans)
        ]:
            for part in parts:
                words[part].id = "example"
            words[parts[0]].lemma, words[parts[0]].pos = lemma, pos
            return sentence, tuple(parts)
    return Sentence([]), ()
