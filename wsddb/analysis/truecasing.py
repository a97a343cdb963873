"""The edits that give headlines and shouting the capitals of ordinary prose."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence

from wsddb.analysis.edits import Edit
from wsddb.analysis.language import English, stop_words

Tagger = Callable[[Sequence[str]], Sequence[str]]
"""Gives each word of a sentence its Penn tag."""

_MINOR = "a|an|and|as|at|but|by|for|from|in|into|is|nor|of|off|on|or|over|the|to|up|vs|with"
_TITLE_WORD = r"[A-Z\d$][\w'$%]*+(?:[-.,][\w']++)*+"
_GAP = r"""[ ,:;&"'()|–—-]++"""
# A whole sentence or line, so that a long name inside a sentence is none.
_TITLE = re.compile(
    rf"""[.!?\n](?:(?<=\n)\s*?\n|(?<=[.!?])(?<![A-Z].)(?<![A-Z][a-z].)(?<!Mrs.)\s)[ "']*+"""
    rf"""({_TITLE_WORD}(?:{_GAP}(?:{_TITLE_WORD}|(?:{_MINOR})\b))++)["')]*+"""
    r"(?=[.!?:]|[ \r]*+(?:\Z|\n\s*+[^a-z]|\n\s*+\Z))"
)
_CAPITALS = re.compile(r"[A-Z](?<![\w'/@\\].)(?=[A-Z']| [A-Z]{2})[^a-z]*[A-Z](?![\w/@\\])")
_TOKEN = re.compile(r"\w++(?:\.\w\b)*+|'[A-Za-z]{1,2}\b|\S")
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
        words = _TOKEN.findall(run.lower())
        common = [word for word in words if self._english.is_common(word)]
        if len(words) == 1:
            return bool(common) and len(run) > 3 and not self._english.can_be_name(words[0])
        return len(common) > 2 or any(len(word) > 3 for word in common)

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
        lower = set(_TOKEN.findall(prose))
        named = {name.strip().lower() for name in _INNER_NAME.findall(prose)} - lower
        for start, end in spans:
            tokens = list(_TOKEN.finditer(text, start, end))
            words = [token[0].lower() for token in tokens]
            names = self._names(words, named)
            for index, (token, word) in enumerate(zip(tokens, words, strict=True)):
                if not (is_affected(token[0]) and word.isascii()) or word == "i":
                    continue
                previous = words[index - 1] if index else ""
                if self._is_acronym(word, previous, index in names):
                    continue
                before = text[max(token.start() - 9, 0) : token.start()].rstrip(" \"'(")
                opens = not before or before.endswith((".", "!", "?", "\n\n"))
                yield *token.span(), word.capitalize() if opens or index in names else word
            if is_affected is str.istitle and text.startswith("\n", end):
                yield end, end, "\n"  # a headline is no part of the sentence below it

    def _names(self, words: list[str], named: set[str]) -> set[int]:
        """The tagger knows many names in lower case, but takes some ordinary nouns for them too."""
        english, names = self._english, set()
        for index, (word, tag) in enumerate(zip(words, self._tagger(words), strict=True)):
            before = [other for other in words[max(index - 2, 0) : index] if other != "."]
            if word in stop_words("en") or not word.isalpha() or "'t" in words[index : index + 2]:
                continue
            if index and english.can_be_name(f"{words[index - 1]}_{word}"):
                names |= {index - 1, index}
            elif word in named or (before and before[-1] in _TITLES):
                names.add(index)
            elif tag.startswith("NNP"):
                is_surname = index - 1 in names and not english.is_common(word)
                if is_surname or english.can_be_name(word) or not english.is_word(word):
                    names.add(index)
        return names

    def _is_acronym(self, word: str, previous: str, is_name: bool) -> bool:
        if word in ("us", "who", "it", "am", "pm"):
            return previous == "the" or (previous[:1].isdigit() and word.endswith("m"))
        is_short_name = is_name and len(word) < 4 and not self._english.is_word(word)
        return is_short_name or not word.lstrip("'").isalpha()
