"""Words into subwords, and subwords into windows. Training and tagging share this."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any

WINDOW = 126
"""The most subwords in one pass of the encoder, not counting the two that mark its ends."""

WORD_SUBWORDS = 16
WORD_CHARACTERS = 96
"""An absurdly long token is read from its beginning alone."""

# Corpora and tokenisers spell these in several ways, and the encoder should see one.
_SPELLINGS = {
    "``": '"',
    "''": '"',
    "`": "'",
    "--": "-",
    "---": "-",
    "n't": "not",
    "-lrb-": "(",
    "-rrb-": ")",
    "-lsb-": "[",
    "-rsb-": "]",
    "-lcb-": "{",
    "-rcb-": "}",
}
_CHARACTERS = str.maketrans("“”„«»‘’ʼ–—_", '"""""\'\'\'-- ')


@dataclass(frozen=True, slots=True)
class Subwords:
    """A text's subword ids, and where its words and sentences begin."""

    ids: list[int]
    word_starts: list[int]
    """Indices into `ids`, and then its length."""
    sentence_starts: list[int]
    """Indices into `word_starts`, and then the number of words."""

    def span(self, sentence: int, word: int) -> range:
        """The indices of a word's subwords. Every word has at least one."""
        index = self.sentence_starts[sentence] + word
        return range(self.word_starts[index], self.word_starts[index + 1])

    def windows(self, limit: int = WINDOW) -> Iterator[range]:
        """Cover the text with runs of as many whole sentences as fit in `limit` subwords.

        A sentence longer than that stands alone, in even parts if it exceeds WINDOW.
        """
        start = 0
        for first, last in pairwise(self.word_starts[word] for word in self.sentence_starts):
            if last - start > limit and first > start:
                yield range(start, first)
                start = first
            while last - start > WINDOW:
                parts = -(-(last - start) // WINDOW)
                even = start + (last - start) // parts
                cut = self.word_starts[bisect_right(self.word_starts, even) - 1]
                yield range(start, cut)
                start = cut
        if start < len(self.ids):
            yield range(start, len(self.ids))


class Splitter:
    def __init__(self, tokenizer_file: Path) -> None:
        self._tokenizer = _open_tokenizer(tokenizer_file)
        self.opening, self.unknown, self.masked, self.closing = self._encode(
            "[CLS] [UNK] [MASK] [SEP]"
        )
        self._word = lru_cache(maxsize=1 << 15)(self._split_word)

    def split(self, sentences: Iterable[Iterable[str]]) -> Subwords:
        ids: list[int] = []
        word_starts, sentence_starts = [0], [0]
        for words in sentences:
            for word in words:
                ids += self._word(word[:WORD_CHARACTERS])
                word_starts.append(len(ids))
            sentence_starts.append(len(word_starts) - 1)
        return Subwords(ids, word_starts, sentence_starts)

    def _split_word(self, word: str) -> list[int]:
        # In lower case, "[SEP]" in a user's text is text. Lone surrogates would stop the tokeniser.
        word = word.lower().translate(_CHARACTERS).encode(errors="ignore").decode()
        return self._encode(_SPELLINGS.get(word, word))[:WORD_SUBWORDS] or [self.unknown]

    def _encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)


def _open_tokenizer(path: Path) -> Any:
    import tokenizers

    tokenizer: Any = tokenizers.Tokenizer.from_file(str(path))
    # The library changed at version 1, and transformers, which training needs, requires 0.x.
    if tokenizers.__version__.startswith("0."):
        tokenizer.no_padding()
        return tokenizer
    tokenizer.padding = None
    return tokenizer.compile()
