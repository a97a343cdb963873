"""Make the encoder faster: prune it, and train what is left to imitate the whole.

python -m training.distil_encoder TEXT_FOLDER TARGET_FOLDER [--db DATABASE]

The teacher is the model that WSDDB_MODEL names, or the shipped one. The text needs no tags. For
each ambiguous word, the student learns the teacher's vector and its chances for the word's senses.
"""

from __future__ import annotations

import logging
import lzma
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import torch
import typer
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

import wsddb
from training import development, pruning
from training.bert import Bert
from wsddb.encoder import model as files
from wsddb.encoder.subwords import Splitter
from wsddb.lexicons import written
from wsddb.lexicons.examples import passages, tokenise

SHARE_WEIGHT, COSINE_WEIGHT = 0.6, 13.0
"""The tagger's own score, softened so that the losing senses teach too."""
VECTOR_WORTH = 4.0
"""Of the cosine between the two vectors, against the divergence of the chances."""
FREQUENT = 0.002
"""A word form that is more than this share of the text counts for less."""
EXAMPLES_SHARE = 0.2
"""Of the subwords, from the written examples, which have the rare senses."""
DEFINITIONS_SHARE, DEFINED_WORTH = 0.15, 5.0
"""A user's sense may have only a definition. There the defined word alone counts, as this many."""
RATE, SUBWORDS_A_STEP, STEPS_OBSERVED, MOST_SENSES = 6e-4, 3072, 30, 24
PRUNINGS, PRUNING_PART = 2, 0.1
"""Pruning is done in rounds, between which the student recovers, in this part of the steps."""
STEPS_TO_CHECKPOINT = 300

log = logging.getLogger(__name__)


class Window(NamedTuple):
    ids: list[int]
    words: list[tuple[str, int, int]]
    """Each ambiguous word's form, and where its subwords start and stop."""
    worth: float = 1.0


class Lessons:
    """Windows of text, and the senses that each word form in them may have."""

    def __init__(
        self, splitter: Splitter, folder: Path, definitions: Iterable[Sequence[str]], subwords: int
    ) -> None:
        """Each of `definitions` is a lemma and what it means."""
        self._splitter, self._draw = splitter, random.Random(0)
        keys, vectors = files.read_example_vectors()
        rows = {key: row for row, key in enumerate(keys, 1)}  # row 0 is padding
        senses = [s for s in written.read_written(written.files()) if s.key in rows]
        self._vectors = functional.pad(functional.normalize(torch.tensor(vectors)), (0, 0, 1, 0))
        self._prior = torch.full([len(rows) + 1], -1e4)
        shares = torch.tensor([float(sense.share) for sense in senses])
        self._prior[[rows[sense.key] for sense in senses]] = SHARE_WEIGHT * shares.log1p()
        self._candidates = {
            form: torch.tensor([rows[key] for key in some]) for form, some in _forms(senses).items()
        }
        examples = [example for sense in senses for example in sense.examples]
        self._draw.shuffle(examples)
        defined = [passages(*row, [])[0][0] for row in definitions if row[0] in self._candidates]
        self._draw.shuffle(defined)
        self._windows = [
            Window(window.ids, window.words[:1], DEFINED_WORTH)
            for window in self._read(defined, DEFINITIONS_SHARE * subwords)
        ]
        self._windows += self._read(examples, EXAMPLES_SHARE * subwords)
        rest = 1 - EXAMPLES_SHARE - DEFINITIONS_SHARE
        self._windows += self._read(self._paragraphs(folder), rest * subwords)
        counts = Counter(form for window in self._windows for form, _, _ in window.words)
        self._worths = {f: min(1.0, (FREQUENT * subwords / n) ** 0.5) for f, n in counts.items()}

    def _paragraphs(self, folder: Path) -> Iterator[str]:
        """In turn from each file, so that small kinds of text are heard. None is labelled."""
        labelled, drawn = development.labelled_lines(), []
        for path in sorted(folder.glob("*.txt.xz")):
            lines = lzma.decompress(path.read_bytes()).decode().split("\n")
            free = [line for n, line in enumerate(lines, 1) if (path.name, n) not in labelled]
            size = sum(map(len, free)) ** 0.5
            drawn += [(self._draw.random() * size, line) for line in free if line]
        return (line.replace("[", "(").replace("]", ")") for _, line in sorted(drawn))

    def _read(self, texts: Iterable[str], subwords: float) -> list[Window]:
        windows = []
        for text in texts:
            sentences = [tokenise(part)[0] for part in re.split(r"(?<=[.?!]) +(?=[A-Z])", text)]
            split = self._splitter.split(sentences)
            forms = [word.lower() for sentence in sentences for word in sentence]
            words = list(zip(forms, split.word_starts, split.word_starts[1:], strict=False))
            for span in split.windows():
                inside = [
                    (form, start - span.start, stop - span.start)
                    for form, start, stop in words
                    if start in span and form in self._candidates
                ]
                if inside:
                    windows.append(Window(split.ids[span.start : span.stop], inside))
                    subwords -= len(span)
            if subwords <= 0:
                break
        return windows

    def steps(self) -> list[list[Window]]:
        """Like lengths together, to spare padding."""
        self._draw.shuffle(self._windows)
        steps: list[list[Window]] = [[]]
        for window in sorted(self._windows, key=lambda window: len(window.ids)):
            if len(steps[-1]) * len(window.ids) >= SUBWORDS_A_STEP:
                steps.append([])
            steps[-1].append(window)
        self._draw.shuffle(steps)
        return steps

    def answer(self, bert: Bert, step: list[Window]) -> tuple[Tensor, Tensor]:
        """Each ambiguous word's unit vector, and the log chances of its senses."""
        sums = functional.pad(bert([window.ids for window in step]).cumsum(1), (0, 0, 1, 0))
        words = [(row, *word) for row, window in enumerate(step) for word in window.words]
        rows, forms, starts, stops = map(list, zip(*words, strict=True))
        vectors = functional.normalize(sums[rows, stops] - sums[rows, starts])
        senses = pad_sequence([self._candidates[form] for form in forms], batch_first=True)
        cosines = (self._vectors[senses] @ vectors[..., None])[..., 0]
        return vectors, (COSINE_WEIGHT * cosines + self._prior[senses]).log_softmax(1)

    def worths(self, step: list[Window]) -> Tensor:
        return torch.tensor([w.worth * self._worths[word[0]] for w in step for word in w.words])


