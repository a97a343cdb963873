"""Text as people have it, into text as the parser knows it, with a map back to the original."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from wsddb.analysis import markup, spelling
from wsddb.analysis.characters import UNUSUAL, plain_character, plain_word
from wsddb.analysis.edits import Edit, EditedText
from wsddb.analysis.language import English
from wsddb.analysis.truecasing import Tagger, Truecaser
from wsddb.document import Word
from wsddb.formats.text import LONG_TOKEN

_SOFT_BREAK = re.compile("\xad[ \t\r]*+\n[ \t]*+")
# Plain text marks emphasis with underscores.
_BLANK = re.compile(r"[_\0-\x08\x0e-\x1b\x7f]")


class Cleaner:
    def __init__(self, english: English, tagger: Tagger) -> None:
        truecaser = Truecaser(english, tagger)
        # Each step reads what the ones before it left.
        self._steps: list[Callable[[str], Iterable[Edit]]] = [
            markup.subtitle_cues,
            markup.markdown_blocks,
            markup.entities,
            markup.html_tags,
            markup.links,
            markup.citations,
            markup.reference_links,
            markup.emphasis,
            markup.emphasis,  # italics inside bold
            _soft_breaks,
            _characters,
            partial(spelling.zero_width_spaces, english),
            markup.bare_citations,
            partial(spelling.broken_words, english),
            partial(spelling.stray_dashes, english),
            partial(spelling.missing_spaces, english),
            partial(spelling.run_on_words, english),
            truecaser.capitals,
            _blanks,
            truecaser.titles,
            partial(spelling.dropped_gs, english),
            partial(spelling.contractions, english),
        ]

    def clean(self, text: str) -> EditedText:
        edited = EditedText(text)
        for step in self._steps:
            edited.apply(step(edited.text))
        if len(edited.text) < len(text):  # mending can make a token that would stall the parser
            edited.apply((*found.span(), " ") for found in LONG_TOKEN.finditer(edited.text))
        return edited


def clean_words(words: Iterable[Word]) -> None:
    """The part of the cleaning that suits words which the input has already cut."""
    for word in words:
        if "&" in word.text:
            edited = EditedText(word.text)
            edited.apply(markup.entities(word.text))
            word.text = edited.text.strip() or word.text
        word.text = plain_word(word.text)


def _soft_breaks(text: str) -> Iterator[Edit]:
    return ((*found.span(), "") for found in _SOFT_BREAK.finditer(text))


def _characters(text: str) -> Iterator[Edit]:
    for found in () if text.isascii() else UNUSUAL.finditer(text):
        start, end = found.span()
        # An accent that follows its letter belongs to the letter's word.
        is_accent = start and unicodedata.combining(text[start]) and text[start - 1].isalpha()
        yield (
            (start - 1, end, text[start - 1])
            if is_accent
            else (start, end, plain_character(found[0]))
        )


def _blanks(text: str) -> Iterator[Edit]:
    return ((*found.span(), " ") for found in _BLANK.finditer(text))
