"""CoNLL-U out: the input's own lines where there are any, with each sense in MISC."""

from __future__ import annotations

import io
import re
from collections.abc import Iterable, Iterator
from typing import TextIO

from conllu import Metadata, Token, TokenList

from wsddb.document import ROOT, Block, Sentence, Word
from wsddb.formats.conllu import comments_of, is_sense
from wsddb.formats.rows import safe_writer

_MISC = 9


def write_conllu(blocks: Iterable[Block], out: TextIO) -> None:
    if isinstance(out, io.TextIOWrapper):
        out.reconfigure(newline="\n")  # the format forbids the CRLF that Windows would write
    write = safe_writer(out)
    document = None
    written = 0
    for block in blocks:
        senses: list[dict[int, str]] = [{} for _ in block.sentences]
        for tag in block.tags:
            senses[tag.sentence - block.first_sentence][tag.position] = tag.sense_key
        texts: list[str] = []
        for sentence, keys in zip(block.sentences, senses, strict=True):
            lines = sentence.source.split("\n")
            if block.document != document or (block.start == 0 and not texts):
                document = block.document
                # One CoNLL-U file comes back as it was; a second must not run into the first.
                if not sentence.source or (written and "newdoc" not in comments_of(lines)):
                    texts.append(f"# newdoc id = {_cell(document.name)}\n")
            written += 1
            if sentence.source:
                texts += [*_own_lines(lines, keys), "\n"]
            else:
                texts.append(_analysed(block, sentence, written, keys).serialize())
        write("".join(texts))


def _own_lines(lines: list[str], keys: dict[int, str]) -> Iterator[str]:
    """Edited in place, since parsing and serialising would drop or respell some comments."""
    for line in lines:
        cells = line.split("\t")
        if cells[0].isdecimal():
            items = cells[_MISC].split("|")
            kept = [item for item in items if item not in ("_", "") and not is_sense(item)]
            cells[_MISC] = _misc(kept, keys.get(int(cells[0]) - 1))
        yield "\t".join(cells) + "\n"


def _analysed(block: Block, sentence: Sentence, number: int, keys: dict[int, str]) -> TokenList:
    words, tokens = sentence.words, []
    for index, word in enumerate(words):
        is_joined = block.slice(word.end, word.end + 1).strip()
        tokens.append(
            Token(
                id=index + 1,
                form=_cell(block.slice(word.start, word.end)),
                lemma=_cell(_own_lemma(word)),
                upos=_cell(_universal_pos(word)),
                xpos=_cell(word.tag),
                feats=None,
                head=None if word.head is None else word.head + 1,
                deprel="root" if word.head == ROOT else _cell(word.label),
                deps=None,
                misc=_misc(["SpaceAfter=No"] if is_joined else [], keys.get(index)),
            )
        )
    text = _cell(block.slice(words[0].start, words[-1].end))
    return TokenList(tokens, Metadata(sent_id=number, text=text))


def _universal_pos(word: Word) -> str:
    """Penn's IN covers subordinators too, and spaCy labels the infinitive's "to" an auxiliary."""
    if word.tag == "TO" and word.upos == "AUX":
        return "PART"
    return "SCONJ" if word.upos == "ADP" and word.label == "mark" else word.upos


def _own_lemma(word: Word) -> str:
    """A multiword's first token carries the whole's lemma, but in CoNLL-U each has its own."""
    if not word.parts:
        return word.lemma
    form, first = word.text.lower(), re.split("[_-]", word.lemma)[0]
    is_inflected = word.pos == "v" or not word.lemma.startswith(form)
    return first if is_inflected and first != word.lemma else form


def _misc(items: list[str], key: str | None) -> str:
    return "|".join([*items, f"Sense={key}"] if key else items) or "_"


def _cell(text: str) -> str:
    return " ".join(text.split()) or "_"
