"""Which words are English, and which sentences are not."""

from __future__ import annotations

import logging
import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from importlib.resources import files

from wsddb.analysis.characters import plain_word
from wsddb.analysis.vocabulary import PARTS_OF_SPEECH, Vocabulary
from wsddb.document import Block

USUAL = 25
"""The frequency of a word that is likelier than an acronym or a rare word spelt like it."""

LANGUAGES = re.findall(r"\w+", "ca cs da de es fi fr hr hu id it la nb nl pl pt ro sv tl tr")

_SENTENCE = re.compile(r"(?:[^.!?]++|[.!?](?=\w))++")
_WORD = re.compile(r"(?<![\w./@\\-])[^\W\d_]++(?![\w/@\\(=]|\.\w)")
_NAME_PARTICLE = re.compile(r" (?:et al\b|(?:v[ao]n|d[aeiu]|del|dos)(?: la| de[nr])? (?=[A-Z]))")
_PLAINLY_ENGLISH = frozenset(
    ["the", "The", "and", "of", "to", "that", "with", "you", "it", "this", "have", "from", "not"]
    + ["she", "his", "they", "be", "are", "were", "which", "would", "but", "there", "been"]
)

log = logging.getLogger(__name__)


@cache
def stop_words(language: str) -> frozenset[str]:
    """spaCy's list, read alone: importing a language also builds its tokeniser, for seconds."""
    from importlib.machinery import SourceFileLoader
    from types import ModuleType

    module = ModuleType("stop_words")
    path = files("spacy") / "lang" / language / "stop_words.py"
    SourceFileLoader(module.__name__, str(path)).exec_module(module)
    return frozenset(map(plain_word, module.STOP_WORDS))


class English:
    """What the vocabulary says of lower-case words, inflected or not."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.entries = lru_cache(maxsize=1 << 15)(self._entries)
        self.is_common = lru_cache(maxsize=1 << 15)(self._is_common)

    def _entries(self, word: str) -> tuple[int, ...]:
        vocabulary = self.vocabulary
        return tuple(
            vocabulary.entries[pos][lemma]
            for pos in PARTS_OF_SPEECH
            if pos in vocabulary.entries
            for lemma in (word, *vocabulary.base_forms(word, pos))
            if lemma in vocabulary.entries[pos] and lemma.isalpha() == word.isalpha()
        )

    def is_word(self, word: str) -> bool:
        return word in stop_words("en") or bool(self.entries(word))

    def _is_common(self, word: str) -> bool:
        return word in stop_words("en") or (len(word) > 2 and self.frequency(word) > 0)

    def frequency(self, word: str) -> int:
        return sum(self.vocabulary.frequencies.get(entry, 0) for entry in self.entries(word))

    def can_be_name(self, word: str) -> bool:
        return self.vocabulary.entries.get("n", {}).get(word) in self.vocabulary.names

    def is_mostly_verb(self, word: str) -> bool:
        """Whether this is a verb's base form more often than anything else."""
        entries, frequencies = self.vocabulary.entries, self.vocabulary.frequencies
        counts = {pos: frequencies.get(entries[pos].get(word, 0), 0) for pos in entries}
        return 2 * counts.get("v", 0) > sum(counts.values())

    def foreign_spans(self, text: str) -> Iterator[tuple[int, int]]:
        """The sentences of a cleaned paragraph that are in another language."""
        for sentence in _SENTENCE.finditer(text):
            # Two of these words settle it at once for most English sentences.
            if len(_PLAINLY_ENGLISH.intersection(sentence[0].split())) > 1:
                continue
            if self._is_foreign(_WORD.findall(_NAME_PARTICLE.sub(" ", sentence[0]))):
                yield sentence.span()

    def _is_foreign(self, written: list[str]) -> bool:
        """Jargon is unknown too, so it takes another language's function words to decide."""
        if 2 * sum(not word.isascii() and len(word) > 1 for word in written) > len(written):
            return True  # accents are gone by now, so this is another script
        # Names and acronyms say nothing of a sentence's language.
        is_kept = str.islower if 2 * sum(map(str.isupper, written)) <= len(written) else bool
        words = {word.lower() for i, word in enumerate(written) if not i or is_kept(word)}
        common = set(filter(self.is_common, words))
        odd = {word for word in words - common if len(word) > 1}
        if len(words) < 3 or 5 * len(odd) < len(words):
            return False
        lists = (stop_words(language) for language in LANGUAGES)
        stops = words & max(lists, key=lambda some: (len(some & words), len(some & odd)))
        unknown = {word for word in odd - stops if not self.is_word(word)}
        foreign, english = odd & stops, common - stops
        english_stops = english & stop_words("en")
        if not foreign:
            return False
        if not english_stops and len(stops) > 1 and 2 * len(stops) >= len(words):
            return True
        if len(foreign) < 2 and len(stops) < 3:
            return bool(unknown) and not english
        weight = 2 * len(foreign) + min(len(unknown), len(stops))
        return weight > 2 * (len(english) + len(english_stops)) and len(stops) > len(english)


class LanguageWatch:
    """Tells the user why a run gave few tags."""

    def __init__(self) -> None:
        self._foreign = self._all = 0

    def add(self, blocks: Iterable[Block]) -> None:
        for block in blocks:
            self._foreign += block.foreign_characters
            self._all += sum(s.words[-1].end - s.words[0].start for s in block.sentences)

    def warn(self) -> None:
        if 2 * self._foreign > self._all:
            log.warning("Most of the text is not in English, and only English gets tags.")
