"""Every word of a text that can be corrected, tagged or not, and the lessons that apply to them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import accumulate

from wsddb.database import Database, blocks_of
from wsddb.document import Block, Spans, Tag, letters
from wsddb.storage.documents import Lesson
from wsddb.tagging.methods import TagOptions


@dataclass(frozen=True)
class Untagged:
    """A word that has senses and was given none of them."""

    start: int
    end: int
    text: str
    spans: Spans
    certainty: float
    """The chance of its likeliest reading."""


@dataclass(frozen=True)
class Taught:
    start: int
    """The offset of the word in the text."""
    lesson: Lesson


@dataclass(frozen=True)
class Words:
    tags: list[Tag] = field(default_factory=list)
    untagged: list[Untagged] = field(default_factory=list)
    taught: list[Taught] = field(default_factory=list)


def tag_words(db: Database, texts: Sequence[str], options: TagOptions) -> list[Words]:
    found, lessons = [Words() for _ in texts], cache(db.lessons)
    blocks = (block for n, text in enumerate(texts) for block in blocks_of(text, str(n)))
    for block in list(db.tag_blocks(blocks, options)):
        own = found[int(block.document.name)]
        own.tags.extend(block.tags)
        own.untagged.extend(_untagged(block))
        if starts := [w.start for s in block.sentences for w in s.words if w.taught]:
            own.taught.extend(_taught(block, starts, lessons()))
    return found


def _untagged(block: Block) -> Iterator[Untagged]:
    tagged = {start for tag in block.tags for start, _ in tag.spans}
    for sentence in block.sentences:
        for position, word in enumerate(sentence.words):
            if (word.entry or word.is_withheld) and word.start not in tagged:
                end, text, spans = block.extent(sentence, position)
                yield Untagged(word.start, end, text, spans, round(word.certainty, 4))


def _taught(block: Block, starts: list[int], lessons: list[Lesson]) -> Iterator[Taught]:
    """The newest lesson for each word. As in tagging, it must spell whole sentences."""
    texts = [letters(block.slice(s.words[0].start, s.words[-1].end)) for s in block.sentences]
    whole, bounds = "".join(texts), set(accumulate(map(len, texts), initial=0))
    known = [(each, *spelling(each.text, each.start)) for each in reversed(lessons)]
    for start in starts:
        at = len(letters(block.slice(block.sentences[0].words[0].start, start)))
        if lesson := next(
            (
                lesson
                for lesson, text, before in known
                if {at - before, at - before + len(text)} <= bounds
                and whole.startswith(text, at - before)
            ),
            None,
        ):
            yield Taught(start, lesson)


def spelling(sentence: str, start: int) -> tuple[str, int]:
    """What a use is known by: its sentence's letters, and how many of them come before it."""
    return letters(sentence), len(letters(sentence[:start]))
