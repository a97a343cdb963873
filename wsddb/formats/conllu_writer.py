"""CoNLL-U out: the input's own lines where there are any, with each sense in MISC."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TextIO

from wsddb.document import ROOT, Block, Sentence, TaggedBlock
from wsddb.formats.conllu import NEW_DOCUMENT, is_sense
from wsddb.formats.rows import safe_writer


def write_conllu(blocks: Iterable[TaggedBlock], out: TextIO) -> None:
    write = safe_writer(out)
    document = None
    written = 0
    for block, first_sentence, tags in blocks:
        senses: list[dict[int, str]] = [{} for _ in block.sentences]
        for tag in tags:
            senses[tag.sentence - first_sentence][tag.position] = tag.sense_key
        lines: list[str] = []
        for sentence, keys in zip(block.sentences, senses, strict=True):
            if not sentence.words:
                continue
            if block.document != document or (block.start == 0 and not lines):
                document = block.document
                # One CoNLL-U file comes back as it was; a second must not run into the first.
                if not sentence.source or (written and not NEW_DOCUMENT.search(sentence.source)):
                    lines.append(f"# newdoc id = {_cell(document.name)}")
            written += 1
            if sentence.source:
                lines.extend(_own_lines(sentence.source, keys))
            else:
                lines.append(f"# sent_id = {written}")
                lines.extend(_new_lines(block, sentence, keys))
            lines.append("")
        write("".join([line + "\n" for line in lines]))


def _own_lines(source: str, keys: dict[int, str]) -> Iterator[str]:
    for line in source.split("\n"):
        id = line.partition("\t")[0]
        if id.isdecimal():
            columns, _, misc = line.rpartition("\t")
            kept = [
                item for item in misc.split("|") if item not in ("_", "") and not is_sense(item)
            ]
            line = f"{columns}\t{_misc(kept, keys.get(int(id) - 1))}"
        yield line


def _new_lines(block: Block, sentence: Sentence, keys: dict[int, str]) -> Iterator[str]:
    words = sentence.words
    yield f"# text = {_cell(block.slice(words[0].start, words[-1].end))}"
    for index, word in enumerate(words):
        head = "_" if word.head is None else word.head + 1
        label = "root" if word.head == ROOT else word.label or "_"
        is_joined = block.slice(word.end, word.end + 1).strip()
        yield (
            f"{index + 1}\t{_cell(word.text)}\t{_cell(word.lemma)}\t{_cell(word.upos)}"
            f"\t{_cell(word.tag)}\t_\t{head}\t{label}\t_"
            f"\t{_misc(['SpaceAfter=No'] if is_joined else [], keys.get(index))}"
        )


def _misc(items: list[str], key: str | None) -> str:
    return "|".join([*items, f"Sense={key}"] if key else items) or "_"


def _cell(text: str) -> str:
    return " ".join(text.split()) or "_"
