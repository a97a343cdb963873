"""A word's doubtful lines, as the tagger would tag them now.

Saved tags do not change when a lesson is taught. So they only choose the lines, whose sentences
are then tagged again.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from wsddb.database import Database
from wsddb.query.concordance import Line
from wsddb.tagging.methods import TagOptions
from wsddb.web.dictionary import Sense, senses_of
from wsddb.web.words import Words, spelling, tag_words

LINES_AT_ONCE = 200
ALTERNATIVES = 8


@dataclass(frozen=True)
class Doubt:
    line: Line
    """As it was saved."""
    sense_key: str | None
    """What the word gets now."""
    definition: str | None
    confidence: float
    """For a word with no tag, the chance that its likeliest reading is wrong."""
    alternatives: dict[str, float]
    """The confidences of its best senses, by key."""


@dataclass(frozen=True)
class Review:
    lemma: str
    total: int
    """The word's uses, taught or not."""
    senses: list[Sense]
    lines: list[Doubt]
    """The least certain first."""


def review(db: Database, word: str, corpora: Sequence[str], pos: str | None, size: int) -> Review:
    corpora = corpora or [each.corpus for each in db.corpora() if each.automatic]
    first = db.concordance(word, corpora, pos=pos, limit=0)
    untaught = _untaught(db, word, corpora, pos, first.total)
    doubts: list[Doubt] = []
    while lines := list(islice(untaught, size - len(doubts))):
        tagged = tag_words(db, list(map(_sentence, lines)), TagOptions(top=ALTERNATIVES))
        doubts += filter(None, map(_doubt, lines, tagged))
    doubts.sort(key=lambda doubt: doubt.confidence)
    return Review(first.lemma, first.total, senses_of(db, [first.lemma], pos), doubts)


def _sentence(line: Line) -> str:
    return line.left + line.text + line.right


def _untaught(
    db: Database, word: str, corpora: Sequence[str], pos: str | None, total: int
) -> Iterator[Line]:
    """The least certain first. One lesson serves all copies of a sentence, so each comes once."""
    seen = {spelling(lesson.text, lesson.start) for lesson in db.lessons()}
    for offset in range(0, total, LINES_AT_ONCE):
        for line in db.concordance(
            word, corpora, pos=pos, sort="confidence", limit=LINES_AT_ONCE, offset=offset
        ):
            if (use := spelling(_sentence(line), len(line.left))) not in seen:
                seen.add(use)
                yield line


def _doubt(line: Line, words: Words) -> Doubt | None:
    """None if a lesson covers the word, as one for a multiword or a part of the sentence may."""
    at, taught = len(line.left), {each.start for each in words.taught}
    tag = next((t for t in words.tags if any(a <= at < b for a, b in t.spans)), None)
    other = next((w for w in words.untagged if any(a <= at < b for a, b in w.spans)), None)
    if (word := tag or other) and word.start in taught:
        return None
    if not tag:
        return Doubt(line, None, None, round(1 - other.certainty, 4) if other else 1.0, {})
    alternatives = {each.sense_key: each.confidence for each in tag.alternatives}
    return Doubt(line, tag.sense_key, tag.definition, tag.confidence, alternatives)
