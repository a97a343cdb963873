"""Hide the gold senses, tag, and compare."""

from __future__ import annotations

import hashlib
from collections import defaultdict
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from importlib.metadata import version
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wsddb.analysis.vocabulary import PARTS_OF_SPEECH
from wsddb.document import Block, Fingerprint, Word
from wsddb.encoder.model import WEIGHTS, Manifest, model_folder
from wsddb.errors import InputError, WsddbError
from wsddb.evaluation.gold import read_gold, refuse_if_learned, semcor_test_files, snapshot_without
from wsddb.evaluation.scoring import Judgement, Score, calibration_error, scores
from wsddb.evidence.snapshot import Snapshot
from wsddb.formats import ReadOptions
from wsddb.lexicons.inventory import Inventory
from wsddb.resources import nltk_corpus
from wsddb.storage import Connection, documents, lexicons
from wsddb.storage.lexicons import WORDNET
from wsddb.tagging.methods import TagOptions
from wsddb.tagging.tagger import Tagger
from wsddb.workers.schedule import Job

Analyse = Callable[[list[Block]], Generator[Job, None, None]]

ALL_SENSES = 100


@dataclass(frozen=True)
class Evaluation:
    scores: list[Score]
    """All instances first, then subsets, and last all instances by their senses' groups."""
    calibration_error: float | None
    signature: str
    """Two scores with the same signature were made alike."""


class Instance(NamedTuple):
    place: tuple[int, int]
    """The block's index, and the word's offset."""
    data_set: str
    pos: str
    entry: int
    senses: tuple[int, ...]


class Answer(NamedTuple):
    senses: Sequence[int]
    confidence: float | None
    groups: Sequence[int]
    """As `tag --coarse` chooses, or else those of the senses."""


Answers = dict[tuple[int, int], Answer]


def evaluate(
    connection: Connection,
    analyse: Analyse,
    data: Path | None,
    options: ReadOptions,
    wanted: TagOptions,
    answers: Path | None,
    prose: bool,
) -> Evaluation:
    if answers and not data:
        raise WsddbError("answers can be scored only against a Raganato data file; name one")
    paths = [data] if data else semcor_test_files(nltk_corpus("semcor"))
    blocks = read_gold(connection, paths, options)
    names = set() if data else {block.document.name for block in blocks}
    snapshot = snapshot_without(connection, names)
    instances = list(_instances(snapshot.inventory, blocks))
    if not instances:
        raise InputError(str(data), "it has no gold senses; name its key file with --keys")
    if answers:
        # Only this format takes its keys from a file; any other would score its own gold.
        as_answered = replace(options, format="raganato", keys=answers)
        given = read_gold(connection, paths, as_answered, keep_unknown=True)
        groups = snapshot.inventory.group
        found: Answers = {
            (index, word.start): Answer(word.senses, None, groups[list(word.senses)].tolist())
            for index, word in _tagged_words(given)
        }
        model = f"answers:{_hash(answers.read_bytes())}"
    else:
        if wanted.method != "first-sense":
            refuse_if_learned(connection, blocks, snapshot)
            _refuse_if_trained_on(blocks, wanted)
        unlabelled = [Block(b.document, b.start, b.text) for b in blocks] if prose else blocks
        # Gold data is in the terms of its own lexicons, and knows nothing of any others.
        used = snapshot.inventory.lexicon[[sense for each in instances for sense in each.senses]]
        own = [
            name
            for name, id_ in snapshot.inventory.lexicons.items()
            if id_ in (WORDNET, *set(used))
        ]
        found = _tag(
            connection, snapshot, replace(wanted, lexicons=own, top=ALL_SENSES), analyse(unlabelled)
        )
        training = documents.training_documents(connection)
        learned = sorted(d.digest for d in training if d.name not in names)
        kind = "prose" if prose else "tokens"
        model = f"method:{wanted.method}|input:{kind}|{_model(learned, wanted)}"
        model += f"|lexicons:{_hash(repr(lexicons.version(connection)))}"
    judgements = [_judgement(instance, found, snapshot) for instance in instances]
    coarse = [
        _group_judgement(*each, found, snapshot) for each in zip(instances, judgements, strict=True)
    ]
    gold = _hash(repr((instances, [block.text for block in blocks])))
    signature = f"data:{gold}|{model}|wsddb:{version('wsddb')}"
    return Evaluation(scores(judgements, coarse), calibration_error(judgements), signature)


