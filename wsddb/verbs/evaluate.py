"""Score a tagging rule on pseudo-verbs or on a user's key. No answer counts as wrong."""

from __future__ import annotations

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from wsddb.document import Block, Document
from wsddb.errors import InputError
from wsddb.progress import SILENT, Progress
from wsddb.storage import Store, cooccurrences
from wsddb.storage.verb_clusters import VerbSet
from wsddb.verbs import DEFAULT_RULE, VerbError, lemmas
from wsddb.verbs.associations import Associations
from wsddb.verbs.clustering import find_senses, too_rare
from wsddb.verbs.contexts import stored_occurrences
from wsddb.verbs.cues import LIGHT_VERBS, propose_cues
from wsddb.verbs.rules import MOST_OWN_SENTENCES, Rules
from wsddb.verbs.senses import CUE_LIMIT, refuse_rare
from wsddb.verbs.tagger import VerbTagger

PseudoVerb = Mapping[str, str]
"""The real verbs to merge, each with the cue that should find it again."""

SIZES = (2, 3, 4)
COMMON_VERBS = 300
FEWEST_USES = 20


class VerbScore(NamedTuple):
    verb: str
    senses: int
    instances: int
    answered: int
    correct: int
    majority: int
    """How many the commonest sense would get right."""


def by_number_of_senses(scores: Sequence[VerbScore]) -> list[VerbScore]:
    """The totals for each number of senses, under the name 'all'."""
    return [
        VerbScore(
            "all", size, *map(sum, zip(*(s[2:] for s in scores if s.senses == size), strict=True))
        )
        for size in sorted({s.senses for s in scores})
    ]


def score_pseudo_verbs(
    store: Store,
    pseudo_verbs: Sequence[PseudoVerb],
    rule: str = DEFAULT_RULE,
    progress: Progress = SILENT,
) -> list[VerbScore]:
    """Merge real verbs of the stored text into one, learn its senses, and see which come back."""
    for pseudo in pseudo_verbs:
        if not 2 <= len(pseudo) <= CUE_LIMIT or len({*pseudo, *pseudo.values()}) < 2 * len(pseudo):
            raise VerbError(f"a pseudo-verb needs 2 to {CUE_LIMIT} verbs, and another cue for each")
    names = ["+".join(pseudo) for pseudo in pseudo_verbs]
    scores = []
    with store.read() as connection, progress.task("Scoring", len(names), "verbs") as advance:
        merged = dict(zip(names, map(list, pseudo_verbs), strict=True))
        associations = Associations(connection, merged=merged)
        rules = Rules(associations)
        for name, pseudo in zip(names, pseudo_verbs, strict=True):
            refuse_rare(associations, [*pseudo, *pseudo.values()])
            refuse_rare(associations, [name])
            clusters = find_senses(associations, VerbSet(name, tuple(pseudo.values())))
            chooser = rules.make(rule, clusters)
            answers = [
                (cue, clusters.senses[choice.sense].cue if choice else None)
                for verb, cue in pseudo.items()
                for choice in chooser.choose(
                    stored_occurrences(connection, verb, MOST_OWN_SENTENCES)
                )
            ]
            label = " ".join(f"{verb}={cue}" for verb, cue in pseudo.items())
            scores.append(score(label, len(pseudo), answers))
            advance(1)
    return scores


