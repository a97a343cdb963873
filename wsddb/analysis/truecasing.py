"""The edits that give headlines and shouting the capitals of ordinary prose."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from wsddb.analysis.edits import Edit
from wsddb.analysis.language import USUAL, English, stop_words
from wsddb.analysis.spelling import CONTRACTIONS

Tagger = Callable[[list[list[str]]], list[list[str]]]
"""Gives each word of each sentence its Penn tag."""

_MINOR = "a|an|and|as|at|but|by|for|from|in|into|is|nor|of|off|on|or|over|the|to|up|vs|with"
_TITLE_WORD = r"(?:(?:Mrs?|Ms|Dr|St|[A-Z](?:\.[A-Z])?)\.|[A-Z\d$][\w'$%]*+(?:[-.,][\w']++)*+)"
_GAP = r"""[ ,:;&"'()|–—-]++"""
# A whole sentence or line, so that a long name inside a sentence is none.
_TITLE = re.compile(
    rf"""[.!?\n](?:(?<=\n)[^\S\n]*+\n|(?<=[.!?])(?<![A-Z].)(?<![A-Z][a-z].)(?<!Mrs.)\s)[ "']*+"""
    rf"""({_TITLE_WORD}(?:{_GAP}(?:{_TITLE_WORD}|(?:{_MINOR})\b))++)["')]*+"""
    r"(?=[.!?:]|[ \r]*+(?:\Z|\n\s*+[^a-z]|\n\s*+\Z))"
)
_CAPITALS = re.compile(r"[A-Z](?<![\w'/@\\].)(?=[A-Z']| [A-Z]{2})[^a-z]*[A-Z](?![\w/@\\])")
_TOKEN = re.compile(r"(?i)\w+?(?=n't\b)|n't\b|\w++(?:\.\w\b)*+|'[a-z]{1,2}\b|\S")
_INNER_NAME = re.compile(r" (?<=[a-z,] )[A-Z][a-z]++")
_TITLES = frozenset(["mr", "mrs", "ms", "dr", "prof", "sir"])


class Truecaser:
    def __init__(self, english: English, tagger: Tagger) -> None:
        self._english, self._tagger = english, tagger

    def capitals(self, text: str) -> Iterator[Edit]:
        """Runs of capitals with an ordinary word in them. The others are acronyms."""
        spans = [found.span() for found in _CAPITALS.finditer(text) if self._is_shouted(found[0])]
        return self._recase(text, spans, str.isupper)

    def titles(self, text: str) -> Iterator[Edit]:
        found = (title for title in _TITLE.finditer("\n\n" + text) if self._is_title(title[1]))
        return self._recase(text, [(f.start(1) - 2, f.end(1) - 2) for f in found], str.istitle)

    def _is_shouted(self, run: str) -> bool:
        english = self._english
        words = [word for word in _TOKEN.findall(run.lower()) if word.isalpha()]
        common = [word for word in words if english.is_common(word) or word in CONTRACTIONS]
        if len(words) > 2:
            return 2 * len(common) >= len(words) or len(set(common) & stop_words("en")) > 1
        if len(words) == 2 and run.count(" ") == 1:
            return all(map(english.is_word, words)) and any(len(word) > 3 for word in common)
        # Many acronyms spell a short word, though seldom one of the commonest.
        word = run.lower()
        is_usual = len(word) > 5 or english.frequency(word) >= USUAL or word in stop_words("en")
        return len(word) > 3 and word in common and is_usual and not english.can_be_name(word)

    def _is_title(self, title: str) -> bool:
        words = [word.lower() for word in _TOKEN.findall(title) if word.istitle()]
        common = sum(map(self._english.is_common, words))
        return common > 1 and 2 * common >= len(words)

    def _recase(
        self, text: str, spans: list[tuple[int, int]], is_affected: Callable[[str], bool]
    ) -> Iterator[Edit]:
        if not spans:
            return
        ends = zip([0, *(end for _, end in spans)], [*(s for s, _ in spans), None], strict=True)
        prose = "\n".join(text[start:end] for start, end in ends)
        # What the rest of the text writes only as a name is one here too.
        lower = set(prose.replace(".", " ").replace(",", " ").split())
        named = {name.strip().lower() for name in _INNER_NAME.findall(prose)} - lower
        runs = [list(_TOKEN.finditer(text, *span)) for span in spans]
        sentences = [[token[0].lower() for token in tokens] for tokens in runs]
        for tokens, words, tags in zip(runs, sentences, self._tagger(sentences), strict=True):
            names, end = self._names(words, tags, named), tokens[-1].end()
            for index, (token, word) in enumerate(zip(tokens, words, strict=True)):
                if not (is_affected(token[0]) and word.isascii()) or word == "i":
                    continue
                if token[0].isupper() and self._is_acronym(words, index):
                    continue
                before = text[max(token.start() - 9, 0) : token.start()].rstrip(" \"'(")
                opens = not before or before.endswith((".", "!", "?", "\n\n"))
                yield *token.span(), word.capitalize() if opens or index in names else word
            if is_affected is str.istitle and text.startswith("\n", end):
                yield end, end, "\n"  # a headline is no part of the sentence below it

    def _names(self, words: list[str], tags: list[str], named: set[str]) -> set[int]:
        """The tagger knows many names in lower case, but takes some ordinary nouns for them too."""
        english, names = self._english, set()
        for index, (word, tag) in enumerate(zip(words, tags, strict=True)):
            before = [other for other in words[max(index - 2, 0) : index] if other != "."]
            if word in stop_words("en") or not word.isalpha() or word in CONTRACTIONS:
                continue
            if index and english.can_be_name(f"{words[index - 1]}_{word}"):
                names |= {index - 1, index}
            elif word in named or (before and before[-1] in _TITLES):
                names.add(index)
            elif tag.startswith("NNP"):
                is_surname = index - 1 in names and tag == "NNP"
                if is_surname or english.can_be_name(word) or not english.is_word(word):
                    names.add(index)
        return names

    def _is_acronym(self, words: list[str], index: int) -> bool:
        word, previous = words[index], words[index - 1] if index else ""
        if word in ("us", "who", "it", "am", "pm"):
            return previous == "the" or (previous[:1].isdigit() and word.endswith("m"))
        if "'" in word or word in CONTRACTIONS or "n't" in words[index : index + 2]:
            return False
        return not word.isalpha() or (len(word) < 5 and not self._english.is_word(word))