def _tagged_words(blocks: Sequence[Block]) -> Iterator[tuple[int, Word]]:
    for index, block in enumerate(blocks):
        yield from ((index, w) for s in block.sentences for w in s.words if w.senses)


def _instances(inventory: Inventory, blocks: Sequence[Block]) -> Iterator[Instance]:
    for index, word in _tagged_words(blocks):
        entry = int(inventory.lemma[word.senses[0]])
        # In Raganato's ALL, an id is the data set's name and then the id in that set.
        data_set = word.id.partition(".")[0] if word.id.count(".") > 2 else ""
        pos = PARTS_OF_SPEECH[inventory.synset_pos[inventory.synset[word.senses[0]]]]
        yield Instance((index, word.start), data_set, pos, entry, word.senses)


def _tag(
    connection: Connection,
    snapshot: Snapshot,
    options: TagOptions,
    jobs: Generator[Job, None, None],
) -> Answers:
    with closing(jobs):
        tagged = enumerate(Tagger(connection, snapshot, options).tag(jobs))
        tags = [(index, tag) for index, block in tagged for tag in block.tags]
    keys = (each.sense_key for _, tag in tags for each in tag.alternatives)
    sense_of, found = snapshot.inventory.resolve(connection, keys), {}
    for index, tag in tags:
        totals: dict[int, float] = defaultdict(float)
        for each in tag.alternatives:
            totals[snapshot.inventory.group[sense_of[each.sense_key]]] += each.confidence
        best = max(totals, key=totals.__getitem__)
        found[index, tag.start] = Answer([sense_of[tag.sense_key]], tag.confidence, [best])
    return found


def _group_judgement(
    instance: Instance, fine: Judgement, found: Answers, snapshot: Snapshot
) -> Judgement:
    inventory = snapshot.inventory
    right = inventory.group[list(instance.senses)]
    first = inventory.candidates(np.array([instance.entry]))[1][0]
    answer = found.get(instance.place)
    credit = float(np.isin(answer.groups, right).mean()) if answer else None
    return fine._replace(is_first=inventory.group[first] in right, credit=credit)


def _judgement(instance: Instance, found: Answers, snapshot: Snapshot) -> Judgement:
    given, confidence, _ = found.get(instance.place, Answer((), None, ()))
    return Judgement(
        instance.data_set,
        instance.pos,
        bool((snapshot.inventory.number[list(instance.senses)] == 1).any()),
        bool(snapshot.sense_counts[list(instance.senses)].any()),
        bool(snapshot.inventory.sense_count[instance.entry] > 1),
        sum(sense in instance.senses for sense in given) / len(given) if given else None,
        confidence,
    )


def _refuse_if_trained_on(blocks: Sequence[Block], options: TagOptions) -> None:
    trained_on = Manifest.read().trained_on.values() if options.needs_encoder else ()
    for document, some in groupby(blocks, key=lambda block: block.document):
        if (
            str(Fingerprint(w.text for b in some for s in b.sentences for w in s.words))
            in trained_on
        ):
            name = document.name
            raise WsddbError(f"the encoder was trained on {name}, so its score would mean nothing")


def _model(learned: list[str], options: TagOptions) -> str:
    encoder = f"|encoder:{Manifest.read().identity}" if options.needs_encoder else ""
    weights = _hash((model_folder() / WEIGHTS).read_bytes())
    return f"training:{_hash(repr(learned))}|weights:{weights}{encoder}"


def _hash(content: str | bytes) -> str:
    encoded = content.encode(errors="replace") if isinstance(content, str) else content
    return hashlib.sha256(encoded).hexdigest()[:8]
