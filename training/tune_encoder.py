"""Go on training the encoder, so that a word in real text lies nearest its own sense's examples.

python -m training.tune_encoder TEXT_FOLDER TARGET_FOLDER

It starts from the model that WSDDB_MODEL names, or the shipped one, and writes a new one. The loss
is the tagger's own score (a prototypical network): each use of a spelling must choose its sense
among those of all its parts of speech, and "none". An example is left out of its own sense's mean.
The senses' trained vectors stay as they are.
"""

from __future__ import annotations

import logging
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np
import torch
import typer
from torch import nn
from torch.nn import functional

import wsddb
from training.bert import Bert
from training.development import Gold, development
from training.splits import training_files
from wsddb.document import Sentence
from wsddb.encoder import model as files
from wsddb.evaluation.gold import read_gold
from wsddb.formats import ReadOptions
from wsddb.lexicons import written
from wsddb.lexicons.examples import passages, tokenise
from wsddb.lexicons.inventory import Inventory
from wsddb.resources import nltk_corpus

TRAINED_LAYERS, RATE = 6, 1e-4
SHARE_WEIGHT, TRAINED_WEIGHT, EXAMPLES_WEIGHT = 0.8, 5.0, 13.0
EXAMPLES_A_SENSE, REAL_USES, SEMCOR_A_SENSE = 4, 48, 4
"""The most in one episode, and how many of SemCor's uses of a sense are drawn for an epoch."""
REAL_WORTH = 2.0
"""Of a real use against an example."""
DISPUTED = 0.03
"""A tag of SemCor's is left out if the examples alone give it less than this chance."""
TEXTS_A_STEP, TEXTS_A_PASS, REACH = 192, 64, 16

log = logging.getLogger(__name__)


@dataclass
class Spelling:
    """The senses of a lemma in all its parts of speech, and its uses, marked as examples are."""

    texts: list[list[str]] = field(default_factory=list)
    """For each sense: its definition, if it has one, and its examples."""
    shares: list[float] = field(default_factory=list)
    pos: list[str] = field(default_factory=list)
    synsets: list[int] = field(default_factory=list)
    uses: dict[str, list[tuple[str, list[int]]]] = field(default_factory=lambda: defaultdict(list))
    """By source: each text, and its right senses."""


Episode = tuple[Spelling, list[list[str]], list[tuple[str, list[int], bool]]]
"""Some of each sense's texts, and some real uses, each with whether it is SemCor's."""


class Encoder:
    def __init__(self) -> None:
        self.bert = Bert(files.model_folder())
        self._split = cache(self._subwords)

    def _subwords(self, text: str) -> tuple[list[int], torch.Tensor]:
        tokens, parts = tokenise(text)
        subwords = self.bert.splitter.split([tokens])
        is_target = torch.zeros(len(subwords.ids))
        is_target[[index for part in parts for index in subwords.span(0, part)]] = 1
        return subwords.ids, is_target

    def __call__(self, texts: list[str]) -> torch.Tensor:
        """A unit vector for each text's marked word."""
        order = torch.tensor([len(self._split(text)[0]) for text in texts]).argsort(stable=True)
        pooled = []
        for some in order.split(TEXTS_A_PASS):  # like lengths together, to spare padding
            ids, targets = zip(*(self._split(texts[index]) for index in some), strict=True)
            is_target = nn.utils.rnn.pad_sequence(list(targets), batch_first=True)
            pooled.append((is_target[:, None] @ self.bert(ids))[:, 0])
        return functional.normalize(torch.cat(pooled)[order.argsort()])


