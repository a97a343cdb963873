"""Tables of lessons: read one, keep the rows that change something, and see what they would change.

A row names its word in one of three ways: `text` and `word`; `text` and `start`, as `wsddb lessons`
writes; or `document`, `start` and `text`, as a concordance and saved tags do.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from wsddb.document import Block, Sentence, Word, letters
from wsddb.encoder.encoding import Encoder
from wsddb.errors import InputError, WsddbError
from wsddb.formats.records import read_table
from wsddb.formats.rows import without_guard
from wsddb.formats.sources import Source
from wsddb.learn.teaching import NONE, Request
from wsddb.lexicons.inventory import Inventory
from wsddb.storage import Connection, documents, sentences
from wsddb.storage.documents import Lesson
from wsddb.storage.lexicons import Sense

COLUMNS = ("sense_key", "sense", "word", "start", "corpus", "document", "left", "right")
LONGEST_TEXT = 10_000
MOST_WORDS_CHECKED = 30_000
"""Of saved text, tagged again to see what the lessons change."""


@dataclass(frozen=True)
class TeachReport:
    lessons: list[Lesson]
    unchanged: int
    """Rows that agree with what is stored, and were left out."""
    stored: int = 0
    """Saved tags of the words that were corrected, in the corpora that the rows came from."""
    checked: int = 0
    """How many of those were tagged again. In a large corpus it is not all."""
    would_change: int = 0


class Row(NamedTuple):
    line: int
    text: str
    request: Request
    saved: sentences.StoredTag | None


def find_sense(connection: Connection, key: object) -> Sense | None:
    """None for a word's uses that are no sense at all."""
    if isinstance(key, str) and re.fullmatch(rf"(.+%)?{NONE}(:\w)?", key.strip().lower()):
        return None
    return Inventory.of(connection).find(connection, key)


def read_rows(
    connection: Connection, source: Source, encoding: str | None, corpus: str
) -> tuple[list[Row], int]:
    """The rows to teach, and how many others there were."""
    rows, unchanged = [], 0
    taught = {_place(each.text, each.start) for each in documents.list_lessons(connection)}
    for line, cells in read_table(source, encoding, ["text"], COLUMNS):
        try:
            row = _row(connection, line, {n: without_guard(c) for n, c in cells.items()}, corpus)
        except WsddbError as error:
            raise InputError(source.label, str(error), line) from None
        if row and _is_news(row, taught):
            rows.append(row)
        else:
            unchanged += 1
    if not rows and not unchanged:
        raise InputError(source.label, "it has no lessons")
    return rows, unchanged


def _place(sentence: str, start: int) -> tuple[str, str]:
    return letters(sentence[:start]), letters(sentence[start:])


def _is_news(row: Row, taught: set[tuple[str, str]]) -> bool:
    """A row that is put back as it was must still overrule its earlier lesson."""
    if not row.saved or _place(row.text, row.saved.start) in taught:
        return True
    return row.saved.sense_key != (row.request.sense.key if row.request.sense else None)