def _forms(senses: list[written.WrittenSense]) -> dict[str, list[str]]:
    """The keys of the likeliest senses of each ambiguous form that the examples show."""
    of_lemma, lemmas = defaultdict(list), defaultdict(set)
    for sense in senses:
        of_lemma[sense.lemma].append(sense)
        for tokens, parts in map(tokenise, sense.examples):
            if len(parts) == 1:
                lemmas[tokens[parts[0]].lower()].add(sense.lemma)
    found = {}
    for form, some in lemmas.items():
        own = sorted((s for lemma in sorted(some) for s in of_lemma[lemma]), key=lambda s: -s.share)
        if len(own) > 1:
            found[form] = [sense.key for sense in own[:MOST_SENSES]]
    return found


def sampled_losses(
    bert: Bert, lessons: Lessons, steps: Iterable[list[Window]]
) -> Iterator[tuple[Tensor, Tensor]]:
    """The gradients of these have, on average, the curvature of the loss that `imitate` lowers."""
    bert.trainable(bert.layers)
    for step in steps:
        vectors, chances = lessons.answer(bert, step)
        drawn = chances.gather(1, torch.multinomial(chances.exp(), 1))[:, 0]
        noise = VECTOR_WORTH**0.5 * (vectors * torch.randn_like(vectors)).sum(1)
        lengths = torch.tensor([len(window.ids) + 2 for window in step])
        is_read = torch.arange(lengths.max()) < lengths[:, None]
        yield (drawn + noise) @ lessons.worths(step).sqrt(), is_read


def imitate(
    student: Bert, teacher: Bert, lessons: Lessons, steps: list[list[Window]], last_rate: float
) -> Iterator[None]:
    """Train the student, with a pause at each checkpoint and at the end."""
    trained = student.trainable(student.layers)
    matrices, others = ([t for t in trained if t.ndim == ndim] for ndim in (2, 1))
    # In so few steps, Muon gets further than Adam.
    optimisers = [
        torch.optim.Muon(matrices, RATE, 0, momentum=0.9, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, RATE, (0.9, 0.98), weight_decay=0, fused=True),
    ]
    totals = torch.zeros(3)
    for number, step in enumerate(steps, 1):
        with torch.no_grad():
            wanted_vectors, wanted = lessons.answer(teacher, step)
        vectors, chances = lessons.answer(student, step)
        divergences = (wanted.exp() * (wanted - chances)).sum(1)
        distances = 1 - (vectors * wanted_vectors).sum(1)
        sums = torch.stack([divergences, distances, torch.ones(len(vectors))]) @ lessons.worths(
            step
        )
        ((sums[0] + VECTOR_WORTH * sums[1]) / SUBWORDS_A_STEP).backward()
        torch.nn.utils.clip_grad_norm_(trained, 1.0)
        rate = RATE * min(number / 20, 1 - (1 - last_rate) * number / len(steps))
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = rate
            optimiser.step()
            optimiser.zero_grad()
        totals += sums.detach()
        if number % 50 == 0:
            means = totals[:2] / totals[2]
            log.info("step %d of %d: divergence %.4f, distance %.4f", number, len(steps), *means)
            totals.zero_()
        if number % STEPS_TO_CHECKPOINT == 0:
            yield
    yield


def main(
    text: Path, target: Path, db: str | None = None, share: float = 0.6, subwords: int = 4_500_000
) -> None:
    """SHARE of the layers' time is kept. The model is written at each checkpoint."""
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    torch.manual_seed(0)
    teacher, student = Bert(files.model_folder()), Bert(files.model_folder())
    with wsddb.open(db) as database:
        definitions = database.sql("SELECT lemma, definition FROM v_senses ORDER BY sense_key")
    lessons = Lessons(teacher.splitter, text, definitions, subwords)
    steps = lessons.steps()
    between = int(PRUNING_PART * len(steps) / (PRUNINGS - 1))
    for number in range(1, PRUNINGS + 1):
        losses = sampled_losses(student, lessons, islice(steps, STEPS_OBSERVED))
        pruning.prune(student, pruning.observe(student, losses), share ** (1 / PRUNINGS))
        is_last = number == PRUNINGS
        now, steps = (steps, []) if is_last else (steps[:between], steps[between:])
        for _ in imitate(student, teacher, lessons, now, last_rate=0.0 if is_last else 0.3):
            student.save(target)


if __name__ == "__main__":
    typer.run(main)