def gather(database: wsddb.Database, sources: dict[str, list[Gold]]) -> list[Spelling]:
    senses = list(written.read_written(written.files()))
    spellings: dict[str, Spelling] = defaultdict(Spelling)
    place: dict[int, tuple[Spelling, int]] = {}
    with database.store.read() as connection:
        inventory = Inventory.of(connection)
        ids = inventory.resolve(connection, (sense.key for sense in senses))
        described = inventory.describe(connection, ids.values())
    for sense in (sense for sense in senses if sense.examples):
        spelling, id_ = spellings[sense.lemma], ids[sense.key]
        definition = sense.definition or (described[id_].definition if id_ else "")
        place[id_] = spelling, len(spelling.texts)
        spelling.texts.append([t for t, _ in passages(sense.lemma, definition, sense.examples)])
        spelling.shares.append(sense.share)
        spelling.pos.append(sense.pos)
        spelling.synsets.append(int(inventory.wordnet_codes(inventory.synset[id_])))
    for source, golds in sources.items():
        for sentence, position, right in _labelled(golds):
            if found := [place[sense] for sense in right if sense in place]:
                numbers = [number for spelling, number in found if spelling is found[0][0]]
                is_multiword = "_" in described[next(s for s in right if s in place)].lemma
                text = _marked(sentence, position, is_multiword)
                found[0][0].uses[source].append((text, numbers))
    return [spelling for spelling in spellings.values() if len(spelling.texts) > 1]


def _labelled(golds: Iterable[Gold]) -> Iterator[tuple[Sentence, int, tuple[int, ...]]]:
    for block, senses in golds:
        for sentence in block.sentences:
            found = ((i, senses.get(word.start)) for i, word in enumerate(sentence.words))
            yield from ((sentence, position, right) for position, right in found if right)


def _marked(sentence: Sentence, position: int, is_multiword: bool) -> str:
    parts = [w.parts for w in sentence.words if is_multiword and position in w.parts]
    targets = parts[0] if parts else (position,)
    texts = [word.text.replace("[", "(").replace("]", ")")[:40] for word in sentence.words]
    near = range(max(targets[0] - REACH, 0), min(targets[-1] + REACH + 1, len(texts)))
    return " ".join(f"[{texts[i]}]" if i in targets else texts[i] for i in near)


def episodes(spellings: list[Spelling], draw: random.Random) -> list[Episode]:
    found: list[Episode] = []
    for spelling in spellings:
        old = defaultdict(list)
        for text, right in spelling.uses["semcor"]:
            old[right[0]].append((text, right, True))
        uses = [(text, right, False) for text, right in spelling.uses["modern"]]
        uses += [use for some in old.values() for use in _sample(draw, some, SEMCOR_A_SENSE)]
        draw.shuffle(uses)
        for first in range(0, max(len(uses), 1), REAL_USES):
            texts = [[own[0], *_sample(draw, own[1:], EXAMPLES_A_SENSE)] for own in spelling.texts]
            found.append((spelling, texts, uses[first : first + REAL_USES]))
    draw.shuffle(found)
    return found


def _sample(draw: random.Random, items: list, most: int) -> list:
    return draw.sample(items, min(most, len(items)))


def steps(some: Iterable[Episode]) -> Iterator[list[Episode]]:
    step: list[Episode] = []
    for episode in some:
        step.append(episode)
        if sum(map(len, map(_texts, step))) >= TEXTS_A_STEP:
            yield step
            step = []


def _texts(episode: Episode) -> list[str]:
    _, texts, uses = episode
    return [text for own in texts for text in own] + [use[0] for use in uses]


def judge(encoder: Encoder, step: list[Episode]) -> torch.Tensor:
    """The summed loss, its total weight, and how many real uses were right and there were."""
    texts = list(map(_texts, step))
    vectors = encoder([text for some in texts for text in some]).split(list(map(len, texts)))
    return sum(map(_judge_episode, step, vectors))