def draw_pseudo_verbs(store: Store, each: int = 5, seed: int = 0) -> list[PseudoVerb]:
    """Up to `each` pseudo-verbs of 2, 3 and 4 common verbs, with the cues that are proposed."""
    with store.read() as connection:
        associations = Associations(connection)
        counts = Counter(cooccurrences.verb_counts(connection))
        common = [v for v, n in counts.most_common(COMMON_VERBS) if n >= FEWEST_USES]
        pool = [verb for verb in common if verb not in LIGHT_VERBS]
        generator = random.Random(seed)
        drawn = []
        for size in SIZES * each:
            # Verbs of about equal frequency, so that guessing the commonest gets few right.
            centre = generator.random() * len(pool)
            order = sorted(pool, key=lambda v: abs(pool.index(v) - generator.gauss(centre, 15)))
            if len(pseudo := _with_cues(associations, order, size)) == size:
                drawn.append(pseudo)
    if not drawn:
        raise VerbError(
            "there is too little text to make pseudo-verbs; add more with `wsddb ingest`"
        )
    return sorted({tuple(sorted(pseudo.items())): pseudo for pseudo in drawn}.values(), key=len)


def _with_cues(associations: Associations, verbs: Iterable[str], size: int) -> dict[str, str]:
    pseudo: dict[str, str] = {}
    for verb in verbs:
        used = {*pseudo, *pseudo.values()}
        if len(pseudo) == size:
            break
        if verb not in used and not too_rare(associations, [verb]):
            pseudo.update((verb, cue) for cue in propose_cues(associations, verb, 1, used))
    return pseudo


def score_key(store: Store, analysed: Iterable[Block], rule: str = DEFAULT_RULE) -> list[VerbScore]:
    """Score stored verbs on documents whose metadata give `verb`, `cue` and perhaps `start`."""
    answers: dict[str, list[tuple[str, str | None]]] = defaultdict(list)
    with store.read() as connection:
        tagger = VerbTagger(connection, (), rule)
        for document, group in groupby(analysed, key=lambda block: block.document):
            verb, cue, start = _read_key(document, tagger)
            blocks = list(group)
            starts = list(_starts(blocks, verb, tagger))
            if start is None and len(starts) > 1:
                cause = f"{verb} occurs at {starts}; say which is meant in a column called start"
                raise InputError(_row(document), cause)
            tags = (tag for block in blocks for tag in tagger.tag(block) if tag.verb == verb)
            found = (tag.cue for tag in tags if start is None or tag.start <= start < tag.end)
            answers[verb].append((cue, next(found, None)))
    if not answers:
        raise VerbError("the key has no rows")
    return [score(v, len(tagger.clusters[v].senses), some) for v, some in sorted(answers.items())]


def _starts(blocks: Iterable[Block], verb: str, tagger: VerbTagger) -> Iterator[int]:
    words = (word for block in blocks for sentence in block.sentences for word in sentence.words)
    return (word.start for word in words if tagger.verb_of(word) == verb)


def _read_key(document: Document, tagger: VerbTagger) -> tuple[str, str, int | None]:
    fields = {name.strip().lower(): value.strip() for name, value in document.metadata}
    verb, cue = (" ".join(lemmas(fields.get(name, ""))) for name in ("verb", "cue"))
    start = fields.get("start", "").removesuffix(".0")  # pandas writes 12.0 in a column with gaps
    if not verb or not cue:
        cause = "each row of a key needs text, verb and cue, in CSV or JSON Lines"
    elif verb not in tagger.clusters:
        cause = f"no senses are stored for {verb}; run `wsddb verbs cluster {verb}`"
    elif cue not in (cues := tagger.clusters[verb].verb_set.cues):
        cause = f"{cue!r} is not a cue of {verb}, which has {', '.join(cues)}"
    elif start and not start.isdecimal():
        cause = f"start is {start!r}, not a character offset"
    else:
        return verb, cue, int(start) if start else None
    raise InputError(_row(document), cause)


def _row(document: Document) -> str:
    name = document.name.removeprefix(document.path).lstrip(":")
    return f"{document.path}, row {name}" if name else document.path


def score(verb: str, senses: int, answers: Sequence[tuple[str, str | None]]) -> VerbScore:
    answered = sum(given is not None for _, given in answers)
    correct = sum(given == right for right, given in answers)
    majority = max(Counter(right for right, _ in answers).values())
    return VerbScore(verb, senses, len(answers), answered, correct, majority)