def _row(connection: Connection, line: int, cells: dict[str, str], corpus: str) -> Row | None:
    """None for a line of a concordance that had no tag and was given none."""
    text, word, left, right = (cells[name] for name in ("text", "word", "left", "right"))
    key, start = cells["sense_key"] or cells["sense"], _offset(cells["start"])
    is_placed = cells["document"] and start is not None and not word
    saved = _stored_tag(connection, cells, start or 0) if is_placed else None
    if not key and (left + right or saved) and not (saved and saved.sense_key):
        return None
    if not key:
        raise WsddbError(f"the sense_key is missing; write a key, or {NONE} for no sense")
    if len(left + text + right) > LONGEST_TEXT:
        raise WsddbError(f"a lesson has at most {LONGEST_TEXT:,} characters")
    sense = find_sense(connection, key)
    if saved:
        return Row(line, saved.sentence, Request(saved.start, sense, corpus, text, True), saved)
    if is_placed and not left + right:
        raise WsddbError(
            f"no stored corpus has {text[:40]!r} there, and the row lacks its sentence; "
            "give the columns left and right, as `wsddb concordance` does"
        )
    if left + right:
        # Spreadsheets drop the spaces at a cell's ends.
        left = left.rstrip() + " " * (not left.rstrip().endswith(("-", "(")))
        whole = left + text.strip() + re.sub(r"^\s*(?=[\w(])", " ", right)
        return Row(line, whole, Request(len(left), sense, corpus, text.strip(), True), None)
    if start is None and not word:
        raise WsddbError("the word is missing; give it in a column word, or its offset in start")
    if start is None:
        return Row(line, text, Request(word, sense, cells["corpus"] or corpus), None)
    found = [match.start() for match in re.finditer(re.escape(word), text)] if word else []
    nearest = min(found, key=lambda offset: abs(offset - start), default=start)
    return Row(line, text, Request(nearest, sense, cells["corpus"] or corpus, word, True), None)


def _offset(cell: str) -> int | None:
    digits = re.sub(r"[.,]0\Z|[\s,.'](?=\d{3})", "", cell)  # as a spreadsheet may write a number
    if digits and not re.fullmatch(r"[0-9]{1,9}", digits):
        raise WsddbError(f"the start must be a character offset, not {cell[:30]!r}")
    return int(digits) if digits else None


def _stored_tag(
    connection: Connection, cells: dict[str, str], start: int
) -> sentences.StoredTag | None:
    context = letters(cells["left"] + cells["text"] + cells["right"])
    found = [
        tag
        for tag in sentences.tags_at(connection, cells["document"], start)
        if letters(tag.sentence[tag.start :]).startswith(letters(cells["text"]))
        and (not cells["left"] + cells["right"] or letters(tag.sentence) == context)
    ]
    # A gold word may have two senses, and a row for each.
    wanted = cells["corpus"], cells["sense_key"]
    return max(found, key=lambda t: (t.corpus == wanted[0], t.sense_key == wanted[1]), default=None)


def count_changes(
    connection: Connection,
    corpora: Collection[str],
    lemmas: Collection[str],
    tag: Callable[[list[Block]], Iterable[Block]],
    encoder: Encoder | None,
) -> tuple[int, int, int]:
    """Of these lemmas' saved tags: how many there are, were tagged again, and came out changed.

    A method that has an `encoder` reads no more context than that does, so less is tagged.
    """
    inventory = Inventory.of(connection)
    found = list(sentences.saved_blocks_with(connection, corpora, lemmas))
    contexts = (
        replace(block, sentences=some)
        for document, numbers, _ in found
        for number, block in enumerate(sentences.load_blocks(connection, document))
        if number in numbers
        for some in (encoder.passages(block) if encoder else [block.sentences])
    )
    stored, words = [], 0
    for block in (block for block in contexts if any(_tagged(block, lemmas))):
        stored.append(block)
        if (words := words + block.word_count) >= MOST_WORDS_CHECKED:
            break
    checked = changed = 0
    for old, new in zip(stored, tag(list(map(_as_tokens, stored))), strict=True):
        sense_of = inventory.resolve(connection, (each.sense_key for each in new.tags))
        now = {each.start: sense_of[each.sense_key] for each in new.tags}
        for word in _tagged(old, lemmas):
            checked += 1
            changed += now.get(word.start) not in word.senses
    return sum(tags for *_, tags in found), checked, changed


def _as_tokens(block: Block) -> Block:
    bare = [Sentence([Word(w.text, w.start, w.end) for w in s.words]) for s in block.sentences]
    start, end = bare[0].words[0].start, bare[-1].words[-1].end
    return Block(block.document, start, block.slice(start, end), bare)


def _tagged(block: Block, lemmas: Collection[str]) -> Iterator[Word]:
    return (w for s in block.sentences for w in s.words if w.senses and w.lemma in lemmas)