def _judge_episode(episode: Episode, vectors: torch.Tensor) -> torch.Tensor:
    spelling, texts, uses = episode
    sizes = torch.tensor(list(map(len, texts)))
    owners = torch.arange(len(texts)).repeat_interleave(sizes)
    examples, real = vectors[: len(owners)], vectors[len(owners) :]
    is_own = functional.one_hot(owners, len(texts)).float()
    sums = is_own.T @ examples
    cosines = vectors @ functional.normalize(sums).T
    left_out = functional.cosine_similarity(examples, sums[owners] - examples)[:, None]
    own = torch.lerp(cosines[: len(owners)], left_out, is_own)
    cosines = torch.cat([own, cosines[len(owners) :]])
    trained = torch.tensor(files.load_starting_vectors().vectors(np.array(spelling.synsets))[:, 0])
    second = torch.where(trained.any(1), vectors @ trained.T, cosines)
    scores = EXAMPLES_WEIGHT * cosines + TRAINED_WEIGHT * second

    is_example = torch.ones(len(owners))
    is_example[sizes.cumsum(0) - sizes] = 0  # a definition is no use of the word
    losses = functional.cross_entropy(scores[: len(owners)], owners, reduction="none")
    is_right, is_rival = torch.zeros((2, len(real), len(texts)), dtype=torch.bool)
    for row, (_, right, _) in enumerate(uses):
        is_right[row, right] = True
        is_rival[row] = torch.tensor([pos == spelling.pos[right[0]] for pos in spelling.pos])
    prior = SHARE_WEIGHT * torch.tensor(spelling.shares).log1p()
    scores = scores[len(owners) :] + prior
    real_losses = scores.logsumexp(1) - scores.masked_fill(~is_right, -1e4).logsumexp(1)
    plain = (EXAMPLES_WEIGHT + TRAINED_WEIGHT) * cosines[len(owners) :] + prior
    is_disputed = (plain.softmax(1) * is_right).sum(1) < DISPUTED
    worths = REAL_WORTH * ~(is_disputed & torch.tensor([use[2] for use in uses], dtype=torch.bool))
    right = is_right.gather(1, scores.masked_fill(~is_rival, -1e4).argmax(1, keepdim=True)).sum()
    loss, weight = losses @ is_example + real_losses @ worths, is_example.sum() + worths.sum()
    return torch.stack([loss, weight, right, torch.tensor(len(uses))])


@torch.no_grad()
def accuracy(encoder: Encoder, spellings: list[Spelling]) -> float:
    held_out = (
        (each, each.texts, [(*use, False) for use in each.uses["held out"]])
        for each in spellings
        if each.uses["held out"]
    )
    *_, right, total = sum(judge(encoder, step) for step in steps(held_out))
    return float(100 * right / total)


def tune(encoder: Encoder, spellings: list[Spelling], epochs: int, target: Path) -> None:
    """The model is written after each epoch."""
    torch.manual_seed(0)
    draw = random.Random(0)
    plan = [list(steps(episodes(spellings, draw))) for _ in range(epochs)]
    trained = encoder.bert.trainable(encoder.bert.layers[-TRAINED_LAYERS:])
    optimiser = torch.optim.AdamW(trained, RATE, (0.9, 0.98), weight_decay=0, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser,
        RATE,
        sum(map(len, plan)),
        pct_start=0.05,
        anneal_strategy="linear",
        cycle_momentum=False,
    )
    for epoch in plan:
        totals = torch.zeros(4)
        for number, step in enumerate(epoch, 1):
            totals += (judged := judge(encoder, step)).detach()
            (judged[0] / TEXTS_A_STEP).backward()
            nn.utils.clip_grad_norm_(trained, 1.0)
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
            if number % 25 == 0:
                log.info("step %d of %d: loss %.3f", number, len(epoch), totals[0] / totals[1])
                totals.zero_()
        encoder.bert.save(target)


def semcor(database: wsddb.Database) -> list[Gold]:
    with database.store.read() as connection:
        blocks = read_gold(connection, training_files(nltk_corpus("semcor")), ReadOptions())
    return [Gold(b, {w.start: w.senses for s in b.sentences for w in s.words}) for b in blocks]


def main(text: Path, target: Path, epochs: int = 1, db: str | None = None) -> None:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    with wsddb.open(db) as database:
        parts = {"modern": ["common"], "held out": ["choose"]}
        sources = {name: development(database, text, some, False) for name, some in parts.items()}
        spellings = gather(database, sources | {"semcor": semcor(database)})
    encoder = Encoder()
    log.info("before: %.2f", accuracy(encoder, spellings))
    tune(encoder, spellings, epochs, target)
    log.info("after: %.2f", accuracy(encoder, spellings))


if __name__ == "__main__":
    typer.run(main)
